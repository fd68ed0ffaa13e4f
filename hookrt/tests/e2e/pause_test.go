package e2e

import (
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/policy"
)

func TestTimedPauseGoesOnByItself(t *testing.T) {
	n := newNight(t)
	n.API.Script(rig.Always(saysBlocked))
	s := n.manage("ship the release")
	n.waitState(policy.Blocked)
	s.Submit("/manage pause for 2h")
	s.WaitScreen("Paused until")
	if v := n.waitState(policy.Paused); v.NextDue == nil || v.NextDue.Sub(v.Since) != 2*time.Hour {
		t.Errorf("paused at %s, and next due at %v", v.Since, v.NextDue)
	}

	end := n.Now().UTC().Add(3 * time.Hour).Truncate(time.Minute)
	n.HookmgrCmd(n.dir, "manage", "shop", "pause", "until", end.Format("15:04")).Env("TZ=UTC").Must()
	if due := n.waitState(policy.Paused).NextDue; due == nil || !due.Equal(end) {
		t.Errorf("next due at %v, want %s", due, end)
	}
	n.Skip(end.Sub(n.Now()) - time.Minute)
	n.staysQuiet("during the pause")
	from := n.API.Count()
	n.Skip(time.Minute)
	n.tick()
	n.API.WaitText(from, "standing goal")
}
