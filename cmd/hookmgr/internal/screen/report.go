package screen

import (
	"fmt"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// listed is how many of a list's latest items the terminal shows.
const listed = 8

// Report is the morning report: what needs the operator, then each session.
func (s Screen) Report(r report.Report) string {
	out := sheet{Screen: s}
	if len(r.Sessions) > 0 {
		out.needs(r.Sessions)
	}
	for i := range r.Sessions {
		out.line()
		out.session(&r.Sessions[i])
	}
	if len(r.Faults) > 0 {
		out.list(report.NoteList("Faults outside any session", r.Faults), "")
	}
	return out.String()
}

func (s *sheet) needs(sessions []report.Session) {
	for _, session := range sessions {
		for _, note := range session.Attention {
			if s.Len() == 0 {
				s.line(s.paint(bold, "Needs you"))
			}
			s.hang(red, "  ! ", red, fit(session.Name, 30)+": "+note)
		}
	}
	if s.Len() == 0 {
		s.line(s.paint(green, "Nothing needs you."))
	}
}

func (s *sheet) session(r *report.Session) {
	field := func(label string, st style, text string) { s.hang(dim, "  "+pad(label, labelCells), st, text) }
	s.line(s.paint(bold, fit(r.Name, s.Width/2)), s.paint(dim, " (#"+fit(plain.ShortID(r.SessionID), 8)+")  "+fitEnd(s.path(r.Project), s.Width/2-14)))
	if r.Objective != "" {
		field("Objective", normal, plain.Line(r.Objective, 400))
	}
	field("Now", stateStyle(r.State), strings.TrimSuffix(string(r.State)+": "+r.Reason, ": "))
	field("Period", normal, report.Period(r.From, r.To))
	s.line(s.paint(dim, "  "+pad("Timeline", labelCells)), s.strip(r, max(min(s.Width, 100)-labelCells-2, 1)))
	for i, share := range r.Seconds.Shares() {
		label := ""
		if i == 0 {
			label = "Time"
		}
		s.line(s.paint(dim, "  "+pad(label, labelCells)), s.paint(activityStyle(share.Activity), glyph(share.Activity)),
			fmt.Sprintf(" %-8s %6s %3d%%", share.Activity, clock.Length(share.Length), share.Percent))
	}
	figures := r.Figures()
	work := len(figures) - 3
	field("Work", normal, join(figures[:work]))
	field("Events", normal, join(figures[work:]))
	for _, list := range r.Lists() {
		s.list(list, "  ")
	}
}

// strip draws the timeline with a shape for each activity, so that it reads without colour.
func (s Screen) strip(r *report.Session, cells int) string {
	var b strings.Builder
	slots := r.Slots(cells)
	for from, to := 0, 1; to <= cells; to++ {
		if activity := slots[from].Activity; to == cells || slots[to].Activity != activity {
			b.WriteString(s.paint(activityStyle(activity), strings.Repeat(glyph(activity), to-from)))
			from = to
		}
	}
	return b.String()
}

func glyph(activity report.Activity) string {
	switch activity {
	case report.Working:
		return "█"
	case report.Waiting:
		return "░"
	case report.Blocked:
		return "!"
	case report.Paused:
		return "-"
	case report.Gone:
		return "x"
	}
	return " "
}

func (s *sheet) list(list report.List, indent string) {
	s.line()
	s.line(indent, s.paint(bold, list.Title), s.paint(dim, fmt.Sprintf(" (%d)", list.Total)))
	earlier := 0
	if len(list.Items) > listed+1 {
		earlier = len(list.Items) - listed
		s.hang(dim, indent+"  … ", dim, fmt.Sprintf("%d earlier, which --html and --json show", earlier))
	}
	for _, item := range list.Items[earlier:] {
		text := plain.Line(item.Tag+" "+item.Text, 500)
		if item.Aside != "" {
			text += " (" + item.Aside + ")"
		}
		s.hang(dim, indent+"  "+report.Clock(item.At, s.Now)+gap, normal, text)
	}
}
