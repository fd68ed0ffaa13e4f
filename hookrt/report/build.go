package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/settings"
)

// Present is a session that still has a goal, which its journal can lag behind.
type Present struct {
	wording.View
	// Heard is its last sign of life.
	Heard time.Time
	Spent settings.Spent
	// Live means that hookmgr steers it, and Worktree is the one that it is confined to, if any.
	Live     bool
	Worktree *policy.Worktree
	// Asking means that a hook holds a request open.
	Asking bool
}

// builder walks a journal. It follows the entries before since too, for the state and the counts that
// they leave.
type builder struct {
	Session
	since, at time.Time
	spent     settings.Spent
	// outageTokens is the count of tokens when the latest outage began.
	outageTokens int64
}

// Build sums up a journal from since to now, with its times in now's zone. Present is nil when the
// goal or the session is no more. It reports false if the session had no goal in that time.
func Build(entries []policy.Entry, present *Present, since, now time.Time) (Session, bool) {
	since = since.In(now.Location())
	b := builder{since: since, Session: Session{
		Attention: []string{}, Unknown: []string{}, Commands: []Command{}, Goals: goalsOf(entries, since),
		Incidents: incidentsOf(entries, since), Compactions: []time.Time{}, Handovers: []Event{},
		Timeline: []Span{}, Context: []Reading{},
	}}
	first := true
	for _, e := range entries {
		if e.Kind.Observed() {
			continue
		} else if first {
			// What was spent before a journal's oldest entry belongs to no time that can be shown.
			b.spent, first = e.Spent, false
		}
		b.take(e)
	}
	if present != nil {
		b.catchUp(present, now)
	} else if ActivityOf(b.State) != "" {
		b.State, b.Reason = policy.Gone, "the session left no later record"
	} else {
		b.State = policy.Ended
	}
	b.clip()
	b.conclude(present, now)
	return b.Session, len(b.Timeline) > 0
}

// conclude adds how the latest goal was left.
func (b *builder) conclude(present *Present, now time.Time) {
	if len(b.Goals) == 0 {
		b.Goals = []Goal{{From: b.From, Stays: []Stay{{From: b.From}}}}
	}
	g := &b.Goals[len(b.Goals)-1]
	if present != nil && present.Live {
		g.moveTo(present.Worktree, now)
	}
	b.LastWord, b.LastHandover, b.DoneWhen, b.Quota = g.lastWord, g.handover, g.doneWhen, cmp.Or(b.Quota, g.quota)
	if g.Start != nil {
		b.Start = &Start{g.From.In(now.Location()), *g.Start}
	}
	b.findNeeds(g, present, now)
}

func (b *builder) take(e policy.Entry) {
	b.advance(e.At)
	switch e.Kind {
	case policy.EntryStarted:
		b.Objective, b.Reason, b.spent, b.outageTokens = e.Text, "", e.Spent, -1
	case policy.EntryObjective:
		b.Objective = e.Text
	case policy.EntryEnded:
		b.Reason = strings.TrimPrefix(e.Text, "the goal ended: ")
	case policy.EntryOutage, policy.EntryLimit:
		b.beginOutage(e)
	}
	if !b.at.Before(b.since) {
		b.count(e)
	}
	b.spent = settings.Spent{Cycles: max(b.spent.Cycles, e.Spent.Cycles), Tokens: max(b.spent.Tokens, e.Spent.Tokens), Money: max(b.spent.Money, e.Spent.Money)}
	b.State = e.State
}

// count adds an entry from since on to the figures.
func (b *builder) count(e policy.Entry) {
	switch e.Kind {
	case policy.EntryCompaction:
		b.Compactions = append(b.Compactions, b.at)
	case policy.EntryHandover:
		b.Handovers = append(b.Handovers, Event{b.at, e.Text})
	}
	b.Cycles += max(e.Spent.Cycles-b.spent.Cycles, 0)
	b.Tokens += max(e.Spent.Tokens-b.spent.Tokens, 0)
	if e.Spent.Money > b.spent.Money {
		b.CostUSD = new(*cmp.Or(b.CostUSD, new(0.0)) + (e.Spent.Money - b.spent.Money).Dollars())
	}
	if e.Context != nil && (ActivityOf(e.State) != "" || ActivityOf(b.State) != "") {
		b.Context = append(b.Context, Reading{b.at, *e.Context, e.Trigger})
	}
}

// advance gives the time up to t to the present state. A clock that was set back takes no time away.
func (b *builder) advance(t time.Time) {
	if !t.After(b.at) {
		return
	}
	span := Span{b.at, t.In(b.since.Location()), ActivityOf(b.State)}
	b.at = span.To
	if n := len(b.Outages); n > 0 && (b.State == policy.Retrying || b.State == policy.Limited) {
		// The try that led back here looked like work, and was part of the outage.
		outage := &b.Outages[n-1]
		if last := len(b.Timeline) - 1; last >= 0 && b.Timeline[last].Activity == Working && !b.Timeline[last].From.Before(outage.To) {
			span.From = b.Timeline[last].From
			b.Timeline = b.Timeline[:last]
		}
		outage.To = span.To
	}
	if span.Activity != "" {
		b.Timeline = extend(b.Timeline, span)
	}
}

// beginOutage takes a usage limit as part of the outage before it if no answer came in between.
func (b *builder) beginOutage(e policy.Entry) {
	if e.Kind == policy.EntryLimit && len(b.Outages) > 0 && e.Spent.Tokens == b.outageTokens {
		b.Outages[len(b.Outages)-1].Text = e.Text
		return
	}
	b.Outages, b.outageTokens = append(b.Outages, Outage{b.at, b.at, e.Text}), e.Spent.Tokens
}

// catchUp adds what has happened since the last entry.
func (b *builder) catchUp(p *Present, now time.Time) {
	entry := policy.Entry{At: earliest(p.Since, now), State: p.State, Spent: p.Spent}
	if p.State == policy.Gone && b.State == policy.Working {
		// Nobody saw the process die, so its work counts only as far as it was heard from.
		entry.At = earliest(p.Heard, now)
	}
	if p.State != b.State {
		b.take(policy.Entry{At: entry.At, State: p.State})
	}
	if p.State != policy.Ended {
		entry.At, entry.Context, entry.Trigger = now, p.ContextTokens, p.TriggerTokens
		b.take(entry)
	} else {
		// The last requests are billed after the end.
		b.take(policy.Entry{State: p.State, Spent: p.Spent})
	}
	b.Quota = p.Quota
	b.Objective, b.Reason = p.Objective, p.Reason
}

func (b *builder) clip() {
	b.Timeline = slices.DeleteFunc(b.Timeline, func(s Span) bool { return !s.To.After(b.since) })
	b.Outages = slices.DeleteFunc(b.Outages, func(o Outage) bool { return o.To.Before(b.since) })
	if len(b.Outages) > 0 {
		b.Outages[0].From = latest(b.Outages[0].From, b.since)
	}
	if n := len(b.Timeline); n > 0 {
		b.Timeline[0].From = latest(b.Timeline[0].From, b.since)
		b.From, b.To, b.Seconds = b.Timeline[0].From, b.Timeline[n-1].To, secondsOf(b.Timeline)
	}
}
