package clock

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"pgregory.net/rapid"
)

// saturday is noon on a Saturday.
var saturday = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

func zone(name string) *time.Location {
	loc, _ := time.LoadLocation(name)
	return loc
}

func instant(t *testing.T, s string) time.Time {
	t.Helper()
	at, err := time.Parse(time.RFC3339, s)
	if err != nil {
		t.Fatal(err)
	}
	return at
}

func TestNext(t *testing.T) {
	for _, tt := range []struct {
		name, zone, now string
		hour, minute    int
		want            string
	}{
		{"later today", "UTC", "2027-01-02T07:59:59Z", 8, 0, "2027-01-02T08:00:00Z"},
		{"this moment", "UTC", "2027-01-02T08:00:00Z", 8, 0, "2027-01-03T08:00:00Z"},
		{"over the new year", "Asia/Tokyo", "2026-12-31T23:30:00+09:00", 0, 15, "2027-01-01T00:15:00+09:00"},
		{"a short night", "Europe/Berlin", "2027-03-27T23:00:00+01:00", 8, 0, "2027-03-28T08:00:00+02:00"},
		{"a long night", "Europe/Berlin", "2027-10-30T23:00:00+02:00", 8, 0, "2027-10-31T08:00:00+01:00"},
		{"in the gap", "Europe/Berlin", "2027-03-27T23:00:00+01:00", 2, 30, "2027-03-28T03:00:00+02:00"},
		{"in the gap, west", "America/New_York", "2027-03-14T01:00:00-05:00", 2, 30, "2027-03-14T03:00:00-04:00"},
		{"first pass", "Europe/Berlin", "2027-10-31T01:00:00+02:00", 2, 30, "2027-10-31T02:30:00+02:00"},
		{"second pass", "Europe/Berlin", "2027-10-31T02:45:00+02:00", 2, 30, "2027-10-31T02:30:00+01:00"},
		{"a skipped midnight", "America/Havana", "2027-03-13T22:00:00-05:00", 24, 0, "2027-03-14T01:00:00-04:00"},
	} {
		got := Next(instant(t, tt.now).In(zone(tt.zone)), TimeOfDay{Hour: tt.hour, Minute: tt.minute})
		if got.Format(time.RFC3339) != tt.want {
			t.Errorf("%s: got %v, want %s", tt.name, got, tt.want)
		}
	}
}

// Next agrees with watching the clock, minute by minute, around transitions.
func TestNextIsWhatAWatcherSees(t *testing.T) {
	cases := rapid.Custom(func(t *rapid.T) [2]time.Time {
		loc := zone(rapid.SampledFrom([]string{"Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "America/Havana", "America/Santiago"}).Draw(t, "zone"))
		_, change := saturday.AddDate(0, rapid.IntRange(0, 11).Draw(t, "month"), 0).In(loc).ZoneBounds()
		minutes := func(name string, n int) time.Duration {
			return time.Duration(rapid.IntRange(-n, n).Draw(t, name)) * time.Minute
		}
		_, offset := change.Zone()
		return [2]time.Time{change.Add(minutes("now", 600)), change.In(time.FixedZone("", offset)).Add(minutes("target", 150))}
	})
	face := func(t time.Time) int { return t.Hour()*60 + t.Minute() }
	for seed := range 500 {
		c := cases.Example(seed)
		now, target := c[0], face(c[1])
		want := now
		for reached := false; !reached; {
			was := face(want)
			want = want.Add(time.Minute)
			step, away := (face(want)-was+1440)%1440, (target-was+1440)%1440
			reached = face(want) == target || step < 120 && 0 < away && away < step
		}
		if got := Next(now, TimeOfDay{Hour: target / 60, Minute: target % 60}); !got.Equal(want) {
			t.Errorf("Next(%v, %s) = %v, want %v", now, c[1].Format("15:04"), got, want)
		}
	}
}

func TestParseTime(t *testing.T) {
	for want, all := range map[string][]string{
		"20:00": {"20:00", "8pm", "8 PM", "8 p.m.", "eight pm", "8 tonight", "tonight at 8pm", "8pm tonight", "8 o’clock in the evening",
			"20 o'clock", "today 20:00", "20.00", "20:00 UTC", "8pm sharp", "2027-01-02T21:00:00+01:00"},
		"20:30":          {"8:30pm", "8.30 pm"},
		"tomorrow 08:00": {"08:00", "8:00", "8am", "0800", "08.00", "8 in the morning", "tomorrow 8am", "8am tomorrow", "8 tomorrow morning", "Sunday 8:00"},
		"tomorrow 00:00": {"midnight", "12am", "24:00", "0:00", "midnight tonight", "12 midnight", "12 tonight"},
		"tomorrow 02:00": {"2am tonight", "2 at night", "saturday night at 2"},
		"tomorrow 12:00": {"noon", "12pm", "12 noon", "12:00"},
		"Mon 09:00":      {"monday 9am", "Mon 09:00", "9am on Monday", "Jan 4th, 9am", "4 January 09:00", "2027-01-04 09:00", "2027-01-04T09:00"},
		"Jan 9 08:00":    {"saturday 8am", "Jan 9 08:00", "Jan 9, 2027 at 8am"},
	} {
		for _, s := range all {
			if got, err := ParseTime(s, saturday); err != nil || Show(got, saturday) != want {
				t.Errorf("ParseTime(%q) = %v, %v; want %s", s, got, err, want)
			}
		}
	}
}

func TestParseTimeRefuses(t *testing.T) {
	for why, all := range map[string][]string{
		"no clock shows":    {"25:00", "8:75", "24:01", "8:5", "1:02:03:04", "30pm"},
		"8am or 8pm":        {"8", "eight", "8 o'clock", "tomorrow at 8"},
		"8:30am or 8:30pm":  {"8.30"},
		"time or a length":  {"20"},
		"does not go with":  {"13am", "0pm"},
		"needs a time":      {"tomorrow", "the morning", "Friday", "Jan 9"},
		"has passed":        {"today 08:00", "Jan 1 8am", "Dec 30 8am", "2020-01-01T00:00:00Z"},
		"no such date":      {"Feb 30 8am", "2027-13-01 08:00"},
		"more than a year":  {"2030-01-01 08:00"},
		"on your own clock": {"8pm CET"},
		ErrNotTime.Error():  {"", "it passes", "100", "0", "3 tests pass", "2030", "1.2.3", "the", "may"},
	} {
		for _, s := range all {
			if got, err := ParseTime(s, saturday); err == nil || !strings.Contains(err.Error(), why) {
				t.Errorf("ParseTime(%q) = %v, %v; want %q", s, got, err, why)
			}
		}
	}
}

func TestParseLength(t *testing.T) {
	for want, all := range map[time.Duration][]string{
		20 * time.Second: {"20s", "20 seconds"},
		30 * time.Minute: {"30m", "30 min", "half an hour", "a half hour", ".5h"},
		45 * time.Minute: {"forty-five minutes"},
		time.Hour:        {"an hour", "another hour", "the next hour", "one more hour"},
		90 * time.Minute: {"90m", "1.5h", "1,5h", "1h30", "1h30m", "1H 30M", "1 hour and 30 minutes", "an hour and a half", "one and a half hours"},
		8 * time.Hour:    {"8h", "8 hrs", "eight hours", "about 8 hours", "8-hour"},
		52 * time.Hour:   {"2d4h", "2 days, 4 hours"},
	} {
		for _, s := range all {
			if got, err := ParseLength(s); err != nil || got != want {
				t.Errorf("ParseLength(%q) = %v, %v; want %v", s, got, err, want)
			}
		}
	}
	for _, s := range []string{"0m", "2-3 hours", "1:30h", "1,000h", "400 days", strings.Repeat("9", 400) + "h"} {
		if got, err := ParseLength(s); err == nil || errors.Is(err, ErrNotTime) {
			t.Errorf("ParseLength(%q) = %v, %v; want a reason", s, got, err)
		}
	}
	for _, s := range []string{"", "8", "3 bugs", "hours", "days", "-5m", "$5m", "500ms", "5m 1h", "2 hours of logs", "1h and"} {
		if got, err := ParseLength(s); !errors.Is(err, ErrNotTime) {
			t.Errorf("ParseLength(%q) = %v, %v; want ErrNotTime", s, got, err)
		}
	}
}

func TestShow(t *testing.T) {
	now := instant(t, "2027-03-27T23:30:00+01:00").In(zone("Europe/Berlin")) // before a 23-hour day
	for at, want := range map[string]string{
		"2027-03-27T07:00:00Z": "08:00",
		"2027-03-27T23:00:00Z": "tomorrow 00:00",
		"2027-03-26T22:10:00Z": "yesterday 23:10",
		"2027-03-28T22:10:00Z": "Mon 00:10",
		"2027-04-03T06:00:00Z": "Apr 3 08:00",
		"2027-03-25T07:00:00Z": "Mar 25 08:00",
		"2028-01-09T07:00:00Z": "Jan 9 2028 08:00",
	} {
		if got := Show(instant(t, at), now); got != want {
			t.Errorf("Show(%s) = %q, want %q", at, got, want)
		}
	}
}

func TestLength(t *testing.T) {
	for d, want := range map[time.Duration]string{
		-time.Hour: "0s", 40 * time.Second: "40s", 59900 * time.Millisecond: "1m", 45 * time.Minute: "45m",
		8*time.Hour - time.Second: "8h", 125 * time.Minute: "2h05m", day: "24h", 76 * time.Hour: "3d4h", 3*day - time.Minute: "3d",
	} {
		if got := Length(d); got != want {
			t.Errorf("Length(%v) = %q, want %q", d, got, want)
		}
	}
}

func TestTokens(t *testing.T) {
	for n, want := range map[int64]string{
		0: "0", 950: "950", 1000: "1k", 41_700: "42k", 999_499: "999k", 999_500: "1M", 1_240_000: "1.2M",
		5e6: "5M", 2.5e9: "2.5B", math.MaxInt64: "9223372036.9B",
	} {
		if got := Tokens(n); got != want {
			t.Errorf("Tokens(%d) = %q, want %q", n, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, s := range []string{"1h30", "two and a half hours", "tomorrow 8.30 p.m.", "Jan 5th 2027 at noon", "2027-01-04T09:00Z"} {
		f.Add(s)
	}
	now := saturday.In(zone("Europe/Berlin"))
	f.Fuzz(func(t *testing.T, s string) {
		if d, err := ParseLength(s); err == nil && (d < time.Second || d > MaxAhead) {
			t.Errorf("ParseLength = %v", d)
		}
		if at, err := ParseTime(s, now); err == nil && (!at.After(now) || at.Sub(now) > MaxAhead) {
			t.Errorf("ParseTime = %v", at)
		}
	})
}
