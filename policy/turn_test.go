package policy_test

import (
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy"
)

func TestEscGivesTheOperatorTheFloor(t *testing.T) {
	interruptions := map[string]func(*desk){
		"Esc":                         func(d *desk) { d.work(); d.record(policy.Record{Kind: policy.RecordInterrupt}) },
		"Esc before the first answer": func(d *desk) { d.Statuses[d.id] = policy.StatusIdle },
	}
	returns := map[string]func(*desk) string{
		"a prompt ends": func(d *desk) string { d.prompt("use the other branch"); return d.cycle() },
		"resume":        func(d *desk) string { d.set("resume"); return d.bell() },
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
				d.wantAlerts(policy.TopicFloor, 0)
				same(t, "wake", d.sleep(time.Minute), never)
				d.wantAlerts(policy.TopicFloor, 1)
				same(t, "wake", d.sleep(3*time.Hour), never)
				d.wantAlerts(policy.TopicFloor, 1)
				has(t, giveBack(d), objective)
			})
		}
	}
}

func TestTurnThatEndedUnseenIsArmedByTick(t *testing.T) {
	final := policy.Record{Kind: policy.RecordAnswer, Final: true}
	open := policy.Record{Kind: policy.RecordAnswer, Tools: []policy.Tool{{ID: 1, Name: "Bash"}}}
	for _, tt := range []struct {
		name   string
		status policy.Status
		last   policy.Record
		want   time.Duration
	}{
		{"the client says that it is idle", policy.StatusIdle, final, time.Minute},
		{"only the transcript shows it", "", final, time.Minute},
		{"an error with no hook", "", policy.Record{Kind: policy.RecordError, Error: "server_error"}, time.Minute},
		{"the client says that it is busy", policy.StatusBusy, final, never},
		{"a tool is running", "", open, never},
		{"a dialog is open", policy.StatusWaiting, open, never},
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
	d.call(policy.Call{Tool: "WebFetch"})
	d.sleep(15 * time.Minute)
	d.record(policy.Record{Kind: policy.RecordAnswer, Tools: []policy.Tool{{ID: 1, Name: "WebFetch"}}})
	d.sleep(19 * time.Minute)
	d.wantAlerts(policy.TopicHung, 0)
	d.sleep(time.Minute)
	has(t, d.wantAlerts(policy.TopicHung, 1), "WebFetch")
	same(t, "wake", d.sleep(3*time.Hour), never)
	d.wantAlerts(policy.TopicHung, 1)
}

func TestUnansweredRingIsRepeatedAndReported(t *testing.T) {
	d := managed(t)
	d.fail("server_error", "")
	for range 5 {
		d.wait(time.Minute)
		same(t, "ring", d.tick().Ring, true)
	}
	d.wantAlerts(policy.TopicBell, 1)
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
		d.wantAlerts(policy.TopicStuck, step.alerts)
	}
}
