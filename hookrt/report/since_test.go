package report

import (
	"strings"
	"testing"
	"time"
)

func TestRecentGoals(t *testing.T) {
	const goals = "0 started; 10 ended; 100 started; 200 ended; 300 started; 400 ended"
	for hours, want := range map[int]int{8: 0, 25: 100, 28: 300, 100: 300} {
		if got := minutes(RecentGoals(journal(goals), minute(60*hours))); got != want {
			t.Errorf("after %d hours: from minute %d, want %d", hours, got, want)
		}
	}
}

func TestParseSince(t *testing.T) {
	now := time.Date(2026, 3, 11, 8, 4, 0, 0, time.FixedZone("CET", 3600)) // a Wednesday
	for text, want := range map[string]string{
		"8h": "2026-03-11 00:04", "90m ago": "2026-03-11 06:34", "2 days": "2026-03-09 08:04",
		"20:00": "2026-03-10 20:00", "8pm": "2026-03-10 20:00", "08:00": "2026-03-11 08:00", "midnight": "2026-03-11 00:00",
		"today": "2026-03-11 00:00", "Yesterday": "2026-03-10 00:00", "yesterday 6pm": "2026-03-10 18:00",
		"mon": "2026-03-09 00:00", "Thursday 18:00": "2026-03-05 18:00",
		"2026-03-01": "2026-03-01 00:00", "2026-03-01 13:30": "2026-03-01 13:30", "2026-03-01T13:30": "2026-03-01 13:30",
		"2026-03-01T13:30:00Z": "2026-03-01 14:30", "Jan 9": "2026-01-09 00:00", "24 december 20:00": "2025-12-24 20:00",
		"today 20:00": "still to come", "2027-01-01": "still to come",
		" ": "not a time", "soon": "not a time", "25:00": "not a time", "2026-02-30": "not a time", "-8h": "not a time", "8": "not a time",
	} {
		at, err := ParseSince(text, now)
		got := at.Format("2006-01-02 15:04")
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
