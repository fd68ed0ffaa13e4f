package policy

import (
	"cmp"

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
	Finished State = "finished"
	Paused   State = "paused"
	Ended    State = "ended"
	Gone     State = "gone"
	// Asleep is in the journal alone.
	Asleep State = "asleep"
)

// State names the session's state.
func (s *Session) State() State {
	switch g := s.Goal; {
	case g.Is(goal.Ended):
		return Ended
	case s.AwaitsClient():
		return Waiting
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
	case note.UsageLimit, note.Reserved:
		return Limited
	case note.NoProgress:
		return Backoff
	case note.Finished:
		return Finished
	case note.AgentBlocked, note.NoReadings, note.NeedsSubscription, note.TreeRemoved:
		return Blocked
	}
	return Waiting
}

// Hold is what keeps the goal from being armed, or nil.
func (s *Session) Hold() *goal.Hold {
	if s.Goal == nil {
		return nil
	}
	if end := s.Goal.PauseEnd(); end != nil {
		return &goal.Hold{Why: s.Goal.Why, Since: s.Goal.Since, Due: end}
	}
	return cmp.Or(s.Obstacle(), s.Goal.Hold)
}

// Obstacle is a hold that follows from another part of the session. No command lifts it, and it goes with its cause.
func (s *Session) Obstacle() *goal.Hold {
	if !s.Goal.Is(goal.Active) {
		return nil
	}
	switch window, reserved := s.Meter.Reserved(s.Settings.Reserve, s.Goal.Until); {
	case s.Worker != nil && s.Worker.Claim != nil:
		return &goal.Hold{Why: s.Worker.Claim.Why()}
	case s.Launch.Is(launch.Rollover):
		return &goal.Hold{Why: note.RollingOver.With(), Due: new(s.Launch.Pending.At.Add(launch.Limit))}
	case s.Place.Removed:
		return &goal.Hold{Why: note.TreeRemoved.With(s.Place.Tree)}
	case s.Settings.Metered() && s.Meter.Silent():
		return &goal.Hold{Why: note.NoReadings.With()}
	case s.Settings.Reserve > 0 && s.Meter.LacksQuota():
		return &goal.Hold{Why: note.NeedsSubscription.With()}
	case reserved != nil:
		return goal.Reserved(window, reserved)
	}
	return nil
}

// Reason says why the session is in a state other than working. It has no kind if there is nothing to say.
func (s *Session) Reason() note.Note {
	switch state, g := s.State(), s.Goal; {
	case s.AwaitsClient():
		return note.ClientStarting.With()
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
	case exit == turn.Retired:
		return note.StoppedWhileWaiting.With()
	case exit == turn.Crashed:
		return note.ProcessGone.With()
	case exit == turn.Moved:
		return note.MovedWithoutGoal.With()
	case exit.ByOperator():
		return note.OperatorLeft.With()
	}
	return note.ClientExited.With()
}
