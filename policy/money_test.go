package policy_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/meter"
)

// bill has the status line report the client's total, in cents.
func (d *desk) bill(cents meter.Money, quota *meter.Quota) {
	d.wait(time.Second)
	d.Readings[d.id] = new(cmp.Or(d.Readings[d.id], &meter.Reading{}).Then(cents*meter.Cent, quota, d.now))
}

func metered(t *testing.T, limit string) *desk {
	d := newDesk(t)
	d.bill(500, nil)
	d.typed(objective)
	d.set(limit)
	return d
}

func TestDollarBudgetLeavesRoomForTheLastHandover(t *testing.T) {
	d := metered(t, "budget $2")
	for request := meter.Money(1); request <= 7; request++ {
		d.bill(500+20*request, nil)
		same(t, fmt.Sprint("asked after request ", request), strings.Contains(d.work().Answer.Say, "last handover"), request == 7)
	}
	for batch := 1; batch <= 4; batch++ {
		same(t, fmt.Sprint("halted at batch ", batch), d.work().Answer.Halt, batch == 4)
	}
	d.wantState(policy.Ended)
}

func TestCostAddsUpTheRisesOfEachSession(t *testing.T) {
	d := metered(t, "budget $20")
	for _, total := range []meter.Money{530, 510, 550} {
		d.bill(total, nil)
	}
	d.become("after-clear", d.pid, "clear")
	d.bill(5, nil)
	same(t, "cost", *d.view().CostUSD, 0.75)
}

func TestGoalWaitsWhileThereAreNoReadings(t *testing.T) {
	d := metered(t, "budget $20")
	same(t, "halt", d.loop(5).Answer.Halt, true)
	has(t, d.shell("resume").Answer.Tell, "it waits", "status line")
	same(t, "wake", d.sleep(2*time.Hour), never)
	d.wantAlerts(alert.Obstacle, 1)
	d.bill(600, nil)
	same(t, "wake", d.sleep(time.Hour), time.Minute)
}

func TestReserveWaitsForTheResetOrForItsLifting(t *testing.T) {
	for lift, want := range map[string]time.Duration{"status": 3 * time.Hour, "reserve 10%": time.Minute} {
		d := newDesk(t)
		d.bill(0, nil)
		d.typed(objective)
		d.set("reserve 30%")
		d.bill(10, &meter.Quota{SevenDay: &meter.Window{UsedPercent: 70, ResetsAt: d.now.Add(3 * time.Hour)}})
		same(t, "halt", d.work().Answer.Halt, true)
		d.wantState(policy.Limited)
		d.set(lift)
		same(t, "wait after "+lift, d.sleep(4*time.Hour), want)
	}
}

func TestSpentBudgetHaltsSubagentsAlsoWhenThereIsNoHandover(t *testing.T) {
	d := metered(t, "budget $2")
	d.fail("server_error", "API Error: 529")
	d.bill(750, nil)
	same(t, "halt", d.hook(policy.Hook{Name: policy.PostToolBatch, Agent: "b1"}).Answer.Halt, true)
	has(t, d.shell("for 2h").Answer.Tell, "It is ended", "budget")
}

func TestWhatTheOperatorSpendsInAPauseIsNotTheGoals(t *testing.T) {
	d := metered(t, "budget $5")
	d.set("pause")
	d.stop()
	d.prompt("one thing first")
	d.bill(1300, nil)
	d.set("resume")
	same(t, "cost", *d.view().CostUSD, 0)
}
