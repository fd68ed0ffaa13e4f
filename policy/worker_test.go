package policy_test

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/fake"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/launch"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/settings"
	"github.com/hookmgr/hookmgr/policy/shift"
	"github.com/hookmgr/hookmgr/policy/turn"
)

const taskJournal = "task-0123abcd"

// launchWorker gives the first of a shift's two tasks to a client that has yet to start, and returns its prompt.
func launchWorker(t *testing.T) (d *desk, prompt string) {
	d = newDesk(t)
	whole := &shift.Shift{ID: "shop", Standing: goal.Active, Revision: 1, Options: shift.Options{Until: d.now.Add(time.Hour)}, Tasks: []shift.Task{
		{ID: "a", State: shift.Working, Attempt: &shift.Attempt{Journal: taskJournal}}, {ID: "b", State: shift.Merged},
	}}
	d.Shifted, d.id = []*shift.Shift{whole}, taskJournal
	out := d.do(policy.Start{
		Objective: objective, End: &grammar.End{At: whole.Until}, Dir: fake.Project, Mode: caller.ModeAcceptEdits,
		Settings: settings.Settings{Revive: &launch.Recipe{}}, Worker: &shift.Worker{Shift: "shop", Task: "a", Check: "make test"},
	})
	return d, policy.EffectsOf[policy.Launch](out.Outcome)[0].Prompt
}

// newWorker leaves a worker in its first cycle.
func newWorker(t *testing.T) *desk {
	d, prompt := launchWorker(t)
	d.become("33333333-cccc", 101, "startup")
	has(t, d.prompt(prompt).Answer.Say, objective)
	d.work()
	return d
}

func (d *desk) steerShift(command grammar.Command) {
	d.t.Helper()
	same(d.t, "the shift's refusal", d.Shifted[0].Steer(command, d.now), nil)
}

func (d *desk) report() *shift.Report {
	s := d.Peek(d.id)
	if s != nil {
		policy.Decide(s, policy.Look{}, &d.World, d.now)
	}
	return s.WorkerReport()
}

// standing puts a worker's report in a few words.
func (d *desk) standing() string {
	r := d.report()
	if r == nil {
		return "no worker"
	}
	var parts []string
	if r.Claim != nil {
		parts = append(parts, "claims "+string(r.Claim.Word))
	}
	if r.Asks {
		parts = append(parts, "asks")
	}
	for verb, why := range map[string]*note.Note{"stopped": r.Stopped, "lost": r.Lost, "waits": r.Waits} {
		if why != nil && why.Kind != note.HandedIn {
			parts = append(parts, verb+": "+string(why.Kind))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "works")
}

func (d *desk) close(text string) fake.Outcome {
	return d.hook(policy.Hook{Name: policy.Stop, Text: text})
}

func TestWorkersReport(t *testing.T) {
	because := func(verb string, kind note.Kind) string { return verb + ": " + string(kind) }
	for name, tt := range map[string]struct {
		play func(*desk)
		want string
	}{
		"a stop with no closing line":   {func(d *desk) { d.cycle() }, "works"},
		"done":                          {func(d *desk) { d.claim() }, "claims DONE"},
		"tests first":                   {func(d *desk) { d.close("TESTS-FIRST: red") }, "claims TESTS-FIRST"},
		"blocked":                       {func(d *desk) { d.block() }, "claims BLOCKED"},
		"blocked on a request":          {func(d *desk) { d.park(deploy); d.block() }, "claims BLOCKED, asks"},
		"its request is approved":       {func(d *desk) { id := d.park(deploy); d.block(); d.set("approve " + id); d.bell() }, "works"},
		"done with an instruction due":  {func(d *desk) { d.set("Rebase first."); d.claim(); d.bell() }, "works"},
		"an instruction after done":     {func(d *desk) { d.claim(); d.set("Rebase first."); d.bell() }, "works"},
		"a prompt after done":           {func(d *desk) { d.claim(); d.prompt("one more thing") }, "works"},
		"done, and then a crash":        {func(d *desk) { d.claim(); d.Dead[d.pid] = true }, "claims DONE, " + because("waits", note.ProcessGone)},
		"done at the end time":          {func(d *desk) { d.wait(time.Hour); d.claim() }, "claims DONE, " + because("stopped", note.EndTime)},
		"the end time":                  {func(d *desk) { d.wait(time.Hour); d.work(); d.stop() }, because("stopped", note.EndTime)},
		"an outage":                     {func(d *desk) { d.fail("server_error", "") }, because("waits", note.APIFailed)},
		"a crash":                       {func(d *desk) { d.Dead[d.pid] = true }, because("waits", note.ProcessGone)},
		"revivals that come to nothing": {func(d *desk) { d.Dead[d.pid] = true; d.sleep(45 * time.Minute) }, because("lost", note.KeepsCrashing)},
		"the operator leaves": {func(d *desk) {
			d.hook(policy.Hook{Name: policy.SessionEnd, Reason: "prompt_input_exit"})
		}, because("stopped", note.OperatorLeft)},
		"the brake": {func(d *desk) {
			for range 5 {
				d.stop()
			}
		}, because("stopped", note.NoProgress)},
		"off":       {func(d *desk) { d.set("off") }, "no worker"},
		"dismissed": {func(d *desk) { d.do(policy.Dismiss{}) }, "no worker"},
		"/clear":    {func(d *desk) { d.claim(); d.become("44444444-dddd", d.pid, "clear") }, "claims DONE"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newWorker(t)
			tt.play(d)
			same(t, "report", d.standing(), tt.want)
			for _, topic := range []alert.Topic{alert.Stuck, alert.Ended, alert.Gone, alert.Launch, alert.Finished} {
				d.wantAlerts(topic, 0)
			}
		})
	}
}

func TestTaskGoesToOneClient(t *testing.T) {
	d, prompt := launchWorker(t)
	same(t, "before a client has it", d.standing(), "waits: "+string(note.ClientStarting))
	same(t, "session", d.report().Session, "")
	d.become("first", 101, "startup")
	has(t, d.prompt(prompt).Answer.Say, objective)
	same(t, "session", d.report().Session, "first")
	same(t, "journal", d.Peek("first").Journal(), taskJournal)
	d.become("second", 102, "startup")
	same(t, "a second client is turned away", d.prompt(prompt).Answer.Block, true)
}

func TestClientThatComesTooLateSpendsNothing(t *testing.T) {
	for name, meanwhile := range map[string]func(*desk){
		"dismissed": func(d *desk) { d.do(policy.Dismiss{}) },
		"paused":    func(d *desk) { d.steerShift(grammar.Pause{}) },
		"off":       func(d *desk) { d.steerShift(grammar.Off{}) },
	} {
		d, prompt := launchWorker(t)
		meanwhile(d)
		d.become("late", 101, "startup")
		same(t, name, d.prompt(prompt).Answer.Block, true)
	}
}

func TestClaimHoldsTheWorkerUntilItIsSentBack(t *testing.T) {
	d := newWorker(t)
	out := d.claim()
	same(t, "the stop's answer", out.Answer.Say, "")
	same(t, "calls on the shift", len(policy.EffectsOf[policy.Advance](out.Outcome)), 1)
	same(t, "wake", d.sleep(50*time.Minute), never)
	claim := d.report().Claim
	same(t, "summary", claim.Summary, "it ships")
	same(t, "an answer to another claim rings", d.do(policy.SendBack{Claim: &shift.Claim{At: d.now}, Text: "Stale."}).Ring, false)
	same(t, "its own answer rings", d.do(policy.SendBack{Claim: claim, Text: "The check failed."}).Ring, true)
	has(t, d.bell(), objective, "The check failed.")
	d.do(policy.SendBack{Claim: claim, Text: "The check failed."})
	lacks(t, d.cycle(), "The check failed.")
}

func TestWorkerFollowsItsShift(t *testing.T) {
	for name, tt := range map[string]struct {
		play func(*desk)
		want policy.State
	}{
		"pause":                            {func(d *desk) { d.steerShift(grammar.Pause{}) }, policy.Paused},
		"off":                              {func(d *desk) { d.steerShift(grammar.Off{}) }, policy.Paused},
		"resume":                           {func(d *desk) { d.steerShift(grammar.Pause{}); d.stop(); d.steerShift(grammar.Resume{}) }, policy.Working},
		"resume leaves a pause of its own": {func(d *desk) { d.set("pause"); d.steerShift(grammar.Resume{}) }, policy.Paused},
		"an earlier end":                   {func(d *desk) { d.steerShift(grammar.Until{End: grammar.End{At: d.now}}); d.work() }, policy.Ended},
		"a later end, after the first": {func(d *desk) {
			d.wait(time.Hour)
			d.work()
			d.stop()
			d.wantState(policy.Ended)
			d.steerShift(grammar.Until{End: grammar.End{At: d.now.Add(time.Hour)}})
		}, policy.Working},
		"a budget with room": {func(d *desk) { d.steerShift(grammar.Budget{Tokens: 5000}); d.reading(3000); d.work() }, policy.Working},
		"a budget that another task has used": {func(d *desk) {
			d.steerShift(grammar.Budget{Tokens: 5000})
			d.Shifted[0].Tasks[1].Earlier.Tokens = 2000
			d.reading(3000)
			d.work()
		}, policy.Ended},
	} {
		t.Run(name, func(t *testing.T) {
			d := newWorker(t)
			tt.play(d)
			d.stop()
			d.sleep(time.Minute)
			d.wantState(tt.want)
		})
	}
}

func TestWorkerMayRunTheExactCheck(t *testing.T) {
	d := newWorker(t)
	allowed := func(tool, command string) bool {
		return d.hook(policy.Hook{Name: policy.PreToolUse, Calls: []turn.Call{{Tool: tool, Subject: command}}}).Answer.Allow
	}
	for command, want := range map[string]bool{"make test": true, " make test\n": true, "make test; make deploy": false, "make": false} {
		same(t, command, allowed("Bash", command), want)
	}
	same(t, "by another tool", allowed("Monitor", "make test"), false)
	d.set("pause")
	same(t, "while paused", allowed("Bash", "make test"), false)
}

func TestDismissalHaltsARunningTurn(t *testing.T) {
	d := newWorker(t)
	same(t, "calls on the shift", len(policy.EffectsOf[policy.Advance](d.do(policy.Dismiss{}).Outcome)), 0)
	same(t, "halted", d.work().Answer.Halt, true)
	same(t, "wake", d.sleep(time.Hour), never)
}
