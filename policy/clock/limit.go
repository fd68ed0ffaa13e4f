package clock

import (
	"strings"
	"time"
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
	if !statesLimit(lowerASCII(message)) {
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
	if strings.Contains(lower, "out of extra usage") || strings.Contains(lower, "out of usage") {
		return true
	}
	before, after, found := strings.Cut(lower, " limit")
	if !found {
		return false
	}
	switch before[strings.LastIndexByte(before, ' ')+1:] {
	case "context", "rate", "token", "output", "size", "request", "retry", "turn":
		return false
	}
	return strings.HasPrefix(after, " reached") || strings.HasPrefix(after, " exceeded") ||
		strings.Contains(before, "hit your") || strings.Contains(before, "reached your")
}

func resetTime(message string, now time.Time, zone func(string) *time.Location) (time.Time, bool) {
	lower := lowerASCII(message)
	if _, after, ok := strings.Cut(lower, "reached|"); ok {
		epoch, ok := digits(lex(after).peek())
		if epoch > 1e11 {
			epoch /= 1000 // milliseconds
		}
		return time.Unix(int64(epoch), 0), ok && epoch > 1e9 && epoch < 1e11
	}
	for _, lead := range [...]string{"resets ", "reset ", "regain access "} {
		if i := strings.Index(lower, lead); i >= 0 {
			session := strings.Contains(lower[:i], "session limit") || strings.Contains(lower[:i], "5-hour limit")
			return statedTime(message[i+len(lead):], session, now, zone)
		}
	}
	return time.Time{}, false
}

// statedTime reads "3:45pm (Europe/Berlin)" or "in 2h 5m" at the start of s.
func statedTime(s string, session bool, now time.Time, zone func(string) *time.Location) (time.Time, bool) {
	t := lex(s)
	if rest := t; rest.take("in") {
		seconds, ok := rest.length()
		return now.Add(time.Duration(seconds) * time.Second), ok && seconds <= MaxAhead.Seconds()
	}
	m := t.moment()
	if t.peek() == "(" {
		_, name, _ := strings.Cut(s, "(")
		name, _, _ = strings.Cut(name, ")")
		if name == "UTC" {
			now = now.UTC()
		} else if !strings.Contains(name, " ") { // otherwise a remark
			loc := zone(name)
			if loc == nil {
				return time.Time{}, false
			}
			now = now.In(loc)
		}
	}
	from := now.Add(-maybePassed)
	switch {
	case m.day == "today", m.day == "tomorrow", m.date != nil:
		from = now // just after midnight, an earlier moment is still in yesterday
	case session:
		from = now.Add(-sessionWindow)
	}
	at, err := m.resolve(from)
	return at, err == nil && (session || from.Equal(now) || now.Sub(at) <= justPassed)
}

// lowerASCII keeps every byte's offset, which strings.ToLower does not.
func lowerASCII(s string) string {
	b := []byte(s)
	for i, c := range b {
		if 'A' <= c && c <= 'Z' {
			b[i] += 'a' - 'A'
		}
	}
	return string(b)
}
