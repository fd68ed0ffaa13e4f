// Package settings is what the operator has set for one session. Settings may be given before a goal
// starts, and go with `off`.
package settings

import (
	"cmp"
	"time"

	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/launch"
	"github.com/hookmgr/hookmgr/policy/meter"
)

// Settings are a session's settings. The zero value is the default.
type Settings struct {
	Every  *time.Duration `json:"every,omitempty"`
	Budget *Budget        `json:"budget,omitempty"`
	// Reserve is the percentage of a subscription that is left for the operator.
	Reserve         int            `json:"reserve,omitempty"`
	DoneWhen        string         `json:"done_when,omitempty"`
	Hands           *Hands         `json:"hands,omitempty"`
	MaxWorkers      *int           `json:"max_workers,omitempty"`
	HandoverPath    string         `json:"handover_path,omitempty"`
	HandoverMargin  *int64         `json:"handover_margin,omitempty"`
	Rollover        bool           `json:"rollover,omitempty"`
	QuestionsWait   bool           `json:"questions_wait,omitempty"`
	PermissionsDeny bool           `json:"permissions_deny,omitempty"`
	PermissionsWait bool           `json:"permissions_wait,omitempty"`
	Revive          *launch.Recipe `json:"revive,omitempty"`
	// Flags are kept while a revival or a rollover may need them.
	Flags *launch.Flags `json:"flags,omitempty"`
}

// Name is a setting's keyword.
type Name string

// The settings.
const (
	Every       Name = "every"
	Budgeted    Name = "budget"
	Reserve     Name = "reserve"
	DoneWhen    Name = "done-when"
	Screen      Name = "hands"
	Workers     Name = "workers"
	Handover    Name = "handover"
	HandoverAt  Name = "handover-at"
	Questions   Name = "questions"
	Permissions Name = "permissions"
	Revive      Name = "revive"
)

// Names lists the settings in the order in which they are shown.
var Names = []Name{Every, Budgeted, Reserve, DoneWhen, Screen, Workers, Handover, HandoverAt, Questions, Permissions, Revive}

// Hands gives or withholds the screen. At Until it turns into its opposite.
type Hands struct {
	On    bool       `json:"on"`
	Until *time.Time `json:"until,omitempty"`
}

// Interval is the longest that an idle session goes without a try.
func (s Settings) Interval() time.Duration { return *cmp.Or(s.Every, new(45*time.Minute)) }

// Margin is how far before compaction the first handover is asked for.
func (s Settings) Margin() int64 { return *cmp.Or(s.HandoverMargin, new(int64(50_000))) }

// Parks reports whether a request for permission that gets no answer is kept for later.
func (s Settings) Parks() bool { return !s.PermissionsDeny && !s.PermissionsWait }

// Launches reports whether hookmgr may start a client for the session.
func (s Settings) Launches() bool { return s.Rollover || s.Revive != nil }

// Set carries out a command, and names the setting that it changed. Spent is what the goal has spent so far.
func (s *Settings) Set(command grammar.Command, spent Spent) Name {
	switch c := command.(type) {
	case grammar.Every:
		s.Every = &c.Interval
		return Every
	case grammar.Budget:
		s.setBudget(Spent{Tokens: c.Tokens, Cycles: c.Cycles, Money: meter.Money(c.Cents) * meter.Cent}, spent)
		return Budgeted
	case grammar.Reserve:
		s.Reserve = c.Percent
		return Reserve
	case grammar.DoneWhen:
		s.DoneWhen = c.Command
		return DoneWhen
	case grammar.Hands:
		if s.Hands = (&Hands{On: c.On}); c.End != nil && !c.End.Never {
			s.Hands.Until = &c.End.At
		}
		return Screen
	case grammar.Workers:
		s.MaxWorkers = c.Max
		return Workers
	case grammar.Handover:
		s.HandoverPath, s.Rollover = c.Path, c.Clear
		return Handover
	case grammar.HandoverAt:
		s.HandoverMargin = &c.Tokens
		return HandoverAt
	case grammar.Questions:
		s.QuestionsWait = c.Wait
		return Questions
	case grammar.Permissions:
		s.PermissionsDeny, s.PermissionsWait = c.Deny, c.Wait
		return Permissions
	}
	return ""
}

// SetRevive turns revival on, or with no recipe off.
func (s *Settings) SetRevive(recipe *launch.Recipe) { s.Revive = recipe }

// KeepFlags takes the flags for a launch from the client's command line, if one may be needed. Where
// they cannot be carried, no client is launched any more.
func (s *Settings) KeepFlags(args func() []string) (err error) {
	if !s.Launches() {
		s.Flags = nil
	} else if line := args(); len(line) > 0 {
		s.Flags, err = launch.FlagsOf(line)
	}
	if err != nil {
		s.Rollover, s.Revive, s.Flags = false, nil, nil
	}
	return err
}

// RevertHands turns a timed grant or ban of the screen into its opposite, and reports whether it did.
func (s *Settings) RevertHands(now time.Time) bool {
	due := s.Hands != nil && s.Hands.Until != nil && !now.Before(*s.Hands.Until)
	if due {
		s.Hands = &Hands{On: !s.Hands.On}
	}
	return due
}
