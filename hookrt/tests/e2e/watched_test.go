package e2e

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

// dialogSettles is long enough for a hook to decline a dialog, and for the dialog to take keys.
const dialogSettles = 2 * time.Second

// restingGoal returns an idle session whose goal is in the state "backoff" or "paused".
func (n *night) restingGoal(state string, opts ...rig.ClientOption) *rig.Session {
	n.t.Helper()
	s := n.manage("keep the build green", opts...)
	n.waitGoalField("state", "backoff")
	if state == "paused" {
		n.must("manage", "shop", "pause")
	}
	s.WaitStatus("idle")
	return s
}

// opensDialog types a prompt to which the agent runs the command, and reports whether the operator is asked.
func (n *night) opensDialog(s *rig.Session, command string) bool {
	n.t.Helper()
	from := n.API.Script(rig.Steps(rig.Bash(command), rig.Say("That was all.")))
	s.Submit("do it for me")
	// A dialog is also on the screen while a hook that declines it runs.
	n.Eventually("a dialog or the tool's result", func() bool { return s.Status() == "waiting" || n.API.Count() > from+1 })
	return !rig.Poll(dialogSettles, func() bool { return n.API.Count() > from+1 })
}

// approve answers the open dialog with yes, and waits for the file that the command makes.
func (n *night) approve(s *rig.Session, made string) {
	n.t.Helper()
	s.Key(rig.Enter)
	n.Eventually("the approved command to run", func() bool { return exists(made) })
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestGuardAsksInTheOperatorsTurn(t *testing.T) {
	for _, c := range []struct{ mode, state string }{{"default", "backoff"}, {"acceptEdits", "paused"}, {"auto", "backoff"}} {
		t.Run(c.mode+" "+c.state, func(t *testing.T) {
			n := newNight(t)
			s := n.restingGoal(c.state, rig.Args("--permission-mode", c.mode))
			note := filepath.Join(n.StateDir(), "note")
			if !n.opensDialog(s, "touch "+note) {
				n.Fatalf("the operator was not asked")
			}
			n.approve(s, note)
		})
	}
}

// The client opens a dialog for "ask" in this mode too, so it is the guard that has to deny.
func TestGuardDeniesInTheOperatorsTurnWhenPermissionsAreBypassed(t *testing.T) {
	n := newNight(t)
	s := n.restingGoal("backoff", rig.Bypass())
	note := filepath.Join(n.StateDir(), "note")
	if n.opensDialog(s, "touch "+note) || exists(note) {
		n.Fatalf("the command was not denied")
	}
}

func TestPermissionsDenyStandsBackInTheOperatorsTurn(t *testing.T) {
	for _, state := range []string{"backoff", "paused"} {
		t.Run(state, func(t *testing.T) {
			n := askingNight(t)
			s := n.restingGoal(state)
			n.must("manage", "shop", "permissions", "deny")
			if !n.opensDialog(s, "git init -q asked") {
				n.Fatalf("the operator was not asked")
			}
			n.approve(s, filepath.Join(n.dir, "asked"))
			s.WaitScreen("That was all.")

			// The cycles that follow are hookmgr's, and nobody watches them.
			n.API.Script(diligent())
			n.must("manage", "shop", map[string]string{"backoff": "now", "paused": "resume"}[state])
			n.goesOn()
			n.turn(rig.Bash("git init -q unasked"))
			if exists(filepath.Join(n.dir, "unasked")) {
				t.Error("a command that needs permission ran in a cycle")
			}
		})
	}
}
