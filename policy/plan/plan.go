// Package plan reads a plan, in Markdown or JSON, as tasks and the order between them. A plan is untrusted text.
package plan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plain"
)

const (
	// MaxBytes is the size of the largest plan. Whoever reads the file stops there.
	MaxBytes = 16 << 20
	maxTasks = 2000
	// maxContext bounds what every task's brief repeats.
	maxContext = 6000
	bom        = "\uFEFF"
)

// Plan is the tasks in file order, with remarks on what the reading assumed or left out.
type Plan struct {
	Tasks   []Task
	Remarks []note.Note
	// Context is the text that belongs to no task. It ends in … when it is cut.
	Context string
	// Tracker says that the plan is a tracker's export, whose text anybody may have written.
	Tracker bool
}

// Task is one unit of work.
type Task struct {
	// ID is the plan's own, or else the title's first words. A repeated one gets a suffix.
	ID    string
	Title string
	// Text is all that the plan says under the task, its subtasks included.
	Text string
	// Skipped is the reason, or nil for a task that is to be done.
	Skipped *note.Note
	// After holds the nearest tasks that come first and are not skipped.
	After []string
	// Issue is the tracker's number, or nil.
	Issue *int64
}

// draft is a task as a reader finds it. Its ID may be empty or repeated.
type draft struct {
	Task
	// scope is the list within which its names count, where a file has several.
	scope string
	// parts are the ids of its subtasks.
	parts []string
	// phase is 0 outside all phases.
	phase int
	// within has the names of its phase and of those around that.
	within []string
	// marks are the edits that make it done.
	marks []edit
	// sequential says that it follows all before it, and parallel that it follows the last sequential one.
	sequential, parallel bool
	// rank comes before file order in the sequence.
	rank float64
}

// Read reads a plan. With anyOrder, only the dependencies that it states are kept. An error is a note.Note.
func Read(text string, anyOrder bool) (Plan, error) {
	g, err := read(text)
	if err != nil {
		return Plan{}, err
	}
	if err := g.order(anyOrder); err != nil {
		return Plan{}, err
	}
	p := Plan{Remarks: g.remarks, Context: bound(g.context), Tracker: g.tracker}
	for _, d := range g.drafts {
		p.Tasks = append(p.Tasks, d.Task)
	}
	return p, nil
}

func read(text string) (*graph, error) {
	const opening = `\s*(\{\s*["}]|\[\s*[{"])`
	if text = normal(text); plain.Pattern(`^` + opening).MatchString(text) {
		return readJSON(text)
	}
	g, err := readMarkdown(text)
	// JSON under a comment or a fence is refused for that, and not for having no tasks.
	if err != nil && plain.Pattern("^\\s*(/[/*]|```).*\n"+opening).MatchString(text) {
		return readJSON(text)
	}
	return g, err
}

// normal returns the text that the readers see. Pasted text has no-break spaces, after which a marker would be no marker.
func normal(text string) string {
	return strings.ReplaceAll(unixLines(strings.TrimPrefix(text, bom)), "\u00a0", " ")
}

func bound(context string) string {
	if context = strings.TrimSpace(context); len(context) > maxContext {
		return plain.Head(context, maxContext-len("…")) + "…"
	}
	return context
}

func unixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func skip(kind note.Kind, texts ...string) *note.Note { return new(kind.With(texts...)) }

func isDone(reason *note.Note) bool { return reason != nil && reason.Kind == note.TaskDone }

func checkCount(drafts []draft) error {
	switch {
	case !slices.ContainsFunc(drafts, func(d draft) bool { return d.Title != "" }):
		return note.NoTasks.With()
	case len(drafts) > maxTasks:
		return note.TooManyTasks.With().Of(maxTasks)
	}
	return nil
}

// assignIDs makes the ids unique. The first task to carry one keeps it.
func assignIDs(drafts []draft) {
	taken, copies := map[string]bool{}, map[string]int{}
	for i := range drafts {
		d := &drafts[i]
		if d.ID = cmp.Or(d.ID, slug(d.Title), "task"); d.scope != "" {
			d.ID = d.scope + "-" + d.ID
		}
		taken[d.ID] = true
	}
	for i := range drafts {
		id := drafts[i].ID
		for copies[id]++; copies[id] > 1; copies[id]++ {
			if next := id + "-" + strconv.Itoa(copies[id]); !taken[next] {
				drafts[i].ID, taken[next] = next, true
				break
			}
		}
	}
}

func slug(title string) string {
	words := strings.FieldsFunc(strings.ToLower(plain.Head(title, 48)), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mn, unicode.Mc) || unicode.Is(unicode.Variation_Selector, r)
	})
	return strings.Join(words[:min(len(words), 4)], "-")
}

// byStatus reads a status field.
func byStatus(status string) *note.Note {
	switch strings.ReplaceAll(slug(status), "-", "") {
	case "":
		return byMark(plain.Line(status, 40))
	case "open", "opened", "reopened", "pending", "todo", "new", "ready", "backlog", "planned", "notstarted",
		"inprogress", "started", "doing", "active", "blocked", "false":
		return nil
	case "done", "closed", "complete", "completed", "finished", "resolved", "merged", "passed", "true":
		return skip(note.TaskDone)
	case "cancelled", "canceled", "dropped", "skipped", "deferred", "tombstone", "wontfix", "wontdo", "notplanned", "duplicate":
		return skip(note.TaskDropped)
	}
	return skip(note.UnknownMark, plain.Line(status, 40))
}

// byTitle reads what the wording of a title says of its task.
func byTitle(title string) *note.Note {
	const (
		tags   = `(?i)^(?:\[[^\]]*\] ?)*?`
		person = tags + `(?:[\[(](?:manual|human)[\])]|(?:manual|human)(?::| [-–—] )|` +
			`manual(?:ly)? (?:qa|tests?|testing|verify|verification|checks?|validate|validation|review|confirm|smoke)\b)`
	)
	switch head := plain.Head(title, 200); {
	case title == "":
		return skip(note.TaskEmpty)
	case plain.Pattern(person).MatchString(head), strings.HasSuffix(strings.ToLower(title), "(manual)"):
		return skip(note.TaskForPerson)
	case plain.Pattern(tags + `(?:[\[(]optional[\])]|optional:)`).MatchString(head):
		return skip(note.TaskOptional)
	}
	return nil
}
