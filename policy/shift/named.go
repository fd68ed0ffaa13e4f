package shift

import (
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/policy/plain"
)

// Match is a shift, or one of its tasks.
type Match struct {
	Shift *Shift
	Task  *Task
}

// Named returns what a name fits best among shifts that are listed latest first. A shift goes by its branch, its project or that
// folder's path, and a task by its id, its branch or its last worker. Here is the repository that the operator is in, if any.
func Named(shifts []*Shift, name, here string) (best []Match) {
	for _, s := range shifts {
		if len(s.Tasks) > 0 && (name == s.Site.Branch || name == s.Site.Project || strings.EqualFold(strings.TrimSuffix(name, "/"), s.Name())) {
			best = append(best, Match{Shift: s})
		}
	}
	for _, s := range shifts {
		for _, t := range s.Where(func(t *Task) bool { return s.calls(t, name) }) {
			best = append(best, Match{s, t})
		}
	}
	prefer := func(better func(Match) bool) {
		if slices.ContainsFunc(best, better) {
			best = slices.DeleteFunc(best, func(m Match) bool { return !better(m) })
		}
	}
	prefer(func(m Match) bool { return m.Task == nil })
	prefer(func(m Match) bool { return m.Shift.Site.Repository == here })
	prefer(func(m Match) bool { return m.Task != nil && m.Task.State == Parked && m.Shift.latestOf(shifts) })
	prefer(func(m Match) bool { return m.Shift.Stands() })
	if len(best) > 0 && !best[0].Shift.Stands() {
		// Ended shifts pile up under one project's name.
		first := best[0].Shift
		prefer(func(m Match) bool { return m.Shift == first || m.Shift.Site.Repository != first.Site.Repository })
	}
	return best
}

func (s *Shift) latestOf(shifts []*Shift) bool {
	return s.Stands() || s == shifts[slices.IndexFunc(shifts, func(other *Shift) bool { return other.Site.Repository == s.Site.Repository })]
}

// WorkerName is what the session of a task's worker is called.
func (s *Shift) WorkerName(t *Task) string { return s.Name() + "-" + Slug(t.ID) }

func (s *Shift) calls(t *Task, name string) bool {
	bare := strings.TrimPrefix(name, "#")
	return strings.EqualFold(bare, t.ID) ||
		t.Key != "" && (name == s.Branch(t) || name == s.WorkerName(t) || bare != "" && (bare == t.Session || bare == plain.ShortID(t.Session)))
}
