// Package launch follows a client that hookmgr starts, from the request to its first answer.
package launch

import (
	"time"

	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/clock"
)

const (
	// Limit is how long a launched client has to give its first answer.
	Limit = 5 * time.Minute
	// steadyRun is how long after a revival the next crash counts as a first one.
	steadyRun = 30 * time.Minute
)

// Kind is why hookmgr starts a client.
type Kind string

// The reasons to start a client.
const (
	Start    Kind = "start"
	Revival  Kind = "revival"
	Rollover Kind = "rollover"
)

// State is all that a session knows of launches.
type State struct {
	// Pending is the launch for this session's goal whose client has not answered yet. While it is a
	// rollover, the goal is not armed here.
	Pending  *Pending  `json:"pending,omitempty"`
	Revivals *Revivals `json:"revivals,omitempty"`
	// Recipe is set in a session that hookmgr launched, to resume it with.
	Recipe *Recipe `json:"recipe,omitempty"`
	// Ticket is set in a launched session, from its prompt to its first answer.
	Ticket *Ticket `json:"ticket,omitempty"`
}

// Pending is a launch under way.
type Pending struct {
	Kind  Kind      `json:"kind"`
	Nonce string    `json:"nonce"`
	At    time.Time `json:"at"`
}

// Revivals is a run of revivals with no steady work between them.
type Revivals struct {
	Count int       `json:"count"`
	Last  time.Time `json:"last"`
}

// Ticket entitles a launched session to the goal of the session that launched it.
type Ticket struct {
	Session string `json:"session"`
	Nonce   string `json:"nonce"`
}

// Order says how to start a background client.
type Order struct {
	// Resume is the session to resume, or empty for a fresh one.
	Resume string
	// AsItWas is for a session in the background. It keeps its own flags, and would be forked by any.
	AsItWas bool
	// Recipe is nil when the environment of the hook will do.
	Recipe                   *Recipe
	Dir, Model, Name, Prompt string
	Mode                     caller.Mode
	Flags                    *Flags
	// PluginDir is where the hooks come from, if they are not in the settings.
	PluginDir string
}

// Begin records a launch before it is made.
func (s *State) Begin(kind Kind, nonce string, now time.Time) { s.Pending = &Pending{kind, nonce, now} }

// End ends the launch under way, and returns it, or nil. Its ticket opens nothing any more.
func (s *State) End() (ended *Pending) {
	ended, s.Pending = s.Pending, nil
	return ended
}

// Is reports whether a launch of that kind is under way.
func (s *State) Is(kind Kind) bool { return s.Pending != nil && s.Pending.Kind == kind }

// Awaited reports whether a launched client still has time to answer.
func (s *State) Awaited(now time.Time) bool {
	return s.Pending != nil && !clock.Passed(Limit-clock.TickSlack, s.Pending.At, now)
}

// Honours reports whether a ticket is that of the launch under way.
func (s *State) Honours(t Ticket) bool { return s.Pending != nil && s.Pending.Nonce == t.Nonce }

// Arrive ends the launch in the session that it started.
func (s *State) Arrive(recipe *Recipe) { s.Pending, s.Recipe = nil, recipe }

// Hold keeps the ticket that this session was launched with, or with nil gives it up.
func (s *State) Hold(t *Ticket) { s.Ticket = t }

// Revive reports whether to try a revival now, for a client that has been gone since a time. The wait
// doubles, up to a longest one, while it keeps dying.
func (s *State) Revive(gone time.Time, longest time.Duration, now time.Time) bool {
	if s.Awaited(now) {
		return false
	}
	run := Revivals{Count: 1, Last: now}
	if last := s.Revivals; last != nil && gone.Sub(last.Last) < steadyRun {
		if !clock.Passed(min(time.Minute<<min(last.Count-1, 10), longest)-clock.TickSlack, last.Last, now) {
			return false
		}
		run.Count += last.Count
	}
	s.Revivals = &run
	return true
}
