package e2e

import (
	"net/http"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

func rejected(message string) rig.Reply {
	return rig.Fail(http.StatusBadRequest, "invalid_request_error", message)
}

// failedTurns counts the turns that ended in an error. A compaction that fails is reported as a subagent's.
func failedTurns(log *rig.HookLog) int {
	return len(slices.DeleteFunc(log.Payloads("StopFailure"), func(p gjson.Result) bool { return p.Get("agent_id").Exists() }))
}

// sessionsHeard counts the sessions that have made a request.
func (n *night) sessionsHeard() int {
	ids := map[string]bool{}
	for _, r := range n.API.Requests() {
		ids[r.Session] = true
	}
	return len(ids)
}

// retryUntil lets a minute pass after each failed turn until cond holds, and fails after more than most of them.
func (n *night) retryUntil(log *rig.HookLog, most int, what string, cond func() bool) {
	n.t.Helper()
	retried := 0
	n.Eventually(what, func() bool {
		failed := failedTurns(log)
		if cond() {
			return true
		}
		if failed > most {
			n.Fatalf("%d turns failed, want %s after %d", failed, what, most)
		}
		if failed > retried && n.goalField("state") == "retrying" {
			retried = failed
			n.Skip(time.Minute)
			n.tick()
		}
		return false
	})
}

func TestConversationThatCannotGoOnIsRolledOver(t *testing.T) {
	for name, broken := range map[string]rig.Reply{
		"thrashing":    rig.Bash(build).Using(140_000),
		"output limit": {Text: "And so on", CutOff: true},
		"too long":     rejected("prompt is too long: 1200000 tokens > 1000000 maximum"),
		"rejected":     rejected("messages.3.content.0: unexpected block"),
	} {
		t.Run(name, func(t *testing.T) {
			n := newNight(t)
			log := n.LogHooks("StopFailure")
			s := n.Open(n.dir, rig.CompactWindow(150_000))
			old, writer, asked := s.ID(), newScribe(0, 0), false
			n.API.Script(func(r rig.Request) rig.Reply {
				switch {
				case r.Session != old:
					return rig.Bash(build)
				case asked:
					return broken
				case r.Has(handoverAsked):
					asked = true
					return writer.next(r)
				}
				return rig.Bash("sleep 0.1; " + build).Using(70_000)
			})
			s.Submit("/manage keep the build green")
			n.retryUntil(log, 2, "a fresh session", func() bool { return n.sessionsHeard() > 1 })
			first := n.API.WaitFor(0, "its first request", func(r rig.Request) bool { return r.Session != old })
			if got := failedTurns(log); got != 2 {
				t.Errorf("rolled over after %d errors, want 2", got)
			}
			n.wantIn("its first request", first.New(), briefed, "flux capacitor")
			n.waitGoalField("session_id", first.Session)
			n.keepsWorking(3)
		})
	}
}

func TestFreshSessionThatFailsTooWaitsForEvery(t *testing.T) {
	for name, good := range map[string]int{"from the start": 0, "within the hour": 3} {
		t.Run(name, func(t *testing.T) {
			n := newNight(t)
			log, s := n.LogHooks("StopFailure"), n.Open(n.dir)
			old := s.ID()
			n.API.Script(func(r rig.Request) rig.Reply {
				if r.Session != old && good > 0 {
					good--
					return rig.Bash(build)
				}
				return rig.Fail(http.StatusRequestEntityTooLarge, "request_too_large", "Request exceeds the maximum size")
			})
			s.Submit("/manage keep the build green")
			n.retryUntil(log, 2, "a fresh session", func() bool { return n.sessionsHeard() > 1 })
			var due time.Time
			n.retryUntil(log, 4, "a long wait", func() bool {
				due, _ = time.Parse(time.RFC3339, n.goalField("next_due"))
				return due.Sub(n.Now()) > 40*time.Minute
			})
			n.waitAlert("too large")
			failed := failedTurns(log)
			n.triesAfter(due.Sub(n.Now()) + time.Second)
			n.Eventually("that try to fail", func() bool { return failedTurns(log) > failed })
			n.staysQuiet("after that try")
			if got := n.sessionsHeard(); got != 2 {
				t.Errorf("%d sessions within the hour, want 2", got)
			}
		})
	}
}

func TestClearLiftsTheHoldOfABrokenConversation(t *testing.T) {
	n := newNight(t)
	log, s := n.LogHooks("StopFailure"), n.Open(n.dir)
	old := s.ID()
	// The errors differ, so that the goal stays in this session.
	n.API.Script(func(r rig.Request) rig.Reply {
		switch {
		case r.Session != old:
			return rig.Bash(build)
		case r.Index == 0:
			return rig.Overloaded()
		}
		return rejected("prompt is too long: 1200000 tokens > 1000000 maximum")
	})
	s.Submit("/manage keep the build green")
	n.retryUntil(log, 2, "the conversation's error", func() bool { return failedTurns(log) == 2 && n.goalField("state") == "retrying" })
	s.Submit("/clear")
	if !rig.Poll(10*time.Second, func() bool { return n.sessionsHeard() > 1 }) {
		n.Fatalf("after /clear the goal is %s: %s", n.goalField("state"), n.goalField("reason"))
	}
}

func TestRemovedWorkingTreeHoldsTheGoal(t *testing.T) {
	for name, reply := range map[string]rig.Reply{"in a turn": rig.Bash(build), "at a stop": rig.Say("Edited.")} {
		t.Run(name, func(t *testing.T) {
			n := bareNight(t, rig.Mode("acceptEdits"), rig.Allow("Bash"))
			n.must("install", "--user")
			release := make(chan struct{})
			n.API.Script(rig.Steps(rig.Bash(build), reply.After(release), rig.Bash(build)))
			s := n.manage("keep the build green")
			n.API.WaitCount(2)
			if err := os.RemoveAll(n.dir); err != nil {
				t.Fatal(err)
			}
			n.dir = n.Home
			close(release)
			n.settles(s, "blocked", 2)
			n.waitAlert("shop")
			n.Skip(time.Hour)
			n.staysQuiet("with no working tree")
		})
	}
}
