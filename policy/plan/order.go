package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// nobody is the index of no task.
const nobody = -1

// maxFanIn is the most tasks that each of a group waits for. Beyond it the group's first waits for them, and the others
// for that one, so that two long phases do not cost the product of their lengths.
const maxFanIn = 100

// graph is the tasks, by index, and the dependencies that the plan states.
type graph struct {
	drafts []draft
	// named has the tasks that answer to each id or title, and parts the task of each subtask's id.
	named map[name][]int
	parts map[name]int
	// phases has the tasks of each phase, by its phaseName.
	phases map[string]extent
	// needs[i][j] says that i depends on j. The row of a task with no dependencies is nil.
	needs [][]bool
	// states says which tasks give their own dependencies, in place of the sequence.
	states []bool
	// absent has, for each task, the first few dependencies that are not in the file.
	absent  [][]string
	remarks []note.Note
	context string
	tracker bool
	// mentions counts the keywords and names that statements have been searched for.
	mentions int
}

// extent is a run of tasks.
type extent struct{ first, last int }

type name struct{ scope, key string }

// nameOf makes "T005", "#5" and "5" the same.
func nameOf(scope, text string) name {
	text = strings.ToLower(text)
	for _, prefix := range []string{"#", "task-", "task ", "t-", "t", ""} {
		if rest, ok := strings.CutPrefix(text, prefix); ok && rest != "" && '0' <= rest[0] && rest[0] <= '9' {
			return name{scope, strings.TrimLeft(rest, "0")}
		}
	}
	return name{scope, text}
}

func newGraph(drafts []draft) *graph {
	n := len(drafts)
	g := &graph{drafts: drafts, named: map[name][]int{}, parts: map[name]int{}, needs: make([][]bool, n), states: make([]bool, n), absent: make([][]string, n)}
	g.phases = map[string]extent{}
	for i, d := range drafts {
		for _, phase := range d.within {
			if run, ok := g.phases[phase]; !ok && phase != "" {
				g.phases[phase] = extent{i, i}
			} else if ok && run.last == i-1 {
				g.phases[phase] = extent{run.first, i}
			}
		}
		for _, text := range []string{d.ID, strings.TrimSuffix(d.Title, ".")} {
			if key := nameOf(d.scope, text); text != "" {
				g.named[key] = append(g.named[key], i)
			}
		}
		for _, part := range d.parts {
			g.parts[nameOf(d.scope, part)] = i
		}
	}
	assignIDs(drafts)
	return g
}

// find returns the task that a name means in the text of another. Of several, it is the nearest before.
func (g *graph) find(from int, text string) (task int, isPart, ok bool) {
	key := nameOf(g.drafts[max(from, 0)].scope, text)
	if tasks := g.named[key]; text != "" && tasks != nil {
		before, _ := slices.BinarySearch(tasks, from)
		return tasks[max(before-1, 0)], false, true
	}
	task, ok = g.parts[key]
	return task, true, ok
}

// extentOf returns the task or the phase that a name means.
func (g *graph) extentOf(from int, text string) (run extent, ok bool) {
	if task, _, ok := g.find(from, text); ok {
		return extent{task, task}, true
	}
	run, ok = g.phases[phaseName(text)]
	return run, ok
}

// phaseName makes "Phases 1" and "phase-1" the same, and also "Milestone 0" and "M0".
func phaseName(text string) string {
	m := plain.Pattern(`^(?:(phase|stage|sprint|wave)s?|milestones?[ -]?m?|m)[ -]?#?(.+)`).FindStringSubmatch(strings.ToLower(plain.Head(text, 64)))
	if m == nil {
		return ""
	}
	return m[1] + " " + m[2]
}

func (g *graph) need(task, first int, reversed bool) {
	if reversed {
		task, first = first, task
	}
	if g.needs[task] == nil {
		g.needs[task] = make([]bool, len(g.drafts))
	}
	g.needs[task][first] = true
}

// link makes a task depend on the one named, or the reverse, and reports whether that is another task of the file.
// A phase stands for its tasks, unless it is the task's own.
func (g *graph) link(task int, text string, reversed bool) bool {
	other, isPart, ok := g.find(task, text)
	switch run, isPhase := g.extentOf(task, text); {
	case !ok && isPhase:
		if task < run.first || task > run.last {
			g.linkRange(task, text, text, reversed)
			return true
		}
	case ok && (other != task || !isPart):
		g.need(task, other, reversed)
		return true
	case !ok && !reversed && len(g.absent[task]) < 20 && !slices.Contains(g.absent[task], text):
		g.absent[task] = append(g.absent[task], text)
	}
	return false
}

func (g *graph) isRange(task int, from, to string) bool {
	start, hasStart := g.extentOf(task, from)
	end, hasEnd := g.extentOf(task, to)
	return hasStart && hasEnd && start.first <= end.last
}

func (g *graph) linkRange(task int, from, to string, reversed bool) {
	start, _ := g.extentOf(task, from)
	end, _ := g.extentOf(task, to)
	for other := start.first; other <= end.last; other++ {
		if other != task {
			g.need(task, other, reversed)
		}
	}
}

// order sets each task's After.
func (g *graph) order(anyOrder bool) error {
	s := sorter{graph: g, after: make([][]int, len(g.drafts)), seen: make([]bool, len(g.drafts))}
	ranked := make([]int, len(g.drafts))
	for i := range ranked {
		ranked[i] = i
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(g.drafts[a].rank, g.drafts[b].rank) })
	for _, i := range ranked {
		if g.drafts[i].Skipped != nil {
			s.sorted = append(s.sorted, i)
		} else if err := s.visit(i); err != nil {
			return err
		}
	}
	if !anyOrder {
		s.imply()
	}
	for i := range g.drafts {
		if d := &g.drafts[i]; d.Skipped == nil {
			for _, first := range s.after[i] {
				d.After = append(d.After, g.drafts[first].ID)
			}
			g.remark(i)
		}
	}
	return nil
}

// remark says which of a task's dependencies count as met though they are not known to be done.
func (g *graph) remark(task int) {
	var skipped []string
	for first, needed := range g.needs[task] {
		if d := &g.drafts[first]; needed && d.Skipped != nil && !isDone(d.Skipped) {
			skipped = append(skipped, plain.Head(d.ID, 200))
		}
	}
	say := func(kind note.Kind, names []string) {
		if names != nil {
			g.remarks = append(g.remarks, kind.With(plain.Line(g.drafts[task].ID, 60), plain.Line(strings.Join(names, ", "), 200)))
		}
	}
	say(note.DependencyAbsent, g.absent[task])
	say(note.DependencySkipped, skipped)
}

// sorter puts each task after its stated dependencies, and otherwise leaves the order as it is. The implied order
// follows the result, so it never contradicts what is stated.
type sorter struct {
	*graph
	after        [][]int
	seen         []bool
	path, sorted []int
}

func (s *sorter) visit(task int) error {
	if s.seen[task] || isDone(s.drafts[task].Skipped) {
		return nil
	}
	if at := slices.Index(s.path, task); at >= 0 {
		var ids []string
		for _, i := range append(s.path[at:], task) {
			ids = append(ids, plain.Line(s.drafts[i].ID, 60))
		}
		return note.DependencyCycle.With(plain.Line(strings.Join(ids, " → "), 400))
	}
	s.path = append(s.path, task)
	needs := slices.Clone(s.needs[task])
	for first, needed := range s.needs[task] {
		if !needed {
			continue
		}
		if err := s.visit(first); err != nil {
			return err
		}
		// A skipped task hands on what it waits for.
		if s.drafts[first].Skipped != nil {
			needs[first] = false
			for _, earlier := range s.after[first] {
				needs[earlier] = true
			}
		}
	}
	for first, needed := range needs {
		if needed {
			s.after[task] = append(s.after[task], first)
		}
	}
	if s.path, s.seen[task] = s.path[:len(s.path)-1], true; s.drafts[task].Skipped == nil {
		s.sorted = append(s.sorted, task)
	}
	return nil
}

// imply adds the order of numbers and phases.
func (s *sorter) imply() {
	var (
		// latest has the tasks that none waits for yet. A phase waits for phaseStart, and a parallel task for groupStart.
		latest, phaseStart, groupStart []int
		phase                          int
		placed                         = map[int]int{}
	)
	for _, task := range s.sorted {
		d := s.drafts[task]
		if d.phase == 0 && !d.sequential && !d.parallel {
			continue
		}
		if d.phase != phase {
			phase, phaseStart, groupStart = d.phase, latest, latest
		}
		if d.Skipped == nil {
			implied := &phaseStart
			switch {
			case s.states[task] && slices.ContainsFunc(s.after[task], func(first int) bool { p, ok := placed[first]; return ok && p == phase }):
				implied = new([]int)
			case s.states[task]:
			case d.sequential:
				implied = new(latest)
			case d.parallel:
				implied = &groupStart
			}
			after := slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.after[task], *implied))))
			if len(*implied) > maxFanIn {
				*implied = []int{task}
			}
			latest = slices.DeleteFunc(slices.Clone(latest), func(first int) bool { _, waits := slices.BinarySearch(after, first); return waits })
			s.after[task], latest, placed[task] = after, append(latest, task), phase
		}
		if d.sequential {
			groupStart = latest
		}
	}
}
