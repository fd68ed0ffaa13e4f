package shift

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/meter"
	"github.com/hookmgr/hookmgr/policy/note"
)

// These are the turns that a small sample of simulated shifts can miss.

func active(tasks ...Task) *Shift {
	return &Shift{Standing: goal.Active, Options: Options{Check: "./check.sh", Workers: 2, Until: evening.Add(8 * time.Hour)}, Tasks: tasks}
}

// checking is a task whose worker has handed it in, in a step of a living process if an action is given.
func checking(id string, action Action) Task {
	claim := &Claim{Word: goal.Done, At: evening}
	t := Task{ID: id, State: Checking, Claim: claim, Candidate: &Candidate{}, Attempt: &Attempt{Prepared: true, Worker: Report{Session: "s", Claim: claim}}}
	if action != "" {
		t.Step = &Step{Action: action, Owner: caller.Process{PID: 1}}
	}
	return t
}

// next decides so long after the evening, and lists the jobs.
func next(s *Shift, after time.Duration) string {
	var jobs []string
	for _, job := range s.Next(World{evening.Add(after), caller.Process{PID: 1}, func(caller.Process) bool { return true }, func() string { return "0123abcd" }}) {
		jobs = append(jobs, fmt.Sprint(job.Action, " ", job.Task))
	}
	return strings.Join(jobs, ", ")
}

func TestLandingThatWentWrongIsDoneAgain(t *testing.T) {
	s := active(checking("a", Check), checking("b", ""))
	s.Finish(Result{Job: Job{Action: Check, Task: "a"}}, evening)
	same(t, "after the check", next(s, 0), "land a")
	same(t, "it takes instructions", s.Task("a").HasWorker(), false)
	s.Finish(Result{Job: Job{Action: Land, Task: "a"}, Err: new(note.StepFailed.With())}, evening)
	same(t, "at once", next(s, 0), "")
	same(t, "it takes instructions meanwhile", s.Task("a").HasWorker(), false)
	same(t, "after the wait", next(s, firstWait), "land a")

	s.Tasks = s.Tasks[:1]
	s.Tasks[0].Faults = maxFaults - 1
	s.Finish(Result{Job: Job{Action: Land, Task: "a"}, Err: new(note.StepFailed.With())}, evening)
	same(t, "once it is parked", next(s, time.Hour), "close a")
	s.Finish(Result{Job: Job{Action: Close, Task: "a"}}, evening)
	_, err := s.Instruct("a", "", evening)
	same(t, "instruct", err, nil)
	same(t, "once it is taken up", next(s, time.Hour), "land a")
}

func TestApprovalAfterOffLandsNothingElse(t *testing.T) {
	guarded := Task{ID: "a", State: Parked, Reason: new(note.ChangesCheck.With()), Claim: &Claim{}, Candidate: &Candidate{}}
	s := active(guarded, checking("b", Check), checking("c", ""), Task{ID: "d", State: Queued})
	same(t, "off", s.Steer(grammar.Off{}, evening), nil)
	_, err := s.Approve("a", evening)
	same(t, "approve", err, nil)
	same(t, "workers are held", s.HoldsWorkers(), true)
	s.Finish(Result{Job: Job{Action: Check, Task: "b"}}, evening)
	same(t, "jobs", next(s, 0), "merge a, close b, close c")
}

func TestWorkerLostAfterItsClaimIsOneFault(t *testing.T) {
	s := active(checking("a", ""))
	s.Tasks[0].Attempt.Worker = Report{Lost: new(note.KeepsCrashing.With())}
	same(t, "jobs", next(s, 0), "close a")
	same(t, "state", s.Tasks[0].State, Queued)
}

func TestChangeAfterTheEndKeepsTheTicksComing(t *testing.T) {
	s := active(Task{ID: "a", State: Parked})
	s.OnTask, s.Standing, s.Why = "./tell", goal.Ended, note.ShiftTurnedOff.With()
	same(t, "before", s.NeedsTicks(), false)
	_, err := s.Instruct("a", "Try again.", evening)
	same(t, "instruct", err, nil)
	same(t, "after", s.NeedsTicks(), true)
	same(t, "jobs", next(s, 0), "notify ")
}

func TestReserveHoldsTheQueueUntilTheWindowResets(t *testing.T) {
	s := active(Task{ID: "a", State: Queued})
	s.Limits.Reserve, s.Quota = 20, &meter.Quota{SevenDay: &meter.Window{UsedPercent: 85, ResetsAt: evening.Add(time.Hour)}}
	same(t, "in the window", next(s, 0), "")
	same(t, "why", s.Hold(evening).Kind, note.Reserved)
	same(t, "after it", next(s, time.Hour), "prepare a")
}
