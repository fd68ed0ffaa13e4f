package history

import (
	"errors"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/statefile"
)

// Report sums up journals from since on, those that need a person first. With no since it takes whole
// goals: those that stood lately, or else the latest. The error comes with the rest.
func Report(r *hookrt.Runtime, journals []Journal, since *time.Time) (report.Report, error) {
	now := r.Now()
	result, cutoff := report.Report{At: now, Since: since, Sessions: []report.Session{}}, now.Add(-report.Lately)
	if since != nil {
		cutoff = *since
	}
	var errs []error
	add := func(journals ...Journal) {
		sessions, found, unread := make([]report.Session, len(journals)), make([]bool, len(journals)), make([]error, len(journals))
		inParallel(len(journals), func(i int) { sessions[i], found[i], unread[i] = summary(r, journals[i], since, now) })
		for i := range sessions {
			if errs = append(errs, unread[i]); found[i] {
				result.Sessions = append(result.Sessions, sessions[i])
			}
		}
	}
	var recent, older []Journal
	ends := map[string]time.Time{}
	for _, j := range journals {
		if ends[j.Journal] = r.Store.LastEntry(j.Journal); j.hasGoal() && j.Session.State() != policy.Ended || !ends[j.Journal].Before(cutoff) {
			recent = append(recent, j)
		} else {
			older = append(older, j)
		}
	}
	add(recent...)
	slices.SortFunc(older, func(a, b Journal) int { return ends[b.Journal].Compare(ends[a.Journal]) })
	for i := 0; since == nil && len(result.Sessions) == 0 && i < len(older); i++ {
		add(older[i])
	}
	addWork(result.Sessions, r.Home, now)
	result.Conclude()

	faults, err := r.Store.JournalEnd(statefile.Faults)
	result.Faults = report.Notes(faults, cutoff, policy.EntryFault)
	return result, errors.Join(append(errs, err)...)
}

func (j Journal) hasGoal() bool { return j.Session != nil && j.Session.Goal != nil }

func summary(r *hookrt.Runtime, j Journal, since *time.Time, now time.Time) (report.Session, bool, error) {
	entries, err := r.Store.FollowJournal(j.Journal, &statefile.Mark{})
	if err != nil {
		return report.Session{}, false, err
	}
	if since == nil {
		since = new(report.RecentGoals(entries, now))
	}
	var present *report.Present
	if s := j.Session; j.hasGoal() {
		present = &report.Present{
			View: wording.ViewOf(s, r.Store.Stamped(statefile.TickStamp), now), Heard: s.Turn.Heard, Spent: s.Goal.Spent,
			Live: s.Goal.Live(), Worktree: s.Worktree(),
		}
	}
	session, found := report.Build(entries, present, *since, now)
	session.SessionID, session.Name, session.Project = j.SessionID, j.Name, j.Project
	return session, found, nil
}
