package policy

import (
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// claimLimit is how long a slot is kept for a subagent that was allowed and has not started.
const claimLimit = 20 * time.Second

// Worker is a subagent. With no ID it is a slot claimed for one.
type Worker struct {
	ID         string    `json:"id,omitempty"`
	Since      time.Time `json:"since"`
	Transcript string    `json:"transcript,omitempty"`
	// Stopped is set while the end of its transcript may still be on its way.
	Stopped *time.Time `json:"stopped,omitempty"`
	Meter   Meter      `json:"meter,omitzero"`
}

// admitWorker reports whether a call stays within the limit on subagents, and claims a slot if it starts one.
func (p *pass) admitWorker(tool string, limit int) bool {
	s := p.s
	switch tool {
	case "Workflow":
		// A workflow starts its agents with no tool call, so they cannot be held to a number.
		return false
	case "Agent", "Task":
	default:
		return true
	}
	running := 0
	for _, w := range s.Workers {
		if w.Stopped == nil && (w.ID != "" || !p.passed(w.Since, claimLimit)) {
			running++
		}
	}
	if running >= limit {
		return false
	}
	s.Workers = append(s.Workers, Worker{Since: p.now})
	return true
}

func (p *pass) worker(id string) int {
	return slices.IndexFunc(p.s.Workers, func(w Worker) bool { return w.ID == id })
}

func (p *pass) workerStarted(h Hook) {
	s := p.s
	if !s.Goal.stands() || h.Agent == "" {
		return
	}
	if i := p.worker(h.Agent); i >= 0 {
		s.Workers[i].Stopped = nil
		return
	}
	if claim := p.worker(""); claim >= 0 {
		s.Workers = slices.Delete(s.Workers, claim, claim+1)
	}
	s.Workers = append(s.Workers, Worker{ID: h.Agent, Since: p.now})
}

func (p *pass) workerStopped(h Hook) {
	if h.Agent == "" {
		return
	}
	p.closeDialog(h.Agent)
	if i := p.worker(h.Agent); i >= 0 {
		w := &p.s.Workers[i]
		if w.Stopped = new(p.now); w.Meter.Cursor.Offset == 0 {
			w.Transcript = h.AgentTranscript
		}
		p.meterWorkers()
	}
}

// recountWorkers trusts the client's list at a stop, where every subagent that still runs is in the background.
func (p *pass) recountWorkers() {
	s := p.s
	for i := range s.Workers {
		if w := &s.Workers[i]; w.ID != "" && w.Stopped == nil && len(s.Turn.Background) == 0 {
			w.Stopped = new(p.now)
		}
	}
	if len(s.Turn.Background) == 0 {
		s.Workers = slices.DeleteFunc(s.Workers, func(w Worker) bool { return w.ID == "" })
		s.Dialogs = nil
		p.calm(TopicDialog)
	}
}

// meterWorkers adds the subagents' tokens to the goal's.
func (p *pass) meterWorkers() {
	s := p.s
	for i := range s.Workers {
		w := &s.Workers[i]
		if w.ID == "" {
			continue
		}
		path := w.Transcript
		if path == "" {
			path = filepath.Join(strings.TrimSuffix(s.Transcript, ".jsonl"), "subagents", "agent-"+w.ID+".jsonl")
		}
		scan := p.facts.Transcript(path, &w.Meter.Cursor, func(r Record) {
			// A subagent that is sent back to work has its earlier messages in the same file.
			if r.Kind == RecordAnswer && (r.At == nil || w.Since.Sub(*r.At) < time.Second) {
				p.spend(w.Meter.add(r))
			}
		})
		if scan.Fault == "" {
			w.Meter.Cursor = scan.Cursor
		}
	}
	s.Workers = slices.DeleteFunc(s.Workers, func(w Worker) bool {
		return w.Stopped != nil && p.passed(*w.Stopped, settleTime) || w.ID == "" && p.passed(w.Since, claimLimit)
	})
}
