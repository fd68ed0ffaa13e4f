package policy_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/fake"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/words"
)

// backedOff is a managed session that has just begun its longest wait.
func backedOff(t *testing.T) *desk {
	t.Helper()
	d := managed(t)
	d.hook(policy.Hook{Name: policy.Stop, Text: "BLOCKED: nothing to do"})
	return d
}

func (d *desk) untilText() string {
	if until := d.view().Until; until != nil {
		return until.Format("Mon 15:04")
	}
	return "never"
}

func TestObjectiveStartsAGoalWordForWord(t *testing.T) {
	for _, tt := range []struct{ words, objective, until, told string }{
		{"fix today's `$HOME` bug\nand test it", "fix today's `$HOME` bug\nand test it", "never", "24 hours"},
		{"stop the flaky tests from failing", "stop the flaky tests from failing", "never", "flaky"},
		{"add retries to the client", "add retries to the client", "never", "retries"},
		{"set up the database", "set up the database", "never", "database"},
		{"fix it until 8am", "fix it", "Tue 08:00", "08:00"},
		{"fix it for 90m", "fix it", "Mon 23:30", "23:30"},
		{"supervise fix it until 06:00 every 10m", "fix it", "Tue 06:00", "10m"},
	} {
		t.Run(tt.words, func(t *testing.T) {
			d := newDesk(t)
			a := d.typed(tt.words).Answer
			same(t, "blocked", a.Block, false)
			has(t, a.Say, briefSign+tt.objective+"\n")
			lacks(t, a.Say, "screen")
			has(t, a.Tell, tt.told)
			same(t, "until", d.untilText(), tt.until)
		})
	}
}

func TestStartSaysWhatWouldSpoilTheNight(t *testing.T) {
	for _, tt := range []struct {
		mode     caller.Mode
		tickAge  time.Duration
		warnings []string
	}{
		{caller.ModeBypass, time.Minute, nil},
		{caller.ModeDefault, time.Minute, []string{"permission mode"}},
		{caller.ModeBypass, time.Hour, []string{"tick"}},
	} {
		d := newDesk(t)
		d.Ticked = new(d.now.Add(-tt.tickAge))
		d.hook(policy.Hook{Name: policy.Stop, Mode: tt.mode})
		told := d.shell(objective).Answer.Tell
		has(t, told, tt.warnings...)
		same(t, "warnings in "+told, strings.Count(told, "Warning"), len(tt.warnings))
	}
}

func TestInstructionGoesOutOnceAtTheFirstChance(t *testing.T) {
	const instruction = "rebase first"
	for _, tt := range []struct {
		name    string
		desk    func(*testing.T) *desk
		deliver func(*desk) string
	}{
		{"batch", func(t *testing.T) *desk { return managed(t) }, func(d *desk) string { return d.work().Answer.Say }},
		{"stop", func(t *testing.T) *desk { return managed(t) }, func(d *desk) string { return d.stop().Answer.Say }},
		{"wake in a back-off", backedOff, (*desk).bell},
	} {
		t.Run(tt.name, func(t *testing.T) {
			d := tt.desk(t)
			d.set(instruction)
			same(t, "pending", d.view().Pending, 1)
			said := tt.deliver(d)
			has(t, said, instruction)
			d.record(record.Record{Kind: record.Context, Marks: words.Marks(said)})
			d.wait(time.Minute)
			lacks(t, d.cycle()+d.cycle(), instruction)
			same(t, "objective", d.view().Objective, objective)
		})
	}
}

func TestCommandsAreAnsweredWithNoModelCall(t *testing.T) {
	for words, told := range map[string]string{
		"": objective, "status": objective, "state": objective, "info": objective, "show": objective, "what": objective,
		"help": "supervise", "?": "supervise", "rules": "no rules",
		"until 8pm": "20:00", "until 90m": "23:30", "for 8h": "06:00", "until never": "no end time", "every 30m": "30m",
		"hands on for 8h": "06:00", "handover notes.md": "notes.md", "handover-at 80k": "80k", "budget 5M tokens": "5M tokens",
		"budget 200 cycles": "200 cycles", "done-when make test": "make test", "questions wait": "wait", "permissions deny": "denied",
		"revive on": "Revive on", "pause": "Paused", "off": "ended",
	} {
		t.Run(words, func(t *testing.T) {
			a := backedOff(t).typed(words).Answer
			same(t, "blocked", a.Block, true)
			same(t, "said", a.Say, "")
			has(t, a.Tell, told)
		})
	}
}

func TestNearMissIsAnErrorAndNeverAnObjective(t *testing.T) {
	for _, words := range []string{"until 25:00", "every 2m", "every 481m", "puase", "handover-at 10k", "shift 25h", "shift 9 workers"} {
		d := newDesk(t)
		if a := d.typed(words).Answer; !a.Block || a.Tell == "" || d.view().Objective != "" {
			t.Errorf("%q was answered with %+v", words, a)
		}
	}
}

func TestOffEndsTheGoalDurablyAndSaysWho(t *testing.T) {
	for _, words := range []string{"off", "stop", "cancel", "clear", "Stop now, please."} {
		t.Run(words, func(t *testing.T) {
			d := managed(t, "rebase first")
			same(t, "durable", d.shell(words).Save, policy.Durable)
			same(t, "continuation", d.stop().Answer.Say, "")
			same(t, "wake", d.sleep(time.Hour), never)
			same(t, "pending", d.view().Pending, 0)
			d.wantEntry(policy.EntryEnded, "the operator in a shell")
		})
	}
}

func TestPauseInjectsNothingUntilResume(t *testing.T) {
	d := managed(t, "pause")
	d.agent("rebase first")
	d.do(policy.Post{Message: policy.Compose(mail.Work, "review my branch", apiAgent, nil)})
	d.reading(159_000)
	compacted := d.hook(policy.Hook{Name: policy.SessionStart, Reason: "compact"})
	same(t, "said", d.work().Answer.Say+compacted.Answer.Say+d.stop().Answer.Say, "")
	same(t, "wake", d.sleep(2*time.Hour), never)
	d.wantState(policy.Paused)
	has(t, d.typed("resume").Answer.Say, objective, "rebase first", "review my branch")
}

func TestObjectiveChangesArmAtOnceAndShowWhatWasThere(t *testing.T) {
	for _, tt := range []struct {
		lines          []string
		objective, was string
	}{
		{[]string{"now"}, objective, objective},
		{[]string{"set write the docs"}, "write the docs", objective},
		{[]string{"add and the lexer"}, objective + "\nand the lexer", objective},
		{[]string{"set write the docs", "undo"}, objective, "write the docs"},
		{[]string{"add and the lexer", "undo"}, objective, "and the lexer"},
	} {
		t.Run(fmt.Sprint(tt.lines), func(t *testing.T) {
			d, last := backedOff(t), len(tt.lines)-1
			d.set(tt.lines[:last]...)
			a := d.typed(tt.lines[last]).Answer
			has(t, a.Say, tt.objective)
			has(t, a.Tell, tt.was)
			same(t, "objective", d.view().Objective, tt.objective)
		})
	}
}

func TestSetDropsPendingInstructionsAndAddKeepsThem(t *testing.T) {
	for words, pending := range map[string]int{"set write the docs": 0, "add and the lexer": 1} {
		same(t, "pending after "+words, managed(t, "rebase first", words).view().Pending, pending)
	}
}

func TestEveryShortensAWaitUnderWay(t *testing.T) {
	d := backedOff(t)
	d.set("every 10m")
	same(t, "next due", d.view().NextDue.Sub(d.now), 10*time.Minute)
	same(t, "wait", d.sleep(time.Hour), 10*time.Minute)
}

func TestShift(t *testing.T) {
	for _, tt := range []struct {
		words, until string
		screen       bool
	}{
		{"shift", "Tue 06:00", false},
		{"shift 2h no screen", "Tue 00:00", false},
		{"shift until 08:00 your controls", "Tue 08:00", true},
	} {
		t.Run(tt.words, func(t *testing.T) {
			d := newDesk(t)
			has(t, strings.ToLower(d.typed(tt.words).Answer.Say), "open issues", "claim", "branch", "prove", "commit", "close", "next")
			same(t, "until", d.untilText(), tt.until)
			same(t, "screen", d.call(screen) == "", tt.screen)
			d.set("shift off")
			same(t, "halted", d.work().Answer.Halt, false)
			same(t, "continuation", d.stop().Answer.Say, "")
		})
	}
}

func TestRulesHoldForAllManagedSessions(t *testing.T) {
	d := managed(t, "rules set small commits")
	d.become("other", 101, "startup")
	has(t, d.typed("write the docs").Answer.Say, "small commits")
	has(t, d.shell("rules").Answer.Tell, "small commits")
	d.set("rules clear")
	said := d.cycle()
	has(t, said, briefSign)
	lacks(t, said, "small commits")
}

func TestRulesFromAFileAreReadAtEachArming(t *testing.T) {
	const path = fake.Home + "/rules.md"
	d := managed(t)
	has(t, errorText(d.shell("rules from "+path).Err), path)
	d.Files[path], d.Files[fake.Home+"/more.md"] = "small commits", "a second level"
	d.set("rules from " + path)
	same(t, "stored path", d.Configured.Rules.From, "~/rules.md")
	has(t, d.cycle(), "small commits")

	d.Files[path] = "rules from ~/more.md"
	said := d.cycle()
	has(t, said, "rules from ~/more.md")
	lacks(t, said, "a second level")

	delete(d.Files, path)
	has(t, d.cycle(), objective)
	d.cycle()
	d.wantAlerts(alert.Rules, 1)
}

func TestDoneWhenRunsAtEachStop(t *testing.T) {
	d := managed(t, "done-when make test")
	check := func(passed bool, output string) string {
		d.work()
		d.Checked = policy.Checked{Passed: passed, Output: output}
		out := d.stop()
		same(t, "check", out.Gather.Check+" in "+out.Gather.Dir, "make test in "+fake.Project)
		return out.Answer.Say
	}
	said := check(false, "the first line\n"+strings.Repeat("ok\n", 5000)+"FAIL: TestLexer")
	has(t, said, objective, "FAIL: TestLexer")
	lacks(t, said, "the first line")
	same(t, "continuation", check(true, ""), "")
	d.wantState(policy.Ended)
}

func TestStatusMakesUpNoReading(t *testing.T) {
	d := managed(t)
	d.record(record.Record{Kind: record.Error})
	same(t, "context", d.view().ContextTokens, nil)
	d.reading(42_000)
	d.record(record.Record{Kind: record.Answer, Sidechain: true, Context: new(int64(7))})
	same(t, "context", *d.view().ContextTokens, 42_000)
}
