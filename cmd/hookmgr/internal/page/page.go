// Package page writes a report as one HTML page that loads nothing and runs no script. Its size depends
// on the number of sessions, and not on the length of their journals.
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

//go:embed page.html chart.html style.css
var files embed.FS

// textLimit is the most runes of any one text that the page holds.
const textLimit = 600

// Render returns the page. The template escapes every value, and no control character gets past plain.Block.
func Render(r report.Report) string {
	page := template.Must(template.New("page.html").Funcs(template.FuncMap{
		"line":     func(text string) string { return plain.Line(text, textLimit) },
		"clock":    func(t time.Time) string { return report.Clock(t, r.At) },
		"omitted":  func(earlier, most int) int { return max(earlier-most, 0) },
		"activity": report.ActivityOf,
		"chart":    newChart,
		"count":    report.Count[int],
		"explains": report.Explains,
		"length":   clock.Length,
		"period":   report.Period,
		"shortID":  plain.ShortID,
		"tokens":   clock.Tokens,
		"totals":   totalsOf,
	}).ParseFS(files, "*"))
	var out strings.Builder
	if err := page.Execute(&out, r); err != nil {
		panic(err) // Only a mistake in the template fails.
	}
	return plain.Block(out.String())
}

// totals sums up one or more sessions.
type totals struct {
	From, To time.Time
	Worked   time.Duration
	// Commits is a set of hashes, since sessions in one repository see the same commits.
	Commits       map[string]bool
	NeedsOperator bool
}

func totalsOf(sessions []report.Session) totals {
	t, ends := totals{Commits: map[string]bool{}}, []time.Time{}
	for _, s := range sessions {
		ends = append(ends, s.From, s.To)
		t.Worked += time.Duration(s.Seconds.Working) * time.Second
		t.NeedsOperator = t.NeedsOperator || len(s.Attention) > 0
		for _, c := range s.Commits {
			t.Commits[c.Hash] = true
		}
	}
	t.From, t.To = slices.MinFunc(ends, time.Time.Compare), slices.MaxFunc(ends, time.Time.Compare)
	return t
}
