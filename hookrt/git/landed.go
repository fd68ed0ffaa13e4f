package git

import (
	"strings"

	"github.com/hookmgr/hookmgr/policy/plain"
)

// Landed is a branch of landed tasks, and how it stands toward a checkout.
type Landed struct {
	// Top is the checkout, and Base the commit that the branch began at.
	Top, Base, Branch string
	// Plan is the file, relative to Top, in which its commits tick their tasks. It is empty if they do not.
	Plan string
	// Gone means that there is no such branch, and Merged that the checkout's head has all of it.
	Gone, Merged bool
}

// Landed looks at such a branch.
func (r *Reader) Landed(top, base, branch, plan string) (Landed, error) {
	l, ref := Landed{Top: top, Base: base, Branch: branch}, "refs/heads/"+branch
	tip, err := r.resolve(top, ref)
	if l.Gone = tip == ""; l.Gone {
		return l, err
	}
	// A tag of the same name would come first.
	if tag, _ := r.resolve(top, "refs/tags/"+branch); tag != "" || strings.HasPrefix(branch, "-") {
		l.Branch = ref
	}
	// Git refuses a path outside the checkout, which no commit has changed either.
	if ticked, _ := r.ask(top, "rev-list", "-1", tip, "^"+base, "--", ":(literal)"+plan); ticked != "" {
		l.Plan = plan
	}
	unmerged, err := r.list(top, "-1", tip, "^HEAD")
	l.Merged = len(unmerged) == 0
	return l, err
}

// Show is the command that shows the branch's commits.
func (l Landed) Show() (s Script) {
	s.add(l.Top, "log", "--reverse", "-p", short(l.Base)+".."+l.Branch)
	return s
}

// Merge merges them into the checkout. It is empty once that is done.
func (l Landed) Merge() (s Script) {
	if !l.Merged {
		s.add(l.Top, "merge", "--no-edit", l.Branch)
	}
	return s
}

// Drop reverts one of them after the merge. Ticks on neighbouring lines of the plan conflict, which would stop nearly
// every revert, so there the plan stays as it is. A conflict in any other file stops it as usual.
func (l Landed) Drop(commit string) (s Script) {
	var options []string
	if l.Plan != "" {
		name := strings.ReplaceAll(plain.ShellWord(l.Plan), "%", "%%")
		options = []string{"-c", "merge.default=plan", "-c", "merge.plan.driver=git merge-file $(test %P = " + name + " && echo --ours) %A %O %B"}
	}
	s.add(l.Top, append(options, "revert", "--no-edit", short(commit))...)
	return s
}
