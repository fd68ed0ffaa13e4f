package policy_test

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/hookmgr/hookmgr/hookrt/tests/fake"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/turn"
)

const lastHandover = "last handover"

func TestLimitAsksOnceForALastHandoverAndEnds(t *testing.T) {
	for _, tt := range []struct {
		setting string
		reach   func(*desk)
	}{
		{"for 5m", func(d *desk) { d.wait(5 * time.Minute) }},
		{"budget 50k tokens", func(d *desk) { d.reading(50_000) }},
	} {
		for where, ask := range map[string]func(*desk) fake.Outcome{"batch": func(d *desk) fake.Outcome { return d.work() }, "stop": (*desk).stop} {
			t.Run(tt.setting+" at a "+where, func(t *testing.T) {
				d := managed(t, tt.setting)
				d.work()
				tt.reach(d)
				said := ask(d).Answer.Say
				has(t, said, lastHandover)
				lacks(t, said, objective)
				same(t, "second request", d.work().Answer.Say, "")
				same(t, "continuation", d.stop().Answer.Say, "")
				same(t, "wake", d.sleep(2*time.Hour), never)
				d.wantState(policy.Ended)
				d.wantAlerts(alert.Ended, 1)
			})
		}
	}
}

func TestTurnStillRunningTenMinutesAfterTheEndIsHalted(t *testing.T) {
	d := managed(t, "for 5m")
	d.wait(5 * time.Minute)
	d.work()
	d.wait(9 * time.Minute)
	same(t, "halted after 9 minutes", d.work().Answer.Halt, false)
	d.wait(time.Minute)
	same(t, "halted after 10 minutes", d.work().Answer.Halt, true)
	d.wantState(policy.Ended)
}

func TestBudgetCountsEachMessageOnceFromWhenItWasSet(t *testing.T) {
	d := managed(t)
	d.reading(70_000)
	d.set("budget 100k tokens")
	part := record.Record{Kind: record.Answer, Message: 900, Tokens: 40_000}
	d.record(part, part, record.Record{Kind: record.Error})
	d.hook(policy.Hook{Name: policy.SubagentStart, Agent: "a1"})
	d.Transcribe(strings.TrimSuffix(fake.TranscriptOf(d.id), ".jsonl")+"/subagents/agent-a1.jsonl", d.now,
		record.Record{Kind: record.Answer, Sidechain: true, Message: 901, Tokens: 59_999})
	lacks(t, d.work().Answer.Say, lastHandover)
	same(t, "tokens", d.view().Tokens, 169_999)
	d.reading(1)
	has(t, d.work().Answer.Say, lastHandover)
}

func TestBudgetOfCycles(t *testing.T) {
	d := managed(t)
	d.cycle()
	d.set("budget 3 cycles")
	has(t, d.cycle(), objective)
	has(t, d.cycle(), objective)
	has(t, d.cycle(), lastHandover)
	same(t, "continuation", d.cycle(), "")
	has(t, errorText(d.shell("resume").Err), "budget")
	d.set("budget 1 cycles")
	has(t, d.bell(), objective)
}

func TestADayOfSilencePausesAGoalWithNoLimit(t *testing.T) {
	for setting, pauses := range map[string]bool{"status": true, "until never": false, "for 48h": false, "budget 900 cycles": false} {
		t.Run(setting, func(t *testing.T) {
			d := managed(t, setting)
			d.wait(23 * time.Hour)
			d.prompt("keep going")
			d.wait(24*time.Hour - time.Minute)
			d.agent("an agent's word does not count")
			has(t, d.cycle(), objective)
			d.wait(time.Minute)
			if same(t, "stopped", d.cycle() == "", pauses); pauses {
				d.wantState(policy.Paused)
				has(t, d.wantAlerts(alert.Ended, 1), "24 hours")
			}
		})
	}
}

func TestMonthOldSessionSpendsNothingWhenResumed(t *testing.T) {
	for _, setting := range []string{"status", "until 08:00"} {
		t.Run(setting, func(t *testing.T) {
			d := managed(t, setting)
			d.Dead[d.pid] = true
			d.wait(30 * 24 * time.Hour)
			d.become(d.id, 101, "resume")
			same(t, "wake at the start", d.wakeBy(policy.SessionStart, "resume"), "")
			same(t, "later wake", d.sleep(time.Hour), never)
		})
	}
}

func TestEndTimeAcrossDaylightSaving(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	spring, autumn := time.Date(2027, 3, 27, 22, 0, 0, 0, berlin), time.Date(2027, 10, 30, 22, 0, 0, 0, berlin)
	for _, tt := range []struct {
		start time.Time
		words string
		runs  time.Duration
		shown string
	}{
		{spring, "until 08:00", 9 * time.Hour, "08:00"},
		{spring, "for 8h", 8 * time.Hour, "07:00"},
		{autumn, "until 08:00", 11 * time.Hour, "08:00"},
		{autumn, "for 8h", 8 * time.Hour, "05:00"},
	} {
		t.Run(tt.start.Month().String()+" "+tt.words, func(t *testing.T) {
			d := newDesk(t)
			d.now = tt.start
			has(t, d.typed(objective+" "+tt.words).Answer.Tell, tt.shown)
			d.wait(tt.runs - time.Second)
			has(t, d.cycle(), objective)
			d.wait(time.Second)
			has(t, d.work().Answer.Say, lastHandover)
		})
	}
}

func TestTheOperatorsOwnWorkOutlivesAPausedGoalsEnd(t *testing.T) {
	d := managed(t, "for 1h", "pause")
	d.prompt("something else")
	d.sleep(2 * time.Hour)
	d.wantState(policy.Ended)
	same(t, "answer", d.hook(policy.Hook{Name: policy.PostToolBatch}).Answer.Halt, false)
	same(t, "the client's resume is blocked", d.hook(policy.Hook{Name: policy.UserPromptSubmit, Text: "Your claude.ai usage limit has reset."}).Answer.Block, false)
}

func TestHaltAfterTheEndFailsTheReceiptOfItsTurn(t *testing.T) {
	d := managed(t, "for 1h", "pause")
	d.hook(policy.Hook{Name: policy.Stop})
	d.call(turn.Call{Tool: "Bash"})
	d.sleep(2 * time.Hour)
	d.wantState(policy.Ended)
	d.do(policy.Watch{})
	out := d.hook(policy.Hook{Name: policy.PostToolBatch})
	receipts := policy.EffectsOf[policy.StoreReceipt](out.Outcome)
	if !out.Answer.Halt || len(receipts) != 1 || receipts[0].Status != mail.Failed {
		t.Errorf("halt is %v and the receipts are %+v, want a halt and one that failed", out.Answer.Halt, receipts)
	}
}
