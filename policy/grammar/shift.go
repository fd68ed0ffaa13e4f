package grammar

import (
	"fmt"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
)

const (
	defaultShift = 8 * time.Hour
	maxShift     = 24 * time.Hour
	maxWorkers   = 8

	shiftHint = "type `shift [8h | until 08:00] [your controls | no screen] [2 workers]`"
)

// shift takes the screen and the workers out of args, wherever they stand, and
// reads what remains as the end.
func shift(args words, c Context) (Command, error) {
	line := append(words{"shift"}, args...)
	var (
		rest    words
		screens []bool
		counts  []int
		opened  bool // the words start as only a shift's do
	)
	for w := args; len(w) > 0; {
		if on, n := screenPhrase(w); n > 0 {
			screens, w = append(screens, on), w[n:]
		} else if count, n := workersPhrase(w); n > 0 {
			counts, w = append(counts, count), w[n:]
		} else {
			rest, w = append(rest, w[0]), w[1:]
			continue
		}
		opened = opened || len(withoutJoints(rest)) == 0
	}
	cmd := Shift{End: End{At: c.Now.Add(defaultShift)}}
	if rest = withoutJoints(rest); len(rest) > 0 {
		end, err := readEnd(rest, c)
		switch {
		case err != nil:
			return nil, err
		case end == nil && (opened || opensWithEnd(rest, c)):
			return nil, refuse(line, shiftHint)
		case end == nil:
			return nil, nil
		case end.Never || end.At.Sub(c.Now) > maxShift:
			return nil, refuse(line, "a shift is at most 24 hours, like `shift 8h`")
		}
		cmd.End = *end
	}
	if len(slices.Compact(screens)) > 1 || len(slices.Compact(counts)) > 1 {
		return nil, refuse(line, "that says two different things; "+shiftHint)
	}
	cmd.Screen = len(screens) > 0 && screens[0]
	if len(counts) > 0 {
		if err := checkWorkers(counts[0]); err != nil {
			return nil, err
		}
		cmd.Workers = &counts[0]
	}
	return cmd, nil
}

// withoutJoints drops the words that only join or soften a shift's parts.
func withoutJoints(w words) words {
	joints := []string{"with", "and", "but", "using", "use", "of", "on", "only", "please", "at most", "up to", "no more than", "a max", "max", "maximum", "tops"}
	return w.after(joints...).before(joints...)
}

// opensWithEnd reports whether w, which is no end as a whole, starts with a try
// at one. "shift 2 hours of logs away" and "shift 3 columns left" do not.
func opensWithEnd(w words, c Context) bool {
	switch w.String() {
	case "overnight", "all night", "all day", "forever":
		return true
	}
	if untilWord(w[0]) || w.attempt() && w.numeric() || w[0] == "for" && w[1:].attempt() {
		return true
	}
	for n := len(w) - 1; n > 0; n-- {
		if end, _ := readEnd(w[:n], c); end != nil {
			return w[n:].starts("of", "from", "to", "forward", "ahead", "back", "earlier", "later") == 0
		}
	}
	return false
}

// screenPhrase reads the n words at the start of w that give or withhold the
// screen. "Your controls" and "my controls" are as pilots say them.
func screenPhrase(w words) (on bool, n int) {
	if n = w.starts("no screen", "no controls", "no hands", "hands off", "hands-off", "screen off", "my controls", "not your controls",
		"without screen", "without the screen", "without controls", "without the controls", "without your controls"); n > 0 {
		return false, n
	}
	n = w.starts("your controls", "your control", "you have the controls", "you have control", "hands on", "hands-on", "screen on",
		"with screen", "with the screen", "with controls", "with the controls")
	return true, n
}

// workersPhrase reads the n words at the start of w that count workers.
func workersPhrase(w words) (count, n int) {
	noun := func(s string) bool { return s == "workers" || s == "worker" || s == "subagents" || s == "subagent" }
	if n = w.starts("no workers", "no subagents", "without workers", "workers none"); n > 0 {
		return 0, n
	}
	if count, ok := clock.Count(w.at(0)); ok && noun(w.at(1)) {
		return count, 2
	}
	if count, ok := clock.Count(w.at(1)); ok && noun(w.at(0)) {
		return count, 2
	}
	return 0, 0
}

func checkWorkers(count int) error {
	if count > maxWorkers {
		return fmt.Errorf("%d workers are too many; the most is %d", count, maxWorkers)
	}
	return nil
}

// workers reads a cap that stands alone.
func workers(w words) (Command, error) {
	core := w.after("at most", "up to", "max", "only").before("at most", "max", "only")
	if count, n := workersPhrase(core); n > 0 && n == len(core) {
		if err := checkWorkers(count); err != nil {
			return nil, err
		}
		return Workers{Max: &count}, nil
	}
	if w[0] != "workers" {
		return nil, nil
	}
	switch w[1:].String() {
	case "off", "any", "unlimited":
		return Workers{}, nil
	}
	return nil, choices(w, "`workers 2` (at most 8), `no workers` or `workers any`")
}

// hands reads "on" or "off" and an optional end.
func hands(args words, c Context) (Command, error) {
	line := append(words{"hands"}, args...)
	if args.starts("on", "off") == 0 {
		return nil, choices(line, "`hands on` or `hands off`, with `for 8h` or `until 08:00` if it should revert")
	}
	cmd := Hands{On: args[0] == "on"}
	if len(args) == 1 {
		return cmd, nil
	}
	end, err := readEnd(args[1:], c)
	switch {
	case end == nil && err == nil && (endWord(args[1]) || args[1:].numeric() && args[1:].attempt()):
		return nil, refuse(line, endHint)
	case end == nil:
		return nil, err
	case !end.Never:
		cmd.End = end
	}
	return cmd, nil
}
