package git

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Change is a file that differs between two trees. Before and After are git's names for its contents, and empty where it is absent.
type Change struct {
	Path, Before, After string
	Added, Removed      int
	// Nested means that it is a submodule or another repository now, or lies in one.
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

// Stage puts all of a worktree's files that git does not ignore in its index, and returns how they differ from a commit.
// What lies in another repository cannot be staged, and is returned with no contents.
func (r Repo) Stage(tree, base string) (changes []Change, err error) {
	if err := r.owns(tree); err != nil {
		return nil, err
	}
	if err := r.each(tree, []string{"add", "--update"}); err != nil {
		return nil, err
	}
	// `git add` would fail on a repository that has no commit.
	others, err := r.list(tree, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	var added strings.Builder
	for _, path := range others {
		if folder, nested := strings.CutSuffix(path, "/"); nested {
			changes = append(changes, Change{Path: folder, Nested: true})
		} else {
			added.WriteString(path + "\x00")
		}
	}
	if _, err := r.git(tree, added.String(), "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
		return nil, err
	}
	for _, inner := range r.within(tree) {
		dirty, err := r.status(filepath.Join(tree, inner), "--ignore-submodules=dirty")
		if err != nil {
			return nil, err
		}
		for _, path := range dirty {
			changes = append(changes, Change{Path: inner + "/" + path, Nested: true})
		}
	}
	staged, err := r.line(tree, "write-tree")
	if err != nil {
		return nil, err
	}
	own, err := r.Diff(base, staged)
	return append(own, changes...), err
}

// Save commits a worktree's files to a branch, whatever has been done with git there. Of the changes since it left the line, it
// takes back those that aside picks, committed or not. It changes no file, and returns the work that lies in other repositories.
func (r Repo) Save(tree, branch, message string, line Line, aside func(Change) bool) (nested []string, err error) {
	if r.owns(tree) != nil {
		if err := r.restore(tree, branch); err != nil {
			return nil, err
		}
	}
	head := "HEAD"
	bases, _ := r.forks(tree, head, line)
	if len(bases) == 0 {
		// The worktree is on a history of its own.
		head = ref(branch)
		if bases, err = r.forks(tree, head, line); len(bases) == 0 {
			return nil, cmp.Or(err, fmt.Errorf("%s has no commit in common with the shift's branch", branch))
		}
	}
	changes, err := r.Stage(tree, bases[0])
	if err != nil {
		return nil, err
	}
	var left strings.Builder
	for _, c := range changes {
		if idle := aside(c); !idle && !c.Nested {
			continue
		} else if !idle {
			// Its commit may exist nowhere but here.
			nested = append(nested, c.Path)
		}
		if c.Before+c.After != "" {
			left.WriteString(c.Path + "\x00")
		}
	}
	if left.Len() > 0 {
		if _, err := r.git(tree, left.String(), "reset", "-q", "--pathspec-from-file=-", "--pathspec-file-nul", bases[0]); err != nil {
			return nil, err
		}
	}
	_, same, err := r.asks(tree, "diff-index", "--cached", "--quiet", "--ignore-submodules=none", head, "--")
	if err == nil && !same {
		head, err = r.commit(tree, message, head)
	}
	if err != nil {
		return nil, err
	}
	return nested, r.each(tree, []string{"update-ref", ref(branch), head}, []string{"symbolic-ref", "HEAD", ref(branch)})
}

// forks returns the latest commits in a history that are or were on a line.
func (r Repo) forks(tree, history string, line Line) ([]string, error) {
	commits, _, err := r.asks(tree, append([]string{"merge-base", "--all", history, line.Tip}, line.Dropped...)...)
	return strings.Fields(commits), err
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

// Merge merges a line into a worktree that has no changes, and returns the commit that it is then at. What the line has dropped
// goes from the worktree too. Conflicts are committed with their markers, and named.
func (r Repo) Merge(tree string, line Line) (merged string, conflicts []string, err error) {
	head, err := r.line(tree, "rev-parse", "HEAD")
	if err != nil {
		return "", nil, err
	}
	forks, err := r.forks(tree, head, line)
	if err != nil {
		return "", nil, err
	}
	other := line.Tip
	if i := slices.IndexFunc(forks, func(fork string) bool { return slices.Contains(line.Dropped, fork) }); i >= 0 {
		// A child of the dropped commit with the tip's files takes it back. The history of neither is kept.
		if other, err = r.line(tree, "commit-tree", "--no-gpg-sign", "-m", "Drop", "-p", line.Tip, "-p", forks[i], line.Tip+"^{tree}"); err == nil {
			head, err = r.commit(tree, "Work from before the branch was rewritten", line.Tip)
		}
		if err != nil {
			return "", nil, err
		}
	} else if slices.Contains(forks, line.Tip) {
		return head, nil, nil
	}
	_, failed := r.line(tree, "merge", "-q", "--no-ff", "--no-commit", "--no-squash", "--no-verify", other)
	if conflicts, err = r.list(tree, "diff-files", "-z", "--name-only", "--diff-filter=U"); len(conflicts) == 0 && failed != nil {
		return "", nil, failed
	} else if err == nil && len(conflicts) > 0 {
		_, err = r.git(tree, strings.Join(conflicts, "\x00"), "update-index", "--add", "--remove", "-z", "--stdin")
	}
	if err == nil {
		merged, err = r.commit(tree, "Merge "+line.Tip, head, line.Tip)
	}
	if err == nil {
		err = r.each(tree, []string{"reset", "-q", merged, "--"})
	}
	return merged, slices.Compact(conflicts), err
}

// Marked returns the files that have more conflict markers in a commit than in another. It looks at those that are known to have
// had a conflict, and at those that a merge since has had to combine.
func (r Repo) Marked(commit, other string, known []string) (marked []string, err error) {
	merges, err := r.git(r.Project, "", "rev-list", "--merges", commit, "^"+other, "--")
	var combined string
	if err == nil && merges != "" {
		combined, err = r.git(r.Project, merges, "diff-tree", "--stdin", "-r", "-c", "-z", "--name-only", "--no-commit-id")
	}
	paths := slices.Compact(slices.Sorted(slices.Values(append(strings.Split(combined, "\x00"), known...))))
	count := func(commit, path string) int {
		text, _ := r.Content(commit + ":" + path)
		return strings.Count("\n"+text, "\n<<<<<<<") + strings.Count(text, "\n>>>>>>>")
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" || count(commit, path) <= count(other, path) }), err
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
