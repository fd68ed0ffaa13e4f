package policy_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/fake"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/progress"
	"github.com/hookmgr/hookmgr/policy/turn"
)

func TestLoopInATurnIsToldOnceAndThenHalted(t *testing.T) {
	d := managed(t)
	has(t, d.loop(13).Answer.Say, "nothing new")
	same(t, "answer before the halt", d.loop(11).Answer.Answer, policy.Answer{})
	same(t, "halt", d.loop(1).Answer.Halt, true)
	d.wantState(policy.Backoff)
	d.wantAlerts(alert.Stuck, 1)
	same(t, "wait", d.sleep(time.Hour), time.Minute)
}

func TestSlowCyclesAreWaitingOnlyIfTheirCallsAreFarApart(t *testing.T) {
	for calls, want := range map[int]int{1: 22, 4: 3} {
		d, cycles := managed(t, "every 20m"), 0
		for d.view().State != policy.Backoff {
			d.wait(time.Minute)
			d.loop(calls)
			if cycles++; d.stop().Ring {
				d.bell()
			}
		}
		same(t, fmt.Sprint("cycles of ", calls, " calls"), cycles, want)
	}
}

func TestClaimIsCheckedOnceAndThenCheckedInOnLessAndLessOften(t *testing.T) {
	d := managed(t)
	d.work()
	has(t, d.claim().Answer.Say, "checked once")
	d.work()
	has(t, d.claim().Answer.Say, "checked once")
	for _, minutes := range []time.Duration{45, 90, 180} {
		same(t, "continuation", d.claim().Answer.Say, "")
		d.wantState(policy.Finished)
		same(t, "check-in", d.sleep(4*time.Hour), minutes*time.Minute)
	}
	has(t, d.wantAlerts(alert.Finished, 1), "finished", "it ships")
	has(t, d.cycle(), objective)
}

var blocked = policy.Hook{Name: policy.Stop, Text: "BLOCKED: no key"}

func TestOffAndPauseHaltOnlyWhatTheGoalSetGoing(t *testing.T) {
	for name, tt := range map[string]struct {
		before, after func(*desk)
		halts         bool
	}{
		"the goal's turn":             {func(*desk) {}, func(*desk) {}, true},
		"the operator's turn":         {func(d *desk) { d.hook(blocked); d.prompt("one thing first") }, func(*desk) {}, false},
		"a turn that they spoke into": {func(d *desk) { d.prompt("by the way") }, func(*desk) {}, true},
		"what follows their own work": {func(d *desk) {
			d.set("pause")
			d.stop()
			d.prompt("build it")
			d.stop()
			d.prompt(wakePrompt("<task-id>b1"))
		}, func(*desk) {}, false},
		"a later prompt":   {func(*desk) {}, func(d *desk) { d.stop(); d.prompt("now this") }, false},
		"a peer's message": {func(*desk) {}, func(d *desk) { d.stop(); d.prompt("<cross-session-message>hello") }, false},
	} {
		for _, word := range []string{"off", "pause"} {
			d := managed(t)
			tt.before(d)
			d.set(word)
			tt.after(d)
			same(t, word+" halts "+name, d.work().Answer.Halt, tt.halts)
		}
	}
}

func TestTriggerThatTheContextHasPassedIsGivenUp(t *testing.T) {
	d := newDesk(t)
	d.window, d.Earlier = new(int64(1_000_000)), new(int64(160_000))
	d.typed(objective)
	for _, step := range [][2]int64{{100_000, 160_000}, {190_000, 367_000}, {400_000, 967_000}} {
		d.at(step[0])
		same(t, "trigger", *d.view().TriggerTokens, step[1])
	}
}

func TestNewClaimAfterNewResultsIsWorkGoingOn(t *testing.T) {
	d := managed(t)
	for ticket := range 5 {
		for call := range 3 {
			d.batch(turn.Call{Tool: "mcp__tracker", Outcome: progress.Call{Result: digest.Digest(1 + 3*ticket + call)}})
		}
		has(t, d.hook(policy.Hook{Name: policy.Stop, Text: fmt.Sprint("DONE: closed ticket ", ticket)}).Answer.Say, objective)
	}
}

func TestOnlyTheOperatorsLoopOutlivesTheGoal(t *testing.T) {
	for typed, dropped := range map[string]bool{"carry on": true, "/loop 5m look at the build": false} {
		d := managed(t)
		d.prompt(typed)
		d.call(turn.Call{Tool: "CronCreate", Subject: "look at the build"})
		d.set("off")
		d.hook(policy.Hook{Name: policy.Stop, Scheduled: []string{"look at the build"}})
		same(t, "dropped after "+typed, d.prompt("look at the build").Answer.Block, dropped)
	}
}

func TestRemovedWorktreeIsNotLeftForTheMainCheckout(t *testing.T) {
	const worktree = fake.Project + "/.claude/worktrees/fix"
	d := managed(t)
	d.Checkouts = []string{worktree, fake.Project}
	d.hook(policy.Hook{Name: policy.PostToolBatch, Cwd: worktree})
	d.Checkouts = d.Checkouts[1:]
	same(t, "halt", d.hook(policy.Hook{Name: policy.PostToolBatch, Cwd: worktree}).Answer.Halt, true)
	has(t, d.wantAlerts(alert.Obstacle, 1), worktree, "removed")
}
