package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/proc"
)

// writeLimit is for one command, which may check out a large tree or clone a submodule.
const writeLimit = 15 * time.Minute

// Repo is a repository in which a shift makes worktrees, branches and commits of its own. Unlike the rest of this package it lets
// git run the repository's filters, without which a checkout would differ from the operator's. No hook runs, and nothing asks or signs.
type Repo struct {
	// Project is the operator's checkout, which is only read. CommonDir is the git folder that all worktrees share.
	Project, CommonDir string
	Env                []string
	// Lock is held while worktrees are listed, added or removed. Git fails on one that is half made.
	Lock func() (unlock func(), err error)
	// Context may end a command early.
	Context context.Context
}

// git runs a command in a checkout, and returns its output whole.
func (r Repo) git(dir, stdin string, args ...string) (string, error) {
	options := []string{"git", "--no-pager", "--no-optional-locks"}
	for setting := range strings.FieldsSeq(`core.hooksPath=/dev/null core.fsmonitor= core.fsync=committed,reference gc.auto=0 maintenance.auto=false
		rerere.enabled=false merge.autoStash=false merge.verifySignatures=false submodule.recurse=false i18n.commitEncoding=UTF-8 core.safecrlf=false`) {
		options = append(options, "-c", setting)
	}
	output, err := proc.Command{
		Args: append(options, args...), Dir: dir, Stdin: []byte(stdin), Limit: writeLimit, Tied: true, Context: r.Context,
		Env: append(slices.Clip(r.Env), "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir), "GIT_TERMINAL_PROMPT=0", "GIT_LITERAL_PATHSPECS=1"),
	}.Output()
	if err != nil {
		for args[0] == "-c" {
			args = args[2:]
		}
		err = fmt.Errorf("git %s: %w", args[0], err)
	}
	return output, err
}

// line is git for a command that takes no input, and prints one line or nothing that matters.
func (r Repo) line(dir string, args ...string) (string, error) {
	output, err := r.git(dir, "", args...)
	return strings.TrimSuffix(output, "\n"), err
}

// each runs commands until one fails.
func (r Repo) each(dir string, commands ...[]string) error {
	for _, args := range commands {
		if _, err := r.line(dir, args...); err != nil {
			return err
		}
	}
	return nil
}

// list is git for a command that ends each item with NUL.
func (r Repo) list(dir string, args ...string) ([]string, error) {
	output, err := r.git(dir, "", args...)
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 }), err
}

// asks runs a command whose exit status 1 means no.
func (r Repo) asks(dir string, args ...string) (answer string, yes bool, err error) {
	answer, err = r.line(dir, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", false, nil
	}
	return answer, err == nil, err
}

func ref(branch string) string { return "refs/heads/" + branch }

// Head is the commit that the operator has checked out, or "" before the first.
func (r Repo) Head() (string, error) {
	commit, _, err := r.asks(r.Project, "rev-parse", "-q", "--verify", "HEAD^{commit}")
	return commit, err
}

// Tip is the commit of a branch, or "" if there is no such branch.
func (r Repo) Tip(branch string) (string, error) {
	commit, _, err := r.asks(r.Project, "rev-parse", "-q", "--verify", ref(branch))
	return commit, err
}

// Has reports whether a commit is in the history of another.
func (r Repo) Has(history, commit string) (bool, error) {
	_, has, err := r.asks(r.Project, "merge-base", "--is-ancestor", commit, history)
	return has, err
}

// Line is a branch as it is now, with the commits that it has had and has lost.
type Line struct {
	Tip     string
	Dropped []string
}

// Line reads a branch, by its reflog and by commits that a deleted branch of that name had. It has no tip if there is no such branch.
func (r Repo) Line(branch string, former []string) (line Line, err error) {
	if line.Tip, err = r.Tip(branch); line.Tip == "" {
		return line, err
	}
	logged, err := r.git(r.Project, "", "rev-list", "--walk-reflogs", ref(branch), "--")
	if err == nil {
		logged, err = r.git(r.Project, "^"+line.Tip+"\n"+logged+strings.Join(former, "\n"), "rev-list", "--ignore-missing", "--stdin")
	}
	line.Dropped = strings.Fields(logged)
	return line, err
}

// Absorbed reports whether a commit is in a history, as it is or by a later message that has its subject, as after a rebase or a squash.
func (r Repo) Absorbed(history, commit string) bool {
	if has, err := r.Has(history, commit); has || err != nil {
		return has
	}
	subject, _ := r.line(r.Project, "rev-list", "-1", "--no-commit-header", "--format=%s", commit, "--")
	later, _ := r.line(r.Project, "rev-list", "--no-commit-header", "--format=%B", history, "^"+commit, "--")
	for line := range strings.Lines(later) {
		if strings.TrimLeft(strings.TrimSpace(line), "* ") == subject && subject != "" {
			return true
		}
	}
	return false
}

// ValidBranch reports whether a name can be a branch's, and be typed as one.
func (r Repo) ValidBranch(name string) bool {
	plain, err := r.line(r.Project, "check-ref-format", "--branch", name)
	return err == nil && plain == name && !strings.HasPrefix(name, "refs/")
}

// Move moves a branch if it is still at a commit, or with none makes it.
func (r Repo) Move(branch, from, to string) error {
	_, err := r.line(r.Project, "update-ref", "--create-reflog", "-m", "hookmgr", ref(branch), to, from)
	return err
}

// Delete removes a branch, if it is there.
func (r Repo) Delete(branch string) error {
	return r.locked(func() error { return r.each(r.Project, []string{"update-ref", "-d", ref(branch)}) })
}

// UnlockBranch removes the lock that a killed git has left on a branch that only this process writes to.
func (r Repo) UnlockBranch(branch string) {
	_ = os.Remove(filepath.Join(r.CommonDir, ref(branch)+".lock"))
}

// UnlockTree does the same for a worktree that nobody else works in just now.
func (r Repo) UnlockTree(tree string) {
	if r.owns(tree) == nil {
		locks, _ := fs.Glob(os.DirFS(gitDir(tree)), "*.lock")
		for _, lock := range locks {
			_ = os.Remove(filepath.Join(gitDir(tree), lock))
		}
	}
}

// Uncommitted lists the files of the operator's checkout that differ from its commit.
func (r Repo) Uncommitted() ([]string, error) { return r.status(r.Project) }

func (r Repo) status(dir string, options ...string) (paths []string, err error) {
	entries, err := r.list(dir, append([]string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"}, options...)...)
	for _, entry := range entries {
		paths = append(paths, entry[3:])
	}
	return paths, err
}

// Identity returns the variables that let git commit, where the operator has given it no name.
func (r Repo) Identity() (env []string) {
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		if _, err := r.line(r.Project, "var", "GIT_"+role+"_IDENT"); err != nil {
			env = append(env, "GIT_"+role+"_NAME=hookmgr", "GIT_"+role+"_EMAIL=hookmgr@localhost")
		}
	}
	return env
}

func (r Repo) locked(do func() error) error {
	unlock, err := r.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	return do()
}
