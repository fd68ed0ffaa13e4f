package grammar

import (
	"errors"
	"slices"
	"strings"
)

// withText reads the commands whose argument is kept as it was typed.
func withText(line string, c Context) (Command, error) {
	if head, text, ok := strings.Cut(line, ":"); ok && strings.EqualFold(head, "set") {
		return replace(trim(text), true, c)
	}
	keyword, rest := cutWord(line)
	next, _ := cutWord(rest)
	switch keyword {
	case "set":
		if next != "up" {
			return set(line, rest, c)
		}
	case "also":
		switch {
		case rest == "":
			return nil, errors.New("`also` needs the instruction: `also <text>`")
		case !c.Managed:
			return nil, errors.New("`also` gives an instruction, and there is no goal" + asText(rest, c))
		}
		return Text{Text: rest}, nil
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

// set reads a "set" with no colon, which may be the verb of a sentence.
func set(line, text string, c Context) (Command, error) {
	w := texts(scan(text, maxWords))
	first, to := w.at(0), slices.Index(w, "to")
	if w.determined() || strings.HasSuffix(first, "'s") || strings.HasSuffix(first, "’s") || strings.Contains(first, "=") ||
		w.at(1) == "=" || to > 0 && !w[1:].determined() {
		return nil, errors.New("`set` may be the command or a part of the text" + asGoal("make the rest the objective", "", text, c) + asText(line, c))
	}
	return replace(text, false, c)
}

func replace(text string, firm bool, c Context) (Command, error) {
	goal, err := readGoal(text, setLead, firm, c)
	if err != nil {
		return nil, err
	}
	return Set(goal), nil
}

// supervise reads a goal with an end and an interval after it, in either order.
func supervise(text string, c Context) (Command, error) {
	goal, err := readGoal(text, "supervise ", false, c)
	if err != nil {
		return nil, err
	}
	cmd := Supervise{Objective: goal.Text, End: goal.End}
	for _, setting := range goal.Settings {
		if e, ok := setting.(Every); ok {
			cmd.Every = &e.Interval
		} else {
			cmd.Settings = append(cmd.Settings, setting)
		}
	}
	p := readProse(goal.Text)
	for i := max(0, len(p.w)-maxTimeWords); i < len(p.w) && cmd.Every == nil; i++ {
		if p.w[i] != "every" || p.inBrackets(i, len(p.w)) {
			continue
		}
		if cmd.Every, err = readInterval(p.w[i+1:]); err != nil {
			return nil, err
		} else if cmd.Every != nil {
			cmd.Objective = p.without(i, len(p.w))
		}
	}
	if cmd.Objective == "" {
		return nil, errNoObjective
	}
	return cmd, nil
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
