// Package history finds journals, whether or not their sessions are still there, and makes reports of them.
package history

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt"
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
}

func of(s *policy.Session) Journal {
	return Journal{statefile.About{Journal: s.Journal(), SessionID: s.ID, Name: s.Label(), Project: s.Place.Project}, s}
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
	var all []Journal
	for _, journal := range byName {
		all = append(all, journal)
	}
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
		if ends[i] = lastEntry(r, j); !places[i].Live && ends[i].After(latest[j.Project]) {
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

// lastEntry returns the time of a journal's last entry, which is before every other if it has none.
func lastEntry(r *hookrt.Runtime, j Journal) time.Time {
	if end, _ := r.Store.JournalEnd(j.Journal); len(end) > 0 {
		return end[len(end)-1].At
	}
	return time.Time{}
}
