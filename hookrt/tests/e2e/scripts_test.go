package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

func TestMessageLeavesAScriptsAnswerAlone(t *testing.T) {
	n := newNight(t)
	release := make(chan struct{})
	n.API.Script(rig.Steps(rig.Say("42").After(release), rig.Say("Thanks for the message.")))
	script := n.Print(n.dir, "what is six times seven?").Start()
	id := n.API.WaitCount(1).Session

	// The message may be refused or kept, as long as the run does not get it.
	sent := n.Hookmgr(n.dir, "send", id, "the schema has changed")
	close(release)
	if got := script.Wait(); got.Code != 0 || got.Stdout != "42\n" || n.API.Count() != 1 {
		t.Errorf("the script made %d requests and gave %s\nwant one request and 42. send gave %s", n.API.Count(), got, sent)
	}
}

func TestScriptDoesNotTakeUpTheGoalOfItsConversation(t *testing.T) {
	for name, options := range map[string]func(id string) []rig.ClientOption{
		"continue": func(string) []rig.ClientOption { return []rig.ClientOption{rig.Args("-c")} },
		"resume":   func(id string) []rig.ClientOption { return []rig.ClientOption{rig.Resume(id)} },
		"sdk": func(id string) []rig.ClientOption {
			return []rig.ClientOption{rig.Resume(id), rig.Env("CLAUDE_CODE_ENTRYPOINT=sdk-py")}
		},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNight(t)
			n.API.Script(diligent())
			s := n.manage("keep the build green")
			n.goesOn()
			s.Exit()

			api := n.NewAPI(diligent())
			script := n.Print(n.dir, "how is it going?", append(options(s.ID()), rig.Via(api))...).Start()
			n.Eventually("the script to end or to run on", func() bool { return !script.Running() || api.Count() > 2 })
			if got := api.Count(); got != 2 {
				n.Fatalf("the script made %d requests, want the 2 of its own turn", got)
			}
			if got := script.Wait(); got.Code != 0 || got.Stdout != "I am done.\n" {
				t.Errorf("the script gave %s", got)
			}

			// The goal is still there for the operator's own client.
			n.Open(n.dir, rig.Resume(s.ID()))
			n.goesOn()
		})
	}
}

func TestStreamObeysOff(t *testing.T) {
	for _, entrypoint := range []string{"sdk-cli", "sdk-ts", "claude-vscode"} {
		t.Run(entrypoint, func(t *testing.T) {
			n := newNight(t)
			n.API.Script(diligent())
			s := n.OpenStream(n.dir, rig.Env("CLAUDE_CODE_ENTRYPOINT="+entrypoint))
			s.Submit("/manage keep the build green")
			n.goesOn()

			// The transcript, which shows the queued command, lags by a cycle or two.
			limit := n.API.Count() + 12
			s.Submit("/manage off")
			n.Eventually("the goal to end or to run on", func() bool { return n.goalField("objective") == "" || n.API.Count() > limit })
			if n.goalField("objective") != "" {
				n.Fatalf("the goal goes on after /manage off")
			}
			n.staysQuiet("after /manage off")
			if got := s.Close(); got.Code != 0 {
				t.Errorf("the client exited with %d: %s", got.Code, got.Stderr)
			}
		})
	}
}

// An IDE drives the client through the same stream as a script, but a person is there.
func TestMessageWakesAnIDEButNotAScript(t *testing.T) {
	const text = "the schema has changed"
	for entrypoint, wakes := range map[string]bool{"claude-vscode": true, "sdk-ts": false} {
		t.Run(entrypoint, func(t *testing.T) {
			n := newNight(t)
			s := n.OpenStream(n.dir, rig.Env("CLAUDE_CODE_ENTRYPOINT="+entrypoint))
			s.Submit("hello")
			n.Eventually("the turn to end", func() bool { return len(s.Results()) == 1 })
			sent := n.Hookmgr(n.dir, "send", n.API.WaitCount(1).Session, text)

			heard := func() bool { return len(n.API.Heard(text)) > 0 }
			if !wakes {
				n.Never("the script to get the message", 3*time.Second, heard)
				return
			}
			n.Eventually("the message, after "+strings.TrimSpace(sent.Stdout+sent.Stderr), func() bool { n.tick(); return rig.Poll(3*time.Second, heard) })
		})
	}
}
