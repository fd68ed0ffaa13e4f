package clock

import (
	"testing"
	"time"
)

func describe(l Limit) string {
	switch {
	case !l.IsLimit:
		return "none"
	case l.Reset == nil:
		return "unknown"
	}
	return l.Reset.UTC().Format("2006-01-02 15:04")
}

func TestParseLimit(t *testing.T) {
	for _, tt := range [][2]string{
		{"You've hit your 5-hour limit · resets 2:10pm (Europe/Paris)", "2027-01-02 13:10"},
		{"You’ve hit your Opus limit · resets 6:05pm", "2027-01-02 18:05"},
		{"You've hit your session limit · resets 2am (Asia/Seoul)", "2027-01-02 17:00"},
		{"You've hit your weekly limit · resets 9am (UTC)", "2027-01-03 09:00"},
		{"You've hit your session limit · resets 9\u202fPM (Etc/GMT+5)", "2027-01-03 02:00"},
		{"You've hit your weekly limit · resets Tue 12:00am", "2027-01-05 00:00"},
		{"You've hit your weekly limit · resets Sat 9am", "2027-01-09 09:00"},
		{"You've hit your limit · resets Jan 4, 8pm (America/Argentina/Buenos_Aires)", "2027-01-04 23:00"},
		{"You've hit your limit · resets Jan 8 at 12pm (Europe/Lisbon)", "2027-01-08 12:00"},
		{"You've hit your limit · resets Feb 1, 2027, 1am · /upgrade (optional)", "2027-02-01 01:00"},
		{"You're out of extra usage · resets 10:15pm (Asia/Kathmandu)", "2027-01-02 16:30"},
		{"Sonnet weekly limit reached ∙ resets Jan 3, 4am", "2027-01-03 04:00"},
		{"Usage limit reached. Your limit will reset at 3pm (America/Chicago).", "2027-01-02 21:00"},
		{"5-hour limit reached · resets in 2h 5m", "2027-01-02 14:05"},
		{"spend limit reached (weekly; resets 2027-01-04 00:00 UTC)", "2027-01-04 00:00"},
		{"You have reached your specified API usage limits. You will regain access on 2027-02-01 at 00:00 UTC.", "2027-02-01 00:00"},
		{"Claude AI usage limit reached|1798905600", "2027-01-02 16:00"},
		{"Claude AI usage limit reached|1798905600000", "2027-01-02 16:00"},

		{"You've hit your session limit · resets 12pm", "2027-01-02 12:00"},
		{"You've hit your session limit · resets 11:58am", "2027-01-02 12:00"},
		{"You've hit your weekly limit · resets Sat 11:59am", "2027-01-02 12:00"},
		{"You've hit your weekly limit · resets Dec 31, 9am", "2027-01-02 12:00"},

		{"You've hit your usage limit · ask your admin for more", "unknown"},
		{"You've hit your session limit · resets 3pm (Mars/Olympus)", "unknown"},
		{"You've hit your session limit · resets 27:00", "unknown"},
		{"You've hit your session limit · resets soon", "unknown"},
		{"Claude AI usage limit reached|", "unknown"},
		{"spend limit reached", "unknown"},

		{"API Error: Server is temporarily limiting requests (not your usage limit)", "none"},
		{"API Error: Request rejected (429)", "none"},
		{"upstream rate limit exceeded", "none"},
		{"Context limit reached · /compact or /clear to continue", "none"},
		{"spend limit unavailable", "none"},
		{"Could not update your spend limit", "none"},
		{"Credit balance is too low", "none"},
		{"", "none"},
	} {
		if got := describe(ParseLimit(tt[0], saturday, zone)); got != tt[1] {
			t.Errorf("%q: got %s, want %s", tt[0], got, tt[1])
		}
	}
}

func TestParseLimitAroundMidnight(t *testing.T) {
	for _, tt := range [][3]string{
		{"2027-01-03T00:01:00Z", "11:59pm", "2027-01-03 00:01"},
		{"2027-01-03T00:01:00Z", "4am", "2027-01-03 04:00"},
		{"2027-01-03T00:01:00Z", "tomorrow at 4am", "2027-01-04 04:00"},
		{"2026-12-30T23:00:00Z", "Jan 2, 9am", "2027-01-02 09:00"},
	} {
		if got := describe(ParseLimit("You've hit your limit · resets "+tt[1], instant(t, tt[0]), zone)); got != tt[2] {
			t.Errorf("%q at %s: got %s, want %s", tt[1], tt[0], got, tt[2])
		}
	}
}

func TestAResetThatHasJustPassedIsNotTomorrows(t *testing.T) {
	const now = "2027-01-02 12:00"
	for message, want := range map[string]string{
		"You've hit your session limit · resets 11:50am":                now,
		"You've hit your session limit · resets 11:30am":                now,
		"You've hit your 5-hour limit · resets 12:15pm (Europe/Berlin)": now,
		"5-hour limit reached ∙ resets 9am":                             now,
		"You've hit your limit · resets 11:50am":                        now,
		"You've hit your limit · resets today at 11:30am":               now,
		"You've hit your limit · resets Jan 2, 11:30am":                 now,
		"You've hit your limit · resets 11:30am":                        "unknown",
		"You've hit your weekly limit · resets Sat 11:30am":             "unknown",
		"You've hit your weekly limit · resets 10:30am":                 "2027-01-03 10:30",
		"You've hit your session limit · resets 4:59pm":                 "2027-01-02 16:59",
	} {
		if got := describe(ParseLimit(message, saturday, zone)); got != want {
			t.Errorf("%q: got %s, want %s", message, got, want)
		}
	}
}

func FuzzParseLimit(f *testing.F) {
	f.Add("You've hit your limit · resets Jan 4, 8pm (Europe/Rome)")
	f.Add("limit reached|1798905600")
	f.Add("5-hour limit reached · resets in 2h")
	east := func(string) *time.Location { return time.FixedZone("", 3600) }
	f.Fuzz(func(t *testing.T, message string) {
		l := ParseLimit(message, saturday, east)
		if l.Reset != nil && (!l.IsLimit || l.Reset.Before(saturday) || l.Reset.Sub(saturday) > MaxAhead) {
			t.Errorf("got %+v", l)
		}
	})
}
