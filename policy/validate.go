package policy

import (
	"errors"
	"slices"
)

// Validate checks what decisions take for granted in a stored session.
func (s *Session) Validate() error {
	g := s.Goal
	switch {
	case !slices.Contains([]Phase{AtRest, Running, Exited}, s.Turn.Phase):
		return errors.New("the turn has no known phase")
	case slices.ContainsFunc(s.Mail.Items, func(m Message) bool { return !IsReceiptID(m.ID) }):
		return errors.New("a message has no id")
	case g == nil:
		return nil
	case g.Objective == "" || !slices.Contains([]Standing{Active, Suspended, Closing, Finished}, g.Standing):
		return errors.New("the goal has no objective, or no known standing")
	case g.is(Closing) && g.Close == nil:
		return errors.New("the goal is closing, with no record of that")
	case g.Hold != nil && g.Hold.Due == nil && !g.held(HoldFloor):
		return errors.New("the goal is held with no due time")
	}
	return nil
}
