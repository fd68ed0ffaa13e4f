package git

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Change is a file that differs between two trees. Before and After are git's names for its contents, and empty where it is absent.
type Change struct {
	Path, Before, After string
	Added, Removed      int
	// Nested means that it is a submodule or another repository now.
	Nested bool
}

// Diff lists the changes from one tree or commit to another.
func (r Repo) Diff(from, to string) (changes []Change, err error) {
	fields, err := r.list(r.Project, "diff-tree", "-r", "-z", "--no-renames", "--raw", "--numstat", "--ignore-submodules=none", from, to, "--")
	content := func(name string) string {
		if strings.Trim(name, "0") == "" {
			return ""
		}
		return name
	}
	// Each file has ":mode mode before after status" and its path. Then each has "added\tremoved\tpath".
	for ; len(fields) > 1 && fields[0][0] == ':'; fields = fields[2:] {
		raw := strings.Fields(fields[0])
		changes = append(changes, Change{Path: fields[1], Before: content(raw[2]), After: content(raw[3]), Nested: raw[1] == "160000"})
	}
	for i, counts := range fields[:min(len(fields), len(changes))] {
		added, rest, _ := strings.Cut(counts, "\t")
		removed, _, _ := strings.Cut(rest, "\t")
		changes[i].Added, _ = strconv.Atoi(added)
		changes[i].Removed, _ = strconv.Atoi(removed)
	}
	return changes, err
}

// Patch is the change between two commits, with no context.
func (r Repo) Patch(from, to string) (string, error) {
	return r.git(r.Project, "", "diff-tree", "-r", "-U0", "--no-ext-diff", "--no-textconv", from, to, "--")
}

// Content returns a blob.
func (r Repo) Content(blob string) (string, error) {
	return r.git(r.Project, "", "cat-file", "blob", blob)
}

// Stage puts all of a worktree's files that git does not ignore in its index, and returns how they differ from its commit.
func (r Repo) Stage(tree string) ([]Change, error) {
	if err := r.owns(tree); err != nil {
		return nil, err
	}
	if err := r.each(tree, []string{"add", "--all"}); err != nil {
		return nil, err
	}
	head, err := r.line(tree, "rev-parse", "HEAD")
	if err != nil {
		return nil, err
	}
	staged, err := r.line(tree, "write-tree")
	if err != nil {
		return nil, err
	}
	return r.Diff(head, staged)
}

// Save commits a worktree's files to a branch, whatever has been done with git there, but for the changes that aside picks. It
// changes no file. It returns the repositories within the tree that hold work which the commit does not.
func (r Repo) Save(tree, branch, message string, aside func(Change) bool) (nested []string, err error) {
	changes, err := r.Stage(tree)
	if err != nil {
		return nil, err
	}
	var left string
	kept := 0
	for _, c := range changes {
		switch {
		case aside(c):
			left += c.Path + "\x00"
		case c.Nested:
			// Its commit may exist nowhere but here.
			left, nested = left+c.Path+"\x00", append(nested, c.Path)
		default:
			kept++
		}
	}
	if left != "" {
		if _, err := r.git(tree, left, "reset", "-q", "--pathspec-from-file=-", "--pathspec-file-nul", "HEAD"); err != nil {
			return nil, err
		}
	}
	commit := "HEAD"
	if kept > 0 {
		if commit, err = r.commit(tree, message, "HEAD"); err != nil {
			return nil, err
		}
	}
	if err := r.each(tree, []string{"update-ref", ref(branch), commit}, []string{"symbolic-ref", "HEAD", ref(branch)}); err != nil {
		return nil, err
	}
	if pointer(tree+"/.gitmodules") == "" {
		return nested, nil
	}
	dirty, err := r.list(tree, "diff-files", "-z", "--name-only", "--ignore-submodules=none")
	return append(nested, slices.DeleteFunc(dirty, func(path string) bool {
		return pointer(tree+"/"+path+"/.git") == "" || slices.Contains(nested, path)
	})...), err
}

// commit makes a commit of a worktree's index, and moves no branch.
func (r Repo) commit(tree, message string, parents ...string) (string, error) {
	staged, err := r.line(tree, "write-tree")
	if err != nil {
		return "", err
	}
	args := []string{"commit-tree", "--no-gpg-sign", staged}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	commit, err := r.git(tree, message, args...)
	return strings.TrimSpace(commit), err
}

// Merge merges a commit into a worktree that has no changes, and returns the commit that it is then at. Conflicts are committed
// with their markers, and named.
func (r Repo) Merge(tree, other string) (merged string, conflicts []string, err error) {
	head, err := r.line(tree, "rev-parse", "HEAD")
	if err != nil {
		return "", nil, err
	}
	if has, err := r.Has(head, other); has || err != nil {
		return head, nil, err
	}
	_, failed := r.line(tree, "merge", "-q", "--no-ff", "--no-commit", "--no-squash", "--no-verify", other)
	if conflicts, err = r.list(tree, "diff-files", "-z", "--name-only", "--diff-filter=U"); len(conflicts) == 0 && failed != nil {
		return "", nil, failed
	} else if err == nil && len(conflicts) > 0 {
		_, err = r.git(tree, strings.Join(conflicts, "\x00"), "update-index", "--add", "--remove", "-z", "--stdin")
	}
	if err == nil {
		merged, err = r.commit(tree, "Merge "+other, head, other)
	}
	if err == nil {
		err = r.each(tree, []string{"reset", "-q", merged, "--"})
	}
	return merged, slices.Compact(conflicts), err
}

// Marked returns those of a commit's files that have more conflict markers than they do in another.
func (r Repo) Marked(commit, other string, paths []string) (marked []string) {
	count := func(commit, path string) int {
		text, _ := r.Content(commit + ":" + path)
		return strings.Count("\n"+text, "\n<<<<<<<") + strings.Count(text, "\n>>>>>>>")
	}
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return count(commit, path) <= count(other, path) })
}

// Squash makes one commit on parent of a worktree's index, with one regular file in it rewritten. It changes no file and moves no branch.
func (r Repo) Squash(tree, parent, message, path string, rewrite func(string) string) (string, error) {
	var mode, blob string
	if staged, _ := r.line(tree, "ls-files", "--stage", "--", path); strings.HasPrefix(staged, "100") && !strings.Contains(staged, "\n") {
		_, _ = fmt.Sscan(staged, &mode, &blob)
		text, err := r.Content(blob)
		if err == nil {
			blob, err = r.git(tree, rewrite(text), "hash-object", "-w", "--no-filters", "--stdin")
		}
		if err == nil {
			err = r.each(tree, []string{"update-index", "--cacheinfo", mode, strings.TrimSpace(blob), path})
		}
		if err != nil {
			return "", err
		}
	}
	return r.commit(tree, message, parent)
}
