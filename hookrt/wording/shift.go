package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/shift"
)

// Task is a row of `tasks --json`.
type Task struct {
	ID        string      `json:"id"`
	Title     string      `json:"title"`
	State     shift.State `json:"state"`
	After     []string    `json:"after"`
	Reason    *string     `json:"reason"`
	Branch    *string     `json:"branch"`
	Commit    *string     `json:"commit"`
	SessionID *string     `json:"session_id"`
	CostUSD   *float64    `json:"cost_usd"`
}

// Result is a task with all that is known of the work on it.
type Result struct {
	Task
	Issue        *int64      `json:"issue"`
	Summary      string      `json:"summary"`
	Seconds      int64       `json:"seconds"`
	Diffstat     *shift.Stat `json:"diffstat"`
	RemovedTests []string    `json:"removed_tests"`
}

// Shift is a shift as the operator sees it.
type Shift struct {
	Name    string `json:"name"`
	Project string `json:"project"`
	Plan    string `json:"plan"`
	Branch  string `json:"branch"`
	Base    string `json:"base"`
	// Check is empty if there is none.
	Check string `json:"check"`
	// State is working, waiting, paused, closing or ended, and Reason says why if it is not the first.
	State   string    `json:"state"`
	Reason  string    `json:"reason"`
	Started time.Time `json:"started"`
	Since   time.Time `json:"since"`
	Until   time.Time `json:"until"`
	Workers int       `json:"workers"`
	CostUSD *float64  `json:"cost_usd"`
	// Limits describes the end, the budget and the reserve, and Tally counts the tasks by state.
	Limits    string   `json:"limits"`
	Tally     string   `json:"tally"`
	Attention []string `json:"attention"`
	Tasks     []Result `json:"tasks"`
}

// optional is nil for a value that is not known.
func optional[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

// ShiftOf describes a shift, with its times in now's zone.
func ShiftOf(s *shift.Shift, now time.Time) Shift {
	v, local := Voice{Now: now}, func(t time.Time) time.Time { return t.In(now.Location()).Truncate(time.Second) }
	view := Shift{
		Name: s.Name(), Project: s.Site.Project, Plan: s.Site.Plan, Branch: s.Site.Branch, Base: s.Site.Base, Check: s.Check,
		State: string(s.Standing), Reason: v.Text(s.Why), Started: local(s.Started), Since: local(s.Since), Until: local(s.Until), Workers: s.Workers,
		CostUSD: optional(s.Spent().Money.Dollars()), Tally: s.Tally(), Attention: []string{},
		Limits: plain.Count(s.Workers, "worker") + " until " + clock.Show(s.Until, now),
	}
	if b := s.Limits.Budget; b != nil {
		view.Limits += fmt.Sprintf(", with a budget of %s", b.Limit)
	}
	if s.Limits.Reserve > 0 {
		view.Limits += fmt.Sprintf(", leaving %d%% of the subscription", s.Limits.Reserve)
	}
	hold := s.Hold(now)
	if s.AwaitsOperator() {
		hold = note.OnlyRequestsLeft.With()
	}
	if s.Standing == goal.Active && hold.Kind == "" {
		view.State = "working"
	} else if s.Standing == goal.Active {
		view.State, view.Reason = "waiting", v.Text(hold)
	}
	if s.Standing == goal.Paused && s.Resumes != nil {
		view.Reason = "until " + clock.Show(*s.Resumes, now)
	}
	for _, a := range s.Alerts {
		if a.Stands && a.Topic != alert.Ended && a.Topic != alert.Parked {
			view.Attention = append(view.Attention, v.Line(a.Note))
		}
	}
	for i := range s.Tasks {
		view.Tasks = append(view.Tasks, v.Result(s, &s.Tasks[i]))
	}
	return view
}

// Result describes a task.
func (v Voice) Result(s *shift.Shift, t *shift.Task) Result {
	took := t.Took
	if t.Attempt != nil {
		took += v.Now.Sub(t.Attempt.Since)
	}
	r := Result{Issue: t.Issue, Seconds: int64(took.Seconds()), RemovedTests: []string{}, Task: Task{
		ID: t.ID, Title: t.Title, State: t.State, After: append([]string{}, t.After...), Reason: optional(v.Text(taskReason(s, t))),
		Branch: optional(s.Branch(t)), SessionID: optional(t.Session), CostUSD: optional(t.Spent().Money.Dollars()),
	}}
	if t.Claim != nil {
		r.Summary = t.Claim.Summary
	}
	if c := t.Candidate; t.State == shift.Merged {
		r.Branch, r.Commit, r.Diffstat, r.RemovedTests = &s.Site.Branch, &c.Commit, optional(c.Stat), append(r.RemovedTests, c.RemovedTests...)
	}
	return r
}

func taskReason(s *shift.Shift, t *shift.Task) note.Note {
	switch {
	case t.State == shift.Working && t.Attempt.Worker.Waits != nil && t.Attempt.Worker.Claim == nil:
		return *t.Attempt.Worker.Waits
	case t.State == shift.Checking && t.Step == nil && s.Trouble != nil:
		return s.Trouble.Why
	case t.State == shift.Queued:
		var parked []string
		for _, before := range s.Awaited(t) {
			if before.State == shift.Parked {
				parked = append(parked, before.ID)
			}
		}
		if len(parked) > 0 {
			return note.AwaitsTasks.With(strings.Join(parked, ", "))
		}
	}
	return *cmp.Or(t.Reason, &note.Note{})
}

// Line says in one sentence how a shift stands.
func (s Shift) Line() string {
	line := fmt.Sprintf("The shift on %s is %s", s.Branch, s.State)
	if s.State == string(goal.Ended) {
		line = fmt.Sprintf("The shift on %s has ended", s.Branch)
	}
	if s.Reason != "" {
		line += " (" + s.Reason + ")"
	}
	if line += ": " + s.Tally; s.CostUSD != nil {
		line += fmt.Sprintf(", for $%.2f", *s.CostUSD)
	}
	if s.State == string(goal.Ended) || s.State == string(goal.Closing) {
		return line + "."
	}
	return line + ". It has " + s.Limits + "."
}

// Opening is what the start of a shift says.
func (s Shift) Opening() string {
	if s.State == string(goal.Ended) {
		return "There is nothing to start: " + s.Tally + ". `hookmgr tasks` says why."
	}
	return s.Line() + "\n`hookmgr tasks --watch` follows it, and `hookmgr manage " + s.Branch + " off` ends it. The terminal can be closed."
}

// Label is the id as the tracker writes it.
func (r Result) Label() string {
	if r.Issue != nil {
		return "#" + r.ID
	}
	return r.ID
}

// Line says in a few words how a task stands.
func (r Result) Line() string {
	return strings.Join(append([]string{strings.TrimSpace(r.Label()+" "+string(r.State)+" "+r.ShortCommit()) + ": " + plain.Line(r.Title, 60)}, r.Remarks()...), "; ")
}

// Remarks are what there is to say of a task besides its figures.
func (r Result) Remarks() (remarks []string) {
	if len(r.RemovedTests) > 0 {
		remarks = append(remarks, "it removed or renamed tests: "+strings.Join(r.RemovedTests, ", "))
	}
	if r.Reason != nil {
		remarks = append(remarks, *r.Reason)
	}
	if r.Branch != nil && slices.Contains([]shift.State{shift.Parked, shift.Carried, shift.Skipped}, r.State) {
		remarks = append(remarks, "its work is on "+*r.Branch)
	}
	return remarks
}

// ShortCommit, Change, Cost and Time are its figures as text, and empty where there is none.
func (r Result) ShortCommit() string { return plain.ShortID(*cmp.Or(r.Commit, new(""))) }

func (r Result) Change() string {
	if r.Diffstat == nil {
		return ""
	}
	return fmt.Sprintf("%s +%d -%d", plain.Count(r.Diffstat.Files, "file"), r.Diffstat.Insertions, r.Diffstat.Deletions)
}

func (r Result) Cost() string {
	if r.CostUSD == nil {
		return ""
	}
	return fmt.Sprintf("$%.2f", *r.CostUSD)
}

func (r Result) Time() string {
	if r.SessionID == nil {
		return ""
	}
	return clock.Length(time.Duration(r.Seconds) * time.Second)
}

// ShiftNotice words an alert of a shift's.
func (v Voice) ShiftNotice(s *shift.Shift, a alert.Alert) alert.Notice {
	name := redact.Line(s.Name(), 60)
	return alert.Notice{At: a.At, Topic: a.Topic, Name: name, Cwd: s.Site.Project, Title: "hookmgr: " + name, Text: v.Line(a.Note)}
}
