package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/policy/note"
)

// edit puts new text in a place of the normal text.
type edit struct {
	span
	with string
}

// Tick returns a plan with a task and its subtasks marked done in the plan's own format, and every other byte kept.
// It changes nothing in a tracker's export, nor for a task that is unknown, skipped or without a mark.
func Tick(text, id string) (ticked string, changed bool) {
	d := lookUp(text, id)
	if d == nil || d.Skipped != nil || d.marks == nil {
		return text, false
	}
	ticked = apply(text, d.marks)
	// A mark in an odd place may not be the one that the reader goes by.
	if d = lookUp(ticked, id); d == nil || !isDone(d.Skipped) {
		return text, false
	}
	return ticked, true
}

func lookUp(text, id string) *draft {
	if g, err := read(text); err == nil {
		if i := slices.IndexFunc(g.drafts, func(d draft) bool { return d.ID == id }); i >= 0 {
			return &g.drafts[i]
		}
	}
	return nil
}

// apply makes edits, whose places are in normal(text), in text itself.
func apply(text string, edits []edit) string {
	var out strings.Builder
	at, inNormal := len(text)-len(strings.TrimPrefix(text, bom)), 0
	seek := func(place int) int {
		for ; inNormal < place; at, inNormal = at+1, inNormal+1 {
			if strings.HasPrefix(text[at:], "\r\n") || strings.HasPrefix(text[at:], "\u00a0") {
				at++
			}
		}
		return at
	}
	kept := 0
	for _, e := range slices.SortedFunc(slices.Values(edits), func(a, b edit) int { return cmp.Compare(a.start, b.start) }) {
		out.WriteString(text[kept:seek(e.start)] + e.with)
		kept = seek(e.end)
	}
	return out.String() + text[kept:]
}

// usualStatus returns the status field of a task that has none: that of the others, or "" if none has one.
func (found entries) usualStatus() string {
	for _, field := range statusFields {
		if slices.ContainsFunc(found, func(e entry) bool { return e.fields[field].Exists() }) {
			return field
		}
	}
	return ""
}

// marks returns the edits that make an entry and its subtasks done. Those that are dropped stay so.
func (e entry) marks(usual string) (marks []edit) {
	for _, field := range statusFields {
		status, word := e.status(field), "true"
		if field == "status" || field == "state" || status.Type == gjson.String && status.Str != "false" {
			word = `"done"`
		}
		switch reason := byStatus(status.String()); {
		case status.Exists() && (reason == nil || reason.Kind == note.UnknownMark):
			marks = append(marks, edit{span{status.Index, status.Index + len(status.Raw)}, word})
		case field == usual && !slices.ContainsFunc(statusFields, func(field string) bool { return e.fields[field].Exists() }) && e.value.IsObject():
			// The new field goes after the last, and so before the spaces that close the object.
			end := e.value.Index + len(strings.TrimRight(strings.TrimSuffix(e.value.Raw, "}"), " \t\n"))
			marks = append(marks, edit{span{end, end}, `, "` + field + `": ` + word})
		}
	}
	if e.list != "subtasks" {
		for _, part := range e.get("subtasks").ForEach {
			marks = append(marks, newEntry(part, "subtasks", "").marks("")...)
		}
	}
	return marks
}
