package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/policy"
)

const reminder = "The goal stands"

func TestLoopRunsWithNobodyTypingAndLeavesOtherSessionsAlone(t *testing.T) {
	n := newNight(t, rig.HomeNamed("dev größe 100%"))
	n.API.Script(diligent())
	objective := "fix the parser's bug: $HOME `id` \"quoted\" !`touch pwned`"
	s := n.manage(objective)
	if first := n.API.WaitCount(1); !first.Has("Objective:\n" + objective + "\n") {
		t.Errorf("the objective did not arrive word for word:\n%s", first.New())
	}

	other := n.Open(n.dir, rig.Via(n.NewAPI(rig.Always(rig.Say("Hello back.")))))
	other.Submit("hello")
	other.WaitScreen("Hello back.")
	from := len(n.API.Heard(reminder))
	n.Eventually("15 more cycles", func() bool { return len(n.API.Heard(reminder)) >= from+15 })

	if got := other.API.Count(); got != 1 {
		t.Errorf("the other session made %d requests, want 1", got)
	}
	if view := n.waitState(policy.Working); view.SessionID != s.ID() || view.ContextTokens == nil {
		t.Errorf("status has %+v, want session %s with a reading", view, s.ID())
	}
	if n.Command(n.dir, "test", "-e", "pwned").Run().Code == 0 {
		t.Error("a shell read the objective")
	}
}

func TestCommandsTypedIntoTheLoopRunAtTheNextStop(t *testing.T) {
	n := newNight(t)
	n.API.Script(diligent())
	s := n.manage("keep the build green")

	// typeAhead holds a cycle open until the command is queued, and returns the index of the next request.
	typeAhead := func(command string) int {
		release := make(chan struct{})
		held := n.API.WaitCount(n.API.Script(rig.Always(rig.Bash("echo "+command).After(release))) + 1)
		n.API.Script(diligent())
		s.Submit(command)
		s.WaitTranscript(`"content":"` + command + `"`)
		close(release)
		return held.Index + 2
	}

	next := typeAhead("/manage status")
	s.WaitScreen("Objective keep the build green")
	if r := n.API.WaitCount(next + 1); !r.Has("From hookmgr:") || strings.Contains(r.All(), "ARGUMENTS: status") {
		t.Errorf("the request after status is not the wake, or status reached the model:\n%s", r.New())
	}

	next = typeAhead("/compact")
	if r := n.API.WaitCount(next + 1); !r.Compacting {
		t.Errorf("the request after /compact is no compaction:\n%s", r.New())
	}
	n.API.WaitText(next+1, "Objective:\nkeep the build green")
	n.API.WaitText(next+2, reminder)

	// The tool's result is not sent, since a typed off halts the turn at that batch.
	next = typeAhead("/manage off") - 1
	s.WaitScreen("Goal ended")
	n.tick()
	n.Never("a request after off", 2*time.Second, func() bool { return n.API.Count() > next })
	if views := n.views(); len(views) != 0 {
		t.Errorf("status after off has %+v", views)
	}
	s.Submit("what time is it?")
	n.wantIn("the next prompt", n.API.WaitText(next, "what time is it?").New(), "The goal is over")
}

func TestOutageIsRetriedAtTheFirstTickAndThenOnceAMinute(t *testing.T) {
	n := newNight(t)
	n.API.Script(rig.Always(rig.Overloaded()))
	n.manage("keep the build green")
	n.waitState(policy.Retrying)
	n.tick()
	for tries := 2; tries <= 4; tries++ {
		n.API.WaitCount(tries)
		n.waitState(policy.Retrying)
		n.Skip(20 * time.Second)
		n.tick()
		n.Never("a second try within the minute", 1500*time.Millisecond, func() bool { return n.API.Count() > tries })
		if tries == 4 {
			n.API.Script(diligent())
		}
		n.Skip(40 * time.Second)
		n.tick()
	}
	n.API.WaitCount(10)
}

func TestOutageIsRetriedAtTheIdleNotificationWithNoTick(t *testing.T) {
	n := newNight(t, rig.IdleAfter(2*time.Second))
	work := diligent()
	n.API.Script(func(r rig.Request) rig.Reply {
		if r.Index == 0 {
			return rig.Overloaded()
		}
		return work(r)
	})
	n.manage("keep the build green")
	n.API.WaitCount(6)
}

func TestResumeFromAShellWakesTheSessionAfterACd(t *testing.T) {
	n := newNight(t)
	release := make(chan struct{})
	n.API.Script(rig.Steps(rig.Bash("mkdir app && cd app"), rig.Say("Moved.").After(release)))
	s := n.manage("keep the build green")
	n.API.WaitCount(2)
	n.must("manage", "shop", "pause")
	close(release)
	s.WaitScreen("Moved.")
	s.WaitStatus("idle")
	if view := n.waitState(policy.Paused); !strings.HasSuffix(view.Cwd, "/app") {
		t.Fatalf("the session is in %s, want app", view.Cwd)
	}

	s.Type("half a thought")
	from := n.API.Script(diligent())
	n.must("manage", "shop", "resume")
	rung := time.Now()
	woken := n.API.WaitText(from, "keep the build green")
	t.Logf("woken in %s", woken.At.Sub(rung))
	if got := s.Input(); !strings.Contains(got, "half a thought") {
		t.Errorf("the input holds %q", got)
	}

	n.must("manage", "shop", "also", "bump", "the", "version")
	told := n.API.WaitText(from, "bump the version")
	n.API.WaitCount(told.Index + 6)
	n.Skip(time.Minute)
	n.tick()
	n.API.WaitCount(n.API.Count() + 6)
	if heard := n.API.Heard("bump the version"); len(heard) != 1 {
		t.Errorf("the instruction arrived %d times", len(heard))
	}
}

func TestAgentThatDoesNothingNewIsBackedOff(t *testing.T) {
	n := newNight(t)
	n.API.Script(rig.Work("git status", "nothing left"))
	n.manage("keep the build green")
	n.waitState(policy.Backoff)
	spent := n.API.Count()
	if spent > 14 {
		t.Errorf("%d requests before the back-off, want at most 14", spent)
	}
	n.waitAlert("nothing new")

	for _, wait := range []time.Duration{time.Minute, 2 * time.Minute} {
		n.Skip(wait - 30*time.Second)
		n.tick()
		n.Never("a try before it is due", 1500*time.Millisecond, func() bool { return n.API.Count() > spent })
		n.Skip(30 * time.Second)
		n.tick()
		spent += 2
		n.API.WaitCount(spent)
		n.waitState(policy.Backoff)
	}
	if got, alerts := n.API.Count(), n.alerts("nothing new"); got != spent || len(alerts) != 1 {
		t.Errorf("%d requests and %d alerts, want %d and 1", got, len(alerts), spent)
	}
}
