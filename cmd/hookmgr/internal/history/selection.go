package history

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/hookrt/files"
	"github.com/hookmgr/hookmgr/policy/address"
	"github.com/hookmgr/hookmgr/policy/place"
	"github.com/hookmgr/hookmgr/policy/shift"
)

// Selection is what a name stands for.
type Selection struct {
	// Shifts are the latest first. Journals has their workers' too.
	Shifts   []*shift.Shift
	Journals []Journal

	// whole means that nothing was named. Known is every shift, selected or not.
	whole bool
	known []*shift.Shift
}

// Everything selects all journals and shifts. The error names what could not be read, and comes with the rest.
func Everything(r *hookrt.Runtime) (Selection, error) {
	journals, err := All(r)
	shifts, unread := r.Shifts()
	return Selection{Shifts: shifts, Journals: journals, whole: true, known: shifts}, errors.Join(err, unread)
}

// Select finds what a query names: the shifts of a project or branch, with the session of that name if there is one, or else one
// session. A task stands for its last worker.
func Select(r *hookrt.Runtime, query string) (Selection, error) {
	if query == "." || strings.HasPrefix(query, "./") || strings.HasPrefix(query, "..") {
		query, _ = filepath.Abs(query)
	}
	all, unread := Everything(r)
	sel, name := Selection{known: all.known}, query
	if filepath.IsAbs(name) {
		name = files.Real(name)
	}
	for _, s := range all.Shifts {
		if named := shift.Named([]*shift.Shift{s}, name, ""); len(named) > 0 && named[0].Task == nil {
			sel.Shifts = append(sel.Shifts, s)
		}
	}
	places := placesOf(r, all.Journals)
	var exact, workers []Journal
	for i, j := range all.Journals {
		if sel.shiftOf(j) >= 0 {
			workers = append(workers, j)
		} else if all.shiftOf(j) < 0 && (address.Names(query, places[i:i+1], "") || places[i].Root == name || places[i].Cwd == name) {
			exact = append(exact, j)
		}
	}
	if len(sel.Shifts) > 0 {
		if j, err := find(r, exact, placesOf(r, exact), query); err == nil && len(exact) > 0 {
			exact = []Journal{j}
		}
		sel.Journals = append(exact, workers...)
		return sel, nil
	}
	dir, _ := os.Getwd()
	if named := shift.Named(all.Shifts, name, hookrt.RepositoryOf(dir)); len(named) == 1 && len(exact) == 0 {
		query = cmp.Or(named[0].Task.Session, query)
	}
	j, err := find(r, all.Journals, places, query)
	if err != nil {
		return sel, errors.Join(err, unread)
	}
	sel.Journals = []Journal{j}
	return sel, nil
}

// shiftOf returns the index of the shift that a journal is a worker's of, or -1. A worker starts in one of its shift's
// worktrees, and is one no longer once the operator has given it a goal.
func (sel *Selection) shiftOf(j Journal) int {
	if !shift.IsWorker(j.Journal) || j.hasGoal() && j.Session.Worker == nil {
		return -1
	}
	return slices.IndexFunc(sel.Shifts, func(s *shift.Shift) bool { return place.Within(j.Project, s.Site.Trees) })
}

// taskOf returns the task that a worker was given. One that has left the shift goes by its worktree's name.
func taskOf(s *shift.Shift, j Journal) *shift.Task {
	key, _, _ := strings.Cut(strings.TrimPrefix(j.Project, s.Site.Trees+"/"), "/")
	if i := slices.IndexFunc(s.Tasks, func(t shift.Task) bool { return t.Key == key }); i >= 0 {
		return &s.Tasks[i]
	}
	return &shift.Task{ID: key}
}

// Refresh adds the journals that have been started since, if they belong to what was named.
func (sel *Selection) Refresh(r *hookrt.Runtime) {
	if !sel.Several() {
		return
	}
	has := map[string]bool{}
	for i := range sel.Journals {
		has[sel.Journals[i].Journal] = true
	}
	abouts, _ := r.Store.Journals()
	for _, about := range abouts {
		if j := (Journal{About: about}); !has[about.Journal] && (sel.whole || sel.shiftOf(j) >= 0) {
			sel.Journals = append(sel.Journals, j)
		}
	}
}

// Several reports whether the selection can have more than one journal.
func (sel *Selection) Several() bool { return sel.whole || len(sel.Shifts) > 0 }
