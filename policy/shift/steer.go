package shift

import (
	"cmp"
	"time"

	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/note"
)

// Takes reports whether a command means something for a whole shift.
func Takes(command grammar.Command) bool {
	switch command.(type) {
	case grammar.Status, grammar.Off, grammar.ShiftOff, grammar.Pause, grammar.Resume, grammar.Now, grammar.Undo,
		grammar.Until, grammar.Budget, grammar.Reserve, grammar.Workers:
		return true
	}
	return false
}

// Steer carries out a command of the operator's that the shift Takes.
func (s *Shift) Steer(command grammar.Command, now time.Time) error {
	switch c := command.(type) {
	case grammar.Status:
		return nil
	case grammar.Off, grammar.ShiftOff:
		if !s.Stands() {
			return note.ShiftIsOver.Because(s.Why)
		}
		s.Standing, s.Why, s.Since = goal.Closing, note.ShiftTurnedOff.With(), now
	case grammar.Pause:
		if s.Standing != goal.Active && s.Standing != goal.Paused {
			return note.ShiftIsOver.Because(s.Why)
		}
		s.Standing, s.Since, s.Resumes = goal.Paused, now, c.Until
	case grammar.Resume, grammar.Now, grammar.Undo:
		if why, reached := s.LimitReached(now); reached {
			return note.ShiftCannotGoOn.Because(why)
		}
		s.reopen(now)
	case grammar.Workers:
		if c.Max == nil || *c.Max < 1 {
			return note.WorkersRange.With().Of(grammar.MaxWorkers)
		}
		s.Workers = *c.Max
	case grammar.Until:
		if c.End.Never {
			return note.ShiftNeedsEnd.With()
		}
		s.Until = c.End.At
		s.reopenAfterLimit(now)
	default:
		s.Limits.Set(command, s.Spent())
		s.reopenAfterLimit(now)
	}
	s.Revision, s.Away = s.Revision+1, false
	return nil
}

func byLimit(why *note.Note) bool {
	return why != nil && (why.Has(note.EndTime) || why.Has(note.BudgetSpent))
}

// reopenAfterLimit goes on with a shift that was stopped by a limit, or could not take a task up for one, if that is lifted.
func (s *Shift) reopenAfterLimit(now time.Time) {
	if _, reached := s.LimitReached(now); !reached && byLimit(&s.Why) {
		s.reopen(now)
	}
}

// reopen makes the shift active, and queues the tasks that its end had cut short.
func (s *Shift) reopen(now time.Time) {
	s.Standing, s.Why, s.Since, s.Resumes = goal.Active, note.Note{}, now, nil
	s.Alerts.ClearAll()
	s.Trouble = nil
	for _, t := range s.In(Parked) {
		if byLimit(t.Reason) || t.Reason.Kind == note.ShiftTurnedOff {
			s.retry(t)
		}
	}
}

func (s *Shift) retry(t *Task) {
	t.Failures, t.Faults = 0, 0
	s.set(t, Queued, nil)
}

// Instruct keeps the operator's words for a task's next worker, and takes the task up again if it is parked.
func (s *Shift) Instruct(id, text string, now time.Time) (answer note.Note, err error) {
	t := cmp.Or(s.Task(id), &Task{ID: id, State: Skipped})
	if t.State != Parked && t.State != Queued || t.HasWorker() {
		return answer, note.TaskTakesNone.With(t.ID, string(t.State))
	}
	if s.Away = false; text != "" {
		t.Instructions = append(t.Instructions, text)
	}
	s.retry(t)
	if why, reached := s.LimitReached(now); reached {
		if s.Why.Kind == note.NothingLeft {
			s.Why = why
		}
		return note.TaskQueuedLate.Because(why, t.ID, s.Site.Branch), nil
	} else if s.Why.Kind == note.NothingLeft {
		s.reopen(now)
	} else if s.Why.Kind != "" {
		return note.TaskQueuedOff.Because(s.Why, t.ID, s.Site.Branch), nil
	}
	return note.TaskQueued.With(t.ID), nil
}

// Approve lets a task's change to the check's own files through, as they stand, and has it checked.
func (s *Shift) Approve(id string, now time.Time) (answer note.Note, err error) {
	t := cmp.Or(s.Task(id), &Task{ID: id, State: Skipped})
	if t.State != Parked || t.Reason.Kind != note.ChangesCheck {
		return answer, note.NothingToApprove.With(t.ID, string(t.State))
	}
	t.Approved = append(t.Approved, t.Candidate.Guarded...)
	s.set(t, Checking, nil)
	switch {
	case s.Why.Kind == note.NothingLeft:
		s.reopen(now)
	case s.off():
		// It lands this task, and starts nothing else.
		s.Standing, s.Why = goal.Closing, note.ApprovedAfterOff.With()
	case !s.Stands():
		s.Standing = goal.Closing
	}
	return note.TaskApproved.With(t.ID, list(paths(t.Candidate.Guarded))), nil
}

// JustTurnedOff reports whether `all undo` takes the shift up again.
func (s *Shift) JustTurnedOff(now time.Time) bool { return s.off() && now.Sub(s.Since) < 24*time.Hour }
