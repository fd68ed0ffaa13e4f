package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

const claim = "All modules are ported.\n\nDONE: the parser is in Go"

// finish has the agent work, claim to be done, and check the claim with these replies before it repeats it.
func (n *night) finish(check ...rig.Reply) *rig.Session {
	n.t.Helper()
	replies := append(append([]rig.Reply{rig.Say(claim)}, check...), rig.Say(claim))
	n.API.Script(rig.Steps(rig.Bash(build), replies...))
	s := n.manage("port the parser")
	requests := 1 + len(replies)
	n.settles(s, "finished", requests)
	if got := n.API.Count(); got != requests {
		n.Fatalf("finished after %d requests, before the claim was checked", got)
	}
	return s
}

func TestClaimThatStandsFinishesTheGoal(t *testing.T) {
	for name, check := range map[string][]rig.Reply{
		"at once":       nil,
		"after reading": {several(0, func(k int) rig.Reply { return rig.Bash(fmt.Sprintf("echo module %d is ported", k)) })},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNight(t)
			s := n.finish(check...)
			n.waitAlert("the parser is in Go")
			for _, wait := range []time.Duration{45 * time.Minute, 90 * time.Minute} {
				n.settles(s, "finished", n.triesAfter(wait).Index+1)
			}
			if alerts, objective := n.alerts(""), n.goalField("objective"); len(alerts) != 1 || objective != "port the parser" {
				t.Errorf("the alerts are %q and the objective is %q, want one alert and the goal standing", alerts, objective)
			}
		})
	}
}

func TestFinishedGoalIsTakenUpAtOnce(t *testing.T) {
	for _, words := range []string{"now", "also port the lexer"} {
		t.Run(words, func(t *testing.T) {
			n := newNight(t)
			n.finish()
			from := n.API.Script(rig.Work(build, "Edited."))
			n.must("manage", "shop", words)
			n.API.WaitCount(from + 2)
			n.keepsWorking(8)
		})
	}
}

func TestClaimThatDoesNotStandLeavesTheGoalWorking(t *testing.T) {
	for name, agent := range map[string]rig.Script{
		"each check changes the tree": rig.Work(build, claim),
		"withdrawn":                   rig.Steps(rig.Bash(build), rig.Say(claim), rig.Say("No, the lexer is left."), rig.Bash(build)),
		"inside a list":               rig.Steps(rig.Say("- DONE: cart\n- next: till"), rig.Say("- DONE: cart\n- next: till"), rig.Bash(build)),
	} {
		t.Run(name, func(t *testing.T) {
			n := newNight(t)
			n.API.Script(agent)
			n.manage("port the parser")
			n.keepsWorking(12)
		})
	}
}

func TestDoneWhenDecidesOnAClaim(t *testing.T) {
	for command, state := range map[string]string{"test -e work.log": "ended", "test -e green": "backoff"} {
		t.Run(state, func(t *testing.T) {
			n := newNight(t)
			n.API.Script(rig.Steps(rig.Bash(build), rig.Say(claim)))
			s := n.Open(n.dir)
			n.waitListed(s.ID())
			n.must("manage", "shop", "done-when", command)
			s.Submit("/manage port the parser")
			n.settles(s, state, 14)
		})
	}
}

func TestBriefSaysHowToFinishAndToAddNothing(t *testing.T) {
	n := newNight(t)
	n.manage("port the parser")
	n.wantIn("the brief", n.API.WaitCount(1).New(), "DONE:", "improvement")
}
