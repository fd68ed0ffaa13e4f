package policy

import (
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/launch"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// State is the one word for how a session is doing.
type State string

// The states of a session.
const (
	Working  State = "working"
	Idle     State = "idle"
	Waiting  State = "waiting"
	Backoff  State = "backoff"
	Retrying State = "retrying"
	Limited  State = "limited"
	Blocked  State = "blocked"
	Paused   State = "paused"
	Ended    State = "ended"
	Gone     State = "gone"
)

// State names the session's state.
func (s *Session) State() State {
	switch g := s.Goal; {
	case g.Is(goal.Ended):
		return Ended
	case s.Turn.Phase == turn.Exited:
		return Gone
	case g.Is(goal.Paused):
		return Paused
	case len(s.Turn.Dialogs) > 0:
		return Blocked
	case s.Turn.Phase == turn.Running:
		return Working
	case s.Hold() == nil:
		return Idle
	}
	switch s.Hold().Why.Kind {
	case note.APIFailed:
		return Retrying
	case note.UsageLimit:
		return Limited
	case note.NoProgress:
		return Backoff
	case note.AgentBlocked:
		return Blocked
	}
	return Waiting
}

// Hold is what keeps the goal from being armed, or nil: a rollover under way, or else its own hold.
func (s *Session) Hold() *goal.Hold {
	switch {
	case s.Goal == nil:
		return nil
	case s.Launch.Is(launch.Rollover):
		at := s.Launch.Pending.At
		return &goal.Hold{Why: note.RollingOver.With(), Since: at, Due: new(at.Add(launch.Limit))}
	}
	return s.Goal.Hold
}

// Reason says why the session is in a state other than working. It has no kind if there is nothing to say.
func (s *Session) Reason() note.Note {
	switch state, g := s.State(), s.Goal; {
	case state == Gone:
		return s.WhyGone()
	case len(s.Turn.Dialogs) > 0:
		return note.OnDialog.Because(s.Turn.Dialogs[0].What)
	case g == nil || state == Working && g.Is(goal.Active):
		return note.Note{}
	case !g.Is(goal.Active):
		return g.Why
	case state == Idle:
		return note.AboutToBeArmed.With()
	}
	return s.Hold().Why
}

// WhyGone says how the client left.
func (s *Session) WhyGone() note.Note {
	switch exit := s.Turn.Exit; {
	case !s.Client.Wakeable() && s.Hold() != nil:
		return note.ScriptCannotWait.Because(s.Hold().Why)
	case s.stoppedWhileWaiting():
		return note.StoppedWhileWaiting.Because(s.Hold().Why)
	case exit == turn.Crashed:
		return note.ProcessGone.With()
	case exit == turn.Moved:
		return note.MovedWithoutGoal.With()
	case exit.ByOperator():
		return note.OperatorLeft.With()
	}
	return note.ClientExited.With()
}
