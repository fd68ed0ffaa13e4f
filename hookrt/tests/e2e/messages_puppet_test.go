package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/hookrt/tests/rig/puppet"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/words"
)

const mailFinalRecord = `{"type":"assistant","message":{"id":"msg_1","stop_reason":"end_turn","content":[{"type":"text","text":"Done."}]}}`

// wake lets a puppet answer its doorbell, and returns the prompt that its transcript is to show.
func (w mailWorld) wake(s *puppet.Session) (record string) {
	w.t.Helper()
	woken := s.Hook("FileChanged", `{}`, "--wake").Run()
	if woken.Code != 2 {
		w.Fatalf("the doorbell gave %s", woken)
	}
	prompt := puppet.Quote("<task-notification>\n</task-notification>\n" + woken.Stderr)
	s.Hook("UserPromptSubmit", `{"prompt":`+prompt+`}`).Must()
	return `{"type":"user","message":{"role":"user","content":` + prompt + `}}`
}

func TestMessagesWithDoubtfulEvidenceAreUnverifiable(t *testing.T) {
	w := newMailWorld(t)
	for i, c := range []struct{ cause, damage string }{
		{"was replaced by another file", `cp "$0" "$0.new" && mv "$0.new" "$0"`},
		{"was truncated", `: > "$0"`},
		{"is a symbolic link", `mv "$0" "$0.real" && ln -s "$0.real" "$0"`},
		{"was rewritten", `tr a-z A-Z < "$0" > "$0.new" && cat "$0.new" > "$0"`},
		{"two turns could be its answer", `echo '{"type":"user","message":{"content":"something else"}}' >> "$0"`},
	} {
		s := puppet.Start(w.World, w.Project(fmt.Sprint("case", i)))
		id := w.send(s.ID, "Build it.")
		s.Append(w.wake(s))
		w.ends(w.run("wait", id, "--timeout", "1ms"), mailTimedOut, "the session is working")
		w.Command(s.Dir, "sh", "-c", c.damage, s.Transcript).Must()
		s.Append(mailFinalRecord)
		s.Hook("Stop", `{"last_assistant_message":"Done."}`).Must()
		w.ends(w.run("wait", id), mailUnverifiable, c.cause)
	}
}

func TestMessagesHandedToAClientThatDiesGoOutAgain(t *testing.T) {
	w := newMailWorld(t)
	s := puppet.Start(w.World, w.dir)
	id := w.send("shop", "Build it.")
	w.wake(s)
	s.Client.Kill()
	w.ends(w.run("wait", id), mailFailed, "The message stays queued")

	s.Client = w.Command(s.Dir, "sleep", "86400").Start()
	s.Hook("SessionStart", `{"source":"resume"}`).Must()
	s.Append(w.wake(s), mailFinalRecord)
	// With no Stop hook, the transcript alone shows that the cycle ended.
	s.Client.Kill()
	w.answers(w.run("wait", id), "Done.")
}

func TestMessagesAreAddressedByPlace(t *testing.T) {
	w := newMailWorld(t)
	w.Command(w.Home, "git", "init", "-q").Must()
	tree, docs, notes := filepath.Join(w.Home, "shop-fix"), filepath.Join(w.dir, "docs"), filepath.Join(w.Home, "notes")
	w.Command(w.dir, "git", "worktree", "add", "-q", tree).Must()
	w.Command(w.Home, "mkdir", docs, notes).Must()
	top, inDocs, inTree := puppet.Start(w.World, w.dir), puppet.Start(w.World, docs), puppet.Start(w.World, tree)
	inNotes, atHome := puppet.Start(w.World, notes), puppet.Start(w.World, w.Home)

	reaches := func(cmd *rig.Cmd, want *puppet.Session) {
		t.Helper()
		var receipt mail.Worded
		if err := json.Unmarshal([]byte(cmd.Must()), &receipt); err != nil || receipt.Session != want.ID {
			t.Errorf("got %+v (%v), want the session in %s", receipt, err, want.Dir)
		}
	}
	sendTo := func(to string) *rig.Cmd { return w.HookmgrCmd(w.dir, "send", "--json", to, "Hello.") }
	for to, want := range map[string]*puppet.Session{
		"docs": inDocs, "./docs": inDocs, "shop-fix": inTree, "not": inNotes, filepath.Base(w.Home): atHome, "#" + top.ID[:8]: top,
	} {
		reaches(sendTo(to), want)
	}

	twin := puppet.Start(w.World, w.dir)
	got := w.run("send", "shop", "To whom?")
	w.ends(got, mailRefused, "more than one session matches")
	if !strings.Contains(got.Stderr, top.ID[:8]) || !strings.Contains(got.Stderr, twin.ID[:8]) {
		t.Errorf("the candidates are missing from %s", got)
	}
	reaches(sendTo("shop").Env(top.Env()...), twin)
	w.ends(sendTo("notes").Env(inNotes.Env()...).Run(), mailRefused, "but the sender itself")
	w.ends(w.run("send", "billing", "To whom?"), mailRefused, `no session matches "billing"`)
	if found := w.Command(w.StateDir(), "grep", "-rl", "To whom", ".").Run().Stdout; found != "" {
		t.Errorf("a refused message is in %s", found)
	}
}

func TestMessagesOverALimitAreRefusedWithTheCause(t *testing.T) {
	w := newMailWorld(t)
	web, api := puppet.Start(w.World, w.Project("web")), puppet.Start(w.World, w.Project("api"))
	stdin := func(text string) rig.Result { return w.HookmgrCmd(w.dir, "send", "web").Stdin(text).Run() }
	w.ends(stdin(strings.Repeat("x", 256<<10+1)), mailRefused, "over the limit of 256 KiB")
	w.ends(stdin(" \n"), mailRefused, "the message is empty")

	// Senders that come together lose nothing, and are held to the rate.
	var jobs []*rig.Job
	for i := range 30 {
		jobs = append(jobs, w.HookmgrCmd(api.Dir, "send", "web", fmt.Sprint("Item ", i)).Env(api.Env()...).Start())
		if len(jobs) > 3 {
			jobs[i-3].Wait()
		}
	}
	var ids []string
	for _, job := range jobs {
		ids = append(ids, mailID.FindString(job.Wait().Stdout))
	}
	again := func() rig.Result { return w.HookmgrCmd(api.Dir, "send", "web", "One more.").Env(api.Env()...).Run() }
	w.ends(again(), mailRefused, "rate limit of 30 messages")
	w.Skip(10 * time.Minute)
	ids = append(ids, mailID.FindString(again().Stdout))

	var delivered []string
	for len(delivered) < len(ids) {
		prompt := w.wake(web)
		delivered = append(delivered, words.Marks(prompt)...)
		web.Append(prompt, mailFinalRecord)
		web.Hook("StopFailure", `{"error":"server_error"}`).Must()
	}
	slices.Sort(ids)
	if slices.Sort(delivered); !slices.Equal(delivered, ids) {
		t.Errorf("acknowledged %v, delivered %v", ids, delivered)
	}
}

func TestMessagesWaitShowsProgressOnlyOnATerminal(t *testing.T) {
	w := newMailWorld(t)
	s := puppet.Start(w.World, w.dir)
	id := w.send("shop", "Build it.")
	s.Append(w.wake(s), `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"toolu_1","name":"Bash"}]}}`)
	const progress = "accepted: the session is working (Bash)"
	if piped := w.run("wait", id, "--timeout", "1ms"); strings.Contains(piped.Stderr, progress) || piped.Code != mailTimedOut {
		t.Errorf("without a terminal: %s", piped)
	}

	cmd := exec.Command(w.Binary(), "wait", id, "--timeout", "1ms")
	cmd.Dir, cmd.Env = w.dir, w.Env()
	terminal, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = terminal.Close() }()
	// Linux ends the read with an error once the program has left.
	shown, _ := io.ReadAll(terminal)
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != mailTimedOut || !strings.Contains(string(shown), progress+"\r\x1b[Khookmgr: timed out") {
		t.Errorf("on a terminal: %v, %q", err, shown)
	}
}
