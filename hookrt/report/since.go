package report

import (
	"fmt"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/clock"
)

// Lately is how far back a report looks for goals when it is given no time.
const Lately = 24 * time.Hour

// RecentGoals returns when the earliest of the goals that stood lately began, or else the latest goal.
func RecentGoals(entries []policy.Entry, now time.Time) (since time.Time) {
	cutoff, stoodLately := now.Add(-Lately), false
	for _, e := range entries {
		if e.Kind == policy.EntryStarted && !stoodLately {
			since = e.At
		}
		stoodLately = stoodLately || e.Kind == policy.EntryEnded && e.At.After(cutoff)
	}
	return since
}

// ParseSince reads a moment before now, in now's zone: a length ("8h"), the last time that the clock
// showed something ("20:00", "8pm"), or a day ("yesterday", "Mon", "Jan 9", "2026-01-09") with or
// without a time of day.
func ParseSince(text string, now time.Time) (time.Time, error) {
	since, ok := parsePast(strings.Fields(strings.ToLower(text)), now)
	switch {
	case !ok:
		return since, fmt.Errorf("%.60q is not a time. Write one like 8h, 20:00, yesterday, Mon 18:00 or 2026-01-09", text)
	case since.After(now):
		return since, fmt.Errorf("%s is still to come", clock.Show(since, now))
	}
	return since, nil
}

func parsePast(words []string, now time.Time) (time.Time, bool) {
	text := strings.Join(words, " ")
	if length, err := clock.ParseLength(strings.TrimSuffix(text, " ago")); err == nil {
		return now.Add(-length), true
	}
	for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if at, err := time.ParseInLocation(layout, strings.ToUpper(text), now.Location()); err == nil {
			return at.In(now.Location()), true
		}
	}
	for n := len(words); n > 0; n-- {
		if day, ok := parseDay(strings.Join(words[:n], " "), now); ok {
			if n == len(words) {
				return day, true
			}
			return timeOn(day, strings.Join(words[n:], " "))
		}
	}
	at, ok := timeOn(midnight(now, 0), text)
	if ok && at.After(now) {
		return timeOn(midnight(now, -1), text)
	}
	return at, ok
}

// parseDay returns the start of the latest day that fits.
func parseDay(text string, now time.Time) (time.Time, bool) {
	switch text {
	case "today":
		return midnight(now, 0), true
	case "yesterday":
		return midnight(now, -1), true
	}
	for back := range 7 {
		if day := midnight(now, -back); len(text) >= 3 && strings.HasPrefix(strings.ToLower(day.Weekday().String()), text) {
			return day, true
		}
	}
	if day, err := time.ParseInLocation(time.DateOnly, text, now.Location()); err == nil {
		return day, true
	}
	for _, year := range [...]int{now.Year(), now.Year() - 1} {
		for _, layout := range [...]string{"Jan 2 2006", "January 2 2006", "2 Jan 2006", "2 January 2006"} {
			if day, err := time.ParseInLocation(layout, fmt.Sprint(text, " ", year), now.Location()); err == nil && !day.After(now) {
				return day, true
			}
		}
	}
	return time.Time{}, false
}

// timeOn reads a time of day on the day that starts at midnight.
func timeOn(midnight time.Time, text string) (time.Time, bool) {
	at, err := clock.ParseTime(text, midnight.Add(-time.Nanosecond))
	return at, err == nil && at.YearDay() == midnight.YearDay()
}

func midnight(now time.Time, days int) time.Time {
	year, month, day := now.Date()
	return time.Date(year, month, day+days, 0, 0, 0, 0, now.Location())
}
