package policy_test

// These are orders of events that a quick sample of simulated nights can miss.

import (
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/fake"
	"github.com/hookmgr/hookmgr/hookrt/wire"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/turn"
)

func TestOffDropsAWakeThatWaitedBehindATurn(t *testing.T) {
	d := backedOff(t)
	d.set("now")
	wake := d.hook(policy.Hook{Name: policy.FileChanged, Wake: true}).Answer.Say
	d.work()
	d.set("off")
	same(t, "wake dropped", d.prompt(wakePrompt(wake)).Answer.Block, true)
}

func TestDoubledExpansionLeavesTheTurnAlone(t *testing.T) {
	d := managed(t)
	same(t, "second answer", d.expand(objective).Answer, wire.Answer{})
	same(t, "pending", d.view().Pending, 0)
}

func TestAlertOfAKilledHookGoesOutAtTheNextTick(t *testing.T) {
	d := managed(t)
	d.Kill(d.id, fake.From(d.pid, d.id, policy.Hook{Name: policy.SessionEnd, Reason: "other"}), d.now, 1)
	d.sleep(10 * time.Minute)
	d.wantAlerts(alert.Gone, 1)
}

func TestLateRecordOfAnErrorTakesTheFloorBack(t *testing.T) {
	d := managed(t)
	d.wait(10 * time.Second)
	d.Statuses[d.id] = turn.StatusIdle
	d.tick()
	d.record(record.Record{Kind: record.Error, Error: "server_error"})
	same(t, "woken", d.sleep(2*time.Minute) != never, true)
}

func TestLateRecordOfEscDoesNotEndTheNextTurn(t *testing.T) {
	d := managed(t)
	d.work()
	esc := record.Record{Kind: record.Interrupt, At: new(d.now)}
	d.wait(time.Second)
	d.typed("rebase first")
	d.record(esc)
	has(t, d.cycle(), objective)
}

func TestLateRecordOfEscMakesThePromptARemark(t *testing.T) {
	d := managed(t)
	d.work()
	d.wait(time.Minute)
	esc := record.Record{Kind: record.Interrupt, At: new(d.now)}
	d.wait(100 * time.Millisecond)
	d.prompt("wait, what are you doing?")
	d.record(esc)
	has(t, d.stop().Answer.Tell, "/manage resume")
}

func TestClockSetBackLengthensNoWait(t *testing.T) {
	d := managed(t)
	d.fail("rate_limit", "You've hit your limit")
	d.wait(-3 * time.Hour)
	same(t, "woken within `every`", d.sleep(45*time.Minute) != never, true)
	d.wait(-50 * time.Second)
	d.fail("billing_error", "")
	same(t, "retry", d.sleep(time.Hour), time.Minute)
}

func TestSuccessorIsTurnedAwayAfterTheEndTime(t *testing.T) {
	d, launch := rollingOver(t)
	d.set("for 1m")
	d.wait(time.Minute)
	d.become("next", 101, "startup")
	same(t, "turned away", d.prompt(launch.Prompt).Answer.Block, true)
}
