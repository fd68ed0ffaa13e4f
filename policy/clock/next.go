package clock

import (
	"slices"
	"time"
)

// TimeOfDay is a reading of a 24-hour clock. Hour 24 is the end of the day.
type TimeOfDay struct{ Hour, Minute, Second int }

// Next returns the first moment after now at which the clock in now's zone
// shows t. A time that daylight saving repeats counts on both passes; one that
// it skips counts when the clock jumps over it.
func Next(now time.Time, t TimeOfDay) time.Time {
	y, m, d := now.Date()
	for ; ; d++ {
		if at, ok := t.on(y, m, d, now); ok {
			return at
		}
	}
}

// on returns the first moment after now that is t on the given date. If there
// is none, it returns the last one before, and false.
func (t TimeOfDay) on(y int, m time.Month, d int, now time.Time) (time.Time, bool) {
	all := showing(time.Date(y, m, d, t.Hour, t.Minute, t.Second, 0, time.UTC), now.Location())
	if i := slices.IndexFunc(all, now.Before); i >= 0 {
		return all[i], true
	}
	return all[len(all)-1], false
}

// showing lists, in order, the moments at which zone's clock reads as wall does
// in UTC. time.Date is no help here: it promises nothing around a transition.
func showing(wall time.Time, zone *time.Location) []time.Time {
	offset := func(t time.Time) time.Duration {
		_, seconds := t.In(zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	before, after := offset(wall.Add(-day)), offset(wall.Add(day))
	var all []time.Time
	for _, o := range slices.Compact([]time.Duration{before, after}) {
		if t := wall.Add(-o); offset(t) == o {
			all = append(all, t.In(zone))
		}
	}
	if len(all) == 0 {
		jump, _ := wall.Add(-before).In(zone).ZoneBounds()
		all = append(all, jump)
	}
	return all
}
