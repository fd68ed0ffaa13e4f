package page

import (
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/policy/clock"
)

// These bound a chart at about what a screen can show.
const (
	mostSpans    = 400
	mostReadings = 600
	mostMarks    = 100
	mostTicks    = 10
)

// chart draws one session. Across, all is in percent of the width, so that the page scales and its
// lettering does not.
type chart struct {
	*page
	*report.Session
}

func (p *page) chart(s *report.Session) {
	c := chart{p, s}
	c.add(`<figure>`)
	if len(s.Context) > 1 {
		c.context()
	}
	c.timeline()
	c.legend()
	c.add("</figure>\n")
}

func (c chart) x(t time.Time) float64 {
	return min(max(100*float64(t.Sub(c.From))/float64(c.To.Sub(c.From)), 0), 100)
}

func (c chart) clock(t time.Time) string { return report.Clock(t, c.now) }

// spaced leaves out the values that would be drawn on top of the one before.
func spaced[T any](c chart, values []T, at func(T) time.Time) (kept []T) {
	for _, value := range values {
		if len(kept) == 0 || c.x(at(value))-c.x(at(kept[len(kept)-1])) >= 100.0/mostMarks {
			kept = append(kept, value)
		}
	}
	return kept
}

func (c chart) context() {
	curve, peak := c.Curve(mostReadings), int64(1)
	var trigger *int64
	for _, r := range curve {
		if peak = max(peak, r.Tokens); r.Trigger != nil {
			peak, trigger = max(peak, *r.Trigger), r.Trigger
		}
	}
	y := func(tokens int64) float64 { return 100 - 86*float64(tokens)/float64(peak) }
	c.add(`<svg class="context" role="img" aria-label="The context over time, against where it is compacted">`)
	for _, o := range spaced(c, c.Outages, func(o report.Outage) time.Time { return o.From }) {
		c.add(`<rect class="outage" x="%.2f%%" width="%.2f%%" height="100%%"><title>%s: %s</title></rect>`,
			c.x(o.From), c.x(o.To)-c.x(o.From), c.clock(o.From), o.Text)
	}
	for step, level := tokenStep(peak), int64(0); level <= peak; level += step {
		c.add(`<line class="grid" x2="100%%" y1="%.1f%%" y2="%.1[1]f%%"/><text class="level" x="-8" y="%.1[1]f%%">%s</text>`, y(level), clock.Tokens(level))
	}
	c.add(`<svg viewBox="0 0 100 100" preserveAspectRatio="none">`)
	for _, run := range c.runs(curve) {
		c.curve(run, y)
	}
	c.add(`</svg>`)
	if trigger != nil {
		c.add(`<text class="limit" x="100%%" y="%.1f%%" dy="-5">compaction at %s</text>`, y(*trigger), clock.Tokens(*trigger))
	}
	for _, h := range spaced(c, c.Handovers, func(h report.Event) time.Time { return h.At }) {
		i, _ := slices.BinarySearchFunc(c.Context, h.At, func(r report.Reading, t time.Time) int { return r.At.Compare(t) })
		c.add(`<circle class="handover" cx="%.2f%%" cy="%.1f%%" r="4"><title>%s: %s</title></circle>`,
			c.x(h.At), y(c.Context[min(i, len(c.Context)-1)].Tokens), c.clock(h.At), h.Text)
	}
	c.add("</svg>\n")
}

// tokenStep is a round distance that gives the scale two to four lines.
func tokenStep(peak int64) int64 {
	for scale := int64(1); ; scale *= 10 {
		for _, step := range [...]int64{scale, 2 * scale, 5 * scale} {
			if peak/step < 4 {
				return step
			}
		}
	}
}

// runs breaks the curve where the session had no goal.
func (c chart) runs(curve []report.Reading) (runs [][]report.Reading) {
	start := 0
	for i := 1; i <= len(curve); i++ {
		if i == len(curve) || !c.Covers(curve[i-1].At.Add(curve[i].At.Sub(curve[i-1].At)/2)) {
			runs, start = append(runs, curve[start:i]), i
		}
	}
	return runs
}

func (c chart) curve(run []report.Reading, y func(int64) float64) {
	var line, limit writer
	var trigger *int64
	for i, r := range run {
		x := c.x(r.At)
		if i > 0 && r.Tokens < run[i-1].Tokens {
			// A context does not drain: it holds until it is compacted.
			line.add("%.2f,%.1f ", x, y(run[i-1].Tokens))
		}
		line.add("%.2f,%.1f ", x, y(r.Tokens))
		if r.Trigger != nil && trigger == nil {
			limit.add("M%.2f,%.1f", x, y(*r.Trigger))
			trigger = r.Trigger
		} else if r.Trigger != nil && *r.Trigger != *trigger {
			limit.add("H%.2fV%.1f", x, y(*r.Trigger))
			trigger = r.Trigger
		}
	}
	first, last, points := c.x(run[0].At), c.x(run[len(run)-1].At), markup(line.String())
	c.add(`<polygon class="fill" points="%.2f,100 %s%.2f,100"/><polyline class="curve" points="%[2]s"/>`, first, points, last)
	if trigger != nil {
		c.add(`<path class="trigger" d="%sH%.2f"/>`, markup(limit.String()), last)
	}
}

func (c chart) timeline() {
	c.add(`<svg class="timeline" role="img" aria-label="What the time went to">`)
	for _, span := range c.Coarse(mostSpans) {
		c.add(`<rect class="%s" x="%.2f%%" width="%.2f%%" y="6" height="16"><title>%[1]s, %[4]s to %s</title></rect>`,
			span.Activity, c.x(span.From), c.x(span.To)-c.x(span.From), c.clock(span.From), c.clock(span.To))
	}
	for _, commit := range spaced(c, c.Commits, func(c git.Commit) time.Time { return c.At }) {
		c.add(`<circle class="commit" cx="%.2f%%" cy="14" r="3"><title>%s: %s</title></circle>`, c.x(commit.At), c.clock(commit.At), commit.Subject)
	}
	for i, tick := range ticks(c.From, c.To) {
		c.add(`<line class="tick" x1="%.2f%%" x2="%.2[1]f%%" y1="22" y2="26"/><text class="tick-%d" x="%.2[1]f%%" y="39">%[3]s</text>`,
			c.x(tick.At), i%2, tick.Text)
	}
	c.add("</svg>\n")
}

// ticks returns round times of the local clock between two moments, with their labels.
func ticks(from, to time.Time) (ticks []report.Event) {
	length := int(to.Sub(from) / time.Second)
	const minute, hour, day = 60, 3600, 86400
	step := (length/mostTicks/day + 1) * day
	for _, round := range [...]int{1, 5, 15, 30, minute, 2 * minute, 5 * minute, 10 * minute, 30 * minute, hour, 2 * hour, 3 * hour, 6 * hour, 12 * hour} {
		if length/round <= mostTicks {
			step = round
			break
		}
	}
	year, month, date := from.Date()
	for second := (from.Hour()*hour + from.Minute()*minute) / step * step; ; second += step {
		at, layout := time.Date(year, month, date, 0, 0, second, 0, from.Location()), "15:04"
		if second%day == 0 {
			layout = "Jan 2"
		} else if step < minute {
			layout = time.TimeOnly
		}
		if at.After(to) {
			return ticks
		} else if !at.Before(from) && (len(ticks) == 0 || at.After(ticks[len(ticks)-1].At)) {
			ticks = append(ticks, report.Event{At: at, Text: at.Format(layout)})
		}
	}
}

func (c chart) legend() {
	c.add(`<figcaption><div>`)
	for _, share := range c.Seconds.Shares() {
		c.add(`<span><i class="%s"></i>%[1]s <b>%s</b> %d%%</span>`, share.Activity, clock.Length(share.Length), share.Percent)
	}
	c.add(`</div><div>`)
	drawn := len(c.Context) > 1
	for _, key := range [...]struct {
		name  string
		shown bool
	}{{"context", drawn}, {"handover", drawn && len(c.Handovers) > 0}, {"outage", drawn && len(c.Outages) > 0}, {"commit", len(c.Commits) > 0}} {
		if key.shown {
			c.add(`<span><i class="key-%s"></i>%[1]s</span>`, key.name)
		}
	}
	c.add(`</div></figcaption>`)
}
