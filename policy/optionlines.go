package policy

import (
	"cmp"
	"fmt"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
)

// optionLines describes the settings that differ from the defaults.
func (s *Session) optionLines(now time.Time) []string {
	o := s.Options
	var lines []string
	for _, option := range [...]struct {
		set  bool
		line func() string
	}{
		{o.Every != nil, o.everyLine},
		{o.Budget != nil, s.budgetLine},
		{o.DoneWhen != "", o.doneWhenLine},
		{o.Hands != nil, func() string { return o.handsLine(now) }},
		{o.MaxWorkers != nil, o.workersLine},
		{o.HandoverPath != "" || o.Rollover, o.handoverLine},
		{o.HandoverMargin != nil, o.marginLine},
		{o.QuestionsWait, o.questionsLine},
		{o.PermissionsDeny, o.permissionsLine},
		{o.Revive != nil, o.reviveLine},
	} {
		if option.set {
			lines = append(lines, option.line())
		}
	}
	return lines
}

func (o Options) everyLine() string {
	return "An idle session is nudged at least every " + clock.Length(o.every())
}

func (s *Session) budgetLine() string {
	b := s.Options.Budget
	if b == nil {
		return "No budget"
	}
	var used Spent
	if s.Goal != nil {
		used = b.used(s.Goal)
	}
	if used == (Spent{}) {
		return fmt.Sprintf("Budget: %s from now", b.Limit)
	}
	return fmt.Sprintf("Budget: %s, with %s used", b.Limit, used)
}

func (o Options) doneWhenLine() string {
	if o.DoneWhen == "" {
		return "No done-when command"
	}
	return "The goal ends when this exits 0 at a stop: `" + preview(o.DoneWhen) + "`"
}

func (o Options) handsLine(now time.Time) string {
	line := "Hands off: screen tools are denied"
	if o.Hands.On {
		line = "Hands on: the agent may use the screen"
	}
	if o.Hands.Until != nil {
		line += " until " + clock.Show(*o.Hands.Until, now)
	}
	return line
}

func (o Options) workersLine() string {
	if o.MaxWorkers == nil {
		return "Any number of workers"
	}
	return "At most " + count(*o.MaxWorkers, "worker") + " at a time"
}

func (o Options) handoverLine() string {
	line := "Handovers go to " + cmp.Or(o.HandoverPath, "the project's usual place")
	if o.Rollover {
		line += ", and a fresh background session then takes the goal"
	}
	return line
}

func (o Options) marginLine() string {
	return "The first handover is asked for " + clock.Tokens(valueOr(o.HandoverMargin, defaultMargin)) + " tokens before compaction"
}

func (o Options) questionsLine() string {
	if o.QuestionsWait {
		return "Questions wait for you"
	}
	return "Questions are declined, and kept for the report"
}

func (o Options) permissionsLine() string {
	if o.PermissionsDeny {
		return "Permission requests are denied, so that the work goes on"
	}
	return "Permission requests wait for you"
}

func (o Options) reviveLine() string {
	if o.Revive != nil {
		return "Revive on: a crashed session is resumed in the background"
	}
	return "Revive off"
}
