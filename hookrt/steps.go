package hookrt

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/hookrt/worktree"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/shift"
	"github.com/hookmgr/hookmgr/statefile"
)

const onTaskLimit = time.Minute

// repo is the repository of a checkout, with git in an environment.
func (r *Runtime) repo(ctx context.Context, site shift.Site, env []string) git.Repo {
	return git.Repo{Project: checkoutOf(site), CommonDir: site.Repository, Env: env, Context: ctx, Lock: func() (func(), error) {
		return r.Store.Await(context.Background(), repositoryLock(site, "worktrees"))
	}}
}

// checkoutOf falls back on the main checkout, once a linked worktree that a shift was started in has been removed.
func checkoutOf(site shift.Site) string {
	if _, err := os.Stat(site.Project + "/.git"); err != nil {
		return strings.TrimSuffix(site.Repository, "/.git")
	}
	return site.Project
}

func repositoryLock(site shift.Site, what string) string {
	return fmt.Sprintf("%08x-%s", digest.Of(site.Repository), what)
}

func (r *Runtime) trees(ctx context.Context, s *shift.Shift, inputs shift.Inputs) worktree.Trees {
	return worktree.Trees{Repo: r.repo(ctx, s.Site, slices.Concat(inputs.Env, inputs.Identity)), Shift: s, Inputs: inputs,
		Turn: func(ctx context.Context) (func(), error) { return r.Store.Await(ctx, repositoryLock(s.Site, "check")) }}
}

// step does a job, with no lock on any state.
func (r *Runtime) step(ctx context.Context, s *shift.Shift, job shift.Job) (result shift.Result) {
	result.Job = job
	inputs, err := statefile.GetFile[shift.Inputs](r.Store, s.ID, statefile.InputsFile)
	t, trees := s.Task(job.Task), r.trees(ctx, s, inputs)
	if err == nil {
		err = r.do(trees, t, &result)
	}
	switch {
	case err == nil:
	case job.Action == shift.Notify:
		result.Err = new(note.OnTaskAlert.With(s.Changes[0].Task, string(s.Changes[0].State), note.Excerpt(err.Error())))
	case job.Action == shift.Close:
		result.Err = new(note.TreeKept.With(t.ID, s.Tree(t), note.Excerpt(err.Error())))
	default:
		result.Err = new(note.StepFailed.With(string(job.Action), note.Excerpt(err.Error())))
	}
	return result
}

func (r *Runtime) do(trees worktree.Trees, t *shift.Task, result *shift.Result) (err error) {
	switch s := trees.Shift; result.Action {
	case shift.Prepare:
		result.Conflicts, err = trees.Prepare(t)
	case shift.Launch:
		err = r.launchWorker(s, t, trees.Inputs, result.Again)
	case shift.Merge:
		result.Work, result.Conflicts, err = trees.Merge(t)
	case shift.Check:
		result.Failed, err = trees.Check(t.Candidate.Commit)
	case shift.CheckTip:
		result.Failed, err = trees.Check(t.Candidate.Tip)
	case shift.Land:
		if result.Again {
			trees.Repo.UnlockBranch(s.Site.Branch)
		}
		result.TipMoved, result.CheckedOut, err = trees.Land(t)
	case shift.Return:
		err = r.sendBack(trees, t)
	case shift.Close:
		if result.Spent, err = r.stopWorker(s, t, trees.Inputs); err == nil {
			err = cmp.Or(r.keepHandover(s, t), trees.PutAway(t))
		}
	case shift.Notify:
		err = r.notify(s, s.Changes[0])
	case shift.Tidy:
		err = trees.Tidy()
	}
	return err
}

// notify gives a change to the on-task command, as one line of JSON.
func (r *Runtime) notify(s *shift.Shift, change shift.Change) error {
	t := s.Task(change.Task)
	if t == nil || s.OnTask == "" {
		return nil
	}
	voice := wording.Voice{Now: r.Now()}
	row := voice.Result(s, t)
	if row.State, row.Reason = change.State, nil; change.Reason != nil {
		row.Reason = new(voice.Text(*change.Reason))
	}
	if change.State != shift.Merged {
		row.Branch, row.Commit, row.Diffstat = new(s.Branch(t)), nil, nil
	}
	line, err := json.Marshal(row)
	if err == nil {
		_, err = proc.Command{Args: []string{"/bin/sh", "-c", s.OnTask}, Dir: filepath.Join(checkoutOf(s.Site), s.Folder), Stdin: append(line, '\n'), Limit: onTaskLimit}.Output()
	}
	return err
}

// keepHandover takes a worker's handover out of its worktree, for the task's next worker.
func (r *Runtime) keepHandover(s *shift.Shift, t *shift.Task) error {
	if t.State == shift.Merged {
		_ = os.Remove(r.Store.ShiftPath(s.ID, handoverFile(t)))
		return nil
	}
	var text []byte
	err := within(workFolder(s, t), func(root *os.Root) error {
		info, err := root.Lstat(workersHandover)
		if err == nil && info.Mode().IsRegular() && info.Size() <= maxHandover {
			text, err = root.ReadFile(workersHandover)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) || len(text) == 0 {
		return nil
	}
	return statefile.PutFile(r.Store, s.ID, handoverFile(t), string(text))
}

func handoverFile(t *shift.Task) string { return "handover-" + t.Key + ".json" }
