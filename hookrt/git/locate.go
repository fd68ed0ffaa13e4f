// Package git says where a folder lies in a repository, and is the one place that runs git.
package git

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/files"
	"github.com/hookmgr/hookmgr/policy/place"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// Checkout is a working tree of a repository.
type Checkout struct {
	// Top is its top folder, and Main that of the repository's main checkout, if it has one.
	Top, Main string
	// CommonDir is the git folder that all of the repository's worktrees share.
	CommonDir string
	// Branch is empty on a detached head, and in a reftable repository, whose HEAD file names only a placeholder.
	Branch string
}

// Find looks upward from dir for a checkout, without running git. Top is empty if there is none.
func Find(dir string) Checkout {
	for top := filepath.Clean(dir); filepath.IsAbs(top); top = filepath.Dir(top) {
		if _, err := os.Stat(top + "/.git"); err == nil {
			dir := gitDir(top)
			found := Checkout{Top: top, CommonDir: follow(dir+"/commondir", "", dir)}
			if filepath.Base(found.CommonDir) == ".git" {
				found.Main = filepath.Dir(found.CommonDir)
			}
			if branch, ok := strings.CutPrefix(pointer(dir+"/HEAD"), "ref: refs/heads/"); ok && branch != ".invalid" {
				found.Branch = plain.Line(branch, 200)
			}
			return found
		} else if top == "/" {
			break
		}
	}
	return Checkout{}
}

// gitDir is the folder that holds the index of top, which may be a linked worktree or a submodule.
func gitDir(top string) string { return follow(top+"/.git", "gitdir:", top+"/.git") }

func pointer(file string) string {
	data, _ := files.Read(file, 4096)
	return strings.TrimSpace(string(data))
}

// follow returns the path that one of git's pointer files names, or fallback if it cannot be read.
func follow(file, prefix, fallback string) string {
	switch target := strings.TrimSpace(strings.TrimPrefix(pointer(file), prefix)); {
	case target == "":
		return fallback
	case filepath.IsAbs(target):
		return filepath.Clean(target)
	default:
		return filepath.Join(filepath.Dir(file), target)
	}
}

// Locate says where a session works that was started in project and is now in cwd. A repository at or above
// the home folder does not count, so that one of dotfiles does not claim every folder there.
func Locate(home, project, cwd string) place.Place {
	at, found := place.Place{Project: project, Cwd: cwd, Tree: project}, Find(project)
	if strings.Contains(cwd, "/.claude/worktrees/") {
		if confined := Find(cwd); confined.Top != "" && !place.Within(project, confined.Top) {
			at.Tree, found = confined.Top, confined
		}
	}
	if found.Top != "" && !place.Within(files.Real(home), files.Real(found.Top)) {
		at.Checkout, at.Repository, at.Branch = found.Top, filepath.Base(cmp.Or(found.Main, found.Top)), found.Branch
	}
	_, err := os.Stat(at.Tree)
	at.Removed = errors.Is(err, fs.ErrNotExist)
	return at
}
