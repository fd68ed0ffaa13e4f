package policy_test

import (
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/fake"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/launch"
	"github.com/hookmgr/hookmgr/policy/settings"
	"github.com/hookmgr/hookmgr/policy/shift"
)

// unansweredWorker has taken its task, and its client has gone idle with no answer.
func unansweredWorker(t *testing.T) *desk {
	t.Helper()
	d := newDesk(t)
	d.id = "task-1"
	started := d.do(policy.Start{Objective: objective, Dir: fake.Project, Settings: settings.Settings{Revive: &launch.Recipe{}}, Worker: &shift.Worker{}})
	d.become("33333333-cccc", 300, "startup")
	has(t, d.prompt(started.Launch.Prompt).Answer.Say, objective)
	d.Statuses[d.id] = "idle"
	d.wait(time.Minute)
	d.tick()
	has(t, d.view().Reason, "the operator has the floor")
	return d
}

func TestWorkerLeavesNoFloorToAnAbsentOperator(t *testing.T) {
	same(t, "the wait of a worker that still runs", unansweredWorker(t).sleep(time.Hour), 10*time.Minute)

	d := unansweredWorker(t)
	d.Dead[d.pid] = true
	d.tick()
	d.wait(time.Minute)
	same(t, "a crashed one is revived", d.tick().Launch != nil, true)
}
