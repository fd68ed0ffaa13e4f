package screen

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/policy/plain"
)

func (s *sheet) shiftSection(r *report.Shift) {
	s.heading(r.Name, "shift", r.Project)
	s.field("Now", normal, strings.TrimSuffix(r.State+": "+r.Reason, ": "))
	for _, f := range r.Outcome() {
		s.field(f.Label, normal, plain.Line(f.Text, 400))
	}
	s.field("Tasks", normal, join(r.Counts()...))
	s.field("Work", normal, join(r.Figures()...))
	for _, group := range r.Groups() {
		s.group(group)
	}
	for _, list := range r.Lists() {
		s.list(list, "  ")
	}
	s.commands("  ", r.Commands...)
}

// group gives each task one line. On a narrow screen its figures take that line, and its name the next.
func (s *sheet) group(g report.Group) {
	st, narrow := bold, s.Width < 70
	if g.Warning {
		st = yellow
	}
	s.line()
	s.line("  ", s.paint(st, g.Title), s.paint(dim, fmt.Sprintf(" (%d)", len(g.Tasks))))
	// The first column is the indent.
	columns := []column{{title: "  "}, {title: "COMMIT"}, {title: "FILES"}, {title: "LINES"}, {title: "COST"}, {title: "TIME"}, {title: "TASK", least: 10}}
	if narrow {
		columns = columns[:len(columns)-1]
	}
	rows := make([][]cell, len(g.Tasks))
	for i, t := range g.Tasks {
		rows[i] = []cell{{}}
		for _, text := range append(t.Cells(), t.Name()) {
			rows[i] = append(rows[i], cell{text: cmp.Or(text, nothing)})
		}
		rows[i][1].style = taskStyles[t.State]
	}
	s.table(columns, rows, func(i int) {
		if narrow {
			s.line("      ", fit(g.Tasks[i].Name(), max(s.Width-6, 1)))
		}
		if remark := g.Tasks[i].Remark(); remark != "" {
			s.hang(dim, "      ↳ ", dim, plain.Line(remark, 500))
		}
	})
}
