package wording

import (
	"cmp"
	"fmt"

	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/settings"
)

// settings describes those that differ from the defaults.
func (v Voice) settings() []string {
	lines := []string{}
	for _, name := range settings.Names {
		if line, set := v.setting(name); set {
			lines = append(lines, line)
		}
	}
	return lines
}

// setting describes one, and reports whether it differs from the default.
func (v Voice) setting(name settings.Name) (line string, set bool) {
	s := v.Session.Settings
	either := func(set bool, yes, no string) (string, bool) {
		if set {
			return yes, true
		}
		return no, false
	}
	switch name {
	case settings.Every:
		return "An idle session is nudged at least every " + clock.Length(s.Interval()), s.Every != nil
	case settings.Budgeted:
		return v.budget(), s.Budget != nil
	case settings.Reserve:
		return either(s.Reserve > 0, fmt.Sprintf("Reserve: %d%% of the subscription is left for you", s.Reserve), "No reserve")
	case settings.DoneWhen:
		return either(s.DoneWhen != "", "The goal ends when this exits 0 at a stop: `"+note.Excerpt(s.DoneWhen)+"`", "No done-when command")
	case settings.Screen:
		hands := cmp.Or(s.Hands, &settings.Hands{})
		if line, _ = either(hands.On, "Hands on: the agent may use the screen", "Hands off: screen tools are denied"); hands.Until != nil {
			line += " until " + clock.Show(*hands.Until, v.Now)
		}
		return line, s.Hands != nil
	case settings.Workers:
		return either(s.MaxWorkers != nil, "At most "+plain.Count(*cmp.Or(s.MaxWorkers, new(0)), "worker")+" at a time", "Any number of workers")
	case settings.Handover:
		line, _ = either(s.Rollover, ", and a fresh background session then takes the goal", "")
		return "Handovers go to " + cmp.Or(s.HandoverPath, "the project's usual place") + line, s.HandoverPath != "" || s.Rollover
	case settings.HandoverAt:
		return "The first handover is asked for " + clock.Tokens(s.Margin()) + " tokens before compaction", s.HandoverMargin != nil
	case settings.Questions:
		return either(s.QuestionsWait, "Questions wait for you", "Questions are declined, and kept for the report")
	case settings.Permissions:
		if s.Parks() {
			return "Permission requests that you do not answer are parked, so that the work goes on", false
		}
		line, _ = either(s.PermissionsDeny, "Permission requests are denied, so that the work goes on", "Permission requests wait for you")
		return line, true
	default:
		return either(s.Revive != nil, "Revive on: a crashed session is resumed in the background", "Revive off")
	}
}

func (v Voice) budget() string {
	switch g, b := v.Session.Goal, v.Session.Settings.Budget; {
	case b == nil:
		return "No budget"
	case g == nil || b.Used(g.Spent) == settings.Spent{}:
		return fmt.Sprintf("Budget: %s from now", b.Limit)
	default:
		return fmt.Sprintf("Budget: %s, with %s used", b.Limit, b.Used(g.Spent))
	}
}

func (v Voice) end() string {
	switch g := v.Session.Goal; {
	case g.Until != nil:
		return fmt.Sprintf("It runs until %s (in %s). `/manage off` ends it sooner.", clock.Show(*g.Until, v.Now), clock.Length(max(g.Until.Sub(v.Now), 0)))
	case g.Bounded(v.Session.Settings.Budget):
		return "It has no end time. `/manage off` ends it."
	}
	return "It runs until `/manage off`, and pauses after 24 hours with no word from you (`/manage until never` opts out)."
}
