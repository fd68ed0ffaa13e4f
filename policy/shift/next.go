package shift

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/meter"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/settings"
)

// World is what a decision knows beyond the shift.
type World struct {
	Now time.Time
	// Self is the process that will do the steps.
	Self  caller.Process
	Alive func(caller.Process) bool
	// NewID returns eight random hexadecimal digits.
	NewID func() string
}

// Job is a step for the deciding process to do.
type Job struct {
	Action Action
	// Task is empty for a step of the shift's own.
	Task string
	// Again means that a process died in this step.
	Again bool
}

// Observe takes each worker's report, which is nil if hookmgr has no session for it.
func (s *Shift) Observe(report func(journal string) *Report) {
	for _, t := range s.Where(func(t *Task) bool { return t.Attempt != nil && t.Attempt.Prepared }) {
		if a, r := t.Attempt, report(t.Attempt.Journal); r == nil {
			a.Worker = Report{Session: a.Worker.Session, Spent: a.Worker.Spent, Stopped: new(note.WorkerGone.With())}
		} else {
			if r.Away != a.Worker.Away {
				s.Away = r.Away
			}
			a.Worker, t.Session = *r, cmp.Or(r.Session, t.Session)
			s.Price, s.Quota = cmp.Or(r.Price, s.Price), cmp.Or(r.Quota, s.Quota)
		}
	}
}

// Next decides what is to be done now that the workers have been observed, and returns the steps that have no living owner.
func (s *Shift) Next(w World) (jobs []Job) {
	if why, reached := s.LimitReached(w.Now); reached {
		s.close(why, w.Now)
	} else if s.Standing == goal.Paused && s.Resumes != nil && !w.Now.Before(*s.Resumes) {
		s.reopen(w.Now)
		s.Revision++
	}
	unowned := func(step *Step) bool { return step != nil && (step.Owner == caller.Process{} || !w.Alive(step.Owner)) }
	for _, t := range s.Where(func(t *Task) bool { return t.Attempt != nil && !t.settles() }) {
		if t.Step == nil {
			s.follow(t, w.Now)
		} else if s.Standing != goal.Active && t.Step.is(Prepare, Launch) && !t.Attempt.Worker.arrived() && unowned(t.Step) {
			s.release(t, Queued, nil)
		}
	}
	s.forgetTrouble()
	s.claim(w)
	s.prove(w.Now)
	s.finishUp()
	if s.AwaitsOperator() {
		s.Alerts.Raise(alert.Parked, "", note.ShiftAsksAlert.With(s.Site.Branch, s.Tally()), w.Now)
	} else {
		s.Alerts.Clear(alert.Parked)
	}

	take := func(step *Step, task string) {
		if unowned(step) {
			jobs, step.Owner = append(jobs, Job{step.Action, task, step.Owner != caller.Process{}}), w.Self
		}
	}
	for _, t := range s.Tasks {
		take(t.Step, t.ID)
	}
	take(s.Step, "")
	return jobs
}

// LimitReached returns the end time or budget that keeps the shift from going on, if any.
func (s *Shift) LimitReached(now time.Time) (why note.Note, reached bool) {
	return (&goal.Goal{Until: &s.Until, Spent: s.Spent()}).LimitReached(s.Limits.Budget, s.Price, now)
}

// close lets what is under way come to its end, and begins nothing more.
func (s *Shift) close(why note.Note, now time.Time) {
	if s.Standing == goal.Active || s.Standing == goal.Paused {
		s.Standing, s.Why, s.Since = goal.Closing, why, now
	}
}

// off reports whether the operator has ended the shift, after which nothing more is checked.
func (s *Shift) off() bool { return s.Why.Kind == note.ShiftTurnedOff }

// Halts reports whether the operator's off keeps a task from landing. Only one that they have approved since has no worker, and goes on.
func (s *Shift) Halts(t *Task) bool {
	return s.off() || s.Why.Kind == note.ApprovedAfterOff && t.Attempt != nil
}

// follow acts on a worker's report.
func (s *Shift) follow(t *Task, now time.Time) {
	switch r := t.Attempt.Worker; {
	case s.Halts(t):
		s.release(t, Parked, new(note.ShiftTurnedOff.With()))
	case r.Claim != nil && r.Claim.Word != goal.Blocked:
		t.Claim = r.Claim
		s.set(t, Checking, nil)
	case r.Claim != nil && r.Asks && s.Standing != goal.Closing:
		// It gives up its place, and stays for the answer.
		s.set(t, Parked, new(note.AwaitsAnswer.With(r.Claim.Summary)))
	case r.Claim != nil:
		s.release(t, Parked, new(note.AgentBlocked.With(r.Claim.Summary)))
	case r.Stopped != nil:
		if r.Stopped.Has(note.BudgetSpent) {
			s.close(*r.Stopped, now)
		}
		s.release(t, Parked, r.Stopped)
	case r.Lost != nil:
		s.fault(t, Launch, *r.Lost, now)
	case t.State != Working:
		s.set(t, Working, nil)
	}
}

// prove gives the check to the task that has waited longest for it.
func (s *Shift) prove(now time.Time) {
	waiting := s.Where(func(t *Task) bool { return t.State == Checking && t.Step == nil })
	free := len(s.Where((*Task).proving)) == 0 && (!s.Trouble.stopsChecks() || s.Trouble.due(now))
	switch unsettled := slices.IndexFunc(waiting, (*Task).settles); {
	case len(waiting) == 0 || s.Standing == goal.Paused:
	case unsettled >= 0:
		if free {
			waiting[unsettled].do(Land)
		}
	case s.off() || s.Standing == goal.Closing && s.Trouble.stopsChecks():
		why := s.Why
		if !s.off() {
			why = s.Trouble.Why
		}
		for _, t := range waiting {
			s.release(t, Parked, &why)
		}
	case free:
		slices.MinFunc(waiting, func(a, b *Task) int { return a.Claim.At.Compare(b.Claim.At) }).do(Merge)
	}
}

// ready returns the tasks that could begin.
func (s *Shift) ready() []*Task {
	open := map[string]bool{}
	for _, t := range s.In(Queued, Working, Checking, Parked) {
		open[t.ID] = true
	}
	return s.Where(func(t *Task) bool {
		return t.State == Queued && t.Attempt == nil && t.Step == nil && !slices.ContainsFunc(t.After, func(id string) bool { return open[id] })
	})
}

// Hold says why an active shift begins no task now. It has no kind if it does.
func (s *Shift) Hold(now time.Time) note.Note {
	quota := meter.Meter{Quota: s.Quota}
	quota.Take(nil, false, now)
	if name, window := quota.Reserved(s.Limits.Reserve, &s.Until); window != nil {
		return goal.Reserved(name, window).Why
	}
	if s.Trouble.stopsChecks() || s.Trouble != nil && !s.Trouble.due(now) {
		return s.Trouble.Why
	}
	return note.Note{}
}

// claim fills the free places, as long as the budget leaves every worker a last handover.
func (s *Shift) claim(w World) {
	if s.Standing != goal.Active || s.Hold(w.Now).Kind != "" {
		return
	}
	for _, t := range s.ready() {
		if busy := len(s.In(Working, Checking)); busy >= s.Workers || s.Limits.Budget.UsedUp(s.Spent(), meter.Money(busy+1)*s.Price) {
			return
		}
		if t.Unsettled {
			s.set(t, Checking, nil)
			continue
		}
		id := w.NewID()
		t.Key = cmp.Or(t.Key, Slug(t.ID)+"-"+id[:4])
		t.Attempt = &Attempt{Journal: journalPrefix + id, Since: w.Now, Prepared: t.Kept}
		for _, before := range s.In(Carried) {
			if slices.Contains(t.After, before.ID) {
				t.Carries = slices.Concat(t.Carries, before.Carries, []string{before.ID})
			}
		}
		t.Carries = slices.Compact(slices.Sorted(slices.Values(t.Carries)))
		s.set(t, Working, nil)
		t.do(Prepare)
	}
}

// Slug makes a name fit for a branch and a folder.
func Slug(name string) string {
	slug := plain.Pattern(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(name), "-")
	return cmp.Or(strings.Trim(plain.Head(slug, 40), "-"), "task")
}

// finishUp passes changes on, and ends a shift that has nothing more to do.
func (s *Shift) finishUp() {
	switch {
	case s.Step != nil:
	case len(s.Changes) > 0:
		s.Step = &Step{Action: Notify}
	case s.idle():
		s.Step = &Step{Action: Tidy}
	}
}

// NeedsTicks reports whether anything can come due. A task's state can change after the end, as by an instruction.
func (s *Shift) NeedsTicks() bool { return s.Stands() || len(s.Changes) > 0 }

func (s *Shift) idle() bool {
	busy := s.Where((*Task).busy)
	return len(busy)+len(s.Changes) == 0 && (s.Standing == goal.Closing || s.Standing == goal.Active && len(s.ready()) == 0)
}

// AwaitsOperator reports whether all that keeps the shift from its end is workers who wait for an answer.
func (s *Shift) AwaitsOperator() bool {
	busy := s.Where((*Task).busy)
	return s.Standing == goal.Active && len(busy) > 0 && len(s.ready()) == 0 &&
		!slices.ContainsFunc(busy, func(t *Task) bool { return t.State != Parked || t.Step != nil })
}

// end sums the shift up in one alert.
func (s *Shift) end(now time.Time) {
	if s.Standing == goal.Active {
		s.Why = note.NothingLeft.With()
	}
	s.Standing, s.Since, s.Trouble = goal.Ended, now, nil
	s.Alerts.ClearAll()
	if !s.off() {
		s.Alerts.Raise(alert.Ended, now.String(), note.ShiftEndedAlert.Because(s.Why, s.Tally(), s.Site.Branch, s.Used().String()), now)
	}
}

// Used is what the shift has spent, with no count of cycles unless the budget is in those.
func (s *Shift) Used() settings.Spent {
	spent := s.Spent()
	if b := s.Limits.Budget; b == nil || b.Limit.Cycles == 0 {
		spent.Cycles = 0
	}
	return spent
}

// Tally counts the tasks by state.
func (s *Shift) Tally() string {
	var counts []string
	for _, state := range States {
		if n := len(s.In(state)); n > 0 {
			counts = append(counts, strconv.Itoa(n)+" "+string(state))
		}
	}
	return strings.Join(counts, ", ")
}
