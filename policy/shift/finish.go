package shift

import (
	"cmp"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/settings"
)

// maxFailures is how many false claims park a task.
const maxFailures = 3

// Result is how a job went. Fields that its action does not give are empty.
type Result struct {
	Job
	// Err means that the step itself went wrong.
	Err *note.Note
	// Conflicts are the files that a merge left for the worker.
	Conflicts []string
	Work      Work
	// Failed is the end of the output of a check that did not pass.
	Failed *string
	// TipMoved means that somebody else has committed to the shift's branch. CheckedOut is where they have it checked out.
	TipMoved   bool
	CheckedOut string
	// Spent is the final figure of a worker that has been stopped.
	Spent *settings.Spent
}

// Abandons reports whether a job's result is no longer wanted, so that it may be cut short.
func (s *Shift) Abandons(job Job) bool {
	t := s.Task(job.Task)
	if t == nil || !t.Step.is(Merge, Check, CheckTip) {
		return false
	}
	return s.Halts(t) || t.Attempt != nil && !t.Claim.Same(t.Attempt.Worker.Claim)
}

// Finish takes the result of a job, after the workers have been observed, and decides the task's next step.
func (s *Shift) Finish(r Result, now time.Time) {
	if r.Task == "" {
		s.finishOwn(r, now)
		return
	}
	t, abandoned := s.Task(r.Task), s.Abandons(r.Job)
	if t.Step = nil; abandoned {
		return
	} else if r.Err != nil && r.Action != Close {
		s.fault(t, r.Action, *r.Err, now)
		return
	}
	switch r.Action {
	case Prepare:
		if t.Attempt.Prepared = true; len(r.Conflicts) > 0 {
			t.Problem = conflict(append(t.Conflicts(), r.Conflicts...))
		}
		t.do(Launch)
	case Merge:
		s.merged(t, r)
	case Check:
		s.checked(t, r.Failed)
	case CheckTip:
		s.checkedTip(t, r.Failed, now)
	case Land:
		s.landed(t, r, now)
	case Return:
		s.set(t, Working, &t.Problem.Why)
	case Close:
		s.closed(t, r, now)
	default:
	}
}

func (s *Shift) finishOwn(r Result, now time.Time) {
	if s.Step = nil; r.Err != nil {
		s.Alerts.Raise(alert.Fault, string(r.Action), *r.Err, now)
	}
	if r.Action == Notify {
		s.Changes = s.Changes[1:]
	} else if s.idle() {
		s.end(now)
	}
}

func conflict(files []string) *Problem {
	return &Problem{Why: note.Conflict.With(list(files)), Conflicts: files}
}

func list(files []string) string { return note.Excerpt(strings.Join(files, ", ")) }

// merged decides whether what the worker left is worth a check.
func (s *Shift) merged(t *Task, r Result) {
	work := r.Work
	t.Candidate = work.candidate(s.Site.Plan)
	switch guarded := s.guarded(t, work.Files); {
	case len(work.Unresolved) > 0:
		s.fail(t, Problem{Why: note.MarkersLeft.With(list(work.Unresolved)), Conflicts: work.Unresolved})
	case len(work.Nested) > 0:
		s.fail(t, Problem{Why: note.InSubmodule.With(list(work.Nested))})
	case len(r.Conflicts) > 0:
		// Each conflict follows another task's landing, so they come to an end by themselves.
		s.sendBack(t, conflict(r.Conflicts))
	case t.Candidate.Stat.Files == 0:
		s.fail(t, Problem{Why: note.NoChange.With()})
	case len(guarded) > 0:
		t.Candidate.Guarded = guarded
		s.release(t, Parked, new(note.ChangesCheck.With(list(paths(guarded)), t.ID)))
	case s.Check == "":
		t.Candidate.Unchecked = true
		t.do(Land)
	default:
		t.do(Check)
	}
}

func (s *Shift) checked(t *Task, failed *string) {
	if failed == nil {
		t.do(Land)
		return
	}
	t.Problem = &Problem{Why: note.CheckFailed.With(Gist(*failed)), Output: *failed}
	t.do(CheckTip)
}

// checkedTip lays a failed check at the task's door only if the tip passes without it.
func (s *Shift) checkedTip(t *Task, failed *string, now time.Time) {
	if failed != nil {
		t.Problem = nil
		s.wait(CheckTip, note.TipFails.With(Gist(*failed)), now)
		return
	}
	if s.Trouble.stopsChecks() {
		s.endTrouble()
	}
	if t.Claim.Word == goal.TestsFirst && s.Needed(t) {
		t.Problem = nil
		s.release(t, Carried, nil)
	} else {
		s.fail(t, *t.Problem)
	}
}

// Gist is the line of a check's output that says the most: the first that names a failure, or else the last.
func Gist(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	for _, line := range lines {
		if lower := strings.ToLower(line); strings.Contains(lower, "fail") || strings.Contains(lower, "error") {
			return note.Excerpt(line)
		}
	}
	return note.Excerpt(strings.Join(lines[max(len(lines)-2, 0):], " "))
}

// fail counts a false claim.
func (s *Shift) fail(t *Task, problem Problem) {
	if t.Failures++; t.Failures < maxFailures {
		s.sendBack(t, &problem)
		return
	}
	t.Problem = &problem
	s.release(t, Parked, new(note.FailedOften.Because(problem.Why).Of(maxFailures)))
}

// sendBack has the problem mended by the same worker, or by a new one if the task has none.
func (s *Shift) sendBack(t *Task, problem *Problem) {
	if t.Problem = problem; t.Attempt == nil {
		s.set(t, Queued, &problem.Why)
	} else {
		t.do(Return)
	}
}

func (s *Shift) landed(t *Task, r Result, now time.Time) {
	if t.Unsettled = false; r.CheckedOut != "" {
		s.wait(Land, note.BranchCheckedOut.With(s.Site.Branch, r.CheckedOut), now)
	}
	if r.CheckedOut != "" || r.TipMoved {
		return
	}
	if s.Trouble.stopsChecks() {
		s.endTrouble()
	}
	for _, with := range s.Landing(t) {
		var reason *note.Note
		if with.Problem = nil; with != t {
			with.Candidate, reason = &Candidate{Commit: t.Candidate.Commit}, new(note.LandedWith.With(t.ID))
		} else if t.Candidate.Unchecked {
			reason = new(note.Unchecked.With())
		}
		s.release(with, Merged, reason)
	}
}

func (s *Shift) closed(t *Task, r Result, now time.Time) {
	if a := t.Attempt; a != nil {
		t.Kept = r.Err != nil && a.Prepared && t.State != Merged
		t.Earlier, t.Took, t.Attempt = t.Earlier.Plus(*cmp.Or(r.Spent, &a.Worker.Spent)), t.Took+now.Sub(a.Since), nil
	}
	if r.Err != nil {
		s.Alerts.Raise(alert.Fault, t.ID, *r.Err, now)
	}
}
