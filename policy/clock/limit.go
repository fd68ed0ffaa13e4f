package clock

import (
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/plain"
)

// Limit is what an error message says about a usage limit.
type Limit struct {
	IsLimit bool
	Reset   *time.Time // nil when unknown; never before now
}

const (
	// justPassed is how long after a stated minute it still means now. The
	// client rounds, clocks drift, and waiting until tomorrow costs a day.
	justPassed = 10 * time.Minute
	// maybePassed is how long after it the minute may be either the one that
	// has passed or the next, which leaves the reset unknown.
	maybePassed = time.Hour
	// sessionWindow is the longest that a session's limit lasts. A minute that
	// passed within it cannot mean tomorrow's.
	sessionWindow = 5 * time.Hour
	// maxMessage is how much of a message is read.
	maxMessage = 2048
)

// ParseLimit reads one of the client's API error messages. A time with no zone
// is in now's; zone looks up a named one and returns nil if it is unknown,
// which leaves the reset unknown too.
func ParseLimit(message string, now time.Time, zone func(name string) *time.Location) Limit {
	message = message[:min(len(message), maxMessage)]
	if !statesLimit(strings.ToLower(message)) {
		return Limit{}
	}
	at, ok := resetTime(message, now, zone)
	if !ok || at.Sub(now) > MaxAhead {
		return Limit{IsLimit: true}
	}
	if at.Before(now) {
		at = now
	}
	at = at.In(now.Location())
	return Limit{IsLimit: true, Reset: &at}
}

func statesLimit(lower string) bool {
	before, after, found := strings.Cut(lower, " limit")
	other := plain.Pattern(`(^| )(context|rate|token|output|size|request|retry|turn)$`).MatchString(before)
	reached := plain.Pattern(`^ (reached|exceeded)`).MatchString(after) || plain.Pattern(`(hit|reached) your`).MatchString(before)
	return found && reached && !other || plain.Pattern(`out of (extra )?usage`).MatchString(lower)
}

func resetTime(message string, now time.Time, zone func(string) *time.Location) (time.Time, bool) {
	// Seconds since 1970, or milliseconds.
	if m := plain.Pattern(`(?i)reached\|\s*([1-9]\d{9})(\d{3})?\b`).FindStringSubmatch(message); m != nil {
		epoch, _ := Count(m[1])
		return time.Unix(int64(epoch), 0), true
	}
	for _, lead := range [...]string{"resets ", "reset ", "regain access "} {
		if parts := plain.Pattern("(?i)"+lead).Split(message, 2); len(parts) == 2 {
			return statedTime(parts[1], plain.Pattern(`(?i)(session|5-hour) limit`).MatchString(parts[0]), now, zone)
		}
	}
	return time.Time{}, false
}

// statedTime reads "3:45pm (Europe/Berlin)" or "in 2h 5m" at the start of s.
func statedTime(s string, session bool, now time.Time, zone func(string) *time.Location) (time.Time, bool) {
	if t := lex(s); t.take("in") != nil {
		seconds, _, ok := t.length()
		return now.Add(time.Duration(seconds) * time.Second), ok && seconds <= MaxAhead.Seconds()
	}
	m, rest := lex(s).moment()
	// Brackets with a space in them hold a remark.
	if name := plain.Pattern(`^[^(]*\(([^ )]*)(\)|$)`).FindStringSubmatch(s); name != nil && rest.take(`\(`) != nil {
		loc := time.UTC
		if name[1] != "UTC" {
			loc = zone(name[1])
		}
		if loc == nil {
			return time.Time{}, false
		}
		now = now.In(loc)
	}
	from := now.Add(-maybePassed)
	switch {
	case m.day == "today", m.day == "tomorrow", m.date != "":
		from = now // just after midnight, an earlier moment is still in yesterday
	case session:
		from = now.Add(-sessionWindow)
	}
	at, err := m.resolve(from)
	return at, err == nil && (session || from.Equal(now) || now.Sub(at) <= justPassed)
}
