package screen

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hookmgr/hookmgr/policy/plain"
)

// TaskState is how a task stands.
type TaskState string

const (
	Queued  TaskState = "queued"
	Skipped TaskState = "skipped"
)

// Task is a task of a plan, and a row of `tasks --json`.
type Task struct {
	ID        string    `json:"id"`
	Title     string    `json:"title"`
	State     TaskState `json:"state"`
	After     []string  `json:"after"`
	Reason    *string   `json:"reason"`
	Branch    *string   `json:"branch"`
	Commit    *string   `json:"commit"`
	SessionID *string   `json:"session_id"`
	CostUSD   *float64  `json:"cost_usd"`
	Issue     *int64    `json:"-"`
}

// Tasks is the table of a plan's tasks, with the remarks on its reading.
func (s Screen) Tasks(tasks []Task, remarks []string) string {
	rows, skipped := make([][]cell, len(tasks)), 0
	for i, t := range tasks {
		id, state := t.ID, cell{green, string(t.State)}
		if t.Issue != nil {
			id = "#" + id
		}
		if t.State == Skipped {
			state.style, skipped = dim, skipped+1
		}
		rows[i] = []cell{{bold, id}, state, {text: fit(cmp.Or(strings.Join(t.After, ", "), nothing), s.Width/4)}, {text: t.Title}}
	}
	out := sheet{Screen: s}
	out.table([]column{{title: "ID", least: 12}, {title: "STATE"}, {title: "AFTER", least: 10}, {title: "TITLE", least: 30}}, rows, func(i int) {
		if reason := tasks[i].Reason; reason != nil {
			out.hang(normal, "  ", dim, *reason)
		}
	})
	out.line()
	out.line(fmt.Sprintf("%s: %d queued, %d skipped.", plain.Count(len(tasks), "task"), len(tasks)-skipped, skipped))
	for _, remark := range remarks {
		out.hang(normal, "", yellow, remark)
	}
	return out.String()
}
