package grammar

import (
	"errors"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/hookmgr/hookmgr/policy/plain"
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
	case string(Approve), string(Deny), string(Answer):
		return verdict(Word(keyword), line, rest, c)
	case "please":
		if w := firstWords(rest); w.starts(`(approve|deny|answer) `+requestID) > 0 {
			return withText(rest, c)
		}
	case "supervise":
		return supervise(rest, c)
	case "shift":
		return planShift(rest, c)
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
	w := firstWords(text)
	if w.determined() || w.starts(`\S*['’]s|\S*=\S*|\S+ =`) > 0 || slices.Index(w, "to") > 0 && !w[1:].determined() {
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
		setting, err := every(p.w[i:], c)
		if err != nil {
			return nil, err
		}
		if e, ok := setting.(Every); ok {
			cmd.Every, cmd.Objective = &e.Interval, p.without(i, len(p.w))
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
	case rest != "" && verb == "set":
		return SetRules{Text: rest}, nil
	case rest != "" && verb == "from":
		return withPath(rest, func(path string) Command { return RulesFrom{Path: path} })
	}
	return nil, nil
}

func handover(args string) (Command, error) {
	if first, rest := cutWord(args); first == "to" {
		args = rest
	}
	args, _ = cutLast(args, "please")
	args, rollOver := cutLast(args, "clear")
	switch w := (words{normal(args)}); {
	case w.is("default"):
		return Handover{Clear: rollOver}, nil
	case w.is("|on|off|none|now|status"):
		return nil, errors.New("`handover` needs a file, as in `handover Notes/{date}.md [clear]`, or `default`")
	case w.is("0+|zero") || quantity(w[0], 1) > 0:
		return nil, refuse(words{"handover", w[0]}, "that is no file; for the margin, type `handover-at 50k`")
	}
	return withPath(args, func(path string) Command { return Handover{Path: path, Clear: rollOver} })
}

// withPath makes a command of the path that s is, or none if s is a sentence. A
// path with spaces is quoted, or starts as no sentence does.
func withPath(s string, command func(path string) Command) (Command, error) {
	if s, _ = cutLast(s, "please"); strings.ContainsAny(s, "\r\n") {
		return nil, nil
	}
	s = strings.TrimRight(s, ",;!")
	if !strings.HasSuffix(s, "..") && len(s) > 1 {
		s = strings.TrimSuffix(s, ".")
	}
	s = strings.TrimPrefix(s, "@") // the client's way to complete a file name
	quoted := words{s}.inside(`"(.*)"|'(.*)'|“(.*)”|‘(.*)’|` + "`(.*)`")
	switch parts := strings.FieldsFunc(s, blank); {
	case strings.ContainsFunc(s, unicode.IsControl):
		return nil, errors.New("the path holds a control character")
	case trim(quoted) != "":
		return command(quoted), nil
	case strings.Trim(s, marks+" ") == "":
		return nil, errors.New("the path is missing; name a file")
	case len(parts) == 1, len(parts) == strings.Count(s, `\ `)+1, plain.Pattern(`^(~|\.\.?)?/`).MatchString(s):
		return command(strings.ReplaceAll(s, `\ `, " ")), nil
	case len(parts) == 2 && (path.Ext(parts[0]) != "" || path.Ext(parts[1]) != ""):
		return nil, errors.New("expected one path; put it in quotes if it has spaces")
	}
	return nil, nil
}

// cutLast removes the last word of s if it is want.
func cutLast(s, want string) (string, bool) {
	rest := strings.TrimRightFunc(s, func(r rune) bool { return !blank(r) })
	if !strings.EqualFold(strings.Trim(s[len(rest):], ".,!-()[]"), want) {
		return s, false
	}
	return trim(rest), true
}
