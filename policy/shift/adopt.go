package shift

import (
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plan"
	"github.com/hookmgr/hookmgr/policy/settings"
)

// Adopt starts a shift on a plan, or goes on with one from the plan as it now reads. What was parked is tried again.
// Landed reports whether a commit is still on the shift's branch.
func (s *Shift) Adopt(p plan.Plan, options Options, landed func(commit string) bool, now time.Time) {
	before := s.Tasks
	s.Tasks, s.Options = nil, options
	for _, planned := range p.Tasks {
		t := Task{ID: planned.ID, State: Queued}
		if planned.Skipped != nil {
			t.State = Skipped
		}
		if i := slices.IndexFunc(before, func(old Task) bool { return old.ID == planned.ID }); i >= 0 {
			if old := before[i]; old.busy() || old.continuesAs(planned) && (old.State != Merged || landed(old.Candidate.Commit)) {
				t = old
			}
			before = slices.Delete(before, i, i+1)
		}
		t.Title, t.After, t.Issue, t.Mentions = planned.Title, planned.After, planned.Issue, mentions(options.Check, planned.Title+"\n"+planned.Text)
		switch {
		case t.busy() || t.State == Merged:
		case planned.Skipped != nil:
			s.set(&t, Skipped, planned.Skipped)
		case t.State == Skipped:
			s.set(&t, Queued, nil)
		case t.State == Parked && t.Reason.Kind != note.ChangesCheck:
			s.retry(&t)
		}
		s.Tasks = append(s.Tasks, t)
	}
	// A task that has left the plan stays in sight while there is work on it, or the on-task command has yet to hear of it.
	for _, t := range before {
		unfinished, untold := t.Key != "" && t.State != Merged, slices.ContainsFunc(s.Changes, func(c Change) bool { return c.Task == t.ID })
		if !t.busy() && t.State != Merged && (unfinished || untold) {
			s.set(&t, Skipped, new(note.LeftThePlan.With()))
		}
		if t.busy() || unfinished || untold {
			s.Tasks = append(s.Tasks, t)
		}
	}
	if b := s.Limits.Budget; b != nil {
		s.Limits.Budget = &settings.Budget{Limit: b.Limit, From: s.Spent()}
	}
	s.Started, s.Revision, s.Away = now, s.Revision+1, false
	s.reopen(now)
}

func (t *Task) busy() bool { return t.Attempt != nil || t.Step != nil || t.State == Checking }

// continuesAs tells a task from another that has come by its number, in a plan that was written anew.
func (t *Task) continuesAs(planned plan.Task) bool { return t.Title == planned.Title || t.Issue != nil }

// Width is the most tasks that the order lets run side by side, if all take equally long.
func (s *Shift) Width() (widest int) {
	depths, widths := map[string]int{}, map[int]int{}
	var depth func(*Task) int
	depth = func(t *Task) int {
		if _, known := depths[t.ID]; !known {
			depths[t.ID] = 0
			for _, before := range s.Awaited(t) {
				depths[t.ID] = max(depths[t.ID], depth(before)+1)
			}
		}
		return depths[t.ID]
	}
	for _, t := range s.In(Queued, Working, Checking) {
		widths[depth(t)]++
		widest = max(widest, widths[depth(t)])
	}
	return widest
}
