package git

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/files"
)

// owns refuses a folder that is not a linked worktree of the repository, so that no command meant for one reaches the operator's index.
func (r Repo) owns(tree string) error {
	if dir := gitDir(tree); files.Real(filepath.Dir(dir)) != files.Real(r.CommonDir+"/worktrees") || files.Real(follow(dir+"/gitdir", "", "")) != files.Real(tree+"/.git") {
		return fmt.Errorf("%s is no longer a worktree of %s", tree, r.Project)
	}
	return nil
}

// Add makes a worktree on a branch, in place of whatever is in its folder.
func (r Repo) Add(tree, branch string) error {
	if err := r.add(tree, branch); err != nil {
		return err
	}
	return r.Reset(tree, "HEAD")
}

func (r Repo) add(tree string, at ...string) error {
	if err := r.Remove(tree); err != nil {
		return err
	}
	return r.locked(func() error {
		return r.each(r.Project, append([]string{"worktree", "add", "--no-checkout", tree}, at...))
	})
}

// Reset gives a worktree's branch and tracked files the state of a commit.
func (r Repo) Reset(tree, commit string) error {
	if err := r.owns(tree); err != nil {
		return err
	}
	return r.each(tree, []string{"reset", "-q", "--hard", commit, "--"})
}

// Fresh makes a worktree with no branch hold a commit and nothing else, not even what git ignores.
func (r Repo) Fresh(tree, commit string) error {
	renew := func() error {
		if err := r.owns(tree); err != nil {
			return err
		}
		r.UnlockTree(tree)
		// A check may have left the tree on a branch.
		return r.each(tree, []string{"update-ref", "--no-deref", "HEAD", commit}, []string{"reset", "-q", "--hard"}, []string{"clean", "-q", "-ffdx"})
	}
	if renew() == nil {
		return nil
	}
	if err := r.add(tree, "--detach", commit); err != nil {
		return err
	}
	return renew()
}

// Remove removes a worktree in any condition, and git's record of it. `git worktree prune` would take the operator's too.
func (r Repo) Remove(tree string) error {
	if os.RemoveAll(tree) != nil {
		// Some tools leave folders that cannot be written.
		_ = filepath.WalkDir(tree, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				_ = os.Chmod(path, 0o700)
			}
			return nil
		})
		if err := os.RemoveAll(tree); err != nil {
			return err
		}
	}
	return r.locked(func() (err error) {
		for _, record := range r.records() {
			// One that a kill has left half made or half removed names no folder.
			named := follow(record+"/gitdir", "", "")
			if files.Real(named) == files.Real(tree+"/.git") || named == "" && filepath.Base(record) == filepath.Base(tree) {
				err = errors.Join(err, os.RemoveAll(record))
			}
		}
		return err
	})
}

// records are git's folders for the linked worktrees.
func (r Repo) records() (dirs []string) {
	entries, _ := os.ReadDir(r.CommonDir + "/worktrees")
	for _, entry := range entries {
		dirs = append(dirs, filepath.Join(r.CommonDir, "worktrees", entry.Name()))
	}
	return dirs
}

// CheckedOut returns the worktree that is on a branch, or is rebasing it, or "".
func (r Repo) CheckedOut(branch string) (tree string, err error) {
	err = r.locked(func() error {
		for _, dir := range append(r.records(), r.CommonDir) {
			if slices.Contains([]string{strings.TrimPrefix(pointer(dir+"/HEAD"), "ref: "), pointer(dir + "/rebase-merge/head-name"), pointer(dir + "/rebase-apply/head-name")}, ref(branch)) {
				tree = filepath.Dir(follow(dir+"/gitdir", "", dir))
			}
		}
		return nil
	})
	return tree, err
}

// Included lists the operator's files that .worktreeinclude names and git ignores, which is the client's rule for it.
func (r Repo) Included() ([]string, error) {
	if _, err := files.Read(r.Project+"/.worktreeinclude", 1<<20); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	named, err := r.git(r.Project, "", "ls-files", "-z", "--others", "--ignored", "--exclude-from=.worktreeinclude")
	if err != nil {
		return nil, err
	}
	ignored, err := r.list(r.Project, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	slices.Sort(ignored)
	return slices.DeleteFunc(strings.Split(named, "\x00"), func(path string) bool {
		i, found := slices.BinarySearch(ignored, path)
		return !found && (i == 0 || !strings.HasSuffix(ignored[i-1], "/") || !strings.HasPrefix(path, ignored[i-1]))
	}), err
}

// Furnish gives a worktree its submodules, and copies of the operator's included files. No link leads a copy out of either checkout.
func (r Repo) Furnish(tree string, included []string) error {
	if err := r.submodules(tree, r.Project); err != nil || len(included) == 0 {
		return err
	}
	from, err := os.OpenRoot(r.Project)
	if err != nil {
		return err
	}
	defer func() { _ = from.Close() }()
	to, err := os.OpenRoot(tree)
	if err != nil {
		return err
	}
	defer func() { _ = to.Close() }()
	for _, path := range included {
		if err := copyFile(from, to, path); err != nil && !errors.Is(err, fs.ErrExist) && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func copyFile(from, to *os.Root, path string) error {
	info, err := from.Lstat(path)
	if err == nil {
		err = to.MkdirAll(filepath.Dir(path), 0o777)
	}
	if err != nil {
		return err
	}
	if target, err := from.Readlink(path); err == nil {
		return to.Symlink(target, path)
	} else if !info.Mode().IsRegular() {
		return nil
	}
	source, err := from.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	copied, err := to.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}

// submodules clones each from the operator's own copy where there is one, which needs no network and no credential.
func (r Repo) submodules(tree, theirs string) error {
	if _, err := os.Lstat(tree + "/.gitmodules"); err != nil {
		return nil
	}
	listed, _, err := r.asks(tree, "config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	if err != nil {
		return err
	}
	for entry := range strings.SplitSeq(listed, "\x00") {
		key, path, _ := strings.Cut(entry, "\n")
		if staged, _ := r.line(tree, "ls-files", "--stage", "--", path); !filepath.IsLocal(path) || !strings.HasPrefix(staged, "160000") {
			continue
		}
		name, source := strings.TrimSuffix(key, ".path"), filepath.Join(theirs, path)
		update := []string{"submodule", "-q", "update", "--force", "--checkout", "--init", "--", path}
		if _, err := os.Stat(source + "/.git"); err == nil {
			update = append([]string{"-c", name + ".url=" + source, "-c", "protocol.file.allow=always"}, update...)
		}
		if err := r.each(tree, update); err != nil {
			return err
		}
		if err := r.submodules(filepath.Join(tree, path), source); err != nil {
			return err
		}
	}
	return nil
}
