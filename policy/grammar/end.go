package grammar

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/plain"
)

const (
	minEvery = 5 * time.Minute
	maxEvery = 480 * time.Minute

	// maxClause is how many bytes at the end of an objective may be its limits.
	maxClause = 160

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

// readInterval reads the words after "every". It returns nil when they are
// about something else.
func readInterval(args words) (*time.Duration, error) {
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

// every reads an interval that stands alone. A bare number is minutes.
func every(args words) (Command, error) {
	if _, ok := clock.Count(args.String()); ok {
		args = words{args[0], "minutes"}
	}
	interval, err := readInterval(args)
	switch {
	case interval != nil:
		return Every{Interval: *interval}, nil
	case err == nil && args.attempt():
		return nil, refuse(append(words{"every"}, args...), everyHint)
	}
	return nil, err
}

// objective splits a goal from its trailing end time.
func objective(line string, c Context) (string, *End, error) {
	text, end, err := cutEnd(line, c)
	if err != nil {
		return "", nil, errors.New(err.Error() + ". If those words are part of the objective, put an end time after them")
	}
	if end == nil {
		// An end time before an interval would silently stay text.
		if head, interval, _ := cutEvery(line); interval != nil {
			if _, end, _ := cutEnd(head, c); end != nil {
				return "", nil, errors.New("for an end time and an interval in one line, type `supervise <goal> until … every …`")
			}
		}
	}
	return text, end, nil
}

// cutEnd splits a trailing end time from s.
func cutEnd(s string, c Context) (string, *End, error) {
	head, clause := lastClause(s, endWord)
	if clause == nil || clause[0] == "for" && partOfSentence(head, s[len(head):]) {
		return s, nil, nil
	}
	end, err := readEnd(clause, c)
	if end == nil {
		return s, nil, err
	}
	return tidy(head), end, nil
}

// cutEvery splits a trailing interval from s.
func cutEvery(s string) (string, *time.Duration, error) {
	head, clause := lastClause(s, func(w string) bool { return w == "every" })
	if clause == nil {
		return s, nil, nil
	}
	args := clause[1:]
	if _, ok := clock.Count(args.String()); ok && args.numeric() {
		args = words{args[0], "minutes"}
	}
	interval, err := readInterval(args)
	if interval == nil {
		return s, nil, err
	}
	return tidy(head), interval, nil
}

// lastClause splits s at the last keyword near its end. The clause is nil if
// there is none, or if it lies in a quotation or a bracket of the objective.
func lastClause(s string, keyword func(string) bool) (head string, clause words) {
	tail := plain.Tail(s, maxClause)
	all := scan(tail, maxClause)
	if len(tail) < len(s) && len(all) > 0 {
		all = all[1:] // it may be half a word
	}
	w := texts(all).before("please", "pls", "thanks", "thank you", "for now", "at most", "at the latest", "max")
	for i, text := range slices.Backward(w) {
		if !keyword(text) {
			continue
		}
		head = s[:len(s)-len(tail)+all[i].start]
		typed := strings.TrimRight(s[len(head):], ".,;!")
		if strings.ContainsAny(typed, "\"`“”«»") || strings.HasSuffix(typed, "'") || strings.HasSuffix(typed, "’") ||
			strings.Count(typed, "(") != strings.Count(typed, ")") || strings.Count(typed, "[") != strings.Count(typed, "]") {
			break
		}
		return head, w[i:]
	}
	return s, nil
}

// partOfSentence reports whether a "for" clause belongs to the words before it
// although it reads as a length: "support for 3d", "scale it for 10M".
func partOfSentence(head, clause string) bool {
	if before := scan(plain.Tail(head, 32), 32); len(before) > 0 {
		switch before[len(before)-1].text {
		case "support", "wait", "waits", "sleep", "sleeps", "valid":
			return true
		}
	}
	clause = strings.TrimRight(clause, marks)
	n := len(clause)
	return n > 1 && digit(clause[n-2]) && (clause[n-1] == 'D' || clause[n-1] == 'M') && clause != strings.ToUpper(clause)
}

// tidy drops what only set a clause off from the words before it.
func tidy(head string) string {
	head = trim(head)
	for _, joint := range [...]string{",", " -", "–", "—"} {
		head = strings.TrimSuffix(head, joint)
	}
	return trim(head)
}
