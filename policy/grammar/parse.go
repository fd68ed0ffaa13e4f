package grammar

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/hookmgr/hookmgr/policy/plain"
)

// Parse reads one line. An error names what is wrong and what to type instead.
//
// Each reader in this package returns a command, or an error for a near miss,
// or neither when the line is not its own.
func Parse(line string, c Context) (Command, error) {
	if len(line) > MaxText {
		return nil, fmt.Errorf("the text is %d KiB, over the limit of %d KiB; put it in a file and name the file",
			(len(line)+1023)>>10, MaxText>>10)
	}
	line = trim(line)
	if line == "" {
		return Status{}, nil
	}
	cmd, err := command(line, c)
	if cmd != nil {
		return cmd, nil
	}
	if cmd, err := elsewhere(line, c); cmd != nil || err != nil {
		return cmd, err
	}
	if err != nil {
		return nil, err
	}
	return freeText(line, c)
}

// command reads a line that is a whole command for this session.
func command(line string, c Context) (Command, error) {
	if cmd, err := withText(line, c); cmd != nil || err != nil {
		return cmd, err
	}
	switch w := texts(scan(line, maxWords)); {
	case len(w) == 0 && strings.ContainsAny(line, "?？"):
		return Help{}, nil
	case len(w) == 0:
		return nil, errors.New("there are no words in that; give an objective, or type `help`")
	case len(w) < maxWords:
		return keywords(w.bare(), c)
	}
	return nil, nil
}

// elsewhere reads another session's name and a whole command. "add", "also" and
// "set" go on a sentence too, unless a colon follows them.
func elsewhere(line string, c Context) (Command, error) {
	_, rest := cutWord(line)
	name := strings.TrimRight(trim(line[:len(line)-len(rest)]), ",:")
	verb, text := cutWord(rest)
	cmd, err := command(rest, Context{Now: c.Now, Managed: true})
	sentence := text != "" && !strings.HasPrefix(strings.ToLower(rest), verb+":") && (verb == "add" || verb == "also" || verb == "set" && err != nil)
	if cmd == nil && !sentence || strings.Trim(rest, "?？") == "" || !c.names(name) {
		return nil, nil
	}
	if !sentence {
		return Elsewhere{name, rest}, nil
	}
	there := offer("steer that session", name+" "+verb+": ", text, "…")
	if verb == "set" {
		there = asGoal("replace its objective", name+" ", text, c) + offer("instruct it", name+" also: ", rest, "…")
	}
	return nil, refuse(words{name}, "that may be another session or a part of the text"+there+asText(line, c))
}

// freeText reads a line that is no command: an instruction, or a new goal.
func freeText(line string, c Context) (Command, error) {
	w := texts(scan(line, maxWords))
	if len(w) < maxWords {
		w = w.bare()
	}
	if err := cmp.Or(shellCommand(line, w, c), nearMiss(line, w, c)); err != nil {
		return nil, err
	}
	goal, err := readGoal(line, setLead, false, c)
	switch {
	case c.Managed && !errors.Is(err, errNoObjective):
		p := readProse(line)
		for _, cl := range p.clauses(true, c) {
			if end := p.w[cl.from:cl.to]; cl.clockTime && !cl.doubtful {
				return nil, refuse(end, "that may be the goal's end or a part of an instruction"+
					offer("move only the end", "", end.String(), "until …")+asGoal("replace the objective", "", line, c)+asText(line, c))
			}
		}
		return Text{Text: line}, nil
	case err != nil:
		return nil, err
	case c.JustEnded:
		return nil, errors.New("the goal has just ended, so text alone starts nothing" + asText(line, c))
	case w.lone():
		return nil, errors.New("one word starts no goal, and `help` lists the commands" + asText(line, c))
	}
	return goal, nil
}

// keywords reads the commands that hold no free text.
func keywords(w words, c Context) (Command, error) {
	if len(w) == 0 {
		return nil, nil
	}
	if cmd := fixed(w.String()); cmd != nil {
		return cmd, nil
	}
	args := w[1:]
	switch w[0] {
	case "until", "till", "til", "untill", "for":
		return until(w, c)
	case "every":
		return every(args)
	case "shift":
		return shift(args, c)
	case "hands":
		return hands(args, c)
	case "hands-on", "hands-off":
		return hands(append(words{strings.TrimPrefix(w[0], "hands-")}, args...), c)
	case "handover-at":
		return handoverAt(args)
	case "handover":
		if args.at(0) == "at" && args[1:].attempt() {
			return handoverAt(args[1:])
		}
	case "budget":
		return budget(args)
	case "reserve":
		return reserve(args)
	case "release", "drop":
		return heldMessage(w[0], args)
	case "questions":
		return nil, choices(w, "`questions wait` or `questions decline`")
	case "permissions":
		return nil, choices(w, "`permissions wait` or `permissions deny`; hookmgr never approves")
	case "revive":
		return nil, choices(w, "`revive on` or `revive off`")
	case "rules":
		return nil, choices(w, "`rules`, `rules set <text>`, `rules from <path>` or `rules clear`")
	}
	return workers(w)
}

// fixed reads the commands that are a fixed phrase.
func fixed(phrase string) Command {
	switch phrase {
	case "status", "state", "info", "show", "what", "show status", "show state":
		return Status{}
	case "help", "h", "usage", "show help":
		return Help{}
	case "off", "stop", "cancel", "clear", "stop it", "stop managing", "turn off", "turn it off", "stop working", "stop the goal", "end the goal", "cancel the goal":
		return Off{}
	case "pause", "pause it", "pause the goal":
		return Pause{}
	case "resume", "resume it", "resume the goal", "unpause":
		return Resume{}
	case "now", "right now":
		return Now{}
	case "undo":
		return Undo{}
	case "forever", "for ever":
		return Until{End: End{Never: true}}
	case "shift off", "shift stop", "shift end", "shift over", "shift cancel", "end shift", "stop shift":
		return ShiftOff{}
	case "rules", "rules show", "show rules":
		return ShowRules{}
	case "rules clear", "rules off", "rules none", "clear rules":
		return ClearRules{}
	case "budget off", "budget none", "budget clear", "no budget":
		return Budget{}
	case "reserve off", "reserve none", "reserve clear", "no reserve":
		return Reserve{}
	case "questions wait":
		return Questions{Wait: true}
	case "questions decline":
		return Questions{}
	case "permissions deny":
		return Permissions{Deny: true}
	case "permissions wait":
		return Permissions{}
	case "revive on":
		return Revive{On: true}
	case "revive off":
		return Revive{}
	case "held", "show held", "held messages":
		return Held{}
	}
	return nil
}

// choices refuses a keyword that came with a wrong argument or none.
func choices(w words, hint string) error {
	if !w[1:].attempt() {
		return nil
	}
	return refuse(w, "type "+hint)
}

// refuse builds the error for a near miss.
func refuse(w words, why string) error {
	return fmt.Errorf("`%s`: %s", plain.Line(w.String(), 60), why)
}

// setLead makes an objective of whatever follows it.
const setLead = "set: "

// offer is a refusal's sentence on what to type for one meaning. The outline
// stands in for a text that cannot be shown as it is.
func offer(meaning, lead, text, outline string) string {
	if plain.Line(text, 120) != text || strings.Contains(text, "`") {
		text = plain.Line(outline, 120)
	}
	return ". To " + meaning + ", type `" + lead + text + "`"
}

// asGoal offers text as an objective, with its end if it clearly has one.
func asGoal(meaning, session, text string, c Context) string {
	if _, err := readGoal(text, setLead, true, c); err != nil {
		text = literal(text, true, c)
	}
	return offer(meaning, session+setLead, text, "…")
}

// asText offers a line as what free text is in this session.
func asText(line string, c Context) string {
	if c.Managed {
		return offer("send it as an instruction", "also ", line, "…")
	}
	return asGoal("start a goal with it", "", line, c)
}
