// Package page writes a report as one HTML page that loads nothing and runs no script. Its size depends
// on the number of sessions and tasks, and not on the length of their journals.
package page

import (
	"embed"
	"html/template"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/plain"
)

//go:embed page.html shift.html chart.html style.css
var files embed.FS

// textLimit is the most runes of any one text that the page holds. A need joins several.
const textLimit = 600

// Render returns the page. The template escapes every value, and no control character gets past plain.Block.
func Render(r report.Report) string {
	page := template.Must(template.New("page.html").Funcs(template.FuncMap{
		"line":     func(text string) string { return plain.Line(text, textLimit) },
		"need":     func(text string) string { return plain.Line(text, 2*textLimit) },
		"clock":    func(t time.Time) string { return report.Clock(t, r.At) },
		"activity": report.ActivityOf,
		"chart":    newChart,
		"outcome":  func(s *report.Session) []report.Field { return s.Outcome(r.At) },
		"split":    split,
		"explains": report.Explains,
		"length":   clock.Length,
		"period":   periodOf,
		"shortID":  plain.ShortID,
		"tokens":   clock.Tokens,
	}).ParseFS(files, "*"))
	var out strings.Builder
	if err := page.Execute(&out, r); err != nil {
		panic(err) // Only a mistake in the template fails.
	}
	return plain.Block(out.String())
}

// parts are a list's items: those in view, those behind a click, and the count of the rest.
type parts struct {
	Shown, Folded []report.Item
	Hidden, Rest  int
}

func split(l report.List) parts {
	const shown, folded = 4, 60
	p := parts{Hidden: l.Earlier(shown)}
	p.Rest = max(p.Hidden-folded, 0)
	if p.Shown, p.Folded = l.Items[p.Hidden:], l.Items[p.Rest:p.Hidden]; l.Untimed {
		p.Shown, p.Folded = l.Items[:len(p.Shown)], l.Items[len(p.Shown):len(l.Items)-p.Rest]
	}
	return p
}

// periodOf is the time that a report's shifts and sessions span. It has at least one.
func periodOf(r report.Report) string {
	var ends []time.Time
	for _, s := range r.Shifts {
		ends = append(ends, s.Started, s.To)
	}
	for _, s := range r.Sessions {
		ends = append(ends, s.From, s.To)
	}
	return report.Period(slices.MinFunc(ends, time.Time.Compare), slices.MaxFunc(ends, time.Time.Compare))
}
