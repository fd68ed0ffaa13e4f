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
		out.list(r.FaultList(), "")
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
	label := func(name string) string { return "  " + pad(name, labelCells) }
	field := func(name string, st style, text string) { s.hang(dim, label(name), st, text) }
	s.line(s.paint(bold, fit(r.Name, s.Width/2)), s.paint(dim, " (#"+fit(plain.ShortID(r.SessionID), 8)+")  "+fitEnd(s.path(r.Project), s.Width/2-14)))
	if r.Objective != "" {
		field("Objective", normal, plain.Line(r.Objective, 400))
	}
	field("Now", stateStyle(r.State), strings.TrimSuffix(string(r.State)+": "+r.Reason, ": "))
	field("Period", normal, report.Period(r.From, r.To))
	strip := s.paint(dim, label("Timeline"))
	for _, slot := range r.Slots(max(min(s.Width, 100)-labelCells-2, 1)) {
		strip += s.glyph(slot.Activity)
	}
	s.line(strip)
	lead := s.paint(dim, label("Time"))
	for _, share := range r.Seconds.Shares() {
		s.line(lead, s.glyph(share.Activity), fmt.Sprintf(" %-8s %6s %3d%%", share.Activity, clock.Length(share.Length), share.Percent))
		lead = label("")
	}
	figures := r.Figures()
	work := len(figures) - 3
	field("Work", normal, join(figures[:work]...))
	field("Events", normal, join(figures[work:]...))
	for _, list := range r.Lists() {
		s.list(list, "  ")
	}
}

func (s Screen) glyph(a report.Activity) string { return s.paint(looks[a].style, looks[a].text) }

func (s *sheet) list(list report.List, indent string) {
	s.line()
	s.line(indent, s.paint(bold, list.Title), s.paint(dim, fmt.Sprintf(" (%d)", list.Total)))
	earlier := list.Earlier(listed)
	if earlier > 0 {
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
