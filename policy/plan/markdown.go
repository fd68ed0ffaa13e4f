package plan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// document is a Markdown plan, and the tasks found in it so far.
type document struct {
	source string
	root   ast.Node
	drafts []draft
	// spans has the place of each draft in the source.
	spans []span
	// strays has the places of a checklist's phase headings that have no box under them, and of its items that lack one.
	strays map[int]bool
}

type span struct{ start, end int }

// readMarkdown takes task headings for the tasks. Failing those it takes boxes, and failing those, numbered steps.
func readMarkdown(source string) (*graph, error) {
	root, tooLong := parse(source)
	doc := &document{source: source, root: root}
	if doc.headings(taskHeading); doc.drafts == nil {
		doc.checklist()
	}
	if doc.drafts == nil {
		doc.strays = nil
		doc.headings(stepHeading)
	}
	if doc.drafts == nil {
		doc.headings(phaseHeading)
	}
	if tooLong != nil && len(doc.drafts) <= maxTasks {
		return nil, tooLong
	} else if err := checkCount(doc.drafts); err != nil {
		return nil, err
	}
	for i, s := range doc.spans {
		doc.drafts[i].Text = strings.TrimRight(source[s.start:s.end], " \t\n")
	}
	g := newGraph(doc.drafts)
	s := statements{graph: g}
	prose(source, doc.root, func(l line) { s.read(doc.owner(l.start), l) })
	if lines := doc.unread(); lines != nil {
		g.remarks = append(g.remarks, note.LinesNotRead.With(plain.Line(strings.Join(lines, ", "), 200)))
	}
	g.context = doc.context()
	return g, g.checkMentions()
}

// context returns the text between the tasks, without the rules that part them.
func (doc *document) context() string {
	var parts []string
	at := 0
	for _, s := range append(doc.spans, span{start: len(doc.source)}) {
		if part := strings.TrimSpace(doc.source[at:max(at, s.start)]); strings.Trim(part, "-*_ \n") != "" {
			parts = append(parts, part)
		}
		at = s.end
	}
	return strings.Join(parts, "\n\n")
}

func (doc *document) add(d draft, s span) {
	doc.drafts, doc.spans = append(doc.drafts, d), append(doc.spans, s)
}

// owner returns the task that a place in the source belongs to, or nobody.
func (doc *document) owner(at int) int {
	i, _ := slices.BinarySearchFunc(doc.spans, at+1, func(s span, at int) int { return cmp.Compare(s.end, at) })
	if i == len(doc.spans) || at < doc.spans[i].start {
		return nobody
	}
	return i
}

// unread returns the numbers of the lines that look like work and are not read as such: open boxes that are in no
// task or in a finished one, strays, and task headings in code, which may be a block left open.
func (doc *document) unread() (numbers []string) {
	openBox, heading := plain.Pattern(`^[\s>]*(?:[-*+•]|\d+[.)])?\s*\[ ?\](?:\s|$)`), plain.Pattern(taskHeading)
	at, number := 0, 0
	for text := range strings.Lines(doc.source) {
		owner, head := doc.owner(at), plain.Head(text, 200)
		missed := (owner == nobody || isDone(doc.drafts[owner].Skipped)) && strings.Contains(head, "[") && !strings.Contains(head, "~~") && openBox.MatchString(head)
		if strings.HasPrefix(text, "##") && (owner == nobody || doc.spans[owner].start != at) {
			m := heading.FindStringSubmatch(head)
			missed = m != nil && (owner == nobody || !slices.Contains(doc.drafts[owner].parts, m[2]))
		}
		if number++; missed || doc.strays[at] {
			numbers = append(numbers, strconv.Itoa(number))
		}
		at += len(text)
	}
	return numbers
}

// Each of these matches what stands before a heading's id, and the id. A phase's id is in the third group if it is one like M0.
const (
	headingLead  = `(?i)^((?:\[.\]|[^\pL\d]|\d+\. )*)`
	headingID    = `[ -]?#?((?:[a-z]{1,3}[-.]?)?\d+(?:[.-]\d+)*[a-z]?|(?-i:[A-Z]))(?:$|[^\pL\d])`
	milestoneID  = `((?-i:M)\d+(?:\.\d+)*)`
	taskHeading  = headingLead + `(?:task|iteration)\b` + headingID
	stepHeading  = headingLead + `((?:step |story |us-|t-?)\d+(?:\.\d+)*[a-z]?)(?:$|[^\pL\d])`
	phaseHeading = headingLead + `(?:(?:phase|stage|step|milestone|sprint|wave)\b` + headingID + `|` + milestoneID + `(?:$|[:)]|\. | [-–—(]))`
)

// headings makes a task of each heading of a form, with all under it.
func (doc *document) headings(form string) {
	var (
		open      *draft
		level     int
		boxes     tally
		phases    sections
		completed = func(end int) {
			if open != nil {
				open.Skipped = cmp.Or(open.Skipped, boxes.reason(), byTitle(open.Title), phases.current().reason)
				open.marks = append(open.marks, boxes.marks...)
				doc.spans[len(doc.spans)-1].end = end
			}
			open, boxes = nil, tally{}
		}
	)
	for node := range doc.root.Children() {
		heading, ok := node.(*ast.Heading)
		if !ok {
			if open != nil {
				prose(doc.source, node, boxes.count)
			}
			continue
		}
		words, start := wordsOf(doc.source, node), startOf(doc.source, node)
		m := plain.Pattern(form).FindStringSubmatchIndex(plain.Head(words, 200))
		var id string
		if m != nil {
			if m[4] < 0 {
				m = slices.Delete(m, 4, 6)
			}
			id = words[m[4]:m[5]]
			id = id[strings.LastIndexByte(id, ' ')+1:]
		}
		switch inside := open != nil && heading.Level > level; {
		case inside && m == nil:
		case inside && (id == open.ID || isPart(id, open.ID)):
			// A status line from here on is the subtask's.
			open.parts, boxes.stated = append(open.parts, id), true
			open.marks = append(open.marks, headingMarks(doc.source, heading)...)
		case m == nil:
			completed(start)
			phases.enter(heading.Level, words)
		default:
			if inside && level == 1 && len(doc.drafts) == 1 && !boxes.open && boxes.reason() == nil {
				doc.drafts, doc.spans, open = nil, nil, nil // That was the document's title.
			}
			if completed(start); len(doc.drafts) > maxTasks {
				return
			}
			phases.enter(heading.Level, "")
			d := headed(words[:m[3]], id, words[m[5]:])
			d.Title, d.phase = cmp.Or(d.Title, words), phases.current().phase
			d.within, d.marks = append(phases.names(), phaseName(words[m[3]:m[5]])), headingMarks(doc.source, heading)
			doc.add(d, span{start: start})
			open, level = &doc.drafts[len(doc.drafts)-1], heading.Level
		}
	}
	completed(len(doc.source))
}

// headingMarks returns the edit that ticks an open box in a heading: before its title, or at its end.
func headingMarks(source string, heading *ast.Heading) []edit {
	for _, l := range heading.Source() {
		if m := plain.Pattern(`^(?:\PL*|\S+ \S+ )\[( )\]|\[( )\]\s*$`).FindStringSubmatchIndex(source[l.Start:l.Stop]); m != nil {
			at := l.Start + max(m[2], m[4])
			return []edit{{span{at, at + 1}, "x"}}
		}
	}
	return nil
}

// isPart reports whether an id is that of a subtask, as 2.1 and 2b are of 2.
func isPart(id, of string) bool {
	rest, ok := strings.CutPrefix(id, of)
	return ok && of != "" && rest != "" && (rest[0] < '0' || rest[0] > '9')
}

// headed reads a task's heading, given as what stands before its id, the id, and the rest.
func headed(lead, id, rest string) draft {
	d := titled(id, rest)
	status := plain.Pattern(`(?:[\[(]|[-–—:] )((?i:done|completed?|cancell?ed|dropped|skipped|deferred))[\])]?$|\b(DONE|COMPLETED?)$`).
		FindStringSubmatch(plain.Tail(rest, 40))
	switch mark := plain.Pattern(`\[([^\pL\d]|[xX])\]`).FindStringSubmatch(lead + plain.Head(rest, 6) + " " + plain.Tail(rest, 4)); {
	case strings.ContainsAny(lead+plain.Head(rest, 8), ticks), plain.Pattern(`[` + ticks + `](?:\PL*$|\PL*(?i:done|complete)| ?\()`).MatchString(plain.Tail(rest, 200)):
		d.Skipped = skip(note.TaskDone)
	case strings.Contains(lead, "~~"), isStruck(d.Title):
		d.Skipped = skip(note.TaskDropped)
	case mark != nil:
		d.Skipped = byMark(mark[1])
	case status != nil:
		d.Skipped = byStatus(status[1] + status[2])
	}
	return d
}

// titled makes a task of an id, which may be empty, and the words after it.
func titled(id, words string) draft {
	d := draft{Task: Task{ID: id, Title: words}}
	if id != "" {
		d.Title = strings.TrimLeft(words, " .:)–—")
		d.Title = strings.TrimPrefix(d.Title, "- ")
	}
	if m := plain.Pattern(`^((?:\[[^\]]*\] ?)*?)\[P\]:? ?|( )\[P\]$`).FindStringSubmatchIndex(plain.Head(d.Title, 400)); m != nil {
		d.Title, d.parallel = d.Title[:max(m[3], m[0])]+d.Title[m[1]:], true
	}
	d.sequential = id != "" && !d.parallel
	return d
}

// tally sums up the boxes and the status line under a task's heading.
type tally struct {
	// stated says that the task's own status line, which is the first, has passed.
	open, ticked, stated bool
	unknown, status      *note.Note
	marks                []edit
}

func (t *tally) count(l line) {
	head := plain.Head(l.text, 200)
	if m := plain.Pattern(`(?i)^\s*\**status\**:[^\pL\[]*(\pL(?:[\pL ]|\b[-_]\b|_\pL)*?)\s*(?:$|_?[^\pL _-]|_$| -)`).FindStringSubmatchIndex(head); m != nil && !t.stated {
		// A status that is not understood may be that of anything, such as a response.
		switch reason := byStatus(head[m[2]:m[3]]); {
		case reason == nil:
			t.stated, t.marks = true, append(t.marks, edit{span{l.start + m[2], l.start + m[3]}, "done"})
		case reason.Kind != note.UnknownMark:
			t.stated, t.status = true, reason
		}
	}
	if b, ok := l.box(); ok && b.certain {
		switch t.marks = append(t.marks, l.marks(b)...); {
		case b.reason == nil:
			t.open = true
		case b.reason.Kind == note.UnknownMark:
			t.unknown = b.reason
		case b.reason.Kind == note.TaskDone:
			t.ticked = true
		}
	}
}

func (t *tally) reason() *note.Note {
	switch {
	case t.status != nil || t.open:
		return t.status
	case t.ticked && t.unknown == nil:
		return skip(note.TaskDone)
	}
	return t.unknown
}
