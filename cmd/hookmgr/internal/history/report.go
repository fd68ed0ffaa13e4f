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
	"github.com/hookmgr/hookmgr/policy/approval"
	"github.com/hookmgr/hookmgr/policy/shift"
	"github.com/hookmgr/hookmgr/statefile"
)

// A part is what may become one section: a session's journal, or a shift and its workers'.
type part struct {
	shift    *shift.Shift
	journals []Journal
	stands   bool
	end      time.Time
}

// reporter makes one report.
type reporter struct {
	r *hookrt.Runtime
	report.Report
	sel Selection
	// waiting holds the needs of each journal's requests until a section takes them.
	waiting map[string][]report.Need
	errs    []error
}

// Report sums up a selection from since on, with what needs a person first. With no since it takes whole goals and
// shifts: those that stood lately, or else the latest. The error comes with the rest.
func Report(r *hookrt.Runtime, sel Selection, since *time.Time) (report.Report, error) {
	now := r.Now()
	b := reporter{r: r, sel: sel, Report: report.Report{At: now, Since: since, Sessions: []report.Session{}, Shifts: []report.Shift{}}}
	cutoff := *cmp.Or(since, new(now.Add(-report.Lately)))
	b.findRequests()
	var recent, older []part
	for _, p := range b.parts() {
		if p.stands || !p.end.Before(cutoff) {
			recent = append(recent, p)
		} else {
			older = append(older, p)
		}
	}
	b.add(recent...)
	slices.SortFunc(older, func(a, b part) int { return b.end.Compare(a.end) })
	for i := 0; since == nil && b.Empty() && i < len(older); i++ {
		b.add(older[i])
	}
	w := newWork(r.Home, now)
	for i := range b.Shifts {
		s := &b.Shifts[i]
		branch, err := w.Landed(s.Project, s.Base, s.Branch, s.Plan)
		s.Offer(branch, git.Find(s.Project).Branch, err)
	}
	w.addAll(b.Sessions)

	// A request outlasts the time that the report covers.
	var others []report.Need
	for _, j := range sel.Journals {
		others = append(others, b.takeRequests(j)...)
	}
	b.Conclude(others...)

	faults, err := r.Store.JournalEnd(statefile.Faults)
	b.Faults = report.Notes(faults, cutoff, policy.EntryFault)
	return b.Report, errors.Join(append(b.errs, err)...)
}

// findRequests leaves the errors to the selection, which has read the same sessions.
func (b *reporter) findRequests() {
	b.waiting = map[string][]report.Need{}
	requests, _ := b.r.Requests()
	for _, q := range requests {
		if need, waits := report.RequestNeed(q); waits {
			b.waiting[q.Journal] = append(b.waiting[q.Journal], need)
		}
	}
}

func (b *reporter) takeRequests(j Journal) []report.Need {
	defer delete(b.waiting, j.Journal)
	return b.waiting[j.Journal]
}

func (b *reporter) parts() (parts []part) {
	for _, s := range b.sel.Shifts {
		parts = append(parts, part{shift: s, stands: s.Stands(), end: s.Since})
	}
	for _, j := range b.sel.Journals {
		if i := b.sel.shiftOf(j); i >= 0 {
			parts[i].journals = append(parts[i].journals, j)
		} else {
			parts = append(parts, part{journals: []Journal{j}, stands: j.hasGoal() && j.Session.State() != policy.Ended, end: b.r.Store.LastEntry(j.Journal)})
		}
	}
	return parts
}

func (b *reporter) add(parts ...part) {
	var journals []Journal
	for _, p := range parts {
		if p.shift != nil {
			b.addShift(p.shift, p.journals)
		} else {
			journals = append(journals, p.journals...)
		}
	}
	sessions, found := b.summaries(journals, b.Since)
	for i, j := range journals {
		if found[i] {
			sessions[i].AddNeeds(b.takeRequests(j)...)
			b.Sessions = append(b.Sessions, sessions[i])
		}
	}
}

func (b *reporter) addShift(s *shift.Shift, workers []Journal) {
	// A shift that is run again starts anew, and its earlier workers may be as recent.
	since := cmp.Or(b.Since, new(slices.MinFunc([]time.Time{s.Started, b.At.Add(-report.Lately)}, time.Time.Compare)))
	namesake := slices.ContainsFunc(b.sel.known, func(other *shift.Shift) bool { return other != s && other.Site.Branch == s.Site.Branch })
	section := report.BuildShift(s, namesake, *since, b.At)
	sessions, _ := b.summaries(workers, since)
	for i, j := range workers {
		t := taskOf(s, j)
		section.AddWorker(t.ID, sessions[i], t.State == shift.Working && t.Attempt != nil && t.Attempt.Journal == j.Journal)
		for _, need := range b.takeRequests(j) {
			section.AddNeed(t.ID, need)
		}
	}
	b.Shifts = append(b.Shifts, section)
}

// summaries also reports which of the journals had a goal in the time.
func (b *reporter) summaries(journals []Journal, since *time.Time) (sessions []report.Session, found []bool) {
	sessions, found = make([]report.Session, len(journals)), make([]bool, len(journals))
	unread := make([]error, len(journals))
	inParallel(len(journals), func(i int) { sessions[i], found[i], unread[i] = summary(b.r, journals[i], since, b.At) })
	b.errs = append(b.errs, unread...)
	return sessions, found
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
			Live: s.Goal.Live(), Worktree: s.Worktree(), Asking: len(s.Requests.In(approval.Open)) > 0,
		}
	}
	session, found := report.Build(entries, present, *since, now)
	session.SessionID, session.Name, session.Project = j.SessionID, j.Name, j.Project
	return session, found, nil
}
