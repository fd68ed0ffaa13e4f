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
	criteria     bool
	reason       *note.Note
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

func (s *sections) enter(level int, words string) {
	for s.current().level >= level {
		s.open = s.open[:len(s.open)-1]
	}
	next := s.current()
	next.level, words = level, plain.Head(words, 200)
	struck := isStruck(words)
	if m := plain.Pattern(phaseHeading).FindString(words); m != "" {
		s.phases++
		next.phase, words = s.phases, words[len(m):]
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
	doc.barePhases = map[int]bool{}
	for node := range doc.root.Children() {
		switch node := node.(type) {
		case *ast.Heading:
			before := s.phases
			if s.enter(node.Level, wordsOf(doc.source, node)); s.phases > before {
				starts[s.phases] = startOf(doc.source, node)
				doc.barePhases[starts[s.phases]] = true
			}
		case *ast.Paragraph:
			last := node.Source()[len(node.Source())-1]
			s.label(strings.TrimSpace(doc.source[last.Start:last.Stop]))
		default:
			before := len(doc.drafts)
			doc.boxes(node, &s)
			for _, above := range s.open {
				if start, ok := starts[above.phase]; ok && len(doc.drafts) > before {
					delete(doc.barePhases, start)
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
		if b, ok := boxOf(words); ok && ofBoxes {
			number := ""
			if list.IsOrdered() {
				number = strconv.Itoa(list.Start + place - 1)
			}
			doc.addBox(item, b, number, s.current())
		} else if item.ChildCount() > 1 {
			// An item with no box is the heading of those under it.
			level := max(s.current().level, labelLevel) + 1
			s.enter(level, words)
			doc.boxes(item, s)
			s.open = s.open[:len(s.open)-1]
		} else if words == "" {
			doc.boxes(item, s)
		}
	}
}

// numberOf splits the words of a box into its id, if it has one, and the rest.
func numberOf(words string) (id, rest string) {
	m := plain.Pattern(`^(?:~~)?(?:(?i:task|step) #?(\d+(?:\.\d+)*[a-z]?)|\[?(T-?\d+(?:\.\d+)*[a-z]?|TASK-\d+)\]?|(\d+(?:\.\d+)+[a-z]?)|(\d+[a-z]?)[.):])[.):]?(?: |$)`).
		FindStringSubmatch(plain.Head(words, 64))
	if m == nil {
		return "", words
	}
	return strings.Join(m[1:], ""), words[len(m[0]):]
}

// addBox adds a box as a task, or to the last one if that is 2. and this an unindented 2.1.
func (doc *document) addBox(item ast.Node, b box, number string, in section) {
	id, rest := numberOf(b.words)
	where, last := span{startOf(doc.source, item), endOf(doc.source, item)}, len(doc.drafts)-1
	if last >= 0 && doc.spans[last].end == where.start && strings.HasPrefix(id, doc.drafts[last].ID+".") {
		doc.drafts[last].parts, doc.spans[last].end = append(doc.drafts[last].parts, id), where.end
		return
	}
	d := titled(cmp.Or(id, number), rest)
	prose(doc.source, item, func(l line) {
		if sub, _ := boxOf(strings.ReplaceAll(plain.Head(l.text, 200), "**", "")); l.item && sub.certain {
			if part, _ := numberOf(sub.words); part != id && isPart(part, d.ID) {
				d.parts = append(d.parts, part)
			} else if d.Title == "" {
				d.Title = oneLine(sub.words)
			}
		}
	})
	d.phase, d.Skipped = in.phase, cmp.Or(b.reason, byTitle(d.Title), in.reason)
	doc.add(d, where)
}
