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
	switch w := firstWords(line); {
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
	if strings.EqualFold(name, "all") && verb == "clear" {
		return nil, refuse(words{"all clear"}, "that may end every goal, or be words for the agent. To end them, type `all off`"+asText(line, c))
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
	w := firstWords(line)
	if len(w) < maxWords {
		w = w.bare()
	}
	if err := cmp.Or(shellCommand(line, w, c), timedStop(w, c), nearMiss(line, w, c)); err != nil {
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
