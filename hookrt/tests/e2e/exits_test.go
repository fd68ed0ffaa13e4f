package e2e

import (
	"syscall"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

// stopBackground runs `claude stop` on the session.
func (n *night) stopBackground(id string) {
	n.t.Helper()
	n.Command(n.dir, "claude", "stop", id[:8]).Must()
}

// apiInSettings lets any client reach the API, so that a launch that is not wanted cannot fail unseen.
func (n *night) apiInSettings() { n.SetSetting("env.ANTHROPIC_BASE_URL", n.API.URL) }

func TestClosedTerminalIsNotRevived(t *testing.T) {
	for name, end := range map[string]func(*rig.Session){
		"hang-up": (*rig.Session).HangUp,
		"SIGTERM": func(s *rig.Session) { s.Signal(syscall.SIGTERM) },
	} {
		t.Run(name, func(t *testing.T) {
			n := newNight(t)
			n.loginInSettings(n.SetSetting)
			n.API.Script(diligent())
			s := n.manage("keep the build green")
			n.must("manage", "shop", "revive", "on")
			n.goesOn()
			end(s)
			n.Eventually("the client to end", func() bool { return !s.Running() })
			n.waitGoalField("state", "gone")
			n.staysDown("after an exit that the client reported")
		})
	}
}

func TestStoppedBackgroundSessionIsNotRevived(t *testing.T) {
	for name, stop := range map[string]func(n *night, id string){
		"claude stop":        (*night).stopBackground,
		"claude daemon stop": func(n *night, _ string) { n.Command(n.dir, "claude", "daemon", "stop", "--any").Must() },
	} {
		t.Run(name, func(t *testing.T) {
			n := newNight(t)
			n.loginInSettings(n.SetSetting)
			n.API.Script(diligent())
			n.Command(n.dir, "claude", "--bg", "hello").Must()
			id := n.API.WaitCount(1).Session
			n.must("manage", id, "keep the build green")
			n.must("manage", id, "revive", "on")
			n.goesOn()
			n.apiInSettings()
			stop(n, id)
			n.waitGoalField("state", "gone")
			n.staysDown("after the operator stopped it")
		})
	}
}

// limitedSuccessor returns a world, and the id of a session that hookmgr has launched and that waits three hours for a usage limit.
func limitedSuccessor(t *testing.T) (*night, string) {
	t.Helper()
	n := newNight(t, rig.Subscription(), rig.WorldEnv(smallWindow))
	n.loginInSettings(n.SetSetting)
	id := n.rollOver(n.Open(n.dir).ID()).Session
	n.goesOn()
	n.API.Script(rig.Always(rig.UsageLimit(n.Now().Add(3 * time.Hour))))
	n.waitGoalField("state", "limited")
	n.API.Script(diligent())
	return n, id
}

// This one waits for the supervisor's own clock, on which it looks for idle sessions once a minute.
func TestSessionThatTheSupervisorStoppedIsResumedWhenDue(t *testing.T) {
	n, id := limitedSuccessor(t)
	n.Skip(61 * time.Minute)
	n.tick()
	n.Patience = 150 * time.Second
	n.Retire(id)
	n.staysDown("before the limit is reset")

	from := n.API.Count()
	n.Skip(2 * time.Hour)
	n.tick()
	n.tick()
	n.Patience = 15 * time.Second
	if first := n.API.WaitText(from, briefed); first.Session != id {
		t.Errorf("session %s was resumed as %s", id, first.Session)
	}
	n.goesOn()
}

func TestWaitingSessionThatTheOperatorStoppedIsNotResumed(t *testing.T) {
	for _, revive := range []string{"off", "on"} {
		t.Run("revive "+revive, func(t *testing.T) {
			n, id := limitedSuccessor(t)
			n.must("manage", id, "revive", revive)
			n.apiInSettings()
			n.Skip(time.Minute)
			n.stopBackground(id)
			n.waitGoalField("state", "gone")
			n.Skip(3 * time.Hour)
			n.staysDown("after the operator stopped it")
		})
	}
}
