package git

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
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

// restore makes a worktree again of a folder that git has lost, or that is gone. The files in it stay, and the branch supplies the rest.
func (r Repo) restore(tree, branch string) error {
	spare := tree + ".new"
	if err := cmp.Or(os.MkdirAll(tree, 0o777), r.forget(tree), r.add(spare, "--detach", ref(branch))); err != nil {
		return err
	}
	if err := r.each(spare, []string{"read-tree", "HEAD"}); err != nil {
		return err
	}
	missing, err := r.git(spare, "", "--work-tree="+tree, "ls-files", "-z", "--deleted")
	if err == nil {
		_, err = r.git(spare, missing, "--work-tree="+tree, "checkout-index", "-z", "--stdin")
	}
	if err != nil {
		return err
	}
	// This comes last, so that a kill leaves no worktree whose missing files pass for deleted.
	return r.locked(func() error {
		record := gitDir(spare)
		return cmp.Or(os.Rename(spare+"/.git", tree+"/.git"), os.WriteFile(record+"/gitdir", []byte(tree+"/.git\n"), 0o666), os.Remove(spare))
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
		clean := []string{"clean", "-q", "-ffdx"}
		err := r.each(tree, []string{"update-ref", "--no-deref", "HEAD", commit}, []string{"reset", "-q", "--hard"}, clean)
		for _, inner := range r.within(tree) {
			err = cmp.Or(err, r.each(filepath.Join(tree, inner), clean))
		}
		return err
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
	// What a kill leaves is then no worktree, whose missing files would pass for deleted.
	if info, err := os.Lstat(tree); err == nil && info.IsDir() {
		_ = os.Remove(tree + "/.git")
	}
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
	return r.forget(tree)
}

func (r Repo) forget(tree string) error {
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

// Untracked lists the operator's files at or below paths that git does not track, ignored or not.
func (r Repo) Untracked(paths ...string) ([]string, error) {
	return r.list(r.Project, append([]string{"ls-files", "-z", "--others", "--"}, paths...)...)
}

// Furnish gives a worktree its submodules, and copies of the operator's included files. No link leads a copy out of either checkout.
func (r Repo) Furnish(tree string, included []string) error {
	if err := r.cloneSubmodules(tree, r.Project); err != nil || len(included) == 0 {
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

// submodules yields the key of each of a checkout's submodules in git's settings, and its path.
func (r Repo) submodules(tree string) iter.Seq2[string, string] {
	return func(yield func(key, path string) bool) {
		if _, err := os.Lstat(tree + "/.gitmodules"); err != nil {
			return
		}
		listed, _ := r.list(tree, "config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`)
		for _, entry := range listed {
			key, path, _ := strings.Cut(entry, "\n")
			staged, _ := r.line(tree, "ls-files", "--stage", "--", path)
			// A link in its place could lead out of the checkout.
			direct := strings.HasPrefix(files.Real(filepath.Join(tree, path)), files.Real(tree)+"/")
			if direct && strings.HasPrefix(staged, "160000") && !yield(strings.TrimSuffix(key, ".path"), path) {
				return
			}
		}
	}
}

// within lists the submodules that are checked out in a checkout, at any depth.
func (r Repo) within(tree string) (paths []string) {
	for _, path := range r.submodules(tree) {
		if _, err := os.Lstat(filepath.Join(tree, path, ".git")); err == nil {
			paths = append(paths, path)
			for _, deeper := range r.within(filepath.Join(tree, path)) {
				paths = append(paths, path+"/"+deeper)
			}
		}
	}
	return paths
}

// cloneSubmodules takes each from the operator's own copy, which needs no network and no credential. One that the operator
// does without is left out if its address does not answer.
func (r Repo) cloneSubmodules(tree, theirs string) error {
	for key, path := range r.submodules(tree) {
		// --init would write to the settings that the operator's checkout shares.
		update := []string{"-c", key + ".active=true", "submodule", "-q", "update", "--force", "--checkout", "--", path}
		source := filepath.Join(theirs, path)
		_, unused := os.Stat(source + "/.git")
		if unused == nil {
			update = append([]string{"-c", key + ".url=" + source, "-c", "protocol.file.allow=always"}, update...)
		}
		err := r.each(tree, update)
		if err == nil {
			err = r.cloneSubmodules(filepath.Join(tree, path), source)
		}
		if err != nil && unused == nil {
			return err
		}
	}
	return nil
}
