package e2e

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
)

const briefed = "Objective:\nkeep the build green"

func TestGoalFollowsClear(t *testing.T) {
	n := newNight(t)
	n.API.Script(diligent())
	s := n.manage("keep the build green")
	old := s.ID()
	n.goesOn()
	s.Submit("/clear")
	first := n.API.WaitFor(0, "a request from the new session", func(r rig.Request) bool { return r.Session != old })
	n.wantIn("the first request after /clear", first.New(), briefed)
	n.goesOn()
	n.waitView("the new id", func(v wording.View) bool { return v.SessionID == first.Session })

	n.must("manage", "shop", "off")
	s.WaitStatus("idle")
	s.Exit()
	n.Open(n.dir, rig.Resume(old))
	n.staysQuiet("from the session that was cleared")
	if views, alerts := n.views(), n.alerts(""); len(views) != 0 || len(alerts) != 0 {
		t.Errorf("status has %+v and alerts are %q, want none", views, alerts)
	}
}

func TestWorkStartsAgainAfterAKillAndResume(t *testing.T) {
	n := newNight(t)
	n.API.Script(diligent())
	s := n.manage("keep the build green")
	n.goesOn()
	id := s.ID()
	s.Kill()
	n.waitState(policy.Gone)
	n.tick()
	n.tick()
	if alerts := n.alerts("process is gone"); len(alerts) != 1 {
		t.Errorf("alerts are %q, want one", alerts)
	}

	fork := n.Open(n.dir, rig.Resume(id), rig.Args("--fork-session"), rig.Via(n.NewAPI(rig.Always(rig.Say("Only this.")))))
	fork.Submit("hello")
	fork.WaitScreen("Only this.")

	from := n.API.Count()
	s = n.Open(n.dir, rig.Resume(id))
	n.API.WaitText(from, briefed)
	n.goesOn()
	if got := fork.API.Count(); got != 1 {
		t.Errorf("the fork made %d requests, want 1", got)
	}

	// The live fork is what the folder's name means, and the answer points to the goal.
	s.Kill()
	n.wantIn("the refusal", n.Hookmgr(n.dir, "manage", "shop", "off").Stderr, "no goal", "hookmgr manage "+id[:8])
	n.wantIn("the answer", n.must("manage", id[:8], "off"), "Goal ended")
	n.Open(n.dir, rig.Resume(id))
	n.staysQuiet("after off")
}

func TestMonthOldSessionDoesNotSpendWhenResumed(t *testing.T) {
	n := newNight(t)
	n.API.Script(diligent())
	s := n.manage("keep the build green")
	n.goesOn()
	id := s.ID()
	s.Kill()
	n.Skip(30 * 24 * time.Hour)
	count := n.API.Count()
	n.Open(n.dir, rig.Resume(id))
	n.waitState(policy.Paused)
	n.staysQuiet("from an old session")
	if n.API.Count() != count {
		t.Error("the old session made a request")
	}
}

// keyInSettings gives the client its dummy key in the way that cron can use too.
func (n *night) keyInSettings() {
	for _, pair := range n.Env() {
		if key, ok := strings.CutPrefix(pair, "ANTHROPIC_API_KEY="); ok {
			n.SetSetting("env.ANTHROPIC_API_KEY", key)
		}
	}
}

func TestReviveBringsACrashedSessionBack(t *testing.T) {
	n := newNight(t)
	n.keyInSettings()
	n.API.Script(diligent())
	s := n.manage("keep the build green")
	n.wantIn("the answer", n.must("manage", "shop", "revive", "on"), "Revive on", "ANTHROPIC_API_KEY")
	if stored := n.Command(n.Home, "grep", "-r", "sk-ant-dummy", n.StateDir()).Run(); stored.Code != 1 {
		t.Errorf("the key was stored: %s", stored)
	}
	n.goesOn()
	id := s.ID()
	s.Kill()

	from := n.API.Count()
	n.tick()
	n.tick()
	if first := n.API.WaitText(from, briefed); first.Session != id {
		t.Errorf("session %s was revived as %s", id, first.Session)
	}
	n.goesOn()
	n.waitState(policy.Working)
	if heard := n.API.Heard("[hookmgr] Launch"); len(heard) != 1 {
		t.Errorf("%d launches, want 1", len(heard))
	}
	n.turn(rig.Write(filepath.Join(n.dir, "revived.txt"), "here"))
	if n.ReadFile(filepath.Join(n.dir, "revived.txt")) != "here" {
		t.Error("the revived session cannot edit the working tree with no dialog")
	}
	n.must("manage", "shop", "off")
}

func TestOrderlyExitIsNotRevived(t *testing.T) {
	n := newNight(t)
	n.keyInSettings()
	n.API.Script(diligent())
	s := n.manage("keep the build green")
	n.must("manage", "shop", "revive", "on")
	n.goesOn()
	s.Exit()
	n.wantIn("the reason", n.waitState(policy.Gone).Reason, "the operator left")
	n.Skip(time.Hour)
	n.staysQuiet("after /exit")
	if strings.Contains(n.journal(), "reviving") {
		t.Error("the session was revived")
	}
}

func TestGoalFollowsItsConversationToTheBackground(t *testing.T) {
	for name, move := range map[string]func(*rig.Session){
		"by the left arrow": func(s *rig.Session) { s.Key("\x1b[D") },
		"by command":        func(s *rig.Session) { s.Submit("/bg") },
	} {
		t.Run(name, func(t *testing.T) {
			n := newNight(t)
			n.API.Script(diligent())
			s := n.manage("keep the build green")
			old := s.ID()
			n.goesOn()
			move(s)
			moved := n.waitView("the goal to move", func(v wording.View) bool { return v.SessionID != old })
			for range 2 {
				n.API.WaitFor(n.API.Count(), "a cycle in the background", func(r rig.Request) bool { return r.Session == moved.SessionID && r.Has(reminder) })
			}
			n.must("manage", "shop", "off")
		})
	}
}

func TestSecondClientOnTheConversationIsLeftAlone(t *testing.T) {
	n := newNight(t)
	n.API.Script(diligent())
	s := n.manage("keep the build green")
	n.goesOn()
	api := n.NewAPI(rig.Work("echo looking", "Going well."))
	n.wantIn("the second client's output", n.Print(n.dir, "how is it going?", rig.Resume(s.ID()), rig.Via(api)).Must(), "Going well.")
	if got := api.Count(); got != 2 {
		t.Errorf("the second client made %d requests, want 2", got)
	}
	n.tick()
	n.goesOn()
	n.waitState(policy.Working)
}
