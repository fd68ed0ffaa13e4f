package grammar

import (
	"errors"
	"strings"
)

// withText reads the commands whose argument is kept as it was typed.
func withText(line string, c Context) (Command, error) {
	keyword, rest := cutWord(line)
	next, _ := cutWord(rest)
	switch keyword {
	case "set":
		if next == "up" {
			return nil, nil
		}
		text, end, err := objective(rest, c)
		if err != nil {
			return nil, err
		}
		if text == "" {
			return nil, errors.New("`set` needs the new objective: `set <text>`")
		}
		return Set{Text: text, End: end}, nil
	case "add":
		if rest == "" {
			return nil, errors.New("`add` needs the words to add to the objective: `add <text>`")
		}
		if c.Managed {
			return Add{Text: rest}, nil
		}
	case "supervise":
		return supervise(rest, c)
	case "done-when":
		return doneWhen(rest)
	case "rules":
		return rules(rest)
	case "handover":
		if next != "at" {
			return handover(rest)
		}
	}
	return nil, nil
}

// supervise reads a goal with an end and an interval after it, in either order.
func supervise(text string, c Context) (Command, error) {
	text, end, err := cutEnd(text, c)
	if err != nil {
		return nil, err
	}
	text, interval, err := cutEvery(text)
	if err == nil && end == nil && interval != nil {
		text, end, err = cutEnd(text, c)
	}
	if err != nil {
		return nil, err
	}
	if text == "" {
		return nil, errors.New("`supervise` needs a goal: `supervise <goal> [until 08:00] [every 30m]`")
	}
	return Supervise{Objective: text, End: end, Every: interval}, nil
}

func doneWhen(command string) (Command, error) {
	switch strings.ToLower(strings.TrimRight(command, ".!")) {
	case "":
		return nil, errors.New("`done-when` needs a command, like `done-when go test ./...`, or `off`")
	case "off", "none", "clear", "never":
		return DoneWhen{}, nil
	}
	return DoneWhen{Command: command}, nil
}

func rules(args string) (Command, error) {
	switch verb, rest := cutWord(args); {
	case rest == "":
	case verb == "set":
		return SetRules{Text: rest}, nil
	case verb == "from":
		path, err := readPath(rest)
		if path == "" {
			return nil, err
		}
		return RulesFrom{Path: path}, nil
	}
	return nil, nil
}

func handover(args string) (Command, error) {
	if first, rest := cutWord(args); first == "to" {
		args = rest
	}
	args, rollOver := cutLast(withoutPlease(args), "clear")
	switch w := (words{normal(args)}); w[0] {
	case "default":
		return Handover{Clear: rollOver}, nil
	case "", "on", "off", "none", "now", "status":
		return nil, errors.New("`handover` needs a file, as in `handover Notes/{date}.md [clear]`, or `default`")
	default:
		if _, ok := quantity(w); ok {
			return nil, refuse(words{"handover", w[0]}, "that is no file; for the margin, type `handover-at 50k`")
		}
	}
	path, err := readPath(args)
	if path == "" {
		return nil, err
	}
	return Handover{Path: path, Clear: rollOver}, nil
}
