package policy_test

import (
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/turn"
)

func TestEscGivesTheOperatorTheFloor(t *testing.T) {
	interruptions := map[string]func(*desk){
		"Esc":                         func(d *desk) { d.work(); d.record(record.Record{Kind: record.Interrupt}) },
		"Esc before the first answer": func(d *desk) { d.Statuses[d.id] = turn.StatusIdle },
	}
	returns := map[string]func(*desk) string{
		"a prompt ends": func(d *desk) string {
			d.prompt("use the other branch")
			has(d.t, d.stop().Answer.Tell, "/manage resume")
			same(d.t, "wake", d.sleep(2*time.Minute), never)
			d.wait(time.Minute)
			return d.bell()
		},
		"resume": func(d *desk) string { d.set("resume"); return d.bell() },
	}
	for how, interrupt := range interruptions {
		for then, giveBack := range returns {
			t.Run(how+", "+then, func(t *testing.T) {
				d := managed(t)
				d.wait(time.Minute)
				interrupt(d)
				d.tick()
				d.agent("an agent's instruction")
				same(t, "wake", d.sleep(9*time.Minute), never)
				d.wantAlerts(alert.Interrupted, 0)
				same(t, "wake", d.sleep(time.Minute), never)
				d.wantAlerts(alert.Interrupted, 1)
				same(t, "wake", d.sleep(3*time.Hour), never)
				d.wantAlerts(alert.Interrupted, 1)
				has(t, giveBack(d), objective)
			})
		}
	}
}

func TestTurnThatEndedUnseenIsArmedByTick(t *testing.T) {
	final := record.Record{Kind: record.Answer, Final: true}
	open := record.Record{Kind: record.Answer, Tools: []record.Tool{{ID: 1, Name: "Bash"}}}
	for _, tt := range []struct {
		name   string
		status turn.Status
		last   record.Record
		want   time.Duration
	}{
		{"the client says that it is idle", turn.StatusIdle, final, time.Minute},
		{"only the transcript shows it", "", final, time.Minute},
		{"an error with no hook", "", record.Record{Kind: record.Error, Error: "server_error"}, time.Minute},
		{"the client says that it is busy", turn.StatusBusy, final, never},
		{"a tool is running", "", open, never},
		{"a dialog is open", turn.StatusWaiting, open, never},
	} {
		t.Run(tt.name, func(t *testing.T) {
			d := managed(t)
			d.work()
			d.record(tt.last)
			d.Statuses[d.id] = tt.status
			same(t, "wait", d.sleep(2*time.Hour), tt.want)
		})
	}
}

func TestHangIsReportedWithTheOpenTool(t *testing.T) {
	d := managed(t, "every 20m")
	d.call(turn.Call{Tool: "WebFetch"})
	d.sleep(15 * time.Minute)
	d.record(record.Record{Kind: record.Answer, Tools: []record.Tool{{ID: 1, Name: "WebFetch"}}})
	d.sleep(19 * time.Minute)
	d.wantAlerts(alert.Hung, 0)
	d.sleep(time.Minute)
	has(t, d.wantAlerts(alert.Hung, 1), "WebFetch")
	same(t, "wake", d.sleep(3*time.Hour), never)
	d.wantAlerts(alert.Hung, 1)
}

func TestHangIsTimedAfreshOnceTheClockIsSetBack(t *testing.T) {
	for _, back := range []time.Duration{30 * time.Minute, 3 * time.Hour} {
		d := managed(t, "every 20m")
		d.call(turn.Call{Tool: "WebFetch"})
		d.sleep(15 * time.Minute)
		d.wait(-back)
		d.sleep(20 * time.Minute)
		d.wantAlerts(alert.Hung, 0)
		d.sleep(time.Minute)
		has(t, d.wantAlerts(alert.Hung, 1), "20m")
	}
}

func TestCdDoesNotHideALostWake(t *testing.T) {
	d := managed(t)
	d.fail("server_error", "")
	d.wait(time.Minute)
	has(t, d.hook(policy.Hook{Name: policy.Notification, Reason: "idle_prompt", Wake: true}).Answer.Say, objective)
	d.wait(45 * time.Second)
	d.hook(policy.Hook{Name: policy.CwdChanged})
	d.wait(15 * time.Second)
	same(t, "rings", d.tick().Ring, true)
}

func TestIdleNoticeCountsAfterTheClockIsSetBack(t *testing.T) {
	d := managed(t)
	d.work()
	d.wait(-50 * time.Second)
	has(t, d.wakeBy(policy.Notification, "idle_prompt"), objective)
}

func TestUnansweredRingIsRepeatedAndReported(t *testing.T) {
	d := managed(t)
	d.fail("server_error", "")
	for range 5 {
		d.wait(time.Minute)
		same(t, "ring", d.tick().Ring, true)
	}
	d.wantAlerts(alert.Doorbell, 1)
	same(t, "notes in status", len(d.view().Attention), 1)
	has(t, d.bell(), objective)
	same(t, "notes in status once answered", len(d.view().Attention), 0)
}

func TestRingsAreKeptASecondApart(t *testing.T) {
	d := managed(t)
	d.fail("server_error", "")
	same(t, "first ring", d.shell("now").Ring, true)
	d.wait(900 * time.Millisecond)
	same(t, "ring after 0.9 s", d.shell("now").Ring, false)
	d.wait(100 * time.Millisecond)
	same(t, "ring after 1 s", d.shell("now").Ring, true)
}

func TestOffAndPauseOvertakeAWake(t *testing.T) {
	for _, words := range []string{"off", "pause"} {
		t.Run(words, func(t *testing.T) {
			d := managed(t)
			d.fail("server_error", "")
			wake := d.hook(policy.Hook{Name: policy.FileChanged, Wake: true}).Answer.Say
			has(t, wake, objective)
			d.set(words)
			same(t, "wake dropped", d.prompt(wakePrompt(wake)).Answer.Block, true)
			same(t, "stale ring", d.bell(), "")
		})
	}
}

func TestAlertIsRaisedOnceUntilItChanges(t *testing.T) {
	d := managed(t)
	for _, step := range []struct {
		message string
		alerts  int
	}{
		{"BLOCKED: no password", 1},
		{"BLOCKED: no password", 1},
		{"BLOCKED: no network", 2},
		{"", 2},
		{"BLOCKED: no network", 3},
	} {
		d.work()
		d.hook(policy.Hook{Name: policy.Stop, Text: step.message})
		d.sleep(45 * time.Minute)
		d.wantAlerts(alert.Stuck, step.alerts)
	}
}
