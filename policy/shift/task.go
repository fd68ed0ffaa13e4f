package shift

import (
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/settings"
)

// State is how a task stands.
type State string

// The states of a task.
const (
	Queued   State = "queued"
	Working  State = "working"
	Checking State = "checking"
	// Carried cannot be green alone, and lands with the first task that needs it.
	Carried State = "carried"
	Merged  State = "merged"
	Parked  State = "parked"
	Skipped State = "skipped"
)

// States lists them in the order in which they are counted.
var States = []State{Merged, Carried, Checking, Working, Parked, Queued, Skipped}

// Task is one unit of a plan, and the work on it so far.
type Task struct {
	ID    string   `json:"id"`
	Title string   `json:"title"`
	After []string `json:"after,omitempty"`
	Issue *int64   `json:"issue,omitempty"`
	// Mentions are the words of the check command that its text has too.
	Mentions []string `json:"mentions,omitempty"`

	State  State      `json:"state"`
	Reason *note.Note `json:"reason,omitempty"`
	Step   *Step      `json:"step,omitempty"`

	// Key names its worktree and its branch, from its first claim on.
	Key string `json:"key,omitempty"`
	// Kept means that its worktree has outlived an attempt, since it holds work that the branch does not.
	Kept bool `json:"kept,omitempty"`
	// Carries are the carried tasks that it builds on.
	Carries []string `json:"carries,omitempty"`
	// Attempt is set from a claim until the worker is stopped and its worktree removed.
	Attempt *Attempt `json:"attempt,omitempty"`
	// Claim is the worker's word that is being proved, or was. Candidate is the commit that would land.
	Claim     *Claim     `json:"claim,omitempty"`
	Candidate *Candidate `json:"candidate,omitempty"`
	// Unsettled means that a landing went wrong, and may have moved the branch all the same. Only another can tell.
	Unsettled bool `json:"unsettled,omitempty"`
	// Problem is what a worker has to mend, and Instructions what the operator has added.
	Problem      *Problem `json:"problem,omitempty"`
	Instructions []string `json:"instructions,omitempty"`
	// Approved are the versions of guarded files that the operator has let through.
	Approved []File `json:"approved,omitempty"`
	// Failures counts the worker's false claims, and Faults the steps that went wrong through no fault of the worker's.
	Failures int `json:"failures,omitempty"`
	Faults   int `json:"faults,omitempty"`

	// Session is its last worker. Earlier and Took are the sums over the attempts that have ended.
	Session string         `json:"session,omitempty"`
	Earlier settings.Spent `json:"spent,omitzero"`
	Took    time.Duration  `json:"took,omitempty"`
}

// Attempt is one worker's go at a task.
type Attempt struct {
	// Journal finds the worker, whichever session its goal is in by now.
	Journal string    `json:"journal"`
	Since   time.Time `json:"since"`
	// Prepared means that its worktree is ready, and may hold work.
	Prepared bool   `json:"prepared,omitempty"`
	Worker   Report `json:"worker,omitzero"`
}

// Problem is why a task came back to its worker.
type Problem struct {
	Why note.Note `json:"why"`
	// Output is the end of the check's, and Conflicts the files that a merge left for the worker.
	Output    string   `json:"output,omitempty"`
	Conflicts []string `json:"conflicts,omitempty"`
}

// Action is a kind of slow work.
type Action string

// The actions, in the order of a task's life.
const (
	// Prepare makes the task's worktree, with the tip and the carried tasks merged in.
	Prepare Action = "prepare"
	Launch  Action = "launch"
	// Merge commits what the worker left, merges the tip into it, and makes the candidate.
	Merge    Action = "merge"
	Check    Action = "check"
	CheckTip Action = "check-tip"
	Land     Action = "land"
	// Return puts the merge in the worker's tree, and tells the worker of the problem.
	Return Action = "return"
	// Close stops the worker, keeps its work on the branch unless it has landed, and removes its worktree.
	Close Action = "close"

	// Notify gives the oldest change to the on-task command, and Tidy removes the check's worktree.
	Notify Action = "notify"
	Tidy   Action = "tidy"
)

// Step is an action that has been decided on. Until it has an owner, it has yet to begin.
type Step struct {
	Action Action         `json:"action"`
	Owner  caller.Process `json:"owner,omitzero"`
}

func (st *Step) is(actions ...Action) bool { return st != nil && slices.Contains(actions, st.Action) }

// proving holds for at most one task at a time, so that the tip stays as it is from a merge to its landing.
func (t *Task) proving() bool { return t.Step.is(Merge, Check, CheckTip, Land) }

// settles holds while the task waits to learn whether it has landed. Nothing else becomes of it until then.
func (t *Task) settles() bool { return t.Unsettled && t.State == Checking }

// HasWorker reports whether the task has a session that can be given more to do. What it did during its landing would go with its worktree.
func (t *Task) HasWorker() bool { return t.Attempt != nil && !t.Step.is(Land, Close) && !t.Unsettled }

func (t *Task) do(action Action) { t.Step = &Step{Action: action} }

// Spent is what all of the task's workers have spent.
func (t *Task) Spent() settings.Spent {
	if t.Attempt == nil {
		return t.Earlier
	}
	return t.Earlier.Plus(t.Attempt.Worker.Spent)
}

// Conflicts are the files whose markers its worker has yet to be seen to remove.
func (t *Task) Conflicts() []string {
	if t.Problem == nil {
		return nil
	}
	return t.Problem.Conflicts
}

// Branch is the task's own, or "" before its first claim.
func (s *Shift) Branch(t *Task) string {
	if t.Key == "" {
		return ""
	}
	return s.Site.Branch + "-" + t.Key
}

// Needed reports whether a task that is still to be done comes after t.
func (s *Shift) Needed(t *Task) bool {
	return slices.ContainsFunc(s.In(Queued, Parked), func(other *Task) bool { return slices.Contains(other.After, t.ID) })
}

// Awaited returns the tasks that have to merge, or be carried, before t can begin.
func (s *Shift) Awaited(t *Task) (tasks []*Task) {
	for _, id := range t.After {
		if before := s.Task(id); before != nil && before.State != Merged && before.State != Carried && before.State != Skipped {
			tasks = append(tasks, before)
		}
	}
	return tasks
}

// Landing returns the tasks that land with t: those that it carries, and then itself.
func (s *Shift) Landing(t *Task) []*Task {
	return append(s.Where(func(other *Task) bool { return other.State == Carried && slices.Contains(t.Carries, other.ID) }), t)
}

// set changes a task's state, and queues that for the on-task command.
func (s *Shift) set(t *Task, state State, reason *note.Note) {
	if state != t.State && s.OnTask != "" {
		s.Changes = append(s.Changes, Change{t.ID, state, reason})
	}
	t.State, t.Reason = state, reason
}

// release gives a task a state in which it has no worker.
func (s *Shift) release(t *Task, state State, reason *note.Note) {
	if s.set(t, state, reason); t.Attempt != nil || state == Merged {
		t.do(Close)
	}
}
