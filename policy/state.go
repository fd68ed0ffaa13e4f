package policy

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
	case g.is(Finished):
		return Ended
	case s.Turn.Phase == Exited:
		return Gone
	case g.is(Suspended):
		return Paused
	case len(s.Dialogs) > 0:
		return Blocked
	case s.Turn.Phase == Running:
		return Working
	case g == nil || g.Hold == nil:
		return Idle
	}
	switch s.Goal.Hold.Kind {
	case HoldRetry:
		return Retrying
	case HoldLimit:
		return Limited
	case HoldBackoff:
		return Backoff
	case HoldBlocked:
		return Blocked
	default:
		return Waiting
	}
}

// Status says what a running session's client is doing.
func (s *Session) Status() Status {
	switch {
	case len(s.Dialogs) > 0:
		return StatusWaiting
	case s.Turn.Phase == Running:
		return StatusBusy
	}
	return StatusIdle
}
