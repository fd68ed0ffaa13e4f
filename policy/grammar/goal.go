package grammar

import (
	"errors"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/plain"
)

const (
	// maxTimeWords is the most words that an end time or an interval takes.
	maxTimeWords = 10
	// maxClauses bounds the work on a text that is full of end times.
	maxClauses = 16

	settingWords = "every|rules|hands|workers|handover|handover-at|budget|done-when|questions|permissions|revive|reserve"

	quotation = "(?s:```.*?```)|`[^`]*`|" + `\B"[^"]*"|“[^”]*”|„[^“”]*[“”]|«[^»]*»|\B['‘].*?['’]\B`
	clockFace = `(^| )~?(\d\d?(:\d\d|(\.\d\d)? ?[ap]\.?m\b|ish)|noon\b|midnight\b)`
)

// prose is free text as words. A quotation is one word that means nothing, and
// the fillers at the end are left out.
type prose struct {
	typed string
	all   []place
	w     words
}

func readProse(s string) prose {
	w, all := scan(plain.Pattern(quotation).ReplaceAllStringFunc(s, func(q string) string { return strings.Repeat("x", len(q)) }))
	return prose{s, all, w.before("please|pls|thanks|thank you|for now|at most|at the latest|max")}
}

// span returns words i to j, without j, as they were typed.
func (p prose) span(i, j int) string { return p.typed[p.all[i].start:p.all[j-1].end] }

// gap returns what stands before word i, or a line end outside the words.
func (p prose) gap(i int) string {
	if i == 0 || i >= len(p.w) {
		return "\n"
	}
	return p.typed[p.all[i-1].end:p.all[i].start]
}

// apart reports whether punctuation sets word i off from the one before.
func (p prose) apart(i int) bool {
	return strings.ContainsAny(p.gap(i), ",;:.!?…。)]-–—\n") || strings.ContainsAny(p.span(i, i+1)[:1], "([")
}

func (p prose) breaks(i int) bool { return p.apart(i) || p.w[i:].starts("and|then|but") > 0 }

// inBrackets reports whether words i to j share a bracket with other words.
func (p prose) inBrackets(i, j int) bool {
	s := p.span(i, j) + p.gap(j)
	if j == len(p.w) {
		s = p.typed[p.all[i].start:]
	}
	return strings.Count(s, "(") != strings.Count(s, ")") || strings.Count(s, "[") != strings.Count(s, "]")
}

// clause is an end time in words from to to, and its settings up to next.
type clause struct {
	from, to, next int
	end            *End
	settings       []Command
	err            error // why it cannot be taken
	clockTime      bool
	doubtful       bool // it reads as part of the objective too
}

// clauses lists what may be an end in p. Where the text is firmly an objective,
// a doubtful length is part of it.
func (p prose) clauses(firm bool, c Context) (all []clause) {
	for i := 0; i < len(p.w) && len(all) < maxClauses; i++ {
		var cl clause
		if p.w[i : i+1].is(untilWords) {
			cl = p.untilAt(i, c)
		} else if p.w[i] == "for" && len(p.w)-i < maxWords {
			cl = p.forAt(i, firm, c)
		}
		if cl.to > 0 {
			all, i = append(all, cl), cl.next-1
		}
	}
	return all
}

// timeAt reads the longest end at word i, preferring one that a break follows.
func (p prose) timeAt(i int, c Context) (cl clause) {
	for j := i + 2; j <= min(i+maxTimeWords, len(p.w)); j++ {
		if end, err := readEnd(p.w[i:j], c); end != nil || err != nil {
			if next, list := p.settingsAfter(j, c); cl.to == 0 || p.breaks(next) || !p.breaks(cl.next) {
				cl = clause{from: i, to: j, next: next, end: end, settings: list, err: err}
			}
		}
		if strings.ContainsAny(p.gap(j), ".;!?\n") && !strings.HasSuffix(p.w[j-1], ".m") {
			break
		}
	}
	if cl.end != nil {
		cl.next, cl.err = p.badSetting(cl.next, c)
	}
	return cl
}

// untilAt reads an "until" anywhere. Within a sentence only a clock time counts:
// "until 3 tests pass" is no end, and "until done or 8am" must not be lost.
func (p prose) untilAt(i int, c Context) clause {
	if cl := p.timeAt(i, c); cl.to > 0 {
		_, notLength := clock.ParseLength(p.w[i+1 : cl.to].String())
		cl.clockTime = cl.end != nil && !cl.end.Never && notLength != nil
		cl.doubtful = i > 0 && !p.breaks(cl.next) || p.inBrackets(i, cl.next)
		if cl.clockTime || p.breaks(cl.next) {
			return cl
		}
	}
	for j := i + 1; j < min(i+6, len(p.w)) && p.w[j:].starts(endWords) == 0 && (j == i+1 || !p.apart(j)); j++ {
		if plain.Pattern(clockFace).MatchString(p.w[i+1 : j+1].String()) {
			return clause{from: i, to: j + 1, next: j + 1, err: refuse(p.w[i:j+1], endHint)}
		}
	}
	return clause{}
}

// forAt reads a "for" that only settings follow. It is surely an end when it is
// set off, compact, or 1 to 24 hours.
func (p prose) forAt(i int, firm bool, c Context) clause {
	cl := p.timeAt(i, c)
	if cl.next < len(p.w) || p.inBrackets(i, cl.next) {
		return clause{}
	}
	if p.apart(i) {
		return cl
	}
	length, typed := p.w[i+1:cl.to], p.span(i, cl.to)
	short := length.is(`(\d[\d.,]*[dhms] ?)+\d*`)
	if short && (p.w[i-1] == "support" || strings.ContainsAny(typed[len(typed)-1:], "DM") && typed != strings.ToUpper(typed)) {
		return clause{} // "support for 3d", "scale it for 10M"
	}
	d, _ := clock.ParseLength(length.String())
	hours := d.Hours() >= 1 && d.Hours() <= 24 && length.is(`.*(\d|\b)(h|hrs?|hours?)\b.*`)
	cl.doubtful = !short && !hours || p.w[i-1:].starts("support|wait|waits|sleep|sleeps|valid") > 0
	if cl.doubtful && firm {
		return clause{}
	}
	return cl
}

// settings reads words that are settings and nothing else, or returns nil.
func settings(w words, c Context) (list []Command) {
	for n := len(w); n > 0 && len(w) <= maxWords; n-- {
		switch cmd, _ := keywords(w[:n].after("and|with"), c); cmd.(type) {
		case Every, Budget, Reserve, Hands, Workers, HandoverAt, Questions, Permissions, Revive:
			if list, w = append(list, cmd), w[n:]; len(w) == 0 {
				return list
			}
			n = len(w) + 1
		}
	}
	return nil
}

// settingsAfter reads the settings from word i up to a break.
func (p prose) settingsAfter(i int, c Context) (int, []Command) {
	for j := min(i+maxWords, len(p.w)); j > i; j-- {
		if !p.breaks(j) {
			continue
		}
		if list := settings(p.w[i:j], c); list != nil {
			return j, list
		}
	}
	return i, nil
}

// settingsBefore reads the settings up to word j, from punctuation at or after first.
func (p prose) settingsBefore(first, j int, c Context) (int, []Command) {
	for i := max(first, j-maxWords); i < j; i++ {
		if list := settings(p.w[i:j], c); list != nil && p.apart(i) {
			return i, list
		}
	}
	return j, nil
}

// badSetting refuses the words from i to the next break or quotation, which
// it returns, if they are a faulty setting or one whose text has no clear end.
func (p prose) badSetting(i int, c Context) (int, error) {
	j := min(i+1, len(p.w))
	for j < i+maxWords && !p.breaks(j) && (j == i+1 || p.typed[p.all[j].start] != '"') {
		j++
	}
	w := p.w[i:j].after("and|with")
	if w.is("rules|questions") {
		return i, nil // a heading
	}
	var cmd Command
	var err error
	if w.starts(settingWords) > 0 || w.numeric() {
		cmd, err = command(w.String(), c)
	}
	if err == nil && (cmd != nil || len(w) > 1 && misspelt(w, c) != "") {
		err = refuse(w, "that cannot be listed with an end time; type it as a command by itself")
	}
	if err == nil {
		return i, nil
	}
	return j, err
}

// without returns the text with words i to j taken out, and the rest word for word.
func (p prose) without(i, j int) string {
	before, tail := p.typed[:p.all[i].start], p.typed[p.all[j-1].end:]
	head := trim(strings.TrimSuffix(strings.TrimRight(trim(before), ",;–—"), " -"))
	switch {
	case p.inBrackets(i, j) && p.span(i, j)[0] == '(':
		return before + "(" + strings.TrimLeft(tail, ",; ")
	case p.inBrackets(i, j):
		return head + tail
	case j == len(p.w):
		return head
	case strings.ContainsAny(p.gap(i), ".;:!?\n"):
		return before + trim(strings.TrimPrefix(strings.TrimLeft(tail, ".,;:!)] –—"), "- "))
	}
	return head + strings.TrimLeft(tail, ")]")
}

var errNoObjective = errors.New("the objective is missing: type `set: <text>` or `supervise <goal>` with the end time after it, or each limit by itself")

// readGoal splits an objective from its end and the settings listed with that.
// A refusal's spellings start with lead.
func readGoal(text, lead string, firm bool, c Context) (Text, error) {
	p := readProse(text)
	all := p.clauses(firm, c)
	if len(all) > 1 {
		all = p.clauses(true, c)
	}
	switch {
	case text == "":
		return Text{}, errNoObjective
	case len(all) == 0:
		return Text{Text: text}, nil
	case len(all) > 1 || all[0].err != nil || all[0].doubtful:
		return Text{}, p.refuseEnds(all, lead, c)
	}
	cl := all[0]
	from, before := p.settingsBefore(0, cl.from, c)
	if from < cl.from && !p.apart(cl.from) && slices.Contains(p.w[from:cl.from], "hands") {
		from, before = cl.from, nil // the time may be the screen's
	}
	last, after := p.settingsBefore(cl.next, len(p.w), c)
	if after != nil {
		p.typed, p.w = p.without(last, len(p.w)), p.w[:last]
	}
	if text = p.without(from, cl.next); text == "" {
		return Text{}, errNoObjective
	}
	return Text{text, cl.end, slices.Concat(before, cl.settings, after)}, nil
}

// refuseEnds offers each clause as the end, and all of them as the objective.
func (p prose) refuseEnds(all []clause, lead string, c Context) error {
	why := refuse(p.w[all[0].from:all[0].to], "that may be the goal's end or a part of its objective").Error()
	offers := ""
	for _, cl := range all[:min(len(all), 2)] {
		if cl.err != nil {
			why = cl.err.Error()
			continue
		}
		rest, end := p.without(cl.from, cl.next), ", "+p.w[cl.from:cl.next].String()
		if w := readProse(rest).w; len(w) == 0 || settings(w, c) != nil {
			return errNoObjective
		}
		offers += offer("end the goal then", lead, literal(rest, true, c)+end, "…"+end)
	}
	quoted := `… "` + p.w[all[0].from:all[0].next].String() + `" …`
	return errors.New(why + offers + offer("keep it in the objective", lead, literal(p.typed, lead == setLead, c), quoted))
}

// literal puts quotes around whatever may be an end in text.
func literal(text string, firm bool, c Context) string {
	p := readProse(text)
	for _, cl := range slices.Backward(p.clauses(firm, c)) {
		text = text[:p.all[cl.from].start] + `"` + p.span(cl.from, cl.next) + `"` + text[p.all[cl.next-1].end:]
	}
	return text
}
