package worktree

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/words"
)

// inCheckTree gives one user at a time the shift's own worktree, holding a commit and nothing else.
func (w Trees) inCheckTree(commit string, use func(tree string) error) error {
	done, err := w.Turn(w.Repo.Context)
	if err != nil {
		return err
	}
	defer done()
	if err := w.Repo.Fresh(w.Shift.CheckTree(), commit); err != nil {
		return err
	}
	return use(w.Shift.CheckTree())
}

// run runs one of the operator's commands, if it is set, and returns the end of its output if it fails.
func (w Trees) run(tree, command string) (failed *string) {
	if command == "" {
		return nil
	}
	output, err := proc.Command{
		Args: []string{"/bin/sh", "-c", command}, Dir: filepath.Join(tree, w.Shift.Folder), Env: w.Inputs.Env,
		Limit: w.Shift.CheckLimit, Tied: true, Context: w.Repo.Context, Echo: w.Echo,
	}.Run()
	if err == nil {
		return nil
	}
	// The worker has the same files in a tree of its own.
	return new(words.CheckOutput(strings.TrimSpace(strings.ReplaceAll(plain.Uncoloured(output), tree+"/", "")) + "\n(" + err.Error() + ")"))
}

// Failure is a command that did not pass, with the end of its output.
type Failure struct{ Command, Output string }

func (w Trees) check(tree string) (*Failure, error) {
	if err := w.Repo.Furnish(tree, w.Inputs.Included); err != nil {
		return nil, err
	}
	for _, command := range []string{w.Shift.Setup, w.Shift.Check} {
		if output := w.run(tree, command); output != nil {
			return &Failure{command, *output}, w.Repo.Context.Err()
		}
	}
	return nil, nil
}

// Check runs setup and the check on a fresh checkout of a commit, and returns the end of the output if either fails.
func (w Trees) Check(commit string) (failed *string, err error) {
	err = w.inCheckTree(commit, func(tree string) error {
		failure, err := w.check(tree)
		if failure != nil && err == nil {
			failed = &failure.Output
		}
		return err
	})
	return failed, err
}

// Try is Check before a shift starts, and leaves no worktree. It also finds the files that those commands make or change, which
// are no worker's work.
func (w Trees) Try(commit string) (byproducts map[string]string, failure *Failure, err error) {
	turn := w.Turn
	w.Turn = func(ctx context.Context) (func(), error) {
		done, err := turn(ctx)
		return func() { _ = w.removeCheckTree(); done() }, err
	}
	byproducts = map[string]string{}
	err = w.inCheckTree(commit, func(tree string) (err error) {
		if !exists(filepath.Join(tree, w.Shift.Folder)) {
			return fmt.Errorf("the folder %s is not in the commit that the shift starts from. Start it in one that is", w.Shift.Folder)
		}
		if failure, err = w.check(tree); failure != nil || err != nil {
			return err
		}
		changes, err := w.Repo.Stage(tree, commit)
		for _, c := range changes {
			byproducts[c.Path] = c.After
		}
		return err
	})
	return byproducts, failure, err
}

// Tidy removes the check's worktree, and the shift's folder if that is then empty.
func (w Trees) Tidy() error {
	done, err := w.Turn(w.Repo.Context)
	if err != nil {
		return err
	}
	defer done()
	return w.removeCheckTree()
}

func (w Trees) removeCheckTree() error {
	err := w.Repo.Remove(w.Shift.CheckTree())
	_ = os.Remove(w.Shift.Site.Trees)
	return err
}
