package clock

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/plain"
)

// MaxAhead is the longest length, and the farthest time, that is accepted.
const MaxAhead = 366 * day

// ErrNotTime says that the words are about something else. Any other error
// from ParseLength or ParseTime says what is wrong with an intended time.
var ErrNotTime = errors.New("not a time")

// ParseLength reads "90m", "1h30", "1,5h", "eight hours", "half an hour",
// "2 days and 4 hours". The result is between a second and MaxAhead.
func ParseLength(s string) (time.Duration, error) {
	seconds, rest, ok := lex(s).length()
	switch {
	case !ok || rest != "":
		return 0, ErrNotTime
	case math.IsNaN(seconds):
		return 0, errors.New("a length takes one plain number, like 90m, 1.5h or 1h30m")
	case seconds < 1:
		return 0, errors.New("a length is at least one second")
	case seconds > MaxAhead.Seconds():
		return 0, errors.New("a length is at most a year")
	}
	return time.Duration(math.Round(seconds)) * time.Second, nil
}

// shorthands spell out what a length leaves unsaid, or says in words.
var shorthands = [][2]string{
	{`^(?:(?:about|around|roughly|another|the next) )+(\S+)`, "$1"},
	{`^(more )?hour`, "1 hour"}, // only "hour" stands alone: "another hour"
	{`and a half`, "½"},
	{`(a )?half( an?)?`, "0.5"},
	{`a couple( of)?`, "2"},
	{`an?`, "1"},
}

var units = []struct {
	size  time.Duration
	names string
}{{7 * day, "weeks?"}, {day, "d|days?"}, {time.Hour, "h|hrs?|hours?"}, {time.Minute, "m|mins?|minutes?"}, {time.Second, "s|secs?|seconds?"}}

// length reads amounts with ever smaller units at the start of t, and returns
// their sum in seconds, which is NaN if a number is malformed.
func (t tokens) length() (seconds float64, rest tokens, ok bool) {
	if plain.Pattern(`\b(h|hrs?|hours?) [0-5]?\d $`).MatchString(string(t)) {
		t += "m " // "1h30"
	}
	t = t.rewrite(shorthands)
	joint := ""
	for _, unit := range units {
		if m := t.take(joint + `(` + number + `)( ½)?(?: more)? (?:` + unit.names + `)( ½)?`); m != nil {
			seconds += (decimal(m[1]) + 0.5*float64(strings.Count(m[0], "½"))) * unit.size.Seconds()
			joint, ok = "(?:and )?", true
		}
	}
	return seconds, t, ok
}

// decimal reads a number with a decimal point or comma. "1,000" could be one
// or a thousand, so it is NaN like any other malformed number.
func decimal(s string) float64 {
	n, err := strconv.ParseFloat(strings.Replace(s, ",", ".", 1), 64)
	if _, fraction, _ := strings.Cut(s, ","); err != nil || len(fraction) == 3 {
		return math.NaN()
	}
	return n
}
