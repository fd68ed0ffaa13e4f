// Package place says where a session works, and where the paths that the operator types lead.
package place

import (
	"path/filepath"
	"strings"
)

// Folder is the name of a working tree's folder for files that the agent reads or writes.
const Folder = ".hookmgr"

// Place is where a session works.
type Place struct {
	// Project is the folder that the client was started in, where relative paths start. A cd does not
	// move it, and it stays as it is while there is a goal.
	Project string `json:"project,omitempty"`
	Cwd     string `json:"cwd,omitempty"`
	// Tree is where the work goes: the project, or the worktree that the client has confined the session to.
	Tree string `json:"tree,omitempty"`
	// Checkout is the top of the git checkout that holds Tree, and Repository the name of its main
	// checkout. Outside a repository they are empty, as Branch is on a detached head too.
	Checkout   string `json:"checkout,omitempty"`
	Repository string `json:"repository,omitempty"`
	Branch     string `json:"branch,omitempty"`
	// Removed means that Tree is gone.
	Removed bool `json:"removed,omitempty"`
}

// After takes a tree that has lost its checkout as removed, since a single write makes the folder again.
func (p Place) After(before Place) Place {
	if p.Tree == p.Project && before.Tree != before.Project && p.Project == before.Project && (Within(p.Cwd, before.Tree) || before.Removed && !Within(p.Cwd, p.Project)) {
		// The session has not left its worktree, which is no more.
		before.Cwd, before.Removed = p.Cwd, true
		return before
	}
	if p.Tree == before.Tree && before.Checkout != "" && !Within(p.Checkout, before.Checkout) {
		p.Checkout, p.Repository, p.Removed = before.Checkout, before.Repository, true
	}
	return p
}

// Own are the user's and hookmgr's own folders.
type Own struct {
	Home string
	// State and Program hold hookmgr's state and its installed program.
	State, Program string
}

// Resolve makes a path absolute, with ~/ for the home folder.
func (o Own) Resolve(path, against string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(o.Home, rest)
	} else if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(against, path)
}

// Shorten writes a path under the home folder with ~/.
func (o Own) Shorten(path string) string {
	if rest, ok := strings.CutPrefix(path, o.Home+"/"); ok {
		return "~/" + rest
	}
	return path
}

// Within reports whether path is dir or lies below it.
func Within(path, dir string) bool { return path == dir || strings.HasPrefix(path, dir+"/") }
