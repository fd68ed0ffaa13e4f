package history

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/statefile"
)

// gitLimit is for all of a report's projects together.
const gitLimit = 5 * time.Second

// Report sums up journals from since on, those that need a person first. With no since it takes whole
// goals: those that stood lately, or else the latest. The error comes with the rest.
func Report(r *hookrt.Runtime, journals []Journal, since *time.Time) (report.Report, error) {
	now := r.Now()
	result, cutoff := report.Report{At: now, Since: since, Sessions: []report.Session{}}, now.Add(-report.Lately)
	if since != nil {
		cutoff = *since
	}
	var errs []error
	add := func(j Journal) {
		session, found, err := summary(r, j, since, now)
		if errs = append(errs, err); found {
			result.Sessions = append(result.Sessions, session)
		}
	}
	var older []Journal
	ends := map[string]time.Time{}
	for _, j := range journals {
		if ends[j.Journal] = lastEntry(r, j); j.hasGoal() && j.Session.State() != policy.Ended || !ends[j.Journal].Before(cutoff) {
			add(j)
		} else {
			older = append(older, j)
		}
	}
	slices.SortFunc(older, func(a, b Journal) int { return ends[b.Journal].Compare(ends[a.Journal]) })
	for i := 0; since == nil && len(result.Sessions) == 0 && i < len(older); i++ {
		add(older[i])
	}
	deadline := time.Now().Add(gitLimit)
	for i, s := range result.Sessions {
		// Git does not say which session made a commit, or whether a person did, so all count that came under a goal.
		commits := git.Commits(s.Project, s.From, s.To, time.Until(deadline))
		result.Sessions[i].Commits = slices.DeleteFunc(commits, func(c git.Commit) bool { return !s.Covers(c.At) })
	}
	slices.SortStableFunc(result.Sessions, func(a, b report.Session) int { return cmp.Compare(a.Urgency(), b.Urgency()) })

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
	if j.hasGoal() {
		present = &report.Present{View: wording.ViewOf(j.Session, r.Store.Stamped(statefile.TickStamp), now), Heard: j.Session.Turn.Heard, Spent: j.Session.Goal.Spent}
	}
	session, found := report.Build(entries, present, *since, now)
	session.SessionID, session.Name, session.Project = j.SessionID, j.Name, j.Project
	return session, found, nil
}
