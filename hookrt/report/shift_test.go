package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/settings"
	"github.com/hookmgr/hookmgr/policy/shift"
)

func shiftOf(tasks ...shift.Task) *shift.Shift {
	return &shift.Shift{
		ID: "shop-1", Site: shift.Site{Project: "/my shop", Branch: "night"}, Standing: goal.Active, Started: minute(0), Since: minute(30),
		Options: shift.Options{Until: minute(480)}, Tasks: tasks,
	}
}

func verdictOn(s Shift) Report {
	r := Report{Shifts: []Shift{s}}
	r.Conclude()
	return r
}

func TestCommandOfAParkedTaskQueuesItInAnActiveShift(t *testing.T) {
	blocked, off, late := note.AgentBlocked.With("no key"), note.ShiftTurnedOff.With(), note.EndTime.With().At(minute(480))
	spent, dollars := note.BudgetSpent.With("all"), settings.Spent{Money: 2_500_000}
	for name, c := range map[string]struct {
		task, shift note.Note
		budget      settings.Spent
		minute      int
	}{
		"blocked":                        {blocked, note.NothingLeft.With(), settings.Spent{}, 60},
		"blocked, read in the morning":   {blocked, note.NothingLeft.With(), settings.Spent{}, 600},
		"blocked, then off":              {blocked, off, settings.Spent{}, 600},
		"cut short by the end":           {late, late, settings.Spent{}, 600},
		"cut short by off":               {off, off, settings.Spent{}, 60},
		"cut short by money":             {spent, spent, dollars, 60},
		"cut short by money, read later": {spent, spent, dollars, 600},
		"cut short by other budgets":     {spent, spent, settings.Spent{Tokens: 1_200_000, Cycles: 1}, 60},
	} {
		s, now := shiftOf(shift.Task{ID: "1", Key: "1-ab", State: shift.Parked, Reason: &c.task, Earlier: c.budget}), minute(c.minute)
		if s.Standing, s.Why = goal.Ended, c.shift; c.budget != (settings.Spent{}) {
			s.Limits.Budget = &settings.Budget{Limit: c.budget}
		}
		script := verdictOn(BuildShift(s, false, minute(0), now)).Needs[0].Command
		for line := range strings.SplitSeq(strings.ReplaceAll(script, "'", ""), " &&\n") {
			var err error
			if words, whole := strings.CutPrefix(line, "hookmgr manage night "); !whole {
				_, err = s.Instruct(shift.Named([]*shift.Shift{s}, strings.Fields(line)[2], "")[0].Task.ID, "go on", now)
			} else if command, misread := grammar.Parse(words, grammar.Context{Now: now, Managed: true}); shift.Takes(command) {
				err = s.Steer(command, now)
			} else {
				err = fmt.Errorf("it is read as %T (%w)", command, misread)
			}
			if err != nil {
				t.Errorf("%s: %s: %v", name, line, err)
			}
		}
		if _, limited := s.LimitReached(now); limited || s.Standing != goal.Active || s.Tasks[0].State != shift.Queued {
			t.Errorf("%s: after %q the shift is %s, and the task %s", name, script, s.Standing, s.Tasks[0].State)
		}
	}
}

func TestShiftsNeeds(t *testing.T) {
	s := shiftOf(shift.Task{ID: "1", Key: "1-ab", State: shift.Carried}, shift.Task{ID: "2", State: shift.Queued}, shift.Task{ID: "3", State: shift.Skipped})
	wanted := func() string { return verdictOn(BuildShift(s, false, minute(0), minute(60))).Wanted() }
	if got := wanted(); got != "Nothing needs you." {
		t.Errorf("while it works: %s", got)
	}
	s.Trouble = &shift.Trouble{Why: note.TipFails.With("no disk"), Action: shift.CheckTip}
	s.Alerts.Raise(alert.Obstacle, "", note.ShiftWaitsAlert.Because(s.Trouble.Why), minute(40))
	s.Alerts.Raise(alert.Fault, "", note.OnTaskAlert.With("1", "carried", "no gh"), minute(41))
	if got := wanted(); got != "Needs you: 1 blocker, 1 alert." {
		t.Errorf("in trouble: %s", got)
	}
	s.Standing, s.Why, s.Trouble = goal.Ended, note.ShiftTurnedOff.With(), nil
	s.Alerts.ClearAll()
	r := verdictOn(BuildShift(s, true, minute(0), minute(60)))
	if r.Verdict != "Needs you: 1 unlanded task, 1 waiting task. The shift merged 0 of 2 tasks in 30m." || len(r.Shifts[0].Alerts) != 2 ||
		r.Needs[1].Command != "cd '/my shop' &&\nhookmgr manage night resume" {
		t.Errorf("after its end: %s %+v %+v", r.Verdict, r.Needs, r.Shifts[0].Alerts)
	}
}

func TestWorkersShareAnOutageAndAnAlert(t *testing.T) {
	s := BuildShift(shiftOf(shift.Task{ID: "1", State: shift.Queued}), false, minute(0), minute(60))
	present := &Present{View: wording.View{State: policy.Working, Attention: []string{"ticks stopped"}}, Live: true}
	for task, entries := range []string{
		"0 started working; 10 outage retrying; 20 armed working; 30 denied working",
		"0 started working; 5 denied working; 12 outage retrying; 25 armed working",
		"0 started working; 40 outage retrying; 45 armed working",
	} {
		worker, _ := Build(journal(entries), present, minute(0), minute(60))
		s.AddWorker(fmt.Sprint(task), worker, true)
	}
	var got []any
	for _, o := range s.Outages {
		got = append(got, minutes(o.From), minutes(o.To))
	}
	for _, n := range s.Denials {
		got = append(got, "task "+n.Task)
	}
	if got, want := fmt.Sprint(got, s.Attention), "[10 25 40 45 task 1 task 0] [task 0: ticks stopped]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOpenRequestIsItsSessionsOnlyNeed(t *testing.T) {
	view := wording.View{Objective: "ship", State: policy.Blocked, Reason: "waiting on permission", Attention: []string{"a-1 is open"}, Asks: []string{"a-1 is open"}}
	if s, _ := Build(journal("0 started working; 30 alert blocked"), &Present{View: view, Live: true, Asking: true}, minute(0), minute(60)); len(s.Attention) > 0 {
		t.Errorf("it also needs %q", s.Attention)
	}
	if view.State = policy.Ended; fmt.Sprint(Needs(view)) != "[a-1 is open]" {
		t.Errorf("after the end, status has %q", Needs(view))
	}
}
