package shift

import (
	"time"

	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/note"
)

const (
	// maxFaults is how often a task's steps may go wrong before it is parked.
	maxFaults = 3
	// The wait after trouble begins at firstWait, and triples up to longestWait.
	firstWait   = 10 * time.Second
	longestWait = 15 * time.Minute
)

// Trouble is something wrong outside any one task. The shift waits it out, so that it does not run through its queue.
type Trouble struct {
	Why note.Note `json:"why"`
	// Action is the one that has to succeed for the trouble to be over.
	Action Action        `json:"action"`
	Last   time.Time     `json:"last"`
	Wait   time.Duration `json:"wait"`
}

func (tr *Trouble) due(now time.Time) bool { return clock.Passed(tr.Wait, tr.Last, now) }

// stopsChecks reports whether nothing can land. No task is begun then either, since it would spend for nothing.
func (tr *Trouble) stopsChecks() bool {
	return tr != nil && tr.Action != Prepare && tr.Action != Launch
}

// wait records trouble. Workers that meet it together count as one try, and the operator hears of it at the second.
func (s *Shift) wait(action Action, why note.Note, now time.Time) {
	old := s.Trouble
	s.Trouble = &Trouble{Why: why, Action: action, Last: now, Wait: firstWait}
	if old != nil && old.due(now) {
		s.Trouble.Wait = min(3*old.Wait, longestWait)
		s.Alerts.Raise(alert.Obstacle, string(why.Kind), note.ShiftWaitsAlert.Because(why), now)
	} else if old != nil {
		s.Trouble.Wait = old.Wait
	}
}

// fault deals with a step that went wrong. The task goes back to the last state from which it can be tried again.
func (s *Shift) fault(t *Task, action Action, why note.Note, now time.Time) {
	s.wait(action, why, now)
	if action == Land && !t.Unsettled {
		t.Unsettled, t.Faults = true, 0
	}
	switch t.Faults++; {
	case t.Faults >= maxFaults:
		s.release(t, Parked, &why)
	case action == Launch || t.State != Checking:
		s.release(t, Queued, &why)
	}
}

// forgetTrouble ends trouble that a worker's arrival has disproved, or that no task is left to disprove.
func (s *Shift) forgetTrouble() {
	tr := s.Trouble
	if tr == nil {
		return
	}
	arrived := s.Where(func(t *Task) bool {
		return t.Attempt != nil && t.Attempt.Worker.Session != "" && t.Attempt.Since.After(tr.Last)
	})
	if tr.stopsChecks() && len(s.In(Checking)) == 0 || !tr.stopsChecks() && len(arrived) > 0 {
		s.endTrouble()
	}
}

func (s *Shift) endTrouble() {
	s.Trouble = nil
	s.Alerts.Clear(alert.Obstacle)
}
