package grammar

import (
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/plain"
)

// PlanShift works a plan's tasks in sessions of their own. What is not given is nil or empty.
type PlanShift struct {
	// Plan is not expanded.
	Plan                string
	Until               time.Time
	Workers             int
	AnyOrder            bool
	Check, Setup        *string
	Branch, Model, Mode string
	// Limits are a Budget and a Reserve.
	Limits []Command
}

const planShiftHint = "type `shift <plan> [4 workers] [until 08:00] [budget $20] [any order] [--check '<command>']`"

// planShift reads what follows "shift", if that begins with the name of a plan's file.
func planShift(args string, c Context) (Command, error) {
	const name = `\.(?i:md|markdown|jsonl?|txt)`
	m := plain.Pattern(`(?s)^(?:on |through )?@?(?:"([^"]+` + name + `)"|'([^']+` + name + `)'|“([^”]+` + name + `)”|` + "`([^`]+" + name + ")`" + `|((?:\\ |\S)+` + name + `))[.,:;]?(\s.*|$)`).FindStringSubmatch(args)
	if m == nil {
		if w := firstWords(args); len(w) == 1 && strings.Contains(w[0], "/") {
			return nil, refuse(w, "a plan's file ends in .md or .json here; `hookmgr shift` in a shell takes any name")
		}
		return nil, nil
	}
	cmd := PlanShift{Plan: strings.Join(m[1:5], "") + strings.ReplaceAll(m[5], `\ `, " ")}
	w := cmd.takeLimits(firstWords(strings.ReplaceAll(cmd.takeFlags(m[6]), "=", " ")), c)
	timing, err := shift(append(words{"shift"}, w.after("please").before("please|thanks")...), c)
	plainShift, ok := timing.(Shift)
	switch {
	case err != nil && strings.Contains(err.Error(), shiftHint), err == nil && !ok && w.starts("to|into|from|up|down|out|over|above|below") == 0:
		return nil, refuse(w, "that is not understood; "+planShiftHint+asText("shift "+args, c))
	case !ok:
		return nil, err
	case plainShift.Workers != nil && *plainShift.Workers == 0, plainShift.Screen:
		return nil, refuse(w, "a plan needs a worker, and workers have no screen; "+planShiftHint)
	case plainShift.Workers != nil:
		cmd.Workers = *plainShift.Workers
	}
	cmd.Until = plainShift.End.At
	return cmd, nil
}

// takeFlags reads the flags whose value is kept as it was typed, and returns the rest. A command with no quotes runs to the next flag.
func (cmd *PlanShift) takeFlags(text string) string {
	flag := plain.Pattern(`(?s)\s(?:--|—)(check|setup|branch|model|permission-mode)[= ]\s*(?:'([^']*)'|"([^"]*)"|‘([^’]*)’|“([^”]*)”|` + "`([^`]*)`" + `|(\S.*?)(\s--(?:check|setup|branch|model|permission-mode|workers|until|for|budget|reserve|any-order)\b|$))`)
	for m := flag.FindStringSubmatch(text); m != nil; m = flag.FindStringSubmatch(text) {
		value, after := strings.Join(m[2:8], ""), m[8]
		switch m[1] {
		case "check":
			cmd.Check = &value
		case "setup":
			cmd.Setup = &value
		default:
			word, rest := plain.CutWord(value)
			*map[string]*string{"branch": &cmd.Branch, "model": &cmd.Model, "permission-mode": &cmd.Mode}[m[1]], after = word, " "+rest+after
		}
		text = strings.Replace(text, m[0], after+" ", 1)
	}
	return text
}

// takeLimits reads the budget, the reserve and the order wherever they stand, and returns the other words.
func (cmd *PlanShift) takeLimits(w words, c Context) (rest words) {
	for len(w) > 0 {
		n := w.starts("(in )?any[ -]order")
		cmd.AnyOrder = cmd.AnyOrder || n > 0
		for end := min(len(w), 6); n == 0 && end > 1 && w.starts("(a )?(budget|reserve)") > 0; end-- {
			switch limit, _ := keywords(w[:end].after("a"), c); limit.(type) {
			case Budget, Reserve:
				cmd.Limits, n = append(cmd.Limits, limit), end
			}
		}
		if n == 0 {
			rest, n = append(rest, w[0]), 1
		}
		w = w[n:]
	}
	return rest
}
