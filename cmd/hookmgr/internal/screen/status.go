package screen

import (
	"fmt"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/config"
	"github.com/hookmgr/hookmgr/policy/plain"
)

const (
	barCells = 8
	// nothing fills a cell whose value is absent.
	nothing = "-"
	// labelCells is the width of the labels in View.Describe.
	labelCells = 11
)

// Status is the table of managed sessions. Under each row are its objective, why it is not working,
// and what it needs.
func (s Screen) Status(views []wording.View) string {
	named := map[string]int{}
	for _, v := range views {
		named[v.Name]++
	}
	rows := make([][]cell, len(views))
	for i, v := range views {
		rows[i] = []cell{{bold, v.Name}, s.state(v), s.context(v), s.nextDue(v), s.until(v), s.handover(v)}
	}
	out := sheet{Screen: s}
	out.table([]column{{title: "SESSION", least: 10}, {title: "STATE"}, {title: "CONTEXT"}, {title: "NEXT"}, {title: "UNTIL"}, {title: "HANDOVER"}},
		rows, func(i int) {
			v, needs := views[i], report.Needs(views[i])
			if named[v.Name] > 1 {
				v.Objective = "#" + plain.ShortID(v.SessionID) + " " + v.Objective
			}
			if cost := wording.Cost(v.CostUSD, v.Quota); cost != "" {
				v.Objective = cost + " · " + v.Objective
			}
			if v.Objective != "" {
				out.line("  ", fit(v.Objective, s.Width-2))
			}
			if !report.Explains(needs, v.Reason) {
				out.line("  ", s.paint(dim, fit("↳ "+v.Reason, s.Width-2)))
			}
			for _, note := range needs {
				out.hang(red, "  ! ", red, note)
			}
		})
	return out.String()
}

func (s Screen) state(v wording.View) cell {
	return cell{stateStyle(v.State), string(v.State) + " " + clock.Length(s.Now.Sub(v.Since))}
}

// context fills its bar at the trigger, and ends with the time to compaction where that is known.
func (s Screen) context(v wording.View) cell {
	if v.ContextTokens == nil {
		return cell{dim, "unknown"}
	}
	c := cell{text: clock.Tokens(*v.ContextTokens)}
	if v.TriggerTokens != nil && *v.TriggerTokens > 0 {
		full := min(max(float64(*v.ContextTokens)/float64(*v.TriggerTokens), 0), 1)
		filled := int(full*barCells + 0.5)
		c.text = strings.Repeat("█", filled) + strings.Repeat("░", barCells-filled) + " " + c.text
		if full >= 0.8 {
			c.style = yellow
		}
	}
	if v.CompactsAt != nil {
		c.text += " ~" + clock.Length(max(v.CompactsAt.Sub(s.Now), time.Minute))
	}
	return c
}

func (s Screen) nextDue(v wording.View) cell {
	switch {
	case v.NextDue == nil:
		return cell{dim, nothing}
	case !v.NextDue.After(s.Now):
		return cell{text: "now"}
	}
	return cell{text: s.brief(*v.NextDue)}
}

func (s Screen) until(v wording.View) cell {
	if v.Until == nil {
		return cell{dim, nothing}
	}
	return cell{text: s.brief(*v.Until)}
}

func (s Screen) handover(v wording.View) cell {
	if v.Handover == nil {
		return cell{dim, nothing}
	}
	age := s.Now.Sub(v.Handover.At)
	if age > 24*time.Hour {
		age = age.Round(24 * time.Hour)
	} else if age > time.Hour {
		age = age.Round(time.Hour)
	}
	return cell{text: clock.Length(age) + " ago"}
}

// Detail is one session at length, and its latest decisions.
func (s Screen) Detail(v wording.View, config config.Config, recent []report.Line) string {
	out := sheet{Screen: s}
	for line := range strings.Lines(v.Describe(config, s.Now)) {
		label, text := line[:min(labelCells, len(line))], line[min(labelCells, len(line)):]
		st := normal
		switch strings.TrimSpace(label) {
		case "Session":
			st = bold
		case "State":
			st = stateStyle(v.State)
		case "Needs you":
			st = red
		}
		out.hang(dim, pad(fit(label, labelCells), labelCells), st, text)
	}
	if len(recent) > 0 {
		out.line()
		out.line(s.paint(bold, "Recent history"))
	}
	for _, line := range recent {
		out.hang(dim, pad(report.Clock(line.At, s.Now), labelCells-1)+" ", kindStyle(line.Kind), sentence(line.Entry)+s.repeats(line))
	}
	return out.String()
}

// StatusLine is a session in one line, with what matters most first, since the end may be cut.
func (s Screen) StatusLine(v wording.View) string {
	parts := []string{"hookmgr: " + s.state(v).text}
	if cost := wording.Cost(v.CostUSD, v.Quota); cost != "" {
		parts = append(parts, cost)
	}
	if needs := report.Needs(v); len(needs) > 0 {
		parts = append(parts, "! "+fit(needs[0], s.Width))
	}
	if v.NextDue != nil {
		parts = append(parts, "next "+s.nextDue(v).text)
	}
	if v.State != policy.Ended {
		if v.Until != nil {
			parts = append(parts, "until "+s.brief(*v.Until))
		}
		if v.ContextTokens != nil {
			parts = append(parts, s.context(v).text)
		}
	}
	if v.Pending > 0 {
		parts = append(parts, fmt.Sprint(v.Pending, " pending"))
	}
	return fit(strings.Join(append(parts, fit(v.Objective, 60)), " · "), s.Width) + "\n"
}
