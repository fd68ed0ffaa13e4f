// Package history finds journals, whether or not their sessions are still there, and makes reports of them.
package history

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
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

// Find returns the journal that a query names. Past sessions of one project pile up under its name,
// so among those the name means the latest.
func Find(r *hookrt.Runtime, query string) (Journal, error) {
	if query == "." || strings.HasPrefix(query, "./") || strings.HasPrefix(query, "..") {
		query, _ = filepath.Abs(query)
	}
	all, unread := All(r)
	by, _ := r.Caller()
	places := make([]address.Candidate, len(all))
	for i, j := range all {
		places[i] = r.Address(j.SessionID, j.Name, j.Project, j.Session != nil && j.Session.Running())
	}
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
	return Journal{}, errors.Join(err, unread)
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

// WithNew adds the journals that have been started since a list was made.
func WithNew(r *hookrt.Runtime, journals []Journal) []Journal {
	abouts, _ := r.Store.Journals()
	for _, about := range abouts {
		if !slices.ContainsFunc(journals, func(j Journal) bool { return j.Journal == about.Journal }) {
			journals = append(journals, Journal{About: about})
		}
	}
	return journals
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
	inParallel(len(journals), func(i int) { read[i], errs[i] = journals[i].read(r, since, fold) })
	// A line is large, so the sort moves only pointers.
	var order []*Line
	for _, lines := range read {
		for i := range lines {
			order = append(order, &lines[i])
		}
	}
	if len(journals) > 1 {
		slices.SortStableFunc(order, func(a, b *Line) int { return a.At.Compare(b.At) })
	}
	lines := make([]Line, len(order))
	for i, line := range order {
		lines[i] = *line
	}
	return lines, errors.Join(errs...)
}

func (j *Journal) read(r *hookrt.Runtime, since *time.Time, fold bool) (lines []Line, _ error) {
	entries, err := r.Store.FollowJournal(j.Journal, &j.mark)
	entries = slices.DeleteFunc(entries, func(e policy.Entry) bool { return since != nil && e.At.Before(*since) })
	if fold {
		for _, line := range j.stream.Add(entries, r.Now()) {
			lines = append(lines, Line{j.SessionID, j.Name, line})
		}
		return lines, err
	}
	for _, e := range entries {
		e.At = e.At.Local()
		lines = append(lines, Line{j.SessionID, j.Name, report.Line{Entry: e}})
	}
	return lines, err
}
