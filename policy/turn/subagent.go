package turn

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/record"
)

// slotLife is how long a slot is kept for a subagent that was allowed and has not started.
const slotLife = 20 * time.Second

// Subagent is one that runs, or has only just stopped. With no ID it is a slot kept for one.
type Subagent struct {
	ID         string    `json:"id,omitempty"`
	Since      time.Time `json:"since"`
	Transcript string    `json:"transcript,omitempty"`
	// Stopped is set while the end of its transcript may still be on its way.
	Stopped *time.Time   `json:"stopped,omitempty"`
	Meter   record.Meter `json:"meter,omitzero"`
}

func (a Subagent) lapsed(now time.Time) bool {
	return a.ID == "" && clock.Passed(slotLife, a.Since, now)
}

// AdmitSubagent reports whether a call stays within the limit on subagents, and keeps a slot if it starts one.
func (t *Turn) AdmitSubagent(tool string, limit int, now time.Time) bool {
	if tool != "Agent" && tool != "Task" {
		// A workflow starts its agents with no tool call, so they cannot be held to a number.
		return tool != "Workflow"
	}
	for _, a := range t.Subagents {
		if a.Stopped == nil && !a.lapsed(now) {
			limit--
		}
	}
	if limit > 0 {
		t.Subagents = append(t.Subagents, Subagent{Since: now})
	}
	return limit > 0
}

func (t *Turn) subagent(id string) int {
	return slices.IndexFunc(t.Subagents, func(a Subagent) bool { return a.ID == id })
}

// StartSubagent gives a subagent its slot.
func (t *Turn) StartSubagent(id string, now time.Time) {
	if i := t.subagent(id); i >= 0 {
		t.Subagents[i].Stopped = nil
		return
	}
	if slot := t.subagent(""); slot >= 0 {
		t.Subagents = slices.Delete(t.Subagents, slot, slot+1)
	}
	t.Subagents = append(t.Subagents, Subagent{ID: id, Since: now})
}

// StopSubagent frees its slot, and notes where its transcript is.
func (t *Turn) StopSubagent(id, transcript string, now time.Time) {
	t.CloseDialog(id)
	if i := t.subagent(id); i >= 0 {
		a := &t.Subagents[i]
		if a.Stopped = &now; a.Meter.Cursor.Offset == 0 {
			a.Transcript = transcript
		}
	}
}

func (t *Turn) stopAllSubagents(now time.Time) {
	t.Subagents = slices.DeleteFunc(t.Subagents, func(a Subagent) bool { return a.ID == "" })
	for i := range t.Subagents {
		t.Subagents[i].Stopped = cmp.Or(t.Subagents[i].Stopped, &now)
	}
}

// SubagentsRun reports whether any does.
func (t *Turn) SubagentsRun() bool {
	return slices.ContainsFunc(t.Subagents, func(a Subagent) bool { return a.ID != "" && a.Stopped == nil })
}

// ForgetSubagents drops those that nothing counts any more.
func (t *Turn) ForgetSubagents() { t.Subagents = nil }

// MeterSubagents returns the tokens that they have used since the last look. Main is the session's transcript.
func (t *Turn) MeterSubagents(read record.Reader, main string, now time.Time) (tokens int64) {
	for i := range t.Subagents {
		a := &t.Subagents[i]
		if a.ID == "" {
			continue
		}
		path := cmp.Or(a.Transcript, filepath.Join(strings.TrimSuffix(main, ".jsonl"), "subagents", "agent-"+a.ID+".jsonl"))
		scan := read(path, &a.Meter.Cursor, func(r record.Record) {
			// A subagent that is sent back to work has its earlier messages in the same file.
			if r.At == nil || a.Since.Sub(*r.At) < time.Second {
				tokens += a.Meter.Add(r)
			}
		})
		if scan.Fault == "" {
			a.Meter.Cursor = scan.Cursor
		}
	}
	t.Subagents = slices.DeleteFunc(t.Subagents, func(a Subagent) bool {
		return a.lapsed(now) || a.Stopped != nil && clock.Passed(record.Lag, *a.Stopped, now)
	})
	return tokens
}
