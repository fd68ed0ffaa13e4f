package policy_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/hookmgr/hookmgr/hookrt/tests/fake"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/progress"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// briefSign is in the full brief, and not in the reminder.
const briefSign = "Objective:\n"

func TestStopBriefsOnlyWhenNewChangedOrLost(t *testing.T) {
	for _, tt := range []struct {
		name   string
		before func(*desk)
		full   bool
	}{
		{"nothing changed", func(*desk) {}, false},
		{"midnight passed", func(d *desk) { d.wait(3 * time.Hour) }, false},
		{"a setting that the agent is not told", func(d *desk) { d.set("every 10m") }, false},
		{"rules", func(d *desk) { d.set("rules set be brief") }, true},
		{"hands", func(d *desk) { d.set("hands off") }, true},
		{"objective", func(d *desk) { d.set("add and the lexer") }, true},
	} {
		t.Run(tt.name, func(t *testing.T) {
			d := newDesk(t)
			d.typed(objective + " until 08:00")
			d.work()
			tt.before(d)
			out := d.stop()
			said := out.Answer.Say + d.bell()
			same(t, "full brief", strings.Contains(said, briefSign), tt.full)
			has(t, said, objective)
			has(t, strings.ToLower(said), "only the operator ends")
			lacks(t, d.cycle(), briefSign)
		})
	}
}

func TestBriefIsObjectiveRulesScreenInstructions(t *testing.T) {
	d := managed(t, "rules set small commits", "hands off", "update the changelog")
	has(t, d.stop().Answer.Say, objective, "small commits", "hands off", "update the changelog")
}

func TestReminderIsAtMost300Characters(t *testing.T) {
	for _, long := range []string{"x", strings.Repeat("word ", 900), strings.Repeat("größe 日本\n", 300)} {
		d := newDesk(t)
		d.typed("set " + long)
		if n := utf8.RuneCountInString(d.cycle()); n == 0 || n > 300 {
			t.Errorf("the reminder for %.20q has %d characters", long, n)
		}
	}
}

func TestBriefOverTheCapIsAFileInTheProject(t *testing.T) {
	long := strings.Repeat("one more step, ", 1000) + "and the last"
	out := newDesk(t).typed(long)
	spill := out.Spill
	if spill == nil || len(out.Answer.Say) > 10_000 {
		t.Fatalf("said %d bytes, with the file %v", len(out.Answer.Say), spill)
	}
	has(t, spill.Text, long)
	same(t, "tree", spill.Tree, fake.Project)
	has(t, out.Answer.Say, fake.Project+"/.hookmgr/"+spill.Name)
}

func TestStopLetsTheTurnEndForTypedInput(t *testing.T) {
	queued, unqueued := record.Record{Kind: record.Queued}, record.Record{Kind: record.Unqueued}
	for _, tt := range []struct {
		name    string
		records []record.Record
		ran     time.Duration
		yields  bool
	}{
		{"input is queued", []record.Record{queued}, 0, true},
		{"it was taken out again", []record.Record{queued, unqueued}, 0, false},
		{"the queue was emptied", []record.Record{queued, queued, {Kind: record.QueueEmptied}}, 0, false},
		{"nine minutes into the turn", nil, 9 * time.Minute, false},
		{"ten minutes into the turn", nil, 10 * time.Minute, true},
	} {
		t.Run(tt.name, func(t *testing.T) {
			d := managed(t)
			d.work()
			d.record(tt.records...)
			d.wait(tt.ran)
			out := d.stop()
			same(t, "turn ends", out.Answer.Say == "", tt.yields)
			same(t, "woken again", out.Ring && d.bell() != "", tt.yields)
		})
	}
}

func TestStopWithNoDoorbellKeepsContinuing(t *testing.T) {
	d := newDesk(t)
	d.id, d.pid = "began-before-install", 101
	has(t, d.typed(objective).Answer.Tell, "no doorbell")
	d.wait(time.Hour)
	d.work()
	has(t, d.stop().Answer.Say, objective)
}

func TestNoProgressBacksOffUpToEvery(t *testing.T) {
	repeated := turn.Call{Tool: "Bash", Outcome: progress.Call{Result: 7777}}
	for name, idle := range map[string]func(*desk){
		"no tool call":    func(*desk) {},
		"a repeated call": func(d *desk) { d.batch(repeated) },
	} {
		t.Run(name, func(t *testing.T) {
			d := managed(t, "every 20m")
			d.work()
			d.stop()
			for strike := 1; strike <= 3; strike++ {
				idle(d)
				same(t, fmt.Sprint("continued after strike ", strike), d.stop().Answer.Say != "", strike < 3)
			}
			for _, minutes := range []time.Duration{1, 2, 4, 8, 16, 20, 20} {
				d.wantState(policy.Backoff)
				same(t, "wait", d.sleep(time.Hour), minutes*time.Minute)
				idle(d)
				same(t, "second cycle", d.stop().Answer.Say, "")
			}
			d.wantAlerts(alert.Stuck, 1)

			d.sleep(time.Hour)
			has(t, d.cycle(), objective)
			has(t, d.stop().Answer.Say, objective)
		})
	}
}

func TestBlockedLineGoesStraightToTheLongestWait(t *testing.T) {
	for message, blocked := range map[string]bool{
		"BLOCKED: no password":                   true,
		"I tried.\n\n**BLOCKED:** no password":   true,
		"I tried.\r\n- BLOCKED: no password\r\n": true,
		"- fixed: cart\n- BLOCKED: no password":  false,
		"BLOCKED: no password\nOn to the till.":  false,
		"I would write BLOCKED: no password":     false,
		"BLOCKED requests are retried now":       false,
	} {
		t.Run(message, func(t *testing.T) {
			d := managed(t)
			d.work()
			same(t, "turn ends", d.hook(policy.Hook{Name: policy.Stop, Text: message}).Answer.Say == "", blocked)
			if blocked {
				has(t, d.wantAlerts(alert.Stuck, 1), "no password")
				same(t, "wait", d.sleep(time.Hour), 45*time.Minute)
			}
		})
	}
}

func TestSubagentsAreWaitedForOnlyWithoutProgress(t *testing.T) {
	d := managed(t, "every 30m")
	d.hook(policy.Hook{Name: policy.SubagentStart, Agent: "b1"})
	stop := policy.Hook{Name: policy.Stop, Background: []turn.Task{{ID: "b1", What: "the build"}}}
	d.work()
	has(t, d.hook(stop).Answer.Say, objective)
	for range 2 {
		same(t, "continuation", d.hook(stop).Answer.Say, "")
		d.wantState(policy.Waiting)
		same(t, "check-in", d.sleep(time.Hour), 30*time.Minute)
	}
	d.wantAlerts(alert.Stuck, 0)
	d.hook(stop)
	has(t, d.wantAlerts(alert.Stuck, 1), "the build")
	d.prompt("<task-notification>\n<task-id>b1</task-id>")
	has(t, d.cycle(), objective)
}

func TestTurnsThatTheClientBeginsDoNotPutOffTheCheckIn(t *testing.T) {
	d := managed(t, "every 30m")
	d.hook(policy.Hook{Name: policy.SubagentStart, Agent: "b1"})
	stop := policy.Hook{Name: policy.Stop, Background: []turn.Task{{ID: "b1", What: "a monitor"}}}
	d.hook(stop)
	d.sleep(20 * time.Minute)
	d.prompt("<task-notification>\n<task-id>b1</task-id>")
	d.hook(stop)
	same(t, "check-in", d.sleep(time.Hour), 10*time.Minute)
}

func TestBlockedNoneIsNotBlocked(t *testing.T) {
	d := managed(t)
	d.work()
	has(t, d.hook(policy.Hook{Name: policy.Stop, Text: "- Done: the parser\n- BLOCKED: none"}).Answer.Say, objective)
	d.hook(policy.Hook{Name: policy.Stop, Text: "- BLOCKED: none\nBLOCKED: I need the key (prod)"})
	has(t, d.wantAlerts(alert.Stuck, 1), "the key (prod)")
}

func TestHeadlessIsContinuedOnlyByStop(t *testing.T) {
	d := newDesk(t)
	d.headless = true
	d.become("headless", 101, "startup")
	d.typed(objective)
	d.wait(time.Hour)
	d.work()
	has(t, d.stop().Answer.Say, objective)
	d.fail("server_error", "API Error: 529")
	same(t, "wake", d.sleep(5*time.Minute), never)
	d.hook(policy.Hook{Name: policy.SessionEnd, Reason: "other"})
	d.wantState(policy.Gone)
	has(t, d.view().Reason, "claude -p", "529")
}
