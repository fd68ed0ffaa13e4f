package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/shift"
)

// Shift is a shift and its workers, as one section. Its Attention is the texts of its needs.
type Shift struct {
	ID string `json:"id"`
	wording.Shift
	// Tasks has those that removed tests first, and the others in the plan's order.
	Tasks []Task `json:"tasks"`
	// To is its end, or the present.
	To time.Time `json:"to"`
	Incidents
	Unknown  []string  `json:"unknown"`
	Commands []Command `json:"commands"`

	needs []Need
	// standing is what has become of the branch, if anything.
	standing string
}

// Task is one of a shift's.
type Task struct {
	wording.Result
	// Unchecked means that it merged on the agent's word.
	Unchecked bool `json:"unchecked"`
}

// BuildShift sums up a shift with its incidents from since on. Its workers are added after. Namesake means that
// another repository has a shift on a branch of the same name.
func BuildShift(s *shift.Shift, namesake bool, since, now time.Time) Shift {
	r := Shift{ID: s.ID, Shift: wording.ShiftOf(s, now), To: now, Incidents: incidentsOf(nil, since), Unknown: []string{}, Commands: []Command{}}
	if !s.Stands() {
		r.To = r.Since
	}
	for i, result := range r.Shift.Tasks {
		r.Tasks = append(r.Tasks, Task{result, result.State == shift.Merged && s.Tasks[i].Candidate.Unchecked})
	}
	for _, a := range s.Alerts {
		if at := a.At.In(now.Location()); a.Topic != alert.Ended && !at.Before(since) {
			r.add("", Incidents{Alerts: []Note{{At: at, Last: at, Count: 1, Text: wording.Voice{Now: now}.Line(a.Note)}}})
		}
	}
	r.findNeeds(s, namesake, now)
	slices.SortStableFunc(r.Tasks, func(a, b Task) int { return min(len(b.RemovedTests), 1) - min(len(a.RemovedTests), 1) })
	return r
}

// AddWorker takes in the session of one of a task's workers. Only one that is at work has needs of its own: what stopped
// an earlier one is the task's reason.
func (r *Shift) AddWorker(task string, worker Session, atWork bool) {
	r.add(task, worker.Incidents)
	for _, need := range worker.needs {
		// What is wrong with the machine is wrong for every worker.
		if atWork && !slices.ContainsFunc(r.needs, func(known Need) bool { return known.Kind == Alert && strings.HasSuffix(known.Text, ": "+need.Text) }) {
			r.AddNeed(task, need)
		}
	}
}

// AddNeed adds to what the shift needs from the operator. Task is empty unless it is a worker's need.
func (r *Shift) AddNeed(task string, need Need) {
	if task != "" {
		need.Text = "task " + task + ": " + need.Text
	}
	r.needs, r.Attention = append(r.needs, need), append(r.Attention, need.Text)
}

// Offer adds the commands for a branch that has a task on it, or says why there are none. Into is the checkout's own branch.
func (r *Shift) Offer(branch git.Landed, into string, err error) {
	first := slices.IndexFunc(r.Tasks, func(t Task) bool { return t.Diffstat != nil })
	switch into = cmp.Or(into, "the checkout"); {
	case first < 0:
		return
	case err != nil:
		r.Unknown = append(r.Unknown, "how the branch stands, because "+redact.Line(err.Error(), 200))
		return
	case branch.Gone:
		r.standing = "has been deleted"
		return
	case branch.Merged:
		r.standing = "is merged into " + into
	}
	r.Commands = offer(r.Commands, ShowCommits, branch.Show(), "Show the branch")
	r.Commands = offer(r.Commands, MergeAll, branch.Merge(), "Merge all of it into "+into)
	r.Commands = offer(r.Commands, DropTask, branch.Drop(*r.Tasks[first].Commit),
		"Drop one task after the merge, by its commit. This drops task "+plain.Line(r.Tasks[first].Label(), 40))
}

func (r *Shift) where(match func(Task) bool) []Task {
	return slices.DeleteFunc(slices.Clone(r.Tasks), func(t Task) bool { return !match(t) })
}

// Outcome lists what the shift was given.
func (r *Shift) Outcome() []Field {
	fields := []Field{
		{Label: "Plan", Text: cmp.Or(map[string]string{"-": "from standard input"}[r.Plan], r.Plan)},
		{Label: "Branch", Text: strings.TrimSuffix(r.Branch+", from "+plain.ShortID(r.Base)+". It "+r.standing, ". It ")},
		{Label: "Check", Text: cmp.Or(r.Check, "none, so tasks merge on the agent's word")},
		{Label: "Period", Text: Period(r.Started, r.To)},
	}
	for _, gap := range r.Unknown {
		fields = append(fields, Field{Label: "Unknown", Text: gap})
	}
	return fields
}

// Counts are the tasks in each state that has any.
func (r *Shift) Counts() (figures []Figure) {
	for _, state := range shift.States {
		if n := len(r.where(func(t Task) bool { return t.State == state })); n > 0 {
			figures = append(figures, Figure{strconv.Itoa(n), string(state)})
		}
	}
	return figures
}

// Figures lists what the work came to.
func (r *Shift) Figures() []Figure {
	var sum git.Lines
	commits := r.where(func(t Task) bool { return t.Diffstat != nil })
	for _, t := range commits {
		sum.Add(t.lines())
	}
	figures := []Figure{Count(len(commits), "commit")}
	if sum != (git.Lines{}) {
		figures = append(figures, Figure{lines(sum), "lines"})
	}
	if cost := wording.Cost(r.CostUSD, nil); cost != "" {
		figures = append(figures, Figure{cost, "used"})
	}
	return append(figures, Count(r.Workers, "worker"))
}

// Group is some of a shift's tasks under a heading. Warning marks those that deserve a closer look.
type Group struct {
	Title   string
	Warning bool
	Tasks   []Task
}

// Groups has each task that was begun, once.
func (r *Shift) Groups() []Group {
	groups := []Group{
		{Title: "Removed or renamed tests", Warning: true}, {Title: "Merged unchecked", Warning: true}, {Title: "Merged"},
		{Title: "Under way"}, {Title: "Not merged"},
	}
	for _, t := range r.Tasks {
		fits := []bool{len(t.RemovedTests) > 0, t.Unchecked, t.State == shift.Merged, t.State == shift.Working || t.State == shift.Checking, t.Branch != nil}
		if i := slices.Index(fits, true); i >= 0 {
			groups[i].Tasks = append(groups[i].Tasks, t)
		}
	}
	return slices.DeleteFunc(groups, func(g Group) bool { return len(g.Tasks) == 0 })
}

// Lists has the tasks that were not begun, and the incidents.
func (r *Shift) Lists() []List {
	queued, skipped := List{Title: "Not begun", Untimed: true}, List{Title: "Skipped", Untimed: true}
	for _, t := range r.where(func(t Task) bool { return t.Branch == nil }) {
		item := Item{Text: t.Name()}
		if t.Reason != nil {
			item.Text += " (" + *t.Reason + ")"
		}
		if t.State == shift.Skipped {
			skipped.add(item, 1)
		} else {
			queued.add(item, 1)
		}
	}
	return append(filled(queued, skipped), r.lists()...)
}

// Name is the title, after the id unless that was made of it.
func (t Task) Name() string {
	if strings.Trim(t.ID, "0123456789") != "" && strings.HasPrefix(shift.Slug(t.Title)+"-", t.ID+"-") {
		return plain.Line(t.Title, 200)
	}
	return plain.Line(t.Label(), 40) + ": " + plain.Line(t.Title, 200)
}

func (t Task) lines() git.Lines {
	stat := cmp.Or(t.Diffstat, &shift.Stat{})
	return git.Lines{Added: stat.Insertions, Deleted: stat.Deletions}
}

// Cells are the commit or else the state, the files and lines changed, the cost and the time. Each is empty if it is unknown.
func (t Task) Cells() []string {
	files := ""
	if t.Diffstat != nil {
		files = strconv.Itoa(t.Diffstat.Files)
	}
	return []string{cmp.Or(t.ShortCommit(), string(t.State)), files, lines(t.lines()), t.Cost(), t.Time()}
}

// Remark is what neither the task's group nor a need says of it.
func (t Task) Remark() string {
	switch removed := strings.Join(t.RemovedTests, ", "); {
	case removed != "" && t.Unchecked:
		return "unchecked; " + removed
	case removed != "":
		return removed
	case t.Unchecked || t.State == shift.Parked:
		return ""
	}
	return strings.Join(t.Remarks(), "; ")
}

// shiftsAchieved is the shifts' part of the verdict.
func shiftsAchieved(shifts []Shift) string {
	var tasks, merged, unchecked int
	for i := range shifts {
		s := &shifts[i]
		tasks += len(s.where(func(t Task) bool { return t.State != shift.Skipped }))
		merged += len(s.where(func(t Task) bool { return t.State == shift.Merged }))
		unchecked += len(s.where(func(t Task) bool { return t.Unchecked }))
	}
	count := fmt.Sprintf("%d of %s", merged, plain.Count(tasks, "task"))
	if unchecked > 0 {
		count += fmt.Sprintf(" (%d unchecked)", unchecked)
	}
	switch s := &shifts[0]; {
	case len(shifts) > 1:
		return fmt.Sprintf("%d shifts merged %s.", len(shifts), count)
	case s.State != "ended":
		return fmt.Sprintf("The shift is %s, and has merged %s.", s.State, count)
	default:
		return fmt.Sprintf("The shift merged %s in %s.", count, clock.Length(s.To.Sub(s.Started)))
	}
}
