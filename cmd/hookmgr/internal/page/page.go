// Package page writes a report as one HTML page that loads nothing and runs no script. Its size depends
// on the number of sessions, and not on the length of their journals.
package page

import (
	_ "embed" // For the style sheet.
	"fmt"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/plain"
)

//go:embed style.css
var styleSheet markup

const (
	// A list shows its latest items, and has up to itemsFolded earlier ones behind a click.
	itemsShown  = 4
	itemsFolded = 60
)

type page struct {
	writer
	now time.Time
}

// Render returns the page.
func Render(r report.Report) string {
	p := &page{now: r.At}
	p.add(`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>hookmgr report, %s</title>
<style>%s</style></head><body><main>
`, r.At.Format("Mon Jan 2 15:04"), styleSheet)
	p.heading(r.Sessions)
	p.needs(r.Sessions)
	for i := range r.Sessions {
		p.session(i, &r.Sessions[i])
	}
	if len(r.Faults) > 0 {
		p.add(`<article>`)
		p.list(report.NoteList("Faults outside any session", r.Faults))
		p.add("</article>\n")
	}
	p.add("<footer>Made by <code>hookmgr report</code> on %s.</footer></main></body></html>\n", r.At.Format("Mon Jan 2 2006 at 15:04 MST"))
	return p.String()
}

func (p *page) heading(sessions []report.Session) {
	if len(sessions) == 0 {
		p.add(`<header><p class="brand">hookmgr report</p><h1>No session had a goal in this time</h1>
<p class="period">Start Claude Code and type <code>/manage &lt;objective&gt;</code>.</p></header>`)
		return
	}
	from, to, worked, commits := sessions[0].From, sessions[0].To, time.Duration(0), map[string]bool{}
	for _, s := range sessions {
		if s.From.Before(from) {
			from = s.From
		}
		if s.To.After(to) {
			to = s.To
		}
		worked += time.Duration(s.Seconds.Working) * time.Second
		// Sessions in one repository see the same commits.
		for _, c := range s.Commits {
			commits[c.Hash] = true
		}
	}
	summary := fmt.Sprintf("%s worked for %s", report.Count(len(sessions), "session"), clock.Length(worked))
	if len(commits) > 0 {
		summary += " and made " + report.Count(len(commits), "commit").String()
	}
	p.add(`<header><p class="brand">hookmgr report</p><h1>%s</h1><p class="period">%s</p></header>`+"\n", summary, report.Period(from, to))
}

func (p *page) needs(sessions []report.Session) {
	var items writer
	for i, s := range sessions {
		for _, note := range s.Attention {
			items.add(`<li><a href="#session-%d"><bdi>%s</bdi></a> <bdi>%s</bdi></li>`, i, s.Name, note)
		}
	}
	if items.Len() > 0 {
		p.add(`<aside class="needs"><h2>Needs you</h2><ul>%s</ul></aside>`+"\n", markup(items.String()))
	} else if len(sessions) > 0 {
		p.add(`<aside class="calm"><h2>Nothing needs you</h2></aside>` + "\n")
	}
}

func (p *page) session(index int, s *report.Session) {
	p.add(`<article id="session-%d"><div class="title"><h2><bdi>%s</bdi></h2><span class="state %s">%s</span>`,
		index, s.Name, report.ActivityOf(s.State), s.State)
	if !report.Explains(s.Attention, s.Reason) {
		p.add(`<span class="reason"><bdi>%s</bdi></span>`, s.Reason)
	}
	p.add(`<span class="place"><bdi>%s</bdi> · #%s</span></div>`+"\n", s.Project, plain.ShortID(s.SessionID))
	p.add(`<p class="objective"><bdi>%s</bdi></p><ul class="figures">`, s.Objective)
	for _, figure := range s.Figures() {
		p.add(`<li><b>%s</b> %s</li>`, figure.Value, figure.Label)
	}
	p.add("</ul>\n")
	p.chart(s)
	p.add(`<div class="lists">`)
	for _, list := range s.Lists() {
		p.list(list)
	}
	p.add("</div></article>\n")
}

func (p *page) list(list report.List) {
	p.add(`<section><h3>%s <span>%d</span></h3>`, list.Title, list.Total)
	earlier := 0
	if len(list.Items) > itemsShown+1 {
		earlier = len(list.Items) - itemsShown
		p.add(`<details><summary>%d earlier</summary>`, earlier)
		omitted := max(earlier-itemsFolded, 0)
		if omitted > 0 {
			p.add(`<p>The first %d are in <code>hookmgr report --json</code>.</p>`, omitted)
		}
		p.items(list.Items[omitted:earlier])
		p.add(`</details>`)
	}
	p.items(list.Items[earlier:])
	p.add("</section>\n")
}

func (p *page) items(items []report.Item) {
	p.add(`<ol>`)
	for _, item := range items {
		p.add(`<li><time>%s</time><span>`, report.Clock(item.At, p.now))
		if item.Tag != "" {
			p.add(`<code>%s</code> `, item.Tag)
		}
		p.add(`<bdi>%s</bdi>`, item.Text)
		if item.Aside != "" {
			p.add(` <em>%s</em>`, item.Aside)
		}
		p.add(`</span></li>`)
	}
	p.add(`</ol>`)
}
