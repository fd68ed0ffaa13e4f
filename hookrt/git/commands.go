package git

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/policy/place"
)

// Script is git commands for the operator, each to run only if the one before it has succeeded.
type Script [][]string

func (s *Script) add(dir string, args ...string) {
	*s = append(*s, append([]string{"git", "-C", dir}, args...))
}

func short(id string) string { return id[:min(len(id), 12)] }

// ShowCommits is the command that shows these commits, and no other. Base, if any, is where they may all start from.
func (r *Reader) ShowCommits(dir, base string, commits []Commit) (s Script) {
	var ids, names []string
	for _, c := range commits {
		ids, names = append(ids, c.ID), append(names, short(c.ID))
	}
	if last := ids[len(ids)-1]; base != "" {
		if between, _ := r.list(dir, last, "^"+base); maps.Equal(setOf(between), setOf(ids)) {
			s.add(dir, "log", "--reverse", "-p", short(base)+".."+short(last))
			return s
		}
	}
	s.add(dir, append([]string{"show"}, names...)...)
	return s
}

// ShowChanges is the command that shows how the tracked files differ from what they were at the start.
func ShowChanges(start place.Start) (s Script) {
	if base := cmp.Or(start.Snapshot, start.Head); base != "" && start.Failure == "" {
		s.add(start.Checkout, "diff", short(base))
	}
	return s
}

// Differs reports whether a goal has left anything to take back. It may only have thrown earlier changes or commits away.
func (r *Reader) Differs(start place.Start, commits []Commit, uncommitted []string) bool {
	before, _ := r.earlier(&start)
	for name, was := range before {
		if _, still := r.tree(start.Checkout).files[name]; !still && !was.untracked {
			return true
		}
	}
	if len(commits)+len(uncommitted) > 0 {
		return true
	}
	dropped, _ := r.list(start.Checkout, "-1", cmp.Or(start.Head, "HEAD"), "--not", "HEAD", "--branches")
	return len(dropped) > 0
}

// TakeBack is the way to where a goal started.
type TakeBack struct {
	Script Script
	// Reverts means that the branch has others' commits or has been pushed, so that it is not reset.
	Reverts bool
}

// TakeBack first puts all that the checkout holds on a new branch, so that nothing is lost. Commits and uncommitted
// are the goal's. Untracked files that are not the goal's stay where they are.
func (r *Reader) TakeBack(start place.Start, commits []Commit, uncommitted []string, branch string) (back TakeBack, _ error) {
	top, t := start.Checkout, r.tree(start.Checkout)
	before, gone := r.earlier(&start)
	taken, err := r.resolve(top, "refs/heads/"+branch)
	switch err = cmp.Or(t.err, err); {
	case start.Failure != "":
		return back, fmt.Errorf("no snapshot was taken at the start: %s", start.Failure)
	case err != nil:
		return back, err
	case gone != nil:
		return back, fmt.Errorf("the snapshot of the start cannot be read: %w", gone)
	case start.Head == "":
		return back, errors.New("the goal began before the first commit")
	case strings.HasPrefix(start.Branch, "-"):
		return back, errors.New("git would take the name of the branch for an option")
	case taken != "":
		return back, fmt.Errorf("the branch %s exists, so it has been done or begun", branch)
	}
	s := &back.Script
	s.add(top, "switch", "-c", branch)
	if paths, dirty := t.toCommit(uncommitted, before); dirty {
		if len(paths) > 0 {
			s.add(top, append([]string{"add", "--"}, literal(paths)...)...)
		}
		s.add(top, "commit", "-a", "--no-verify", "--allow-empty", "-m", "Uncommitted work")
	}
	if back.Reverts, err = r.goBack(s, start, commits); err != nil {
		return TakeBack{}, err
	}
	adopted, err := r.adopted(t, before)
	if err != nil {
		return TakeBack{}, err
	} else if len(adopted) > 0 {
		s.add(top, append([]string{"restore", "--source", branch, "--"}, literal(adopted)...)...)
	}
	if start.Changed > 0 {
		// A short hash may be all digits, which stash takes for a place in its list.
		s.add(top, "stash", "apply", "--index", start.Snapshot)
	}
	return back, nil
}

// toCommit returns the fewest paths that hold the goal's new files and no other untracked one, and whether
// there is anything to commit.
func (t tree) toCommit(uncommitted []string, before map[string]earlier) (paths []string, dirty bool) {
	own, others := setOf(uncommitted), map[string]bool{}
	var added []string
	for name, f := range t.files {
		switch {
		case f.top != t.top:
		case !f.untracked():
			dirty = true
		case own[name] && !before[name].untracked:
			added = append(added, name)
		default:
			for ; !others[name]; name = filepath.Dir(name) {
				others[name] = true
			}
		}
	}
	for _, name := range added {
		for name != filepath.Dir(name) && !others[filepath.Dir(name)] {
			name = filepath.Dir(name)
		}
		paths = append(paths, name)
	}
	slices.Sort(paths)
	return slices.Compact(paths), dirty || len(t.staged)+len(paths) > 0
}

// goBack resets the branch of the start where that drops only the goal's own unpushed commits, and else reverts them.
func (r *Reader) goBack(s *Script, start place.Start, commits []Commit) (reverts bool, _ error) {
	top := start.Checkout
	if start.Branch == "" {
		s.add(top, "switch", "--detach", short(start.Head))
		return false, nil
	}
	tip, err := r.resolve(top, "refs/heads/"+start.Branch)
	if err != nil {
		return false, err
	} else if tip == "" {
		s.add(top, "switch", "-c", start.Branch, short(start.Head))
		return false, nil
	}
	if s.add(top, "switch", start.Branch); tip == start.Head {
		return false, nil
	}
	gained, gainedErr := r.list(top, "--topo-order", tip, "^"+start.Head)
	unpushed, unpushedErr := r.list(top, tip, "^"+start.Head, "--not", "--remotes")
	unkept, unkeptErr := r.list(top, tip, "^HEAD")
	if err := cmp.Or(gainedErr, unpushedErr, unkeptErr); err != nil {
		return false, err
	}
	own, reverts := map[string]Commit{}, len(unpushed) < len(gained) || len(unkept) > 0
	for _, c := range commits {
		own[c.ID] = c
	}
	var names []string
	for _, id := range gained {
		if c, isOwn := own[id]; !isOwn {
			reverts = true
		} else if !c.Merge && c.Files > 0 {
			names = append(names, short(id))
		}
	}
	if !reverts {
		s.add(top, "reset", "--keep", short(start.Head))
	} else if len(names) > 0 {
		s.add(top, append([]string{"revert", "--no-edit"}, names...)...)
	}
	return reverts, nil
}

// adopted names the files that were untracked at the start and have been added since. Going back would remove them.
func (r *Reader) adopted(t tree, before map[string]earlier) (names []string, _ error) {
	if !slices.ContainsFunc(slices.Collect(maps.Values(before)), func(e earlier) bool { return e.untracked }) {
		return nil, nil
	}
	tracked, err := r.ask(t.top, "ls-files", "-z")
	for name := range strings.SplitSeq(tracked, "\x00") {
		if before[name].untracked {
			if info, err := os.Lstat(filepath.Join(t.top, name)); err == nil && !info.IsDir() {
				names = append(names, name)
			}
		}
	}
	return names, err
}

// literal keeps git from reading names as patterns.
func literal(paths []string) []string {
	for i, path := range paths {
		if strings.ContainsAny(path, `:*?[\`) {
			paths[i] = ":(literal)" + path
		}
	}
	return paths
}
