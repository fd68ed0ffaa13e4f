package plan

import (
	"strconv"
	"strings"

	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// maxMentions bounds the time that statements take. It allows 50 for each task of the longest plan.
const maxMentions = 50 * maxTasks

func (g *graph) checkMentions() error {
	if g.mentions > maxMentions {
		return note.Verbatim.With("it mentions dependencies more than " + strconv.Itoa(maxMentions) + " times. Split it")
	}
	return nil
}

// statements reads dependencies that are written in words, line by line.
type statements struct {
	*graph
	// list is a statement that named nothing on its own line, so that the list under it does.
	list *statement
	// listed says that the list has begun.
	listed bool
}

type statement struct {
	// owner is the task in whose text it stands, and subject the task that it speaks of.
	owner, subject int
	// blocks says that the subject comes first.
	blocks bool
	// firm says that it is about tasks for certain, unlike "requires 2 tests".
	firm bool
	// whole says that it gives all of its task's dependencies, unlike a mention in mid-sentence.
	whole bool
}

// mayState is a quick test that spares most text the search for statements.
func mayState(text string) bool {
	text = strings.ToLower(text)
	return strings.Contains(text, "depend") || strings.Contains(text, "block") || strings.Contains(text, "requi")
}

func (s *statements) read(owner int, l line) {
	states := mayState(l.text)
	if !states && s.list == nil || s.mentions > maxMentions {
		return
	}
	text := strings.TrimSpace(strings.Map(func(r rune) rune {
		if r == '*' || r == '`' {
			return -1
		}
		return r
	}, withoutComments(l.text)))
	if s.list != nil && s.list.owner == owner && (l.item || !s.listed) {
		b, _ := boxOf(text)
		if s.listed = true; b.certain {
			s.names(*s.list, b.words)
		} else {
			s.names(*s.list, text)
		}
	} else {
		s.list = nil
	}
	if !states {
		return
	}
	const keywords = `(?i)(?:\b|_)(?:(depends[ -]on|depends upon|dependent on|blocked[ -]by)|(blocks)|(requires)|depends|dependenc(?:y|ies)|prerequisites?)(?:\b|_)[_ ]*(:?)`
	matches := plain.Pattern(keywords).FindAllStringSubmatchIndex(text, maxMentions+1)
	s.mentions += len(matches)
	for i, m := range matches {
		before, rest, colon := strings.TrimRight(plain.Tail(text[:m[0]], 40), " _"), text[m[1]:], m[8] < m[9]
		if i+1 < len(matches) {
			rest = text[m[1]:matches[i+1][0]]
		}
		heads := strings.Trim(text[m[1]:], " _") == "" && (colon || !plain.Pattern(`\pL`).MatchString(before))
		isVerb := m[2] >= 0 || m[4] >= 0 || m[6] >= 0
		if !isVerb && !colon && !heads || plain.Pattern(`(?i)(?:\bnot|n't|\bnever|\blonger|\bnothing|~~)$`).MatchString(before) {
			continue
		}
		st := statement{owner: owner, subject: owner, blocks: m[4] >= 0, firm: m[2] >= 0 || colon || heads}
		st.whole = !st.blocks && (colon || !plain.Pattern(`[\pL\d]$`).MatchString(before))
		if named := plain.Pattern(`(?:(?i:task) |#)([\w.-]*\d\w*)(?: is)?$|(?:^|[ (])([A-Z]+-?\d+|\d+\.\d+)(?: is)?$`).FindStringSubmatch(before); named != nil && !colon {
			if task, _, ok := s.find(owner, named[1]+named[2]); ok {
				st.subject = task
			}
		}
		switch {
		case st.subject == nobody:
		case heads:
			s.list, s.listed = &st, false
		default:
			s.names(st, rest)
		}
	}
}

// names links a statement's subject to the tasks that a text begins with: "#3", "T004, T007 and T009", "Tasks 1-3", or a title.
func (s *statements) names(st statement, text string) {
	const (
		reference = `(?i)^[\s\[_]*((?:tasks?|issues?|stor(?:y|ies)) +#?|#|https?://\S+/issues/|((?:phase|stage|sprint|wave|milestone)s? +))?((?:[\w.-]+/[\w.-]+#)?[a-z\d]+(?:[._-][a-z\d]+)*)\]?(?:\([^)]*\))?`
		separator = `(?i)^(?: ?\([^)]*\))?(?: ?(?:(–|\.\.|- |to |through )|, and |[,&+/]|and )| )`
	)
	text = strings.TrimLeft(text, " _")
	link := func(name string) {
		if s.link(st.subject, name, st.blocks) && st.whole {
			s.states[st.subject] = true
		}
	}
	title := strings.Trim(text, ` ._()"“”`)
	if plain.Pattern(`(?i)^(?:none|nothing|n/a)(?:$| ?[^\pL ])`).MatchString(plain.Head(title, 20)) {
		s.states[st.subject] = s.states[st.subject] || st.whole && st.firm
		return
	} else if _, _, ok := s.find(st.subject, title); ok && st.firm {
		link(title)
		return
	}
	for previous, phase, spans, marked := "", "", false, false; s.mentions <= maxMentions; s.mentions++ {
		m := plain.Pattern(reference).FindStringSubmatch(plain.Head(text, 400))
		if m == nil {
			return
		}
		if m[1] != "" {
			phase = m[2]
		}
		name := phase + m[3]
		text, marked = text[len(m[0]):], marked || m[1] != ""
		next := plain.Pattern(separator).FindStringSubmatch(plain.Head(text, 400))
		_, known := s.extentOf(st.subject, name)
		if from, to, _ := strings.Cut(name, "-"); !known && s.isRange(st.subject, from, phase+to) {
			previous, name, spans, known = from, phase+to, true, true
		}
		isCount := strings.Trim(name, "0123456789") == "" && (!st.firm || next != nil && next[0] == " " && plain.Pattern(`^ \pL`).MatchString(plain.Head(text, 8)))
		isID := strings.ContainsAny(name, "0123456789") || known && strings.ContainsAny(name, "- ")
		if !isID || !marked && (isCount || !known && !st.firm) {
			return
		}
		if spans && s.isRange(st.subject, previous, name) {
			s.linkRange(st.subject, previous, name, st.blocks)
		}
		if link(name); next == nil {
			return
		}
		previous, spans, text = name, next[1] != "", text[len(next[0]):]
	}
}
