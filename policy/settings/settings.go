// Package settings is what the operator has set for one session. Settings may be given before a goal
// starts, and go with `off`.
package settings

import (
	"cmp"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/launch"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// Settings are a session's settings. The zero value is the default.
type Settings struct {
	Every           *time.Duration `json:"every,omitempty"`
	Budget          *Budget        `json:"budget,omitempty"`
	DoneWhen        string         `json:"done_when,omitempty"`
	Hands           *Hands         `json:"hands,omitempty"`
	MaxWorkers      *int           `json:"max_workers,omitempty"`
	HandoverPath    string         `json:"handover_path,omitempty"`
	HandoverMargin  *int64         `json:"handover_margin,omitempty"`
	Rollover        bool           `json:"rollover,omitempty"`
	QuestionsWait   bool           `json:"questions_wait,omitempty"`
	PermissionsDeny bool           `json:"permissions_deny,omitempty"`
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
var Names = []Name{Every, Budgeted, DoneWhen, Screen, Workers, Handover, HandoverAt, Questions, Permissions, Revive}

// Spent is an amount of work.
type Spent struct {
	Tokens int64 `json:"tokens,omitempty"`
	Cycles int64 `json:"cycles,omitempty"`
}

// String writes the measures that are not zero.
func (s Spent) String() string {
	tokens, cycles := clock.Tokens(s.Tokens)+" tokens", plain.Count(s.Cycles, "cycle")
	switch {
	case s.Cycles == 0:
		return tokens
	case s.Tokens == 0:
		return cycles
	}
	return cycles + " and " + tokens
}

// Budget limits the work done since it was set. A measure that is not limited is absent from Limit.
type Budget struct {
	Limit Spent `json:"limit"`
	From  Spent `json:"from,omitzero"`
}

// Used is how much of a goal's spending counts against the budget.
func (b *Budget) Used(spent Spent) Spent {
	return Spent{Tokens: spent.Tokens - b.From.Tokens, Cycles: spent.Cycles - b.From.Cycles}
}

// UsedUp reports whether there is a budget, and a goal's spending has reached it.
func (b *Budget) UsedUp(spent Spent) bool {
	if b == nil {
		return false
	}
	used := b.Used(spent)
	return b.Limit.Tokens > 0 && used.Tokens >= b.Limit.Tokens || b.Limit.Cycles > 0 && used.Cycles >= b.Limit.Cycles
}

// Hands gives or withholds the screen. At Until it turns into its opposite.
type Hands struct {
	On    bool       `json:"on"`
	Until *time.Time `json:"until,omitempty"`
}

// Interval is the longest that an idle session goes without a try.
func (s Settings) Interval() time.Duration { return *cmp.Or(s.Every, new(45*time.Minute)) }

// Margin is how far before compaction the first handover is asked for.
func (s Settings) Margin() int64 { return *cmp.Or(s.HandoverMargin, new(int64(50_000))) }

// Launches reports whether hookmgr may start a client for the session.
func (s Settings) Launches() bool { return s.Rollover || s.Revive != nil }

// Set carries out a command, and names the setting that it changed. Spent is what the goal has spent so far.
func (s *Settings) Set(command grammar.Command, spent Spent) Name {
	switch c := command.(type) {
	case grammar.Every:
		s.Every = &c.Interval
		return Every
	case grammar.Budget:
		s.setBudget(Spent{Tokens: c.Tokens, Cycles: c.Cycles}, spent)
		return Budgeted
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
		s.PermissionsDeny = c.Deny
		return Permissions
	}
	return ""
}

// setBudget replaces the limit on one measure, counted from now, or with none given removes them all.
func (s *Settings) setBudget(limit, spent Spent) {
	b := *cmp.Or(s.Budget, &Budget{})
	switch s.Budget = &b; {
	case limit.Tokens > 0:
		b.Limit.Tokens, b.From.Tokens = limit.Tokens, spent.Tokens
	case limit.Cycles > 0:
		b.Limit.Cycles, b.From.Cycles = limit.Cycles, spent.Cycles
	default:
		s.Budget = nil
	}
}

// RestartBudget makes the budget count from the start of a new goal.
func (s *Settings) RestartBudget() {
	if s.Budget != nil {
		s.Budget = &Budget{Limit: s.Budget.Limit}
	}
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
