package policy_test

import (
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy"
)

func TestTimedPauseEndsByItself(t *testing.T) {
	for _, tt := range []struct {
		name         string
		lines        []string
		due, wakesIn time.Duration
	}{
		{"a length", []string{"pause for 2h"}, 2 * time.Hour, 2 * time.Hour},
		{"a time", []string{"pause until 23:30"}, 90 * time.Minute, 90 * time.Minute},
		{"given a time later", []string{"pause", "pause for 10m"}, 10 * time.Minute, 10 * time.Minute},
		{"made lasting", []string{"pause for 10m", "pause"}, never, never},
		{"resumed, and paused again", []string{"pause for 10m", "resume", "pause"}, never, never},
		{"off and undo", []string{"pause for 1h", "off", "undo"}, time.Hour, time.Hour},
		{"the goal ends first", []string{"for 1h", "pause for 2h"}, 2 * time.Hour, never},
	} {
		t.Run(tt.name, func(t *testing.T) {
			d := managed(t, tt.lines...)
			same(t, "halt", d.work().Answer.Halt, true)
			d.wantState(policy.Paused)
			due := never
			if next := d.view().NextDue; next != nil {
				due = next.Sub(d.now)
			}
			same(t, "next due", due, tt.due)
			if same(t, "wake", d.sleep(4*time.Hour), tt.wakesIn); tt.wakesIn != never {
				d.wantEntry(policy.EntrySession, "the pause is over")
				same(t, "halt", d.work().Answer.Halt, false)
			}
		})
	}
}

func TestTimedPauseSaysWhenItEnds(t *testing.T) {
	d := managed(t, "until 23:00")
	has(t, d.shell("pause for 30m").Answer.Tell, "Paused until 22:30")
	same(t, "reason", d.view().Reason, "the operator paused it until 22:30")
	has(t, d.shell("pause for 90m").Answer.Tell, "own end, 23:00, comes first")
	d.Ticked = nil
	has(t, d.shell("pause for 30m").Answer.Tell, "no recent tick")
}
