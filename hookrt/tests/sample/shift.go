package sample

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/approval"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/meter"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/settings"
	"github.com/hookmgr/hookmgr/policy/shift"
)

// ShiftAndGoal is the report of a night with one of each.
func ShiftAndGoal() report.Report {
	s := endedShift("Label the card fields", "Keep focus inside the open menu", "Announce the number of search results", "Raise the contrast of muted text",
		"Let arrow keys move between images", "Replace the date picker with a native one", "Caption the product videos", "Add a transcript to each video")
	s.Tasks[5].Candidate.RemovedTests = []string{"picker/calendar_test.go"}
	park(&s.Tasks[6], note.AgentBlocked.With("which service should make the captions?"))
	s.Tasks[7] = shift.Task{ID: "8", Title: s.Tasks[7].Title, State: shift.Queued, After: []string{"7"}}
	s.Since = s.Started.Add(77 * time.Minute)
	section := sectionOf(s)
	worker := start("storefront-7", s.Started.Add(40*time.Minute), "")
	worker.log(policy.EntryQuestion, policy.Working, "Should captions be burnt in, or a separate track?")
	section.AddWorker("7", worker.session("", nil), false)

	ledger := billing()
	need, _ := report.RequestNeed(wording.Request{ID: "a-5d41c9e2", State: approval.Parked, Summary: "Bash: make migrate", Rules: []string{"Bash(make migrate)"}})
	ledger.AddNeeds(need)
	r := report.Report{At: Morning(), Shifts: []report.Shift{section}, Sessions: []report.Session{ledger}}
	r.Conclude()
	return r
}

// LongShift is a report on a shift of n tasks in every state, whose titles and reasons all hold text.
func LongShift(n int, text string) report.Report {
	titles := make([]string, n)
	for i := range titles {
		titles[i] = fmt.Sprint(text, " ", i+1)
	}
	s := endedShift(titles...)
	s.Why, s.Since, s.Check = note.EndTime.With().At(s.Until), s.Until, "make "+text
	for i := range s.Tasks {
		switch t := &s.Tasks[i]; {
		case i >= n*9/10:
			*t = shift.Task{ID: t.ID, Title: t.Title, State: shift.Queued}
		case i%20 == 3:
			park(t, note.AgentBlocked.With(text))
		case i%70 == 5:
			t.Candidate.RemovedTests = []string{text}
		case i == 1:
			t.State, t.Candidate = shift.Carried, nil
		case i == 2:
			*t = shift.Task{ID: text, Title: t.Title, State: shift.Skipped, Reason: new(note.TaskForPerson.With())}
		}
	}
	section := sectionOf(s)
	section.AddWorker(text, Long(20, text).Sessions[0], false)
	r := report.Report{At: Morning(), Shifts: []report.Shift{section}}
	r.Conclude()
	return r
}

// endedShift has merged all of its tasks.
func endedShift(titles ...string) *shift.Shift {
	s := &shift.Shift{
		ID: "storefront-5be0c41a", Standing: goal.Ended, Why: note.NothingLeft.With(), Started: Morning().Add(-10 * time.Hour),
		Site:    shift.Site{Project: "/srv/storefront", Plan: "docs/access.md", Branch: "hookmgr/access", Base: "9d27e0b1c6a4f3582e7d90ab14c5f6e38a27b0d9"},
		Options: shift.Options{Check: "go test ./...", Workers: 4, Until: Morning().Add(-4 * time.Minute)},
	}
	dice := rand.New(rand.NewPCG(7, 7))
	for i, title := range titles {
		minutes := 6 + dice.IntN(30)
		s.Tasks = append(s.Tasks, shift.Task{
			ID: fmt.Sprint(i + 1), Title: title, State: shift.Merged, Key: fmt.Sprintf("%d-%04x", i+1, dice.IntN(1<<16)), Session: "worker",
			Took: time.Duration(minutes) * time.Minute, Earlier: settings.Spent{Money: meter.Money(minutes * (40_000 + dice.IntN(30_000)))},
			Candidate: &shift.Candidate{Commit: fmt.Sprintf("%016x", dice.Uint64()), Stat: shift.Stat{Files: 1 + minutes/5, Insertions: 4*minutes + dice.IntN(60), Deletions: dice.IntN(50)}},
		})
	}
	return s
}

func park(t *shift.Task, why note.Note) { t.State, t.Reason, t.Candidate = shift.Parked, &why, nil }

func sectionOf(s *shift.Shift) report.Shift {
	section := report.BuildShift(s, false, s.Started, Morning())
	section.Offer(git.Landed{Top: s.Site.Project, Base: s.Site.Base, Branch: s.Site.Branch, Plan: s.Site.Plan}, "main", nil)
	return section
}
