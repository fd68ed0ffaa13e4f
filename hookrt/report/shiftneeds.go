package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/settings"
	"github.com/hookmgr/hookmgr/policy/shift"
)

// findNeeds runs while the tasks are in the shift's own order.
func (r *Shift) findNeeds(s *shift.Shift, namesake bool, now time.Time) {
	need := func(kind NeedKind, count int, text string, commands ...string) {
		if namesake && len(commands) > 0 {
			// A name means the shift of the repository that it is typed in.
			commands = append([]string{"cd " + plain.ShellWord(s.Site.Project)}, commands...)
		}
		r.AddNeed("", Need{Kind: kind, Count: count, Text: text, Command: strings.Join(commands, " &&\n")})
	}
	alerts := r.Attention
	if r.Attention = []string{}; s.Trouble != nil {
		why := wording.Voice{Now: now}.Line(s.Trouble.Why)
		need(Blocker, 1, "the shift waits and tries again, since "+why)
		alerts = slices.DeleteFunc(alerts, func(text string) bool { return strings.Contains(text, why) })
	}
	for _, text := range alerts {
		need(Alert, 1, text)
	}

	goOn, over := goOn(s, now), s.Standing == goal.Closing || !s.Stands()
	var waiting []string
	for i, t := range r.Tasks {
		task, name := &s.Tasks[i], plain.ShellWord(*cmp.Or(t.Branch, &t.ID))
		place := s.Branch(task)
		if task.Kept {
			place += " and in " + s.Tree(task)
		}
		switch {
		case t.State == shift.Parked:
			commands := append([]string{"hookmgr manage " + name + " <instruction>"}, goOn...)
			switch why := task.Reason; {
			case why.Kind == note.ChangesCheck:
				commands = []string{"hookmgr approve " + name}
			case why.Kind == note.AwaitsAnswer:
				commands = []string{"hookmgr approvals"}
			case len(goOn) > 0 && (byLimit(why) || why.Kind == note.ShiftTurnedOff):
				commands = goOn
			}
			need(ParkedTask, 1, "“"+t.Name()+"” is parked on "+place+": "+plain.Line(*cmp.Or(t.Reason, new("")), 400), commands...)
		case t.State == shift.Carried && over:
			need(UnlandedTask, 1, "“"+t.Name()+"” is carried on "+place+": it cannot pass the check alone, and no task that needs it has merged")
		case t.State == shift.Queued && over:
			waiting = append(waiting, "“"+plain.Line(t.Name(), 50)+"”")
		}
	}
	if len(waiting) > 0 && s.Why.Kind == note.NothingLeft {
		need(WaitingTask, len(waiting), "left waiting behind a parked task: "+some(waiting))
	} else if len(waiting) > 0 {
		need(WaitingTask, len(waiting), "left waiting, since "+r.Reason+": "+some(waiting), goOn...)
	}
}

func byLimit(why *note.Note) bool { return why.Has(note.EndTime) || why.Has(note.BudgetSpent) }

// goOn returns the commands after which a shift works on its queue again, with as much budget as before.
func goOn(s *shift.Shift, now time.Time) (commands []string) {
	manage := func(words string) {
		commands = append(commands, "hookmgr manage "+plain.ShellWord(s.Site.Branch)+" "+words)
	}
	if !now.Before(s.Until) {
		manage("for 2h")
	}
	if b := s.Limits.Budget; b != nil && (s.Why.Has(note.BudgetSpent) || b.UsedUp(s.Spent(), s.Price)) {
		for _, limit := range [...]settings.Spent{{Money: b.Limit.Money}, {Tokens: b.Limit.Tokens}, {Cycles: b.Limit.Cycles}} {
			if limit != (settings.Spent{}) {
				manage("budget " + plain.ShellWord(limit.String()))
			}
		}
	}
	// A new limit takes up a shift that a limit has stopped, and an instruction one that ran out of tasks.
	if s.Why.Kind != "" && s.Why.Kind != note.NothingLeft && (!byLimit(&s.Why) || len(commands) == 0) {
		manage("resume")
	}
	return commands
}
