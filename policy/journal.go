package policy

import (
	"time"

	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/settings"
)

// EntryKind is the kind of decision that a journal entry records.
type EntryKind string

// The kinds of journal entry.
const (
	EntryStarted    EntryKind = "started"
	EntryObjective  EntryKind = "objective"
	EntryCommand    EntryKind = "command"
	EntryRefused    EntryKind = "refused"
	EntryArmed      EntryKind = "armed"
	EntryHeld       EntryKind = "held"
	EntryOutage     EntryKind = "outage"
	EntryLimit      EntryKind = "limit"
	EntryCompaction EntryKind = "compaction"
	EntryAsked      EntryKind = "asked"
	EntryHandover   EntryKind = "handover"
	EntryQuestion   EntryKind = "question"
	EntryDenied     EntryKind = "denied"
	EntryMessage    EntryKind = "message"
	EntryAlert      EntryKind = "alert"
	EntrySession    EntryKind = "session"
	EntryContext    EntryKind = "context"
	EntryFault      EntryKind = "fault"
	EntryEnded      EntryKind = "ended"
)

// Entry is one line of a session's journal. The figures are those after the decision, and are absent
// while the session has no goal.
type Entry struct {
	At      time.Time `json:"at"`
	Kind    EntryKind `json:"kind"`
	Text    string    `json:"text"`
	State   State     `json:"state,omitempty"`
	Context *int64    `json:"context,omitempty"`
	Trigger *int64    `json:"trigger,omitempty"`
	// Spent counts from the goal's start.
	Spent settings.Spent `json:"spent,omitzero"`
}

// Entry makes a journal entry of a decision that has been worded.
func (s *Session) Entry(l Log, text string, now time.Time) Entry {
	e := Entry{At: now, Kind: l.Kind, Text: redact.Line(text, 500), Spent: l.Spent}
	if s != nil && s.Goal != nil {
		e.State, e.Context, e.Trigger = s.State(), s.Context.Tokens, s.Context.Trigger
	}
	if l.Asleep > 0 {
		e.At, e.State = now.Add(-l.Asleep), Asleep
	}
	return e
}
