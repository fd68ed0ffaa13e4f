package screen

import (
	"cmp"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/shift"
)

var taskStyles = map[shift.State]style{shift.Merged: green, shift.Working: green, shift.Checking: yellow, shift.Carried: yellow, shift.Parked: red, shift.Skipped: dim}

// Plan is the table of a plan's tasks, with the remarks on its reading.
func (s Screen) Plan(plan wording.Shift, remarks []string) string {
	out := sheet{Screen: s}
	out.tasks(plan.Tasks, []column{{title: "AFTER", least: 10}}, func(t wording.Result) []cell {
		return []cell{{text: fit(cmp.Or(strings.Join(t.After, ", "), nothing), s.Width/4)}}
	})
	out.line()
	out.line(plain.Count(len(plan.Tasks), "task") + ": " + plan.Tally + ".")
	for _, remark := range remarks {
		out.hang(normal, "", yellow, remark)
	}
	return out.String()
}

// Shift is how a shift stands, and the table of its tasks.
func (s Screen) Shift(view wording.Shift) string {
	out := sheet{Screen: s}
	out.hang(normal, "", bold, view.Line())
	for _, need := range view.Attention {
		out.hang(red, "  ! ", red, need)
	}
	out.line()
	out.results(view.Tasks)
	return out.String()
}

func (s *sheet) results(tasks []wording.Result) {
	s.tasks(tasks, []column{{title: "COMMIT"}, {title: "CHANGE"}, {title: "COST"}, {title: "TIME"}}, func(t wording.Result) []cell {
		return []cell{{text: cmp.Or(t.ShortCommit(), nothing)}, {text: cmp.Or(t.Change(), nothing)}, {text: cmp.Or(t.Cost(), nothing)}, {text: cmp.Or(t.Time(), nothing)}}
	})
}

// tasks adds a table with more columns between each task's state and its title, and under each task what there is to say of it.
func (s *sheet) tasks(tasks []wording.Result, more []column, cells func(wording.Result) []cell) {
	rows := make([][]cell, len(tasks))
	for i, t := range tasks {
		rows[i] = append(append([]cell{{bold, t.Label()}, {taskStyles[t.State], string(t.State)}}, cells(t)...), cell{text: t.Title})
	}
	columns := append(append([]column{{title: "ID", least: 12}, {title: "STATE"}}, more...), column{title: "TITLE", least: 20})
	s.table(columns, rows, func(i int) {
		for _, remark := range tasks[i].Remarks() {
			s.hang(normal, "  ", dim, remark)
		}
	})
}

// Shifts is a line for each shift that stands, to go with the status of the sessions.
func (s Screen) Shifts(views []wording.Shift) string {
	out := sheet{Screen: s}
	for _, view := range views {
		out.hang(bold, fit(view.Name, 30)+": ", normal, view.Line())
		for _, need := range view.Attention {
			out.hang(red, "  ! ", red, need)
		}
	}
	return out.String()
}
