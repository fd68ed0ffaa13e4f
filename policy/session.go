package policy

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/address"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/approval"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/handover"
	"github.com/hookmgr/hookmgr/policy/launch"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/meter"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/place"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/settings"
	"github.com/hookmgr/hookmgr/policy/shift"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// Session is everything hookmgr keeps about one Claude Code session. Each part has a package of its own,
// which holds the rules for it.
type Session struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	// Thread names the journal when it is not the session's own: a goal takes its journal along.
	Thread     string      `json:"thread,omitempty"`
	Name       string      `json:"name,omitempty"`
	Transcript string      `json:"transcript,omitempty"`
	Model      string      `json:"model,omitempty"`
	Mode       caller.Mode `json:"mode,omitempty"`
	// Zone is the operator's TZ, so that what cron says reads in their clock.
	Zone string `json:"zone,omitempty"`
	// Since is when the session entered its present State.
	Since time.Time `json:"since"`

	Place     place.Place        `json:"place"`
	Client    caller.Client      `json:"client"`
	Token     *caller.Token      `json:"token,omitempty"`
	Turn      turn.Turn          `json:"turn"`
	StandDown *turn.StandDown    `json:"stand_down,omitempty"`
	Schedule  turn.Schedule      `json:"schedule,omitzero"`
	Seen      record.Seen        `json:"seen,omitzero"`
	Goal      *goal.Goal         `json:"goal,omitempty"`
	Settings  settings.Settings  `json:"settings,omitzero"`
	Meter     meter.Meter        `json:"meter,omitzero"`
	Context   handover.Context   `json:"context,omitzero"`
	Handovers handover.Handovers `json:"handovers,omitzero"`
	Launch    launch.State       `json:"launch,omitzero"`
	Mail      mail.Box           `json:"mail,omitzero"`
	Requests  approval.List      `json:"requests,omitzero"`
	Worker    *shift.Worker      `json:"worker,omitempty"`
	Alerts    alert.List         `json:"alerts,omitempty"`

	TurnedOff *TurnedOff `json:"turned_off,omitempty"`
	// OfferedTo is the session that is taking this one's goal, and MovedTo the one that has.
	OfferedTo string `json:"offered_to,omitempty"`
	MovedTo   string `json:"moved_to,omitempty"`
}

// Journal names the journal that the session writes to.
func (s *Session) Journal() string { return cmp.Or(s.Thread, s.ID) }

// Label is what the session is called in messages.
func (s *Session) Label() string { return cmp.Or(s.Name, filepath.Base(s.Place.Project)) }

// Handle is the label with the id's prefix, which tells any two sessions apart.
func (s *Session) Handle() string {
	return redact.Line(s.Label(), 60) + " (#" + plain.ShortID(s.ID) + ")"
}

// Agent is the session's agent, as the giver of a command or a message.
func (s *Session) Agent() caller.Actor {
	return caller.Actor{Session: s.ID, Name: s.Label(), Mode: s.Mode}
}

// Empty reports whether the session holds nothing that anyone would miss.
func (s *Session) Empty() bool {
	return s.Goal == nil && s.Settings == settings.Settings{} && s.Mail.Empty() && s.TurnedOff == nil && len(s.Schedule.ForGoal) == 0 &&
		len(s.Requests.Pending()) == 0
}

// Address goes by the folder that the session was started in, so that a cd does not change it.
func (s *Session) Address() address.Candidate {
	a := address.Candidate{ID: s.ID, Name: s.Label(), Cwd: s.Place.Project, Root: s.Place.Checkout, Repo: s.Place.Repository, Branch: s.Place.Branch, Live: s.Running()}
	if s.Worker != nil {
		// The repository's name is its shift's.
		a.Repo = ""
	}
	return a
}

// limitReached returns the end time or budget that the goal has reached, if any.
func (s *Session) limitReached(now time.Time) (why note.Note, reached bool) {
	return s.Goal.LimitReached(s.Settings.Budget, s.Meter.Price(), now)
}

// Running reports whether a client runs the session.
func (s *Session) Running() bool { return s.Turn.Phase != turn.Exited }

// Validate checks what decisions take for granted in a stored session.
func (s *Session) Validate() error {
	switch {
	case !s.Turn.Valid():
		return errors.New("the turn has no known phase")
	case slices.ContainsFunc(s.Mail.Items, func(m mail.Message) bool { return !mail.IsID(m.ID) }):
		return errors.New("a message has no id")
	case !s.Requests.Valid():
		return errors.New("a request has no id")
	case s.Goal != nil && !s.Goal.Valid():
		return errors.New("the goal has no objective, no known standing, or a hold with no due time")
	}
	return nil
}
