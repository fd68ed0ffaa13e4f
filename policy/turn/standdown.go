package turn

import (
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/note"
)

// StandDown is the time from when a conversation is to work on its goal no more, until the operator's
// next prompt. The model may still have the brief in its context then.
type StandDown struct {
	Why   note.Note `json:"why"`
	Since time.Time `json:"since"`
	// Told means that the model has heard of it.
	Told bool `json:"told,omitempty"`
	// HaltAt is when whatever still runs is halted. With none, it runs to its stop.
	HaltAt *time.Time `json:"halt_at,omitempty"`
}

// Tell reports whether the model has yet to hear of it, and takes it that it now will.
func (s *StandDown) Tell() bool {
	if s == nil || s.Told {
		return false
	}
	s.Told = true
	return true
}

// Halts reports whether what runs now is halted.
func (s *StandDown) Halts(now time.Time) bool {
	return s != nil && s.HaltAt != nil && !now.Before(*s.HaltAt)
}

// Recent reports whether the goal ended so lately that the operator's words are likely to be about that.
func (s *StandDown) Recent(now time.Time) bool {
	return s != nil && !clock.Passed(presence, s.Since, now)
}
