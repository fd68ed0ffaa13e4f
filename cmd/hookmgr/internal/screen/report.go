package screen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// The terminal shows so many of a list's items, and so many lines of a quotation.
const listed, quoted = 8, 10

// Report is the morning report: the verdict, what needs the operator, then each shift and session.
func (s Screen) Report(r report.Report) string {
	out := sheet{Screen: s}
	if !r.Empty() || len(r.Needs) > 0 {
		out.needs(r)
	}
	for i := range r.Shifts {
		out.line()
		out.shiftSection(&r.Shifts[i])
	}
	for i := range r.Sessions {
		out.line()
		out.session(&r.Sessions[i])
	}
	if rules := r.AllowRules(); rules.Text != "" {
		out.commands("", rules)
	}
	if len(r.Faults) > 0 {
		out.list(r.FaultList(), "")
	}
	return out.String()
}

// needs leaves the verdict on one line, however narrow the screen.
func (s *sheet) needs(r report.Report) {
	st := bold
	if len(r.Needs) == 0 {
		st = green
	}
	s.line(s.paint(st, plain.Line(r.Verdict, len(r.Verdict))))
	for _, run := range r.Runs() {
		for _, need := range run.Shown {
			s.hang(red, "  ! ", red, fit(need.Name, 30)+": "+need.Text)
			s.verbatim("      ", need.Command)
		}
		if len(run.Rest) > 0 {
			s.hang(red, "  … ", red, run.More()+", which --html and --json show")
		}
	}
}

func label(name string) string { return "  " + pad(name, labelCells) }

func (s *sheet) field(name string, st style, text string) { s.hang(dim, label(name), st, text) }

func (s *sheet) heading(name, aside, project string) {
	s.line(s.paint(bold, fit(name, s.Width/2)), s.paint(dim, " ("+aside+")  "+fitEnd(s.path(project), s.Width/2-14)))
}

func (s *sheet) session(r *report.Session) {
	s.heading(r.Name, "#"+fit(plain.ShortID(r.SessionID), 8), r.Project)
	if r.Objective != "" {
		s.field("Objective", normal, plain.Line(r.Objective, 400))
	}
	s.field("Now", stateStyle(r.State), strings.TrimSuffix(string(r.State)+": "+r.Reason, ": "))
	for _, f := range r.Outcome(s.Now) {
		s.field(f.Label, normal, f.Text)
		s.quote(label("")+"│ ", f.Quote)
	}
	s.field("Period", normal, report.Period(r.From, r.To))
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
	s.field("Work", normal, join(figures[:work]...))
	s.field("Events", normal, join(figures[work:]...))
	for _, list := range r.Lists() {
		s.list(list, "  ")
	}
	s.commands("  ", r.Commands...)
}

func (s *sheet) commands(indent string, commands ...report.Command) {
	for _, command := range commands {
		s.line()
		s.hang(normal, indent, bold, command.Does)
		s.verbatim(indent+"  ", command.Text)
	}
}

// verbatim neither wraps nor cuts a text, so that it can be copied.
func (s *sheet) verbatim(indent, text string) {
	for line := range strings.Lines(plain.Block(text)) {
		s.line(indent, strings.TrimSuffix(line, "\n"))
	}
}

// quote shows the first and the last lines of somebody's text, each behind a mark that sets it off from hookmgr's own.
func (s *sheet) quote(lead, text string) {
	var lines []string
	for line := range strings.Lines(plain.Block(text)) {
		if strings.TrimSpace(line) != "" {
			lines = append(lines, wrap(line, max(s.Width-displaywidth.String(lead), 20))...)
		}
	}
	if len(lines) > quoted {
		lines = slices.Concat(lines[:quoted-4], []string{"…"}, lines[len(lines)-3:])
	}
	for _, line := range lines {
		s.line(s.paint(dim, lead), line)
	}
}

func (s Screen) glyph(a report.Activity) string { return s.paint(looks[a].style, looks[a].text) }

func (s *sheet) list(list report.List, indent string) {
	s.line()
	s.line(indent, s.paint(bold, list.Title), s.paint(dim, " ("+strings.TrimSuffix(fmt.Sprint(list.Total, ", ", list.Aside), ", ")+")"))
	hidden := list.Earlier(listed)
	rest := func(word string) {
		if hidden > 0 {
			s.hang(dim, indent+"  … ", dim, fmt.Sprintf("%d %s, which --html and --json show", hidden, word))
		}
	}
	items := list.Items[hidden:]
	if list.Untimed {
		items = list.Items[:len(items)]
		defer rest("more")
	} else {
		rest("earlier")
	}
	for _, item := range items {
		lead, text := indent+"  ", plain.Line(item.Tag+" "+item.Text, 500)
		if !list.Untimed {
			lead += report.Clock(item.At, s.Now) + gap
		}
		if item.Aside != "" {
			text += " (" + item.Aside + ")"
		}
		s.hang(dim, lead, normal, text)
	}
}
