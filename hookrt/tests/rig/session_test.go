package rig_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

func equal[V comparable](t *testing.T, what string, got, want V) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %#v, want %#v", what, got, want)
	}
}

func contains(t *testing.T, what, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%s lacks %q:\n%s", what, want, got)
	}
}

// addCommand gives the user a slash command that passes its arguments to the model.
func addCommand(w *rig.World, name string) {
	w.WriteFile(filepath.Join(w.Home, ".claude", "commands", name+".md"),
		"---\ndescription: Pass words on\nargument-hint: <words>\ndisable-model-invocation: true\n---\n$ARGUMENTS\n")
}

func TestSessionFromStartToResume(t *testing.T) {
	w := rig.New(t, rig.HomeNamed("dev größe 100%"), rig.Allow("Bash"))
	hooks := w.LogHooks("SessionStart", "Stop", "SessionEnd")
	w.API.Script(rig.Work("echo $((6 * 7)) apples", "Counted."))
	s := w.Open(w.Project("shop"))

	s.Submit("count the apples")
	s.WaitScreen("Counted.")
	first, second := w.API.WaitCount(1), w.API.WaitCount(2)
	contains(t, "the first request", first.New(), "count the apples")
	contains(t, "the second request", second.New(), "42 apples")
	contains(t, "the conversation", second.All(), "count the apples")
	equal(t, "the prompt is new twice", second.Has("count the apples"), false)
	equal(t, "AfterTool", [2]bool{first.AfterTool, second.AfterTool}, [2]bool{false, true})
	equal(t, "the request's session", first.Session, s.ID())
	equal(t, "the transcript", s.Transcript(), hooks.Wait("Stop", 1).Get("transcript_path").Str)
	s.WaitStatus("idle")

	s.Submit("/clear")
	cleared := hooks.Wait("SessionStart", 2).Get("session_id").Str
	w.Eventually("the new id", func() bool { return s.ID() == cleared })
	s.Submit("count the pears")
	hooks.Wait("Stop", 2)
	s.Exit()
	equal(t, "the reason", hooks.Wait("SessionEnd", 2).Get("reason").Str, "prompt_input_exit")

	resumed := w.Open(s.Dir, rig.Resume(s.ID()))
	equal(t, "the resumed id", resumed.ID(), cleared)
	resumed.WaitScreen("count the pears")
	resumed.Kill()
	equal(t, "running", resumed.Running(), false)
}

func TestSubmitDeliversWhatWasTyped(t *testing.T) {
	w := rig.New(t)
	hooks := w.LogHooks("UserPromptSubmit", "Stop")
	addCommand(w, "note")
	addCommand(w, "notebook")
	s := w.Open(w.Project("shop"))

	for i, text := range []string{
		"again", "again", "größe 100% ✳", "/note", "/note two words",
		strings.Repeat("wraps around ", 30) + "once",
		"first\nsecond",
		"/note first\nsecond\nthird\nfourth\nfifth",
		"/note " + strings.Repeat("long ", 2000) + "end",
	} {
		s.Submit(text)
		equal(t, "the prompt", strings.TrimSpace(hooks.Wait("UserPromptSubmit", i+1).Get("prompt").Str), text)
		hooks.Wait("Stop", i+1)
	}
	s.Type("half typed")
	equal(t, "the input", s.Input(), "half typed")
}

func TestHeldReplyAndEsc(t *testing.T) {
	w := rig.New(t, rig.Allow("Bash"))
	release := make(chan struct{})
	w.API.Script(rig.Steps(rig.Bash("true").After(release), rig.Say("Never sent.").After(make(chan struct{}))))
	s := w.Open(w.Project("shop"))

	s.Submit("begin")
	w.API.WaitCount(1)
	s.WaitStatus("busy")
	close(release)
	w.API.WaitCount(2)
	s.Esc()
	s.WaitTranscript("[Request interrupted by user")
	s.WaitStatus("idle")
}

func TestIdleNotificationAndTerminalSequence(t *testing.T) {
	w := rig.New(t, rig.IdleAfter(time.Second))
	hooks := w.LogHooks("Notification")
	w.AddHook("Stop", `printf '%s' '{"terminalSequence":"\u001b]9;✳ finished\u0007"}'`)
	s := w.Open(w.Project("shop"))

	s.Submit("begin")
	equal(t, "the notification", hooks.Wait("Notification", 1).Get("notification_type").Str, "idle_prompt")
	w.Eventually("the sequence", func() bool { return slices.Contains(s.OSC(), "9;✳ finished") })
	contains(t, "the raw output", s.Raw(), "\x1b]9;✳ finished")
	equal(t, "the sequence is drawn", s.Shows("finished"), false)
}

func TestPermissionModes(t *testing.T) {
	w := rig.New(t)
	w.API.Script(rig.Work("touch made", "Touched."))
	asking := w.Open(w.Project("asks"))
	own := w.NewAPI(rig.Work("touch made", "Touched."))
	bypassing := w.Open(w.Project("bypasses"), rig.Bypass(), rig.Via(own))

	asking.Submit("go")
	asking.WaitStatus("waiting")
	bypassing.Submit("go")
	bypassing.WaitScreen("Touched.")
	equal(t, "the requests", [2]int{w.API.Count(), own.Count()}, [2]int{1, 2})
}

func TestExitBesideBackgroundWork(t *testing.T) {
	w := rig.New(t, rig.Allow("Bash"))
	hooks := w.LogHooks("SessionEnd")
	w.API.Script(rig.Steps(rig.BackgroundBash("sleep 600"), rig.Say("Started.")))
	s := w.Open(w.Project("shop"))

	s.Submit("begin")
	s.WaitStatus("shell")
	s.Exit()
	equal(t, "the reason", hooks.Wait("SessionEnd", 1).Get("reason").Str, "prompt_input_exit")
}
