// Package screen lays out what the commands show on a terminal. All text goes through plain.Line, is
// measured in terminal cells, and only then gets its colour.
package screen

import (
	"strings"
	"time"

	"github.com/clipperhouse/displaywidth"

	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// Screen is where output goes.
type Screen struct {
	Width  int
	Colour bool
	Now    time.Time
	// Home is written as ~ in paths.
	Home string
}

// style is the parameter of an SGR sequence.
type style string

const (
	normal style = ""
	bold   style = "1"
	dim    style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
)

func (s Screen) paint(st style, text string) string {
	if !s.Colour || st == normal || strings.TrimSpace(text) == "" {
		return text
	}
	return "\x1b[" + string(st) + "m" + text + "\x1b[0m"
}

// looks gives each activity a shape too, so that a timeline reads without colour.
var looks = map[report.Activity]cell{
	report.Working: {green, "█"},
	report.Waiting: {yellow, "░"},
	report.Blocked: {red, "!"},
	report.Paused:  {dim, "-"},
	report.Gone:    {red, "x"},
	"":             {dim, " "},
}

func stateStyle(state policy.State) style { return looks[report.ActivityOf(state)].style }

// runesPerCell leaves room for combining marks and joined emoji, and bounds a pile of them.
const runesPerCell = 4

// fit makes text one line of at most width cells.
func fit(text string, width int) string {
	return displaywidth.TruncateString(plain.Line(text, runesPerCell*width), width, "…")
}

// fitEnd is fit for a path, whose end says the most.
func fitEnd(text string, width int) string {
	text = plain.Line(text, len(text))
	excess := displaywidth.String(text) - width
	if excess <= 0 {
		return text
	}
	cut := 0
	for graphemes := displaywidth.StringGraphemes(text); excess >= 0 && graphemes.Next(); {
		cut, excess = cut+len(graphemes.Value()), excess-graphemes.Width()
	}
	return "…" + text[cut:]
}

func pad(text string, width int) string {
	return text + strings.Repeat(" ", max(width-displaywidth.String(text), 0))
}

// wrap breaks text into lines of at most width cells, at spaces where it can.
func wrap(text string, width int) (lines []string) {
	text, width = plain.Line(text, len(text)), max(width, 2)
	for displaywidth.String(text) > width {
		head := displaywidth.TruncateString(text, width, "")
		if space := strings.LastIndexByte(text[:len(head)+1], ' '); space > 0 {
			head = head[:space]
		}
		lines, text = append(lines, head), strings.TrimPrefix(text[len(head):], " ")
	}
	return append(lines, text)
}

// sheet is output in the making.
type sheet struct {
	Screen
	strings.Builder
}

// line adds parts that are safe already.
func (s *sheet) line(parts ...string) {
	s.WriteString(strings.TrimRight(strings.Join(parts, ""), " "))
	s.WriteByte('\n')
}

// hang adds text that wraps beside a lead, which is safe already.
func (s *sheet) hang(leadStyle style, lead string, textStyle style, text string) {
	width := displaywidth.String(lead)
	lead = s.paint(leadStyle, lead)
	for _, line := range wrap(text, max(s.Width-width, 20)) {
		s.line(lead, s.paint(textStyle, line))
		lead = strings.Repeat(" ", width)
	}
}

func (s Screen) path(dir string) string {
	if rest, ok := strings.CutPrefix(dir, s.Home); ok && len(s.Home) > 1 && (rest == "" || rest[0] == '/') {
		return "~" + rest
	}
	return dir
}

// brief writes a time ahead in at most nine cells.
func (s Screen) brief(t time.Time) string {
	switch t, ahead := t.In(s.Now.Location()), t.Sub(s.Now); {
	case ahead.Abs() < 24*time.Hour:
		return t.Format("15:04")
	case ahead > 0 && ahead < 6*24*time.Hour:
		return t.Format("Mon 15:04")
	default:
		return t.Format("Jan 2")
	}
}

func join(figures ...report.Figure) string {
	var texts []string
	for _, figure := range figures {
		texts = append(texts, figure.String())
	}
	return strings.Join(texts, ", ")
}
