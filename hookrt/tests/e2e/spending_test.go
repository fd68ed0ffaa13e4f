package e2e

import (
	"fmt"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

// build changes the working tree each time, and prints nothing.
const build = "echo more >> work.log"

// inCycles gives the reply in each cycle, and then ends the cycle.
func inCycles(reply func(index int) rig.Reply) rig.Script {
	return func(r rig.Request) rig.Reply {
		if r.AfterTool {
			return rig.Say("That is one more step.")
		}
		return reply(r.Index)
	}
}

// inSubagent hands the work to one subagent, and waits for it.
func inSubagent(work rig.Script) rig.Script {
	main := rig.Steps(rig.Agent("do the work"), rig.Say("Waiting for the subagent."))
	return func(r rig.Request) rig.Reply {
		if r.Subagent != "" {
			return work(r)
		}
		return main(r)
	}
}

// several makes four calls at once. Each gets a number that no other request's call has.
func several(index int, one func(number int) rig.Reply) (batch rig.Reply) {
	for i := range 4 {
		batch.Tools = append(batch.Tools, one(4*index+i).Tools...)
	}
	return batch
}

// within waits for cond, and fails as soon as there are more than most requests in all.
func (n *night) within(most int, what string, cond func() bool) {
	n.t.Helper()
	n.Eventually(what, func() bool { return cond() || n.API.Count() > most })
	if count := n.API.Count(); count > most {
		n.Fatalf("%d requests, want %s within %d", count, what, most)
	}
}

// settles waits until the goal is in the state and the client has no turn, within most requests in all.
func (n *night) settles(s *rig.Session, state string, most int) {
	n.t.Helper()
	n.within(most, "the state "+state, func() bool { return s.Status() != "busy" && n.goalField("state") == state })
}

// keepsWorking waits for more requests, and fails as soon as the goal is held.
func (n *night) keepsWorking(more int) {
	n.t.Helper()
	total := n.API.Count() + more
	n.Eventually(fmt.Sprintf("%d requests", total), func() bool {
		if state := n.goalField("state"); state != "working" && state != "idle" {
			n.Fatalf("after %d requests the state is %q: %s", n.API.Count(), state, n.goalField("reason"))
		}
		return n.API.Count() >= total
	})
}

// triesAfter checks that the next request comes after the wait, and not a minute earlier.
func (n *night) triesAfter(wait time.Duration) rig.Request {
	n.t.Helper()
	n.Skip(wait - time.Minute)
	n.staysQuiet(fmt.Sprint("before ", wait))
	next := n.API.Count() + 1
	n.Skip(time.Minute)
	n.tick()
	return n.API.WaitCount(next)
}

// interjections returns the requests in which hookmgr speaks between tool calls.
func (n *night) interjections() []rig.Request {
	return slices.DeleteFunc(n.API.Heard("[hookmgr"), func(r rig.Request) bool { return !r.AfterTool })
}
