package policy

import (
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/meter"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/place"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/settings"
	"github.com/hookmgr/hookmgr/policy/turn"
	"github.com/hookmgr/hookmgr/policy/words"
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

// The kinds of entry that record what was seen, and no decision. They have no state or figures, and the log leaves them out.
const (
	EntryCycle    EntryKind = "cycle"
	EntryCheckout EntryKind = "checkout"
	// EntrySuggestion has the allow rules that the client suggested for a request, which outlast its session there.
	EntrySuggestion EntryKind = "suggestion"
)

// Observed reports whether entries of the kind record no decision.
func (k EntryKind) Observed() bool {
	return k == EntryCycle || k == EntryCheckout || k == EntrySuggestion
}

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

	// Blockers are what keeps the goal from working.
	Blockers []Blocker `json:"blockers,omitempty"`
	Worktree *Worktree `json:"worktree,omitempty"`
	// Restored marks the start of a goal that undo has brought back.
	Restored bool `json:"restored,omitempty"`

	// Each of these is on one kind of entry: a cycle, a handover, a checkout (two), an end, and a suggestion.
	Cycle    *Cycle       `json:"cycle,omitempty"`
	Handover *Handover    `json:"handover,omitempty"`
	Start    *place.Start `json:"start,omitempty"`
	End      *place.End   `json:"end,omitempty"`
	Quota    *meter.Quota `json:"quota,omitempty"`
	Rules    []string     `json:"rules,omitempty"`
}

// Blocker is a standing alert about something that stops the work.
type Blocker struct {
	At   time.Time `json:"at"`
	Note note.Note `json:"note"`
}

// Worktree is a checkout and the branch that it is on.
type Worktree struct {
	Checkout string `json:"checkout"`
	Branch   string `json:"branch,omitempty"`
}

// Handover is the file that one was written to, and how its text began then.
type Handover struct {
	Path    string `json:"path"`
	Excerpt string `json:"excerpt,omitempty"`
}

// Cycle is how one ended.
type Cycle struct {
	// Said is the agent's last message, and Blocked what its closing line says that it needs.
	Said    string `json:"said,omitempty"`
	Blocked string `json:"blocked,omitempty"`
	// Branch is the working tree's.
	Branch string `json:"branch,omitempty"`
	// DoneWhen is the command that is set, and Check its result if it was run.
	DoneWhen string `json:"done_when,omitempty"`
	Check    *Check `json:"check,omitempty"`
}

// Check is whether a done-when command passed, and the end of its output.
type Check struct {
	Passed bool   `json:"passed"`
	Output string `json:"output,omitempty"`
}

// These add to the journal after the answer.
type (
	// RecordStart records how the working tree stands, and takes a snapshot of what is uncommitted.
	RecordStart struct{}
	// RecordCycle records how a cycle ended.
	RecordCycle Cycle
	// RecordEnd records what a goal has committed Since it began. An entry of its end calls for it.
	RecordEnd struct{ Since time.Time }
)

func (RecordStart) effect() {}
func (RecordCycle) effect() {}
func (RecordEnd) effect()   {}

// Entry makes a journal entry of a decision that has been worded.
func (s *Session) Entry(l Log, text string, now time.Time) Entry {
	if l.Kind == EntrySuggestion {
		return Entry{At: now, Kind: l.Kind, Rules: l.Note.Texts}
	}
	e := Entry{At: now, Kind: l.Kind, Text: redact.Line(text, 500), Spent: l.Spent}
	if s != nil && s.Goal != nil {
		e.State, e.Context, e.Trigger = s.State(), s.Context.Tokens, s.Context.Trigger
		e.Restored, e.Worktree = l.Kind == EntryStarted && !s.Goal.Started.Equal(now), s.Worktree()
		if last := s.Handovers.Last; l.Kind == EntryHandover && last != nil {
			e.Handover = &Handover{Path: last.Path}
		}
	}
	if s != nil && l.Kind == EntryEnded {
		e.Blockers = s.blockersAtEnd(now)
	} else if s != nil && s.Goal.Live() {
		e.Blockers = s.blockers()
	}
	if l.Asleep > 0 {
		e.At, e.State = now.Add(-l.Asleep), Asleep
	}
	return e
}

// Worktree is the checkout that the client has confined the session to, or nil.
func (s *Session) Worktree() *Worktree {
	if at := s.Place; at.Tree != at.Project && at.Checkout != "" {
		return &Worktree{at.Checkout, at.Branch}
	}
	return nil
}

func (s *Session) blockers() (blockers []Blocker) {
	for _, a := range s.Alerts {
		switch a.Topic {
		case alert.API, alert.Stuck, alert.Obstacle, alert.Dialog, alert.Interrupted, alert.Hung, alert.Gone, alert.Doorbell, alert.Hooks:
			if a.Stands {
				blockers = append(blockers, Blocker{a.At, redacted(a.Note)})
			}
		}
	}
	return blockers
}

// blockersAtEnd are those that may come to light only with the end, which clears the alerts.
func (s *Session) blockersAtEnd(now time.Time) []Blocker {
	switch {
	case !s.Running() && s.Turn.Exit == turn.Crashed:
		return []Blocker{{s.Turn.Heard, note.GoneAlert.Because(s.WhyGone(), s.ID)}}
	case s.Running() && len(s.Turn.Dialogs) > 0:
		return []Blocker{{now, note.DialogAlert.Because(redacted(s.Turn.Dialogs[0].What))}}
	}
	return nil
}

func redacted(n note.Note) note.Note {
	n.Texts = slices.Clone(n.Texts)
	for i, text := range n.Texts {
		n.Texts[i] = note.Excerpt(text)
	}
	if n.Cause != nil {
		n.Cause = new(redacted(*n.Cause))
	}
	return n
}

// recordCycle keeps what the report tells of a cycle. An answer to a message is no word on the goal.
func (p *pass) recordCycle(message string, check *Checked) {
	s := p.s
	cycle := RecordCycle{Branch: s.Place.Branch, DoneWhen: note.Excerpt(s.Settings.DoneWhen)}
	if !s.Turn.Cause.Foreign() {
		cycle.Said, cycle.Blocked = Abridge(message), goal.BlockedOn(message)
	}
	if check != nil && check.Command == s.Settings.DoneWhen {
		cycle.Check = &Check{Passed: check.Passed, Output: plain.Block(plain.Tail(words.CheckOutput(check.Output), 400))}
	}
	p.do(cycle)
}

// Abridge makes a text of several lines fit for the journal: no secrets, and of a long one only the start and the end.
func Abridge(text string) string {
	const head, tail = 900, 300
	// The margins let a secret that straddles a cut be seen whole.
	if margin := 16 << 10; len(text) > 2*margin {
		text = plain.Head(text, margin) + "\n" + plain.Tail(text, margin)
	}
	if text = strings.TrimSpace(plain.Block(redact.Text(text))); len(text) > head+tail {
		return plain.Head(text, head) + " … " + plain.Tail(text, tail)
	}
	return text
}
