package record

import (
	"slices"
	"time"
)

// maxOpenTools bounds the list of open calls, of which only the names are used.
const maxOpenTools = 8

// Ending is how the transcript's last cycle ended. It is empty while one is under way.
type Ending string

// The endings.
const (
	EndedWell    Ending = "answer"
	EndedInError Ending = "error"
	EndedByEsc   Ending = "interrupt"
	// EndedEarly is no record's ending: the client went idle with no answer in the transcript.
	EndedEarly Ending = "early"
)

// Seen is what the transcript has shown so far. It is kept only while a goal or a receipt needs it,
// and is otherwise the zero value.
type Seen struct {
	// Anchored means that the cursor is set: at the end of what was there, or at a fresh transcript's start.
	Anchored bool   `json:"anchored,omitempty"`
	Meter    Meter  `json:"meter,omitzero"`
	Open     []Tool `json:"open,omitempty"`
	Last     Ending `json:"last,omitempty"`
	Error    string `json:"error,omitempty"`
	// Queued counts what the operator has typed ahead.
	Queued int `json:"queued,omitempty"`
	// StopTyped means that one of those is a command that stops the work.
	StopTyped bool `json:"stop_typed,omitempty"`
	// Reset is the end of the usage limit that the last cycle met.
	Reset *time.Time `json:"reset,omitempty"`
	// ContinuesAs is the background session that the operator moved this conversation to.
	ContinuesAs string `json:"continues_as,omitempty"`
	// Fault is the error by which the file cannot be read at present.
	Fault string `json:"fault,omitempty"`
}

// FromStart is the picture of a fresh transcript, all of which counts.
func FromStart() Seen { return Seen{Anchored: true} }

// LookBack anchors a transcript at its end, and reports the main agent's records that lead up to that.
func LookBack(read Reader, path string, each func(Record)) Seen {
	seen := FromStart()
	scan := read(path, nil, func(r Record) {
		if !r.Sidechain {
			seen.Take(r)
			each(r)
		}
	})
	seen.Meter.Cursor, seen.Fault = scan.Cursor, scan.Fault
	return seen
}

// ReadOn reports the records since the last look, each of which is the caller's to Take. It returns
// when the file grew, if it did, or why the anchor no longer holds.
func (seen *Seen) ReadOn(read Reader, path string, each func(Record)) (grew *time.Time, fault string) {
	scan := read(path, &seen.Meter.Cursor, each)
	if scan.Fault != "" {
		return nil, scan.Fault
	}
	if scan.Cursor.Offset != seen.Meter.Cursor.Offset {
		grew = scan.Modified
	}
	seen.Meter.Cursor = scan.Cursor
	return grew, ""
}

// Take brings the picture up to date, and returns the record's tokens that were not counted yet.
func (seen *Seen) Take(r Record) (tokens int64) {
	if tokens = seen.Meter.Add(r); r.Sidechain {
		return tokens
	}
	switch r.Kind {
	case Answer:
		seen.Open, seen.Last, seen.Reset = append(seen.Open, r.Tools...), "", nil
		seen.Open = seen.Open[max(0, len(seen.Open)-maxOpenTools):]
		if r.Final {
			seen.Open, seen.Last = nil, EndedWell
		}
	case Result:
		seen.Open = slices.DeleteFunc(seen.Open, func(open Tool) bool {
			return slices.ContainsFunc(r.Tools, func(t Tool) bool { return t.ID == open.ID })
		})
	case Prompt:
		seen.Open, seen.Last, seen.ContinuesAs = nil, "", ""
	case Interrupt:
		seen.Open, seen.Last = nil, EndedByEsc
	case Error:
		seen.Open, seen.Last, seen.Error, seen.Reset = nil, EndedInError, r.Error, r.Reset
	case Moved:
		seen.ContinuesAs = r.Text
	case Queued:
		seen.Queued++
	case Unqueued:
		seen.Queued = max(seen.Queued-1, 0)
	case QueueEmptied:
		seen.Queued = 0
	case Context, Compaction:
	}
	seen.StopTyped = seen.StopTyped && seen.Queued > 0
	return tokens
}

// CycleBegan notes a cycle that the transcript has yet to show.
func (seen *Seen) CycleBegan() { seen.Last, seen.Reset = "", nil }

// CycleDropped notes a prompt that the client gave up before its first answer.
func (seen *Seen) CycleDropped() { seen.Last = EndedEarly }

// ClientIdle notes a client that runs no tool, and has run all that was typed.
func (seen *Seen) ClientIdle() { seen.Open, seen.Queued, seen.StopTyped = nil, 0, false }

// NoteStop notes that the record just taken queues a command that stops the work.
func (seen *Seen) NoteStop() { seen.StopTyped = true }

// Exists reports whether the file was there at the last look.
func (seen *Seen) Exists() bool { return seen.Meter.Cursor.Inode != 0 }

// OpenTool names the oldest call that has no result yet, or is "".
func (seen *Seen) OpenTool() string {
	if len(seen.Open) == 0 {
		return ""
	}
	return seen.Open[0].Name
}
