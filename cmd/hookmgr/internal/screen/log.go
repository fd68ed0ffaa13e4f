package screen

import (
	"fmt"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/plain"
)

const (
	nameCells = 14
	kindCells = len(policy.EntryCompaction)
)

// Log writes lines of journals one by one. None is wrapped or cut, so that grep sees all of each.
type Log struct {
	Screen
	// Named gives the sessions' names a column.
	Named bool

	day string
}

// Line returns a line of the journal of the session with this name, after a heading if its day is new.
func (l *Log) Line(name string, line report.Line) string {
	out, at := sheet{Screen: l.Screen}, line.At.In(l.Now.Location())
	if day := at.Format("Mon Jan 2 2006"); day != l.day {
		l.day = day
		out.line(l.paint(bold, day))
	}
	if name = pad(fit(name, nameCells), nameCells) + gap; !l.Named {
		name = ""
	}
	st, text := kindStyle(line.Kind), line.Text+l.repeats(line)
	out.line(l.paint(dim, at.Format(time.TimeOnly)), gap, name,
		l.paint(st, pad(fit(string(line.Kind), kindCells), kindCells)+gap+plain.Line(text, len(text))))
	return out.String()
}

// sentence is an entry's text where its kind is not shown beside it.
func sentence(e policy.Entry) string {
	switch e.Kind {
	case policy.EntryStarted:
		return "started the goal: " + e.Text
	case policy.EntryObjective:
		return "changed the objective to: " + e.Text
	case policy.EntryQuestion:
		return "declined the question: " + e.Text
	default:
		return e.Text
	}
}

func (s Screen) repeats(line report.Line) string {
	if line.Count < 2 {
		return ""
	}
	return fmt.Sprintf(" (%d times, the last at %s)", line.Count, report.Clock(line.Last, line.At.In(s.Now.Location())))
}

func kindStyle(kind policy.EntryKind) style {
	switch kind {
	case policy.EntryAlert, policy.EntryFault, policy.EntryRefused:
		return red
	case policy.EntryOutage, policy.EntryLimit, policy.EntryHeld, policy.EntryDenied, policy.EntryApproval, policy.EntryQuestion:
		return yellow
	case policy.EntryStarted, policy.EntryObjective, policy.EntryCommand, policy.EntryEnded:
		return bold
	case policy.EntryContext:
		return dim
	default:
		return normal
	}
}
