// Package worktree does the steps of a shift that work on files: making a task's worktree, merging, checking and landing.
// Each can be done again after a kill.
package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/place"
	"github.com/hookmgr/hookmgr/policy/plan"
	"github.com/hookmgr/hookmgr/policy/shift"
)

// Trees are a shift's worktrees.
type Trees struct {
	Repo   git.Repo
	Shift  *shift.Shift
	Inputs shift.Inputs
	// Turn waits until no other check of the repository runs.
	Turn func(context.Context) (done func(), err error)
	// Echo shows setup and the check as they run. It may be nil.
	Echo io.Writer
}

func (w Trees) line() (git.Line, error) {
	line, err := w.Repo.Line(w.Shift.Site.Branch, w.Inputs.Former)
	if err == nil && line.Tip == "" {
		err = fmt.Errorf("the branch %s is gone. Running the same `hookmgr shift` makes it again", w.Shift.Site.Branch)
	}
	return line, err
}

// Prepare makes a task's worktree, and returns the files that have newly come into conflict there.
func (w Trees) Prepare(t *shift.Task) (conflicts []string, err error) {
	tree, branch := w.Shift.Tree(t), w.Shift.Branch(t)
	w.unlock(t)
	line, err := w.line()
	if err != nil {
		return nil, err
	}
	if own, err := w.Repo.Tip(branch); err != nil {
		return nil, err
	} else if own == "" {
		if err := w.Repo.Move(branch, "", line.Tip); err != nil {
			return nil, err
		}
	}
	var nested []string
	if t.Kept {
		if nested, err = w.save(t, line); err == nil {
			err = w.Repo.Reset(tree, "HEAD")
		}
	} else {
		err = w.Repo.Add(tree, branch)
	}
	if err != nil {
		return nil, err
	}
	var bases []git.Line
	for _, carried := range w.Shift.Landing(t) {
		if carried != t {
			bases = append(bases, git.Line{Tip: "refs/heads/" + w.Shift.Branch(carried)})
		}
	}
	for _, base := range append(bases, line) {
		_, more, err := w.Repo.Merge(tree, base)
		if err != nil {
			return nil, err
		}
		conflicts = append(conflicts, more...)
	}
	// A killed process may have made the merges.
	marked, err := w.Repo.Marked("refs/heads/"+branch, line.Tip, nil)
	if err == nil && len(nested) == 0 {
		err = w.Repo.Furnish(tree, slices.Concat(w.Inputs.Included, w.Inputs.Configuration))
	}
	if err != nil {
		return nil, err
	}
	conflicts = slices.Compact(slices.Sorted(slices.Values(append(conflicts, marked...))))
	// A conflict can be why setup fails, and only the worker can mend it. So can another worker's change.
	if output := w.run(tree, w.Shift.Setup); output != nil && len(conflicts)+len(bases) == 0 && t.Session == "" {
		return nil, fmt.Errorf("setup: %s", shift.Gist(*output))
	}
	return slices.DeleteFunc(conflicts, func(path string) bool { return slices.Contains(t.Conflicts(), path) }), nil
}

// unlock is for the steps in which a task's worker is at rest or gone, so that a lock there is a killed process's.
func (w Trees) unlock(t *shift.Task) {
	w.Repo.UnlockBranch(w.Shift.Branch(t))
	w.Repo.UnlockTree(w.Shift.Tree(t))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// save commits what a worker has left to the task's branch.
func (w Trees) save(t *shift.Task, line git.Line) (nested []string, err error) {
	w.unlock(t)
	return w.Repo.Save(w.Shift.Tree(t), w.Shift.Branch(t), shift.Unfinished(t), line, func(c git.Change) bool { return w.noWork(t, c) })
}

// noWork holds for the plan's ticks, the files that a worktree is given, and what setup and the check make by themselves.
func (w Trees) noWork(t *shift.Task, c git.Change) bool {
	if c.Path == w.Shift.Site.Plan && c.Before != "" && c.After != "" {
		before, _ := w.Repo.Content(c.Before)
		after, err := w.Repo.Content(c.After)
		return err == nil && shift.OnlyMarks(before, after)
	}
	made, byproduct := w.Inputs.Byproducts[c.Path]
	if c.Before != "" {
		return byproduct && made == c.After && made != ""
	}
	_, included := slices.BinarySearch(w.Inputs.Included, c.Path)
	given := included || slices.Contains(w.Inputs.Configuration, c.Path) || place.Within("/"+c.Path, path.Join("/", w.Shift.Folder, place.Folder))
	names := func(t *shift.Task) bool { return strings.Contains(t.Title+" "+w.Inputs.Texts[t.ID], path.Base(c.Path)) }
	return given || c.Path == w.Shift.Site.Plan || byproduct && (c.Nested || !slices.ContainsFunc(w.Shift.Landing(t), names))
}

// Merge saves a task's work, merges the tip into it away from the worker, and makes the commit that would land.
func (w Trees) Merge(t *shift.Task) (work shift.Work, conflicts []string, err error) {
	line, err := w.line()
	if work.Tip = line.Tip; err != nil {
		return work, nil, err
	}
	if t.Attempt != nil {
		if work.Nested, err = w.save(t, line); err != nil {
			return work, nil, err
		}
	}
	saved, err := w.Repo.Tip(w.Shift.Branch(t))
	if err != nil {
		return work, nil, err
	} else if saved == "" {
		return work, nil, fmt.Errorf("the branch %s is gone", w.Shift.Branch(t))
	}
	work.Merged = saved
	if work.Unresolved, err = w.Repo.Marked(saved, work.Tip, t.Conflicts()); err != nil || len(work.Unresolved)+len(work.Nested) > 0 {
		return work, nil, err
	}
	err = w.inCheckTree(saved, func(tree string) (err error) {
		if work.Merged, conflicts, err = w.Repo.Merge(tree, line); err == nil && len(conflicts) == 0 {
			work.Commit, err = w.Repo.Squash(tree, work.Tip, w.Shift.Message(t), w.Shift.Site.Plan, w.tick(t))
		}
		return err
	})
	if err != nil || len(conflicts) > 0 {
		return work, conflicts, err
	}
	changes, err := w.Repo.Diff(work.Tip, work.Commit)
	for _, c := range changes {
		work.Files = append(work.Files, shift.File{Path: c.Path, Content: c.After, Added: c.Added, Removed: c.Removed})
	}
	if err == nil && slices.ContainsFunc(changes, func(c git.Change) bool { return c.Removed > 0 && c.Path != w.Shift.Site.Plan }) {
		work.Patch, err = w.Repo.Patch(work.Tip, work.Commit)
	}
	return work, nil, err
}

// tick marks the landing tasks as done. The committed plan may differ from the one that was read, so each is found by its title too.
func (w Trees) tick(t *shift.Task) func(string) string {
	return func(text string) string {
		committed, _ := plan.Read(strings.TrimPrefix(text, "\uFEFF"), true)
		for _, landing := range w.Shift.Landing(t) {
			if slices.ContainsFunc(committed.Tasks, func(p plan.Task) bool { return p.ID == landing.ID && p.Title == landing.Title }) {
				text, _ = plan.Tick(text, landing.ID)
			}
		}
		return text
	}
}

// Land moves the shift's branch to a task's candidate, unless it is there already.
func (w Trees) Land(t *shift.Task) (tipMoved bool, checkedOut string, err error) {
	line, err := w.line()
	if err != nil {
		return false, "", err
	}
	if line.Tip != t.Candidate.Tip {
		landed, err := w.Repo.Has(line.Tip, t.Candidate.Commit)
		return !landed, "", err
	}
	if w.Shift.Halts(t) {
		// After off, the step only finds out whether a killed process had done it.
		return true, "", nil
	}
	if checkedOut, err = w.Repo.CheckedOut(w.Shift.Site.Branch); checkedOut != "" || err != nil {
		return false, checkedOut, err
	}
	return false, "", w.Repo.Move(w.Shift.Site.Branch, line.Tip, t.Candidate.Commit)
}

// Return gives a worker's tree the merge that was made of it.
func (w Trees) Return(t *shift.Task) error {
	tree := w.Shift.Tree(t)
	if t.Candidate.Commit == "" && t.Problem.Why.Kind != note.Conflict {
		// No merge was made, and a submodule there may hold work.
		return nil
	}
	w.unlock(t)
	if err := w.Repo.Reset(tree, t.Candidate.Merged); err != nil {
		return err
	}
	return w.Repo.Furnish(tree, nil)
}

// PutAway removes a task's worktree, once its branch holds all of the work there. A landed task's branch goes too.
func (w Trees) PutAway(t *shift.Task) error {
	tree := w.Shift.Tree(t)
	if t.State != shift.Merged && t.Attempt != nil && t.Attempt.Prepared && exists(tree) {
		// The work is kept even if the shift's branch is gone.
		line, _ := w.line()
		line.Tip = cmp.Or(line.Tip, "refs/heads/"+w.Shift.Branch(t))
		if nested, err := w.save(t, line); err != nil {
			return err
		} else if len(nested) > 0 {
			return fmt.Errorf("no commit holds the work in %s", strings.Join(nested, ", "))
		}
	}
	if t.State == shift.Merged && t.Attempt != nil {
		// Somebody may have edited there while the check ran. A worktree that is half removed has nothing to stage.
		late, _ := w.Repo.Stage(tree, "refs/heads/"+w.Shift.Branch(t))
		if i := slices.IndexFunc(late, func(c git.Change) bool { return !w.noWork(t, c) }); i >= 0 {
			return fmt.Errorf("%s was changed after the work that landed", late[i].Path)
		}
	}
	if err := w.Repo.Remove(tree); err != nil || t.State != shift.Merged {
		return err
	}
	if theirs, err := w.Repo.CheckedOut(w.Shift.Branch(t)); theirs != "" || err != nil {
		return err
	}
	w.unlock(t)
	return w.Repo.Delete(w.Shift.Branch(t))
}
