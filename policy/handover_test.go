package policy_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/fake"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/handover"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/turn"
)

const (
	defaultHandover = fake.Project + "/.hookmgr/handover-11111111.md"
	// trigger is where compaction is expected while the window is unknown.
	trigger = 160_000
)

// at runs a batch with this much context in use, and returns what is said after it.
func (d *desk) at(tokens int64) string {
	d.reading(tokens)
	return d.work().Answer.Say
}

// write changes a file during one of the session's tool calls.
func (d *desk) write(path string) fake.Outcome {
	return d.work(func() { d.Files[path] += "What is done.\n" })
}

func TestHandoverBands(t *testing.T) {
	// A step is a reading, in thousands of tokens below the trigger.
	type step struct {
		below        int64
		after        time.Duration
		asks, writes bool
	}
	for _, tt := range []struct {
		name, setting string
		steps         []step
	}{
		{"unwritten", "status", []step{
			{below: 51}, {below: 50, asks: true}, {below: 31}, {below: 30, asks: true}, {below: 16}, {below: 15, asks: true}, {below: 1},
		}},
		{"written and fresh", "status", []step{{below: 35, asks: true, writes: true}, {below: 30}, {below: 15, asks: true}}},
		{"written 10k ago", "status", []step{{below: 40, asks: true, writes: true}, {below: 30, asks: true}}},
		{"again after 30 minutes", "status", []step{
			{below: 50, asks: true, writes: true}, {below: 48, after: 29 * time.Minute}, {below: 47, after: time.Minute, asks: true},
		}},
		{"again after 120k", "handover-at 155k", []step{{below: 155, asks: true, writes: true}, {below: 36}, {below: 35, asks: true}}},
		{"a narrow margin", "handover-at 20k", []step{{below: 21}, {below: 20, asks: true}, {below: 15, asks: true}}},
		{"past the estimate", "status", []step{
			{below: -5, asks: true, writes: true}, {below: -44}, {below: -45, asks: true}, {below: -84}, {below: -85, asks: true},
		}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			d := managed(t, tt.setting)
			for _, s := range tt.steps {
				d.wait(s.after)
				same(t, fmt.Sprintf("asked at %dk below", s.below), strings.Contains(d.at(trigger-1000*s.below), defaultHandover), s.asks)
				if s.writes {
					d.write(defaultHandover)
				}
			}
		})
	}
}

func TestCompactionStartsTheBandsAnewAndRecallsTheHandover(t *testing.T) {
	d := managed(t)
	d.at(150_000)
	d.write(defaultHandover)
	has(t, d.hook(policy.Hook{Name: policy.SessionStart, Reason: "compact"}).Answer.Say, objective, defaultHandover, "What is done.")
	same(t, "said with no reading", d.work().Answer.Say, "")
	has(t, d.at(110_000), defaultHandover)
}

func TestTriggerIsTheLowestOfTheRuleAndWhatWasSeen(t *testing.T) {
	k := func(n int64) *int64 { return new(n * 1000) }
	for _, tt := range []struct {
		name                      string
		window, env, setting, pct *int64
		// earlier are the compactions in another session of the project, which had earlierWindow.
		earlier       []int64
		earlierWindow *int64
		manual        bool
		want          *int64
	}{
		{name: "unknown window", want: k(160)},
		{name: "200k", window: k(200), want: k(167)},
		{name: "1M", window: k(1000), want: k(367)},
		{name: "window by environment", window: k(1000), env: k(500), want: k(467)},
		{name: "window by setting", window: k(1000), setting: k(300), want: k(267)},
		{name: "percentage", window: k(1000), pct: new(int64(50)), want: k(190)},
		{name: "percentage cannot raise it", window: k(200), pct: new(int64(99)), want: k(167)},
		{name: "seen earlier", window: k(1000), earlier: []int64{700, 600, 800}, earlierWindow: k(1000), want: k(600)},
		{name: "only the last three", window: k(1000), earlier: []int64{100, 700, 600, 800}, earlierWindow: k(1000), want: k(600)},
		{name: "seen later than the rule", window: k(1000), earlier: []int64{990}, earlierWindow: k(1000), want: k(967)},
		{name: "seen on another window", window: k(1000), earlier: []int64{160}, earlierWindow: k(200), want: k(367)},
		{name: "manual", window: k(1000), earlier: []int64{300}, earlierWindow: k(1000), manual: true, want: k(367)},
	} {
		t.Run(tt.name, func(t *testing.T) {
			d := managed(t)
			d.window = tt.earlierWindow
			for _, size := range tt.earlier {
				d.record(record.Record{Kind: record.Compaction, Automatic: !tt.manual, Context: k(size)})
				d.work()
			}
			d.id, d.pid, d.window, d.Compaction.Window = "next", 101, tt.window, tt.setting
			d.compactWindow, d.compactPercent = tt.env, tt.pct
			d.hook(policy.Hook{Name: policy.SessionStart})
			d.typed(objective)
			d.work()
			same(t, "trigger", *d.view().TriggerTokens, *tt.want)
		})
	}
}

func TestHandoverIsDoneOnlyWhenThisSessionChangedTheFile(t *testing.T) {
	for _, tt := range []struct {
		name string
		then func(*desk)
		done bool
	}{
		{"written in a tool call", func(d *desk) { d.write(defaultHandover) }, true},
		{"only claimed", func(d *desk) { d.hook(policy.Hook{Name: policy.Stop, Text: "The handover is written."}) }, false},
		{"written with the same content", func(d *desk) { d.batch(turn.Call{Tool: "Write", Path: defaultHandover}) }, false},
		{"changed between tool calls", func(d *desk) { d.Files[defaultHandover] = "someone else's"; d.work() }, false},
	} {
		t.Run(tt.name, func(t *testing.T) {
			d := managed(t)
			d.Files[defaultHandover] = "yesterday's"
			d.at(110_000)
			tt.then(d)
			same(t, "done", d.view().Handover != nil, tt.done)
		})
	}
}

func TestHandoverTargetPrecedence(t *testing.T) {
	forge := handover.Sink{Repo: "team/shop", Anchor: "#12", Notes: true}
	for _, tt := range []struct {
		setting string
		sink    handover.Sink
		// file is what the agent writes, and copy where hookmgr takes it.
		file, copy string
		posted     bool
	}{
		{"handover docs/next.md", forge, fake.Project + "/docs/next.md", "", false},
		{"status", forge, defaultHandover, "", true},
		{"status", handover.Sink{Notes: true}, fake.Project + "/Notes/TODO.md", "", false},
		{"status", handover.Sink{}, defaultHandover, "", false},
		{"handover {yyyy}/{mm}/{dd}.md", handover.Sink{}, fake.Project + "/2027/03/01.md", "", false},
		{"handover ~/next.md", handover.Sink{}, defaultHandover, fake.Home + "/next.md", false},
		{"handover .claude/next.md", handover.Sink{}, defaultHandover, fake.Project + "/.claude/next.md", false},
	} {
		t.Run(fmt.Sprint(tt.setting, tt.sink), func(t *testing.T) {
			d := managed(t, tt.setting)
			d.ProjectSink = tt.sink
			said := d.at(110_000)
			has(t, said, " "+tt.file+" ")
			same(t, "posted", strings.Contains(said, forge.Repo) && strings.Contains(said, forge.Anchor), tt.posted)
			var copied string
			if out := d.write(tt.file); out.Copy != nil {
				copied = out.Copy.CopyTo
			}
			same(t, "copied to", copied, tt.copy)
		})
	}
}

func TestHandoverPathThatCannotBeWrittenKeepsTheOldOne(t *testing.T) {
	d := managed(t, "handover next.md")
	d.ReadOnly = []string{"/etc"}
	has(t, errorText(d.shell("handover /etc/next.md").Err), "/etc/next.md")
	has(t, d.at(110_000), fake.Project+"/next.md")
}

func TestHandoverDateStaysPinnedOverMidnight(t *testing.T) {
	const monday, tuesday = fake.Project + "/2027-03-01.md", fake.Project + "/2027-03-02.md"
	d := managed(t, "handover {date}.md")
	d.wait(119 * time.Minute)
	has(t, d.at(110_000), monday)
	d.wait(2 * time.Minute)
	has(t, d.at(130_000), monday)
	d.write(monday)
	same(t, "written", d.view().Handover.Path, monday)
	has(t, d.at(145_000), tuesday)
}

func TestHandoverStaysWithTheProjectWhenTheSessionMoves(t *testing.T) {
	const elsewhere = fake.Home + "/api"
	d := managed(t, "handover next.md")
	d.Checkouts = append(d.Checkouts, elsewhere)
	for i, cwd := range []string{fake.Project + "/app", elsewhere, elsewhere + "/cmd"} {
		same(t, "doorbell kept", d.hook(policy.Hook{Name: policy.CwdChanged, Cwd: cwd}).Answer.Watch, true)
		d.wantAlerts(alert.Moved, min(i, 1))
	}
	d.reading(110_000)
	has(t, d.hook(policy.Hook{Name: policy.PostToolBatch, Cwd: elsewhere}).Answer.Say, fake.Project+"/next.md")
}

// rollingOver returns a session that has just launched its successor.
func rollingOver(t *testing.T) (*desk, *policy.Launch) {
	t.Helper()
	d := managed(t, "handover next.md clear")
	d.at(110_000)
	same(t, "launch before the handover", d.stop().Launch, nil)
	d.write(fake.Project + "/next.md")
	out := d.stop()
	if out.Launch == nil || out.Launch.Resume != "" || out.Launch.Dir != fake.Project || out.Answer.Say != "" {
		t.Fatalf("after the handover, Stop says %q and launches %+v", out.Answer.Say, out.Launch)
	}
	return d, out.Launch
}

func TestRolloverMovesTheGoalAtTheSuccessorsFirstAnswer(t *testing.T) {
	old, launch := rollingOver(t)
	next := *old
	next.become("next", 101, "startup")
	has(t, next.prompt(launch.Prompt).Answer.Say, objective, "What is done.")
	same(t, "objective before the answer", old.view().Objective, objective)

	old.at(145_000)
	old.write(fake.Project + "/next.md")
	same(t, "second launch", old.stop().Launch, nil)

	has(t, next.cycle(), objective)
	same(t, "objective after the answer", old.view().Objective, "")
	same(t, "wake", old.sleep(time.Hour), never)
}

func TestRolloverThatFailsLeavesTheGoalWhereItWas(t *testing.T) {
	for name, fail := range map[string]func(*desk){
		"the launch fails": func(d *desk) { d.do(policy.Done{Effect: policy.Launch{}, Err: errors.New("no login")}) },
		"no answer comes":  func(*desk) {},
	} {
		t.Run(name, func(t *testing.T) {
			d, launch := rollingOver(t)
			fail(d)
			same(t, "woken", d.sleep(10*time.Minute) != never, true)
			d.wantAlerts(alert.Launch, 1)
			d.become("late", 101, "startup")
			same(t, "late successor turned away", d.prompt(launch.Prompt).Answer.Block, true)
		})
	}
}
