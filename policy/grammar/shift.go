package grammar

import (
	"fmt"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
)

const (
	// DefaultShift is the length of a shift with no end given, and MaxWorkers the most that it can have.
	DefaultShift = 8 * time.Hour
	maxShift     = 24 * time.Hour
	MaxWorkers   = 8

	shiftHint = "type `shift [8h | until 08:00] [your controls | no screen] [2 workers]`"

	// "Your controls" and "my controls" are as pilots say them.
	screenOn  = "your controls?|you have (the controls|control)|hands[ -]on|screen on|with (the )?(screen|controls)"
	screenOff = "no (screen|controls|hands)|hands[ -]off|screen off|(my|not your|without your) controls|without (the )?(screen|controls)"
	workerCap = "no (workers|subagents)|without workers|workers none|" +
		"(" + clock.CountPattern + ") (worker|subagent)s?|(worker|subagent)s? (" + clock.CountPattern + ")"
	shiftPart = screenOff + "|" + screenOn + "|" + workerCap
	// joints only join or soften a shift's parts.
	joints = "with|and|but|using|use|of|on|only|please|at most|up to|no more than|a max|max|maximum|tops"
)

// shift takes the screen and the workers out of w, wherever they stand, and
// reads what remains as the end.
func shift(w words, c Context) (Command, error) {
	var (
		rest    words
		screens []bool
		counts  []int
	)
	for args := w[1:]; len(args) > 0; {
		part := args[:args.starts(shiftPart)]
		switch {
		case len(part) == 0:
			rest = append(rest, args[0])
		case part.is(workerCap):
			counts = append(counts, workerCount(part))
		default:
			screens = append(screens, part.is(screenOn))
		}
		args = args[max(len(part), 1):]
	}
	cmd := Shift{End: End{At: c.Now.Add(DefaultShift)}, Screen: slices.Contains(screens, true)}
	rest = rest.after(joints).before(joints)
	switch end, err := readEnd(rest, c); {
	case len(rest) == 0:
	case end == nil && err == nil && (w[1:].starts("(("+joints+") )*("+shiftPart+")") > 0 || opensWithEnd(rest, c)):
		return nil, refuse(w, shiftHint)
	case end == nil:
		return nil, err
	case end.Never || end.At.Sub(c.Now) > maxShift:
		return nil, refuse(w, "a shift is at most 24 hours, like `shift 8h`")
	default:
		cmd.End = *end
	}
	switch {
	case len(slices.Compact(screens)) > 1 || len(slices.Compact(counts)) > 1:
		return nil, refuse(w, "that says two different things; "+shiftHint)
	case len(counts) > 0 && counts[0] > MaxWorkers:
		return nil, tooMany(counts[0])
	case len(counts) > 0:
		cmd.Workers = &counts[0]
	}
	return cmd, nil
}

// opensWithEnd reports whether w, which is no end as a whole, starts with a try
// at one. "shift 2 hours of logs away" and "shift 3 columns left" do not.
func opensWithEnd(w words, c Context) bool {
	if w.is("overnight|all night|all day|forever") || w.starts(untilWords) > 0 || w.attempt() && w.numeric() || w[0] == "for" && w[1:].attempt() {
		return true
	}
	for n := len(w) - 1; n > 0; n-- {
		if end, _ := readEnd(w[:n], c); end != nil {
			return w[n:].starts("of|from|to|forward|ahead|back|earlier|later") == 0
		}
	}
	return false
}

// workers reads a cap that stands alone.
func workers(w words, _ Context) (Command, error) {
	if w = w.after("at most|up to|max|only").before("at most|max|only"); !w.is(workerCap) {
		return nil, nil
	}
	if count := workerCount(w); count > MaxWorkers {
		return nil, tooMany(count)
	}
	return Workers{Max: new(workerCount(w))}, nil
}

// workerCount reads the two words of a workerCap, of which at most one is a number.
func workerCount(w words) int {
	first, _ := clock.Count(w[0])
	second, _ := clock.Count(w[1])
	return first + second
}

func tooMany(workers int) error {
	return fmt.Errorf("%d workers are too many; the most is %d", workers, MaxWorkers)
}
