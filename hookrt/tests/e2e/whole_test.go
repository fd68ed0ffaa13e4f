package e2e

import (
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/policy"
)

func TestOneGoalThroughAWholeNight(t *testing.T) {
	n := newNight(t, rig.Subscription())
	agent := newScribe(6000, 2)
	// once gives a reply at the next request, and then goes back to the scribe.
	once := func(reply rig.Reply) {
		given := false
		n.API.Script(func(r rig.Request) rig.Reply {
			if given || r.Compacting || r.AfterTool {
				return agent.play(r)
			}
			given = true
			return reply.Using(agent.tokens)
		})
	}
	goesOn := func() { n.API.WaitText(n.API.Count(), reminder) }
	compactions := func(want int) {
		agent.step.Store(6000)
		n.Eventually("a compaction", func() bool { return len(asksPerCompaction(n.API.Requests())) >= want })
		agent.step.Store(0)
		goesOn()
	}
	window := rig.CompactWindow(150_000)
	n.API.Script(agent.play)
	s := n.manage("keep the build green for 8h", window)
	end := *n.waitState(policy.Working).Until

	once(rig.Overloaded())
	n.waitState(policy.Retrying)
	n.tick()
	goesOn()
	compactions(1)

	once(rig.UsageLimit(n.Now().Add(2 * time.Hour)))
	n.waitState(policy.Limited)
	n.Skip(2*time.Hour + time.Second)
	n.tick()
	goesOn()

	from := n.API.Count()
	once(question())
	n.API.WaitText(from, "decide it yourself")

	old := s.ID()
	s.Submit("/clear")
	id := n.API.WaitFor(from, "the brief after /clear", func(r rig.Request) bool { return r.Session != old && r.Has(briefed) }).Session
	compactions(2)
	// A client that dies before its compaction is on disk compacts again, with no chance for a handover.
	s.WaitTranscript("compact_boundary")
	goesOn()
	goesOn()

	s.Kill()
	n.tick()
	n.waitState(policy.Gone)
	from = n.API.Count()
	s = n.Open(n.dir, rig.Resume(id), window)
	n.API.WaitText(from, briefed)
	goesOn()

	n.Skip(end.Sub(n.Now()))
	n.API.WaitText(from, lastAsked)
	if view := n.waitState(policy.Ended); view.Handover == nil || view.Handover.At.Before(end) {
		t.Errorf("the last handover is %+v", view.Handover)
	}
	s.WaitStatus("idle")
	n.staysQuiet("after the end")

	asks := asksPerCompaction(n.API.Requests())
	t.Logf("handovers asked for before each compaction: %v", asks)
	for _, count := range asks {
		if count < 1 || count > 5 {
			t.Errorf("handovers asked for before each compaction: %v, want 1 to 5", asks)
		}
	}
}
