package policy_test

import (
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/turn"
)

func TestTransientErrorIsRetriedEachMinuteWithNoCap(t *testing.T) {
	for _, tt := range [][2]string{
		{"server_error", "API Error: 529 Overloaded"},
		{"rate_limit", "API Error: 429 Too many requests"},
		{"authentication_failed", "API Error: Connection error."},
	} {
		t.Run(tt[0], func(t *testing.T) {
			d := managed(t)
			for range 200 {
				same(t, "said at the failure", d.fail(tt[0], tt[1]).Answer.Say, "")
				d.wantState(policy.Retrying)
				same(t, "wait", d.sleep(time.Hour), time.Minute)
			}
			d.wantAlerts(alert.API, 1)
			has(t, d.cycle(), objective)
		})
	}
}

func TestRetriesComeByTickOrIdleNotificationAMinuteApart(t *testing.T) {
	d := managed(t)
	d.fail("server_error", "")
	d.wait(time.Second)
	same(t, "the first tick rings", d.tick().Ring, true)
	has(t, d.bell(), objective)
	d.fail("server_error", "")
	d.wait(30 * time.Second)
	same(t, "a tick 30 seconds after the try rings", d.tick().Ring, false)
	d.wait(30 * time.Second)
	has(t, d.wakeBy(policy.Notification, "idle_prompt"), objective)
}

func TestUsageLimitWaitsForItsReset(t *testing.T) {
	for _, tt := range []struct {
		name, message string
		// recorded is the reset in the transcript, which comes after the hook.
		recorded, want time.Duration
	}{
		{"stated", "You've hit your session limit · resets 1am", 0, 3 * time.Hour},
		{"stated in another zone", "You've hit your session limit · resets 1am (Europe/Berlin)", 0, 2 * time.Hour},
		{"recorded", "You've hit your session limit · resets 1am", 100*time.Minute + time.Second, 101 * time.Minute},
		{"not given", "You've hit your limit", 0, 45 * time.Minute},
	} {
		t.Run(tt.name, func(t *testing.T) {
			d := managed(t)
			d.fail("rate_limit", tt.message)
			if tt.recorded > 0 {
				d.record(record.Record{Kind: record.Error, Error: "rate_limit", Reset: new(d.now.Add(tt.recorded))})
			}
			d.wantState(policy.Limited)
			same(t, "wait", d.sleep(6*time.Hour), tt.want)
		})
	}
}

func TestUsageLimitIsNotResumedTwice(t *testing.T) {
	d := managed(t)
	d.fail("rate_limit", "You've hit your session limit · resets 11pm")
	d.wait(61 * time.Minute)
	same(t, "ring", d.tick().Ring, true)
	d.call(turn.Call{Tool: "Bash"})
	same(t, "wake after the client resumed itself", d.bell(), "")
	same(t, "later wake", d.sleep(10*time.Minute), never)
}

func TestLastingErrorIsTriedThreeTimesAndThenAtEvery(t *testing.T) {
	for _, errorType := range []string{"authentication_failed", "billing_error", "model_not_found"} {
		t.Run(errorType, func(t *testing.T) {
			d := managed(t, "every 30m")
			for try, minutes := range []time.Duration{1, 1, 1, 30, 30} {
				d.fail(errorType, "refused")
				d.wantAlerts(alert.API, min(try/3, 1))
				same(t, "wait", d.sleep(time.Hour), minutes*time.Minute)
			}
		})
	}
}
