package plan

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plain"
)

const ticks = "✅✓✔☑"

// box is the mark that a list item begins with.
type box struct {
	reason *note.Note
	words  string
	// certain is false for a mark that is a box only in a list of boxes, such as [WIP] or a bare tick.
	certain bool
}

func boxOf(text string) (b box, ok bool) {
	bare, struck := strings.CutPrefix(text, "~~")
	m := plain.Pattern(`^(?:(\d+(?:\.\d+)*\.? )?\\?\[([^\[\]]{0,12}?)\\?\](\\?\*(?: |$))?|([` + ticks + `]))`).FindStringSubmatch(plain.Head(bare, 64))
	if m == nil || strings.HasPrefix(bare[len(m[0]):], "(") {
		return box{reason: skip(note.TaskDropped), words: text}, isStruck(text)
	}
	b = box{reason: byMark(m[2] + m[4]), words: m[1] + strings.TrimSpace(bare[len(m[0]):])}
	b.certain = m[4] == "" && plain.Pattern(`^\s*(?:[xX]|[^\pL\d])?\x{fe0f}?\s*$`).MatchString(m[2])
	switch {
	case b.reason != nil:
	case struck || isStruck(b.words):
		b.reason = skip(note.TaskDropped)
	case m[3] != "":
		b.reason = skip(note.TaskOptional)
	}
	return b, true
}

func byMark(mark string) *note.Note {
	switch mark = strings.TrimSpace(mark); {
	case mark == "":
		return nil
	case mark == "x", mark == "X", strings.ContainsAny(mark, ticks):
		return skip(note.TaskDone)
	}
	return skip(note.UnknownMark, "["+mark+"]")
}

// box returns the box of a list item's first line.
func (l line) box() (b box, ok bool) {
	if !l.item {
		return box{}, false
	}
	return boxOf(strings.TrimSpace(strings.ReplaceAll(plain.Head(l.text, 200), "**", "")))
}

// marks returns the edit that ticks a line's box. One that is optional or dropped stays, since it may not have been done.
func (l line) marks(b box) []edit {
	m := plain.Pattern(`\[([^\[\]]{0,12}?)\\?\]`).FindStringSubmatchIndex(plain.Head(l.text, 200))
	if m == nil || b.reason != nil && b.reason.Kind != note.UnknownMark {
		return nil
	}
	return []edit{{span{l.start + m[2], l.start + m[3]}, "x"}}
}

// isStruck reports whether a title is struck through, and not only a word that is then corrected.
func isStruck(title string) bool {
	if !strings.Contains(title, "~~") {
		return false
	}
	return plain.Pattern(`^(?:\S*\d\S* )?(?:\[[^\]]*\] )*~~(?:[^~]* [^~]*~~|[^~]+~~ ?(?:$|[^\pL\d ]))`).MatchString(title)
}

// section is a heading, with what it and those above it say of the tasks below.
type section struct {
	level, phase int
	// name is the phaseName of its own heading, if that has one.
	name     string
	criteria bool
	reason   *note.Note
}

// sections follows the headings of a document.
type sections struct {
	open   []section
	phases int
}

// A paragraph that is a label, such as **Phase 2** or "Acceptance criteria:", counts as a heading below all real ones.
const (
	phaseLabelLevel = 7
	labelLevel      = 8
)

func (s *sections) current() section {
	if len(s.open) == 0 {
		return section{}
	}
	return s.open[len(s.open)-1]
}

func (s *sections) names() (names []string) {
	for _, above := range s.open {
		names = append(names, above.name)
	}
	return names
}

func (s *sections) enter(level int, words string) {
	for s.current().level >= level {
		s.open = s.open[:len(s.open)-1]
	}
	next := s.current()
	next.level, next.name, words = level, "", plain.Head(words, 200)
	struck := isStruck(words)
	if m := plain.Pattern(phaseHeading).FindStringSubmatchIndex(words); m != nil {
		s.phases++
		next.phase, next.name, words = s.phases, phaseName(words[m[3]:max(m[5], m[7])]), words[m[1]:]
	}
	says := func(form string) bool {
		return words != "" && plain.Pattern(`(?i)^\PL*(?:`+form+`)`).MatchString(words)
	}
	switch {
	case says(`(?:criteria|dod|done when|acceptance)\PL*$|.*\b(?:definition[ -]of[ -]done|` +
		`(?:acceptance|success|exit|completion|done|quality|validation|verification|release) criteria)(?:$| ?[^\pL ]| for | checklist)`):
		next.criteria = true
	case says(`manual(?:ly)?\b|post-completion|(?:for|needs) (?:a )?(?:human|person)|human(?:\PL*$|[ -](?:tasks|steps|only|action))|.*\(manual\)`):
		next.reason = skip(note.TaskForPerson)
	case struck, says(`(?:out of scope|non-goals|won['’]?t (?:do|fix)|cancell?ed|dropped|deferred)(?:$| ?[^\pL ])`):
		next.reason = skip(note.TaskDropped)
	}
	s.open = append(s.open, next)
}

// checklist makes a task of each outermost box, with all under it.
func (doc *document) checklist() {
	var s sections
	starts := map[int]int{}
	doc.strays = map[int]bool{}
	for node := range doc.root.Children() {
		if doc.isIndented(node) {
			doc.extend(node)
			continue
		}
		switch node := node.(type) {
		case *ast.Heading:
			before := s.phases
			if s.enter(node.Level, wordsOf(doc.source, node)); s.phases > before {
				starts[s.phases] = startOf(doc.source, node)
				doc.strays[starts[s.phases]] = true
			}
		case *ast.Paragraph:
			last := node.Source()[len(node.Source())-1]
			s.label(strings.TrimSpace(doc.source[last.Start:last.Stop]))
		default:
			before := len(doc.drafts)
			doc.boxes(node, &s)
			for _, above := range s.open {
				if start, ok := starts[above.phase]; ok && len(doc.drafts) > before {
					delete(doc.strays, start)
				}
			}
		}
	}
}

func (s *sections) label(text string) {
	switch {
	case !strings.HasSuffix(text, ":") && !strings.HasSuffix(text, "**"):
		s.enter(labelLevel, "")
	case plain.Pattern(phaseHeading).MatchString(plain.Head(text, 200)):
		s.enter(phaseLabelLevel, text)
	default:
		s.enter(labelLevel, text)
	}
}

func (doc *document) boxes(node ast.Node, s *sections) {
	list, isList := node.(*ast.List)
	ofBoxes := false
	for item := node.FirstChild(); isList && !ofBoxes && item != nil; item = item.NextSibling() {
		b, _ := boxOf(wordsOf(doc.source, item.FirstChild()))
		ofBoxes = b.certain
	}
	place := 0
	for item := range node.Children() {
		if s.current().criteria || len(doc.drafts) > maxTasks {
			return
		}
		if place++; !isList {
			doc.boxes(item, s)
			continue
		}
		words := wordsOf(doc.source, item.FirstChild())
		switch b, ok := boxOf(words); {
		case doc.isIndented(item):
			doc.extend(item)
		case ok && ofBoxes:
			number := ""
			if list.IsOrdered() {
				number = strconv.Itoa(list.Start + place - 1)
			}
			doc.addBox(item, b, number, s)
		case ofBoxes && !list.IsOrdered() && doc.follows(item) && doc.drafts[len(doc.drafts)-1].ID != "" && !doc.hasBox(item):
			// These are a numbered task's details, left unindented.
			doc.extend(item)
		case item.ChildCount() > 1:
			// An item with no box is the heading of those under it.
			level := max(s.current().level, labelLevel) + 1
			s.enter(level, words)
			doc.boxes(item, s)
			s.open = s.open[:len(s.open)-1]
		case words == "":
			doc.boxes(item, s)
		case ofBoxes && doc.follows(item):
			doc.strays[startOf(doc.source, item)] = true
		}
	}
}

func (doc *document) hasBox(node ast.Node) (has bool) {
	prose(doc.source, node, func(l line) {
		b, _ := l.box()
		has = has || b.certain
	})
	return has
}

// follows reports whether a block comes straight after the last task.
func (doc *document) follows(node ast.Node) bool {
	return doc.spans != nil && doc.spans[len(doc.spans)-1].end == startOf(doc.source, node)
}

// isIndented reports whether a block is written under the last task, though by too little for Markdown to nest it, as two
// spaces are under "1.". A list is judged item by item.
func (doc *document) isIndented(node ast.Node) bool {
	indent := func(at int) int {
		head := plain.Head(doc.source[at:], 80)
		return len(head) - len(strings.TrimLeft(head, " "))
	}
	if node.Kind() == ast.KindList || !doc.follows(node) {
		return false
	}
	last := doc.spans[len(doc.spans)-1]
	return indent(last.end) >= indent(last.start)+2
}

// extend adds a block to the last task, with the boxes in it.
func (doc *document) extend(node ast.Node) {
	d := &doc.drafts[len(doc.drafts)-1]
	doc.spans[len(doc.spans)-1].end = endOf(doc.source, node)
	prose(doc.source, node, func(l line) {
		b, _ := l.box()
		if !b.certain {
			return
		}
		d.marks = append(d.marks, l.marks(b)...)
		if part, _ := numberOf(b.words); isPart(part, d.ID) {
			d.parts = append(d.parts, part)
		} else if d.Title == "" {
			d.Title = oneLine(b.words)
		}
	})
}

// numberOf splits the words of a box into its id, if it has one, and the rest.
func numberOf(words string) (id, rest string) {
	m := plain.Pattern(`^(?:~~)?(?:(?i:task|step) #?(\d+(?:\.\d+)*[a-z]?)|\[?(T-?\d+(?:\.\d+)*[a-z]?|TASK-\d+)\]?|(\d+(?:\.\d+)+[a-z]?)|(\d+[a-z]?)[.):]|` + milestoneID + `(?:[.):]| [-–—]))[.):]?(?: |$)`).
		FindStringSubmatch(plain.Head(words, 64))
	if m == nil {
		return "", words
	}
	return strings.Join(m[1:], ""), words[len(m[0]):]
}

// addBox adds a box as a task, or to the last one if that is 2. and this an unindented 2.1.
func (doc *document) addBox(item ast.Node, b box, number string, in *sections) {
	id, rest := numberOf(b.words)
	if doc.follows(item) && strings.HasPrefix(id, doc.drafts[len(doc.drafts)-1].ID+".") {
		doc.extend(item)
		return
	}
	doc.add(titled(cmp.Or(id, number), rest), span{start: startOf(doc.source, item)})
	doc.extend(item)
	d := &doc.drafts[len(doc.drafts)-1]
	d.phase, d.within, d.Skipped = in.current().phase, in.names(), cmp.Or(b.reason, byTitle(d.Title), in.current().reason)
}
