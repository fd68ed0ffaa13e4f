// Package clock reads and writes times as people do. It never looks at the
// real clock: callers pass now, in the zone that they mean.
package clock

import (
	"fmt"
	"math"
	"strconv"
	"time"
)

const day = 24 * time.Hour

// Show writes t in now's zone, as briefly as is unambiguous: "08:00",
// "tomorrow 08:00", "yesterday 23:10", "Mon 08:00" within the coming week,
// else "Jan 9 08:00", with the year when that is half a year or more away.
func Show(t, now time.Time) string {
	t = t.In(now.Location())
	switch days := dayNumber(t) - dayNumber(now); {
	case days == 0:
		return t.Format("15:04")
	case days == 1:
		return "tomorrow " + t.Format("15:04")
	case days == -1:
		return "yesterday " + t.Format("15:04")
	case days > 1 && days < 7:
		return t.Format("Mon 15:04")
	case days > -183 && days < 183:
		return t.Format("Jan 2 15:04")
	}
	return t.Format("Jan 2 2006 15:04")
}

// dayNumber counts calendar days, whatever their length.
func dayNumber(t time.Time) int64 {
	y, m, d := t.Date()
	return time.Date(y, m, d, 0, 0, 0, 0, time.UTC).Unix() / int64(day/time.Second)
}

// Length writes d in at most two units, rounded to the smaller: "40s", "45m",
// "8h", "2h05m", "3d4h". A negative length is "0s".
func Length(d time.Duration) string {
	if s := max(d, 0).Round(time.Second); s < time.Minute {
		return fmt.Sprintf("%ds", s/time.Second)
	}
	switch m := d.Round(time.Minute); {
	case m < time.Hour:
		return fmt.Sprintf("%dm", m/time.Minute)
	case m <= day && m%time.Hour == 0:
		return fmt.Sprintf("%dh", m/time.Hour)
	case m < day:
		return fmt.Sprintf("%dh%02dm", m/time.Hour, m%time.Hour/time.Minute)
	}
	hours := d.Round(time.Hour) / time.Hour
	if hours%24 == 0 {
		return fmt.Sprintf("%dd", hours/24)
	}
	return fmt.Sprintf("%dd%dh", hours/24, hours%24)
}

// Tokens writes a count briefly: "950", "42k", "1.2M", "5M", "2.5B".
func Tokens(n int64) string {
	switch {
	case n < 1000:
		return strconv.FormatInt(n, 10)
	case n < 999_500:
		return strconv.FormatInt((n+500)/1000, 10) + "k"
	case n < 999_950_000:
		return strconv.FormatFloat(math.Round(float64(n)/1e5)/10, 'f', -1, 64) + "M"
	}
	return strconv.FormatFloat(math.Round(float64(n)/1e8)/10, 'f', -1, 64) + "B"
}
