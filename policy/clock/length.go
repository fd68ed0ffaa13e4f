package clock

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
)

// MaxAhead is the longest length, and the farthest time, that is accepted.
const MaxAhead = 366 * day

// ErrNotTime says that the words are about something else. Any other error
// from ParseLength or ParseTime says what is wrong with an intended time.
var ErrNotTime = errors.New("not a time")

// ParseLength reads "90m", "1h30", "1,5h", "eight hours", "half an hour",
// "2 days and 4 hours". The result is between a second and MaxAhead.
func ParseLength(s string) (time.Duration, error) {
	t := lex(s)
	seconds, ok := t.length()
	switch {
	case !ok || len(t) > 0:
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

// length consumes amounts with ever smaller units and returns their sum in
// seconds, which is NaN if a number is malformed.
func (t *tokens) length() (seconds float64, ok bool) {
	for t.take("about", "around", "roughly", "another") {
	}
	t.phrase("the", "next")
	var last time.Duration
	for {
		rest := *t
		if last != 0 {
			rest.take("and")
		}
		n, counted := rest.amount()
		rest.take("more")
		size := unit(rest.peek())
		switch {
		case size == 0 && len(rest) == 0 && last == time.Hour && len(*t) == 1 && numeric(t.peek()) && n < 60:
			*t = rest // "1h30"
			return seconds + n*60, true
		case size == 0, last != 0 && size >= last:
			return seconds, last != 0
		case !counted && (last != 0 || rest[0] != "hour"):
			return seconds, last != 0 // only "hour" stands alone: "another hour"
		case !counted:
			n = 1
		}
		rest = rest[1:]
		if rest.phrase("and", "a", "half") {
			n += 0.5
		}
		seconds, last, *t = seconds+n*size.Seconds(), size, rest
	}
}

// amount consumes "8", "1,5", "forty five", "an", "half an" or "two and a half".
func (t *tokens) amount() (float64, bool) {
	switch {
	case t.phrase("a", "half"), t.take("half"):
		t.take("a", "an")
		return 0.5, true
	case t.phrase("a", "couple"):
		t.take("of")
		return 2, true
	case t.take("a", "an"):
		return 1, true
	}
	var n float64
	if word := t.peek(); numeric(word) {
		n, *t = decimal(word), (*t)[1:]
	} else if whole, ok := Count(word); ok {
		n, *t = float64(whole), (*t)[1:]
		if ones, ok := Count(t.peek()); ok && whole >= 20 && ones < 10 {
			n, *t = n+float64(ones), (*t)[1:]
		}
	} else {
		return 0, false
	}
	if t.phrase("and", "a", "half") {
		n += 0.5
	}
	return n, true
}

// decimal reads a number with a decimal point or comma. "1,000" could be one
// or a thousand, so it is NaN like any other malformed number.
func decimal(s string) float64 {
	if _, fraction, _ := strings.Cut(s, ","); len(fraction) == 3 {
		return math.NaN()
	}
	n, err := strconv.ParseFloat(strings.Replace(s, ",", ".", 1), 64)
	if err != nil {
		return math.NaN()
	}
	return n
}

func unit(word string) time.Duration {
	switch word {
	case "s", "sec", "secs", "second", "seconds":
		return time.Second
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute
	case "h", "hr", "hrs", "hour", "hours":
		return time.Hour
	case "d", "day", "days":
		return day
	case "week", "weeks":
		return 7 * day
	}
	return 0
}
