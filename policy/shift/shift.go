// Package shift is a plan's queue: its tasks, their states, and what to launch, check or land next.
//
// Slow work is a step. A step is recorded before it starts, with the process that owns it, and can be done
// twice. So any process can take up a shift where a killed one left it.
package shift

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/meter"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/settings"
)

// Shift is the work on one plan, toward one branch.
type Shift struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	Site    Site   `json:"site"`
	Options `json:"options"`

	// Standing is active, paused, closing or ended. A closing shift begins no task. Why is the reason for the last two.
	Standing goal.Standing `json:"standing"`
	Why      note.Note     `json:"why,omitzero"`
	Started  time.Time     `json:"started"`
	Since    time.Time     `json:"since"`
	// Resumes is the end of a timed pause.
	Resumes *time.Time `json:"resumes,omitempty"`
	// Revision counts the operator's changes to what workers follow.
	Revision int `json:"revision"`

	Tasks   []Task   `json:"tasks"`
	Trouble *Trouble `json:"trouble,omitempty"`
	// Price and Quota are the latest that a worker has seen.
	Price meter.Money  `json:"price,omitempty"`
	Quota *meter.Quota `json:"quota,omitempty"`

	// Away spares each new worker the wait for an answer that another has not had.
	Away bool `json:"away,omitempty"`

	// Changes have yet to be given to the on-task command. Step is that, or the tidying at the end.
	Changes []Change   `json:"changes,omitempty"`
	Step    *Step      `json:"step,omitempty"`
	Alerts  alert.List `json:"alerts,omitempty"`
}

// Site is where a shift works.
type Site struct {
	// Project is the top of the operator's checkout, and Repository the git folder that all worktrees share.
	Project    string `json:"project"`
	Repository string `json:"repository"`
	// Trees holds the shift's worktrees.
	Trees string `json:"trees"`
	// Plan is relative to Project if it lies in it, and "-" for standard input.
	Plan   string `json:"plan"`
	Branch string `json:"branch"`
	// Base is the commit that the branch began at.
	Base string `json:"base"`
}

// Options are what the operator has asked for.
type Options struct {
	// Check is empty for `--check none`. It and Setup run in Folder, relative to a worktree's top.
	Check      string        `json:"check"`
	Setup      string        `json:"setup,omitempty"`
	Folder     string        `json:"folder,omitempty"`
	CheckLimit time.Duration `json:"check_limit"`
	OnTask     string        `json:"on_task,omitempty"`
	Workers    int           `json:"workers"`
	Mode       caller.Mode   `json:"mode"`
	Model      string        `json:"model,omitempty"`
	Until      time.Time     `json:"until"`
	// Limits holds the budget and the reserve.
	Limits settings.Settings `json:"limits,omitzero"`
	Zone   string            `json:"zone,omitempty"`
}

// Inputs are the bulky part of a shift, which only its steps read.
type Inputs struct {
	// Env is the evening's environment, and Withheld the names of the credentials left out of it.
	Env      []string `json:"env"`
	Withheld []string `json:"withheld,omitempty"`
	// Identity is added for git, if the operator has given it no name.
	Identity []string `json:"identity,omitempty"`
	// Client is the path of `claude`.
	Client  string            `json:"client"`
	Context string            `json:"context,omitempty"`
	Tracker bool              `json:"tracker,omitempty"`
	Texts   map[string]string `json:"texts"`
	// Included are the files of .worktreeinclude, and Configuration the client's untracked ones, which only workers get.
	Included      []string `json:"included,omitempty"`
	Configuration []string `json:"configuration,omitempty"`
	// Byproducts are the files that setup and the check make or change by themselves, with a changed one's content.
	Byproducts map[string]string `json:"byproducts,omitempty"`
	// Former are commits that the shift's branch had before it was deleted and made again.
	Former []string `json:"former,omitempty"`
}

// Change is a task's coming into a state.
type Change struct {
	Task   string     `json:"task"`
	State  State      `json:"state"`
	Reason *note.Note `json:"reason,omitempty"`
}

// Name is what the operator calls the shift.
func (s *Shift) Name() string { return filepath.Base(s.Site.Project) }

// Stands reports whether the shift has yet to end.
func (s *Shift) Stands() bool { return s.Standing != goal.Ended }

// Task returns the task with an id, or nil.
func (s *Shift) Task(id string) *Task {
	if i := slices.IndexFunc(s.Tasks, func(t Task) bool { return t.ID == id }); i >= 0 {
		return &s.Tasks[i]
	}
	return nil
}

// Where returns the tasks that match, in file order.
func (s *Shift) Where(match func(*Task) bool) (found []*Task) {
	for i := range s.Tasks {
		if match(&s.Tasks[i]) {
			found = append(found, &s.Tasks[i])
		}
	}
	return found
}

// In returns the tasks that are in one of the states.
func (s *Shift) In(states ...State) []*Task {
	return s.Where(func(t *Task) bool { return slices.Contains(states, t.State) })
}

// Spent is what all of its workers have spent.
func (s *Shift) Spent() (sum settings.Spent) {
	for i := range s.Tasks {
		sum = sum.Plus(s.Tasks[i].Spent())
	}
	return sum
}

// Complete reports whether every task that was to be done has merged.
func (s *Shift) Complete() bool { return len(s.In(Merged, Skipped)) == len(s.Tasks) }

// Tree is the folder of a task's worktree.
func (s *Shift) Tree(t *Task) string { return filepath.Join(s.Site.Trees, t.Key) }

// CheckTree is the folder of the worktree in which hookmgr merges and checks.
func (s *Shift) CheckTree() string { return filepath.Join(s.Site.Trees, "check") }
