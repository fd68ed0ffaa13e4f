// Package history finds journals, whether or not their sessions are still there, and makes reports of them.
package history

import (
	"cmp"
	"errors"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/address"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/statefile"
)

// Journal is a journal and whose it is.
type Journal struct {
	statefile.About
	// Session is nil when hookmgr no longer keeps the session.
	Session *policy.Session

	// mark and stream are how far Read has come.
	mark   statefile.Mark
	stream report.Stream
}

func of(s *policy.Session) Journal {
	return Journal{About: statefile.About{Journal: s.Journal(), SessionID: s.ID, Name: s.Label(), Project: s.Place.Project}, Session: s}
}

// Faults is the journal of the failures that belong to no session.
func Faults() Journal {
	return Journal{About: statefile.About{Journal: statefile.Faults, Name: "hookmgr"}}
}

// All lists the journals of sessions, present and past, by name. The error names what could not be
// read, and comes with the rest.
func All(r *hookrt.Runtime) ([]Journal, error) {
	abouts, err := r.Store.Journals()
	byName := map[string]Journal{}
	for _, about := range abouts {
		byName[about.Journal] = Journal{About: about}
	}
	sessions, unread := r.Sessions()
	for _, s := range sessions {
		// A session that gave its goal away has given its journal too.
		name := s.Journal()
		if s.Goal != nil || s.MovedTo == "" && byName[name].Session == nil && r.Store.JournalWritten(name) != nil {
			byName[name] = of(s.Session)
		}
	}
	all := slices.Collect(maps.Values(byName))
	slices.SortFunc(all, func(a, b Journal) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Journal, b.Journal)) })
	return all, errors.Join(err, unread)
}

func placesOf(r *hookrt.Runtime, journals []Journal) []address.Candidate {
	places := make([]address.Candidate, len(journals))
	for i, j := range journals {
		places[i] = r.Address(j.SessionID, j.Name, j.Project, j.Session != nil && j.Session.Running())
	}
	return places
}

// find returns the journal that a query names. Past sessions of one project pile up under its name,
// so among those the name means the latest.
func find(r *hookrt.Runtime, all []Journal, places []address.Candidate, query string) (Journal, error) {
	by, _ := r.Caller()
	place, err := address.Resolve(query, places, by.Session, false)
	if errors.Is(err, address.ErrAmbiguous) && !strings.HasPrefix(query, "#") {
		place, err = address.Resolve(query, latestOfEachProject(r, all, places), by.Session, false)
	}
	if err == nil {
		return all[slices.Index(places, place)], nil
	}
	if errors.Is(err, address.ErrNoMatch) {
		// A goal that has moved on is still found by the id that it began under.
		if i := slices.IndexFunc(all, func(j Journal) bool { return beganAs(j, query) }); i >= 0 {
			return all[i], nil
		}
		if s, findErr := r.Find(hookrt.Query{Text: query, Self: by.Session}); findErr == nil {
			return of(s), nil
		}
	}
	return Journal{}, err
}

func beganAs(j Journal, query string) bool {
	id := strings.TrimPrefix(query, "#")
	return id == j.Journal || id == plain.ShortID(j.Journal)
}

func latestOfEachProject(r *hookrt.Runtime, all []Journal, places []address.Candidate) (kept []address.Candidate) {
	ends, latest := make([]time.Time, len(all)), map[string]time.Time{}
	for i, j := range all {
		if ends[i] = r.Store.LastEntry(j.Journal); !places[i].Live && ends[i].After(latest[j.Project]) {
			latest[j.Project] = ends[i]
		}
	}
	for i, j := range all {
		if places[i].Live || ends[i].Equal(latest[j.Project]) {
			kept = append(kept, places[i])
		}
	}
	return kept
}

// inParallel runs do for each index below n, on all cores.
func inParallel(n int, do func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	workers.Wait()
}

// Line is a line of a log and whose journal it is from. Its JSON is that of `log --json`.
type Line struct {
	SessionID string `json:"session_id"`
	Name      string `json:"name"`
	report.Line
}

// Read returns what the journals have gained since it last read them, merged by time.
// Since may be nil. The error comes with the rest.
func Read(r *hookrt.Runtime, journals []Journal, since *time.Time, fold bool) ([]Line, error) {
	read, errs := make([][]Line, len(journals)), make([]error, len(journals))
	inParallel(len(journals), func(i int) {
		var entries []policy.Entry
		journals[i].mark.Brief = fold
		entries, errs[i] = r.Store.FollowJournal(journals[i].Journal, &journals[i].mark)
		read[i] = journals[i].lines(entries, since, fold, r.Now())
	})
	return merge(read), errors.Join(errs...)
}

// merge orders the lines of several journals by time. Those of a single one stay as they were written.
func merge(read [][]Line) []Line {
	// A line is large, so the sort moves only pointers.
	var order []*Line
	for _, lines := range read {
		for i := range lines {
			order = append(order, &lines[i])
		}
	}
	if len(read) > 1 {
		slices.SortStableFunc(order, func(a, b *Line) int { return a.At.Compare(b.At) })
	}
	lines := make([]Line, len(order))
	for i, line := range order {
		lines[i] = *line
	}
	return lines
}

func (j *Journal) lines(entries []policy.Entry, since *time.Time, fold bool, now time.Time) (lines []Line) {
	entries = slices.DeleteFunc(entries, func(e policy.Entry) bool { return since != nil && e.At.Before(*since) })
	if fold {
		for _, line := range j.stream.Add(entries, now) {
			lines = append(lines, Line{j.SessionID, j.Name, line})
		}
		return lines
	}
	for _, e := range entries {
		e.At = e.At.Local()
		lines = append(lines, Line{j.SessionID, j.Name, report.Line{Entry: e}})
	}
	return lines
}
