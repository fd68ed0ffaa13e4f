package hookrt

import (
	"cmp"
	"math"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/policy/meter"
	"github.com/hookmgr/hookmgr/statefile"
)

// readingLimit outlasts the interval at which the installed status line is refreshed.
const readingLimit = 2500 * time.Millisecond

// RecordReading keeps the cost and the quota from the status line's input.
func (r *Runtime) RecordReading(input gjson.Result) error {
	id, total := input.Get("session_id").Str, input.Get("cost.total_cost_usd")
	if !statefile.ValidID(id) || total.Type != gjson.Number {
		return nil
	}
	window := func(name string) *meter.Window {
		w := input.Get("rate_limits." + name)
		if reset := w.Get("resets_at").Int(); reset > 0 && reset < 1<<34 && w.Get("used_percentage").Exists() {
			return &meter.Window{UsedPercent: math.Round(10*min(max(w.Get("used_percentage").Num, 0), 100)) / 10, ResetsAt: time.Unix(reset, 0)}
		}
		return nil
	}
	quota := &meter.Quota{FiveHour: window("five_hour"), SevenDay: window("seven_day")}
	if *quota == (meter.Quota{}) {
		quota = nil
	}
	last := cmp.Or(r.Store.Reading(id), &meter.Reading{})
	return r.Store.PutReading(id, last.Then(meter.Money(min(max(total.Num, 0), 1e9)*100*float64(meter.Cent)), quota, r.Now()))
}

// awaitReading gives the client the pause in which it runs the status line, and reports whether it did.
func (r *Runtime) awaitReading(id string) bool {
	for began, asked := time.Now(), r.Now(); time.Since(began) < readingLimit; time.Sleep(20 * time.Millisecond) {
		if reading := r.Store.Reading(id); reading != nil && reading.At.After(asked) {
			return true
		}
	}
	return false
}
