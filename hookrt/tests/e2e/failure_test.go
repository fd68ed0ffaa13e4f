package e2e

import (
	"net/http"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
)

func TestUsageLimitIsWaitedOut(t *testing.T) {
	n := newNight(t, rig.Subscription())
	reset := time.Now().Add(3*time.Hour + 17*time.Second).Truncate(time.Second)
	n.API.Script(rig.Always(rig.UsageLimit(reset)))
	n.manage("keep the build green")
	n.waitView("the exact reset time", func(v wording.View) bool { return v.State == policy.Limited && v.NextDue.Equal(reset) })
	n.waitAlert("usage limit")

	n.wantIn("the answer", n.must("manage", "shop", "bump the version"), "when the work goes on")
	n.Skip(reset.Sub(n.Now()) - 30*time.Second)
	n.staysQuiet("before the reset")
	from := n.API.Script(diligent())
	n.Skip(30 * time.Second)
	n.tick()
	n.API.WaitText(from, "bump the version")
	n.goesOn()
}

// The client opens this menu by itself after several limits, which takes it many minutes of real time.
func TestGoalLeavesTheClientsMenuAfterAUsageLimit(t *testing.T) {
	n := newNight(t, rig.Subscription())
	n.loginInSettings(n.SetSetting)
	n.API.Script(rig.Always(rig.UsageLimit(time.Now().Add(time.Hour))))
	s := n.manage("keep the build green")
	old := s.ID()
	n.waitState(policy.Limited)
	s.Submit("/rate-limit-options")
	s.WaitStatus("waiting")
	n.staysQuiet("before the reset")

	n.API.Script(diligent())
	n.Skip(time.Hour)
	n.tick()
	n.waitAlert("a menu in the client")
	moved := n.waitView("the goal to move", func(v wording.View) bool { return v.SessionID != old })
	n.API.WaitFor(n.API.Count(), "a cycle in the background", func(r rig.Request) bool { return r.Session == moved.SessionID && r.Has(reminder) })
	n.must("manage", "shop", "off")
}

// This one takes minutes of real time, because it waits for the client's own clock.
func TestUsageLimitIsNotResumedTwice(t *testing.T) {
	n := newNight(t, rig.Subscription())
	n.API.Script(rig.Steps(rig.UsageLimit(time.Now().Add(15*time.Second)), rig.Say("Never sent.").After(make(chan struct{}))))
	n.SetConfig("messageIdleNotifThresholdMs", time.Hour.Milliseconds())
	n.manage("keep the build green")
	n.waitState(policy.Limited)
	n.Patience = 4 * time.Minute
	if resumed := n.API.WaitCount(2); resumed.Has("From hookmgr") {
		t.Fatalf("hookmgr came before the client:\n%s", resumed.New())
	}
	n.waitState(policy.Working)
	n.staysQuiet("after the client resumed by itself")
}

func TestErrorThatWillNotPassAlerts(t *testing.T) {
	n := newNight(t)
	n.API.Script(rig.Always(rig.Fail(http.StatusBadRequest, "invalid_request_error", "Your credit balance is too low to access the API.")))
	n.manage("keep the build green")
	for tries := 1; tries <= 3; tries++ {
		n.API.WaitCount(tries)
		n.waitState(policy.Retrying)
		if len(n.alerts("")) > 0 {
			t.Fatalf("an alert after %d tries: %q", tries, n.alerts(""))
		}
		n.Skip(time.Minute)
		n.tick()
	}
	n.wantIn("the alert", n.waitAlert("keeps refusing"), "billing_error")
	n.Skip(40 * time.Minute)
	n.staysQuiet("before `every`")
	n.API.Script(diligent())
	n.Skip(5 * time.Minute)
	n.tick()
	n.goesOn()
}

// This one waits for the client's own clock too.
func TestClientDoesNotResumeAPausedGoalAfterAUsageLimit(t *testing.T) {
	n := newNight(t, rig.Subscription())
	n.API.Script(rig.Steps(rig.UsageLimit(time.Now().Add(15*time.Second)), rig.Say("Going on.")))
	s := n.manage("keep the build green")
	n.waitState(policy.Limited)
	n.must("manage", "shop", "pause")
	n.Patience = 4 * time.Minute
	s.WaitScreen("the goal was stopped meanwhile")
	if got := n.API.Count(); got != 1 {
		t.Errorf("%d requests, want only the one that met the limit", got)
	}
}
