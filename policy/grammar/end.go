package grammar

import (
	"errors"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
)

const (
	minEvery = 5 * time.Minute
	maxEvery = 480 * time.Minute

	endHint = "give a time or a length, like `until 08:00`, `until 8pm`, `for 8h` or `until never`"
)

func untilWord(s string) bool { return s == "until" || s == "till" || s == "til" || s == "untill" }

func endWord(s string) bool { return s == "for" || untilWord(s) }

// readEnd reads "until <time or length>", "for <length>", or either with no
// keyword. It returns nil when the words are about something else.
func readEnd(w words, c Context) (*End, error) {
	args := w
	if endWord(w.at(0)) {
		args = w[1:]
	}
	s := args.String()
	if untilWord(w.at(0)) && (s == "never" || s == "forever") {
		return &End{Never: true}, nil
	}
	length, err := clock.ParseLength(s)
	at := c.Now.Add(length)
	if errors.Is(err, clock.ErrNotTime) && w.at(0) != "for" {
		at, err = clock.ParseTime(s, c.Now)
	}
	switch {
	case errors.Is(err, clock.ErrNotTime):
		return nil, nil
	case err != nil:
		return nil, refuse(w, err.Error())
	}
	return &End{At: at}, nil
}

// until reads an end time that stands alone.
func until(w words, c Context) (Command, error) {
	end, err := readEnd(w, c)
	switch {
	case end != nil:
		return Until{End: *end}, nil
	case err == nil && w[1:].attempt():
		return nil, refuse(w, endHint)
	}
	return nil, err
}

// readInterval reads the words after "every"; a bare number is minutes. It
// returns nil when they are about something else.
func readInterval(args words) (*time.Duration, error) {
	if _, ok := clock.Count(args.String()); ok && args[0] != "one" {
		args = words{args[0], "minutes"}
	}
	interval, err := clock.ParseLength(args.String())
	if errors.Is(err, clock.ErrNotTime) {
		return nil, nil
	}
	if err != nil || interval < minEvery || interval > maxEvery {
		return nil, refuse(append(words{"every"}, args...), everyHint)
	}
	return &interval, nil
}

const everyHint = "the interval is 5 to 480 minutes, like `every 30m` or `every 2h`"

// every reads an interval that stands alone.
func every(args words) (Command, error) {
	interval, err := readInterval(args)
	switch {
	case interval != nil:
		return Every{Interval: *interval}, nil
	case err == nil && args.attempt():
		return nil, refuse(append(words{"every"}, args...), everyHint)
	}
	return nil, err
}
