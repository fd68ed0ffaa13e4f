package shift

import (
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/meter"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/settings"
)

// journalPrefix begins the name of every worker's journal.
const journalPrefix = "task-"

// IsWorker reports whether a journal is a worker's.
func IsWorker(journal string) bool { return strings.HasPrefix(journal, journalPrefix) }

// Worker is the part of a session that works on a task.
type Worker struct {
	Shift string `json:"shift"`
	Task  string `json:"task"`
	// Check is the command that it may run unasked.
	Check string `json:"check,omitempty"`
	// Revision is the last of its shift's that it has followed.
	Revision int `json:"revision"`
	// Claim holds the goal until the shift or the operator answers it.
	Claim *Claim `json:"claim,omitempty"`
}

// Claim is the closing line with which a worker hands its task in.
type Claim struct {
	Word    goal.Word `json:"word"`
	Summary string    `json:"summary"`
	At      time.Time `json:"at"`
}

// Same reports whether both are there, and are one claim.
func (c *Claim) Same(other *Claim) bool { return c != nil && other != nil && c.At.Equal(other.At) }

// Why is the reason that the worker is held.
func (c *Claim) Why() note.Note { return note.HandedIn.With(string(c.Word), c.Summary) }

// Withdraw lets the worker go on. It may be called on none.
func (w *Worker) Withdraw() {
	if w != nil {
		w.Claim = nil
	}
}

// Report is how a worker stands, as its shift sees it.
type Report struct {
	// Session is empty until a client has taken the task.
	Session string         `json:"session,omitempty"`
	Spent   settings.Spent `json:"spent,omitzero"`
	Price   meter.Money    `json:"price,omitempty"`
	// Unbilled counts the requests since its last reading.
	Unbilled int          `json:"unbilled,omitempty"`
	Quota    *meter.Quota `json:"quota,omitempty"`
	Claim    *Claim       `json:"claim,omitempty"`
	// Waits says why it is not at work just now. Stopped says why it will do no more, and Lost why it has no client.
	Waits   *note.Note `json:"waits,omitempty"`
	Stopped *note.Note `json:"stopped,omitempty"`
	Lost    *note.Note `json:"lost,omitempty"`
	// Asks means that a request of its own awaits the operator, and Away that one has gone unanswered since they were last heard from.
	Asks bool `json:"asks,omitempty"`
	Away bool `json:"away,omitempty"`
}

// arrived reports whether a client has the task.
func (r Report) arrived() bool { return r.Session != "" && r.Stopped == nil }

// HoldsWorkers reports whether the operator has paused the shift or turned it off.
func (s *Shift) HoldsWorkers() bool {
	return s.Standing == goal.Paused || s.off() || s.Why.Kind == note.ApprovedAfterOff
}

// BudgetFor is the shift's budget as one worker has to keep it. What the others have spent, and what their last handovers
// will take, counts as spent. The shift has observed its workers.
func (s *Shift) BudgetFor(journal string) *settings.Budget {
	whole := s.Limits.Budget
	if whole == nil {
		return nil
	}
	var others settings.Spent
	for _, t := range s.Tasks {
		if a := t.Attempt; a != nil && a.Journal == journal {
			others = others.Plus(t.Earlier)
		} else if others = others.Plus(t.Spent()); a != nil && t.State == Working {
			others.Money += meter.Money(settings.HandoverRequests+a.Worker.Unbilled) * s.Price
		}
	}
	return &settings.Budget{Limit: whole.Limit, From: whole.From.Minus(others)}
}
