package screen

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// Running is a session whose client runs, and a row of `sessions --json`.
type Running struct {
	SessionID  string      `json:"session_id"`
	Name       string      `json:"name"`
	Repository string      `json:"repository"`
	Cwd        string      `json:"cwd"`
	Model      string      `json:"model"`
	Status     turn.Status `json:"status"`
	Managed    bool        `json:"managed"`
}

// Sessions is the table of running sessions.
func (s Screen) Sessions(sessions []Running) string {
	styles := map[turn.Status]style{turn.StatusBusy: green, turn.StatusWaiting: red}
	rows, managed := make([][]cell, len(sessions)), false
	for i, r := range sessions {
		status := cell{styles[r.Status], string(r.Status)}
		if r.Managed {
			status.text, managed = status.text+"*", true
		}
		rows[i] = []cell{
			{bold, r.Name}, {dim, plain.ShortID(r.SessionID)}, status, {text: cmp.Or(r.Repository, nothing)},
			{text: cmp.Or(s.path(r.Cwd), nothing)}, {text: cmp.Or(strings.TrimPrefix(r.Model, "claude-"), nothing)},
		}
	}
	out := sheet{Screen: s}
	out.table([]column{
		{title: "SESSION", least: 10}, {title: "ID"}, {title: "STATUS"}, {title: "REPOSITORY", least: 10},
		{title: "FOLDER", least: 10, path: true}, {title: "MODEL", least: 10},
	}, rows, func(int) {})
	if managed {
		out.line(s.paint(dim, "* has a goal: see `hookmgr status`"))
	}
	return out.String()
}

// Past is a session that has ended, and a row of `sessions --past --json`.
type Past struct {
	SessionID   string    `json:"session_id"`
	Cwd         string    `json:"cwd"`
	Title       string    `json:"title"`
	FirstPrompt string    `json:"first_prompt"`
	Started     time.Time `json:"started"`
	Ended       time.Time `json:"ended"`
	// Resume is a command for a shell.
	Resume string `json:"resume"`
}

// PastSessions lists past sessions. The commands are never cut or wrapped, so that they can be copied.
func (s Screen) PastSessions(sessions []Past) string {
	out := sheet{Screen: s}
	for i, p := range sessions {
		if i > 0 {
			out.line()
		}
		when := fmt.Sprintf("%s, ran %s", clock.Show(p.Ended, s.Now), clock.Length(p.Ended.Sub(p.Started)))
		out.line(s.paint(bold, fit(cmp.Or(p.Title, p.FirstPrompt, "(no prompt)"), s.Width-len(when)-len(gap))), gap, s.paint(dim, when))
		if p.Title != "" && p.FirstPrompt != "" {
			out.line("  ", fit(p.FirstPrompt, s.Width-2))
		}
		out.line("  ", s.paint(green, plain.Block(p.Resume)))
	}
	return out.String()
}

// ResumeCommand returns the shell line that resumes a session in its folder.
func ResumeCommand(dir, id string) string {
	return "cd " + plain.ShellWord(dir) + " && claude --resume " + plain.ShellWord(id)
}
