package page

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/report"
)

// These bound a chart at about what a screen can show.
const (
	mostSpans    = 400
	mostReadings = 600
	mostMarks    = 100
	mostTicks    = 10
)

// chart places what chart.html draws of one session. All is in percent of the width or the height, so that
// the page scales and its lettering does not.
type chart struct {
	*report.Session
	Spans []report.Span
	Ticks []report.Event
	// Trigger is the last one known.
	Trigger *int64
	peak    int64
	// claimed is how far across the marks of each kind have come.
	claimed map[string]float64
}

func newChart(s *report.Session) chart {
	c := chart{Session: s, Spans: s.Coarse(mostSpans), Ticks: ticks(s.From, s.To), peak: 1, claimed: map[string]float64{}}
	for _, r := range s.Context {
		if c.peak = max(c.peak, r.Tokens); r.Trigger != nil {
			c.peak, c.Trigger = max(c.peak, *r.Trigger), r.Trigger
		}
	}
	return c
}

func hundredths(x float64) float64 { return math.Round(100*x) / 100 }

func (c chart) X(t time.Time) float64 {
	return hundredths(min(max(100*float64(t.Sub(c.From))/float64(c.To.Sub(c.From)), 0), 100))
}

func (c chart) Width(from, to time.Time) float64 { return hundredths(c.X(to) - c.X(from)) }

func (c chart) Y(tokens int64) float64 { return hundredths(100 - 86*float64(tokens)/float64(c.peak)) }

// Claim takes the room for a mark at t, unless it would be drawn on top of the last one of its kind.
func (c chart) Claim(kind string, t time.Time) bool {
	free := c.X(t) >= c.claimed[kind]
	if free {
		c.claimed[kind] = c.X(t) + 100.0/mostMarks
	}
	return free
}

// TokensAt returns the first reading from t on, or else the last.
func (c chart) TokensAt(t time.Time) int64 {
	i, _ := slices.BinarySearchFunc(c.Context, t, func(r report.Reading, t time.Time) int { return r.At.Compare(t) })
	return c.Context[min(i, len(c.Context)-1)].Tokens
}

// Levels returns two to four round counts of tokens for the scale.
func (c chart) Levels() []int64 {
	for scale := int64(1); ; scale *= 10 {
		for _, step := range [...]int64{scale, 2 * scale, 5 * scale} {
			if above := c.peak / step; above < 4 {
				return []int64{0, step, 2 * step, 3 * step}[:1+above]
			}
		}
	}
}

// A stretch is an unbroken part of the context's curve: its points, and the path of its trigger.
type stretch struct {
	Left, Right    float64
	Curve, Trigger string
}

// Stretches breaks the curve where the session had no goal.
func (c chart) Stretches() (all []stretch) {
	var before report.Reading
	for i, r := range c.Curve(mostReadings) {
		x := c.X(r.At)
		if i == 0 || !c.Covers(before.At.Add(r.At.Sub(before.At)/2)) {
			all, before = append(all, stretch{Left: x}), r
		}
		s := &all[len(all)-1]
		if r.Tokens < before.Tokens {
			// A context does not drain: it holds until it is compacted.
			s.Curve += fmt.Sprintf("%g,%g ", x, c.Y(before.Tokens))
		}
		s.Curve += fmt.Sprintf("%g,%g ", x, c.Y(r.Tokens))
		if r.Trigger != nil && s.Trigger == "" {
			s.Trigger = fmt.Sprintf("M%g,%g", x, c.Y(*r.Trigger))
		} else if r.Trigger != nil {
			s.Trigger += fmt.Sprintf("H%gV%g", x, c.Y(*r.Trigger))
		}
		s.Right, before = x, r
	}
	return all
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
