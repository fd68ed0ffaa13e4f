package policy

import (
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
)

const (
	// compactReserve is how far below its window the client compacts.
	compactReserve = 33_000
	// unknownTrigger is 80% of the smallest window.
	unknownTrigger = 160_000
	// rateSpan is about how far back the fill rate looks.
	rateSpan = 30 * time.Minute
	// curveStep is the growth between two readings that a long turn writes to the journal.
	curveStep = 20_000
)

// Context is how full the model's context is. Whatever is unknown is nil.
type Context struct {
	Tokens *int64 `json:"tokens,omitempty"`
	Window *int64 `json:"window,omitempty"`
	// Trigger is where the next compaction is expected.
	Trigger *int64 `json:"trigger,omitempty"`
	// Base is an earlier reading, from which the fill rate is measured.
	Base *Reading `json:"base,omitempty"`
}

// Reading is the context in use at some time.
type Reading struct {
	At     time.Time `json:"at"`
	Tokens int64     `json:"tokens"`
}

func (p *pass) noteWindow(window *int64) {
	if c := &p.s.Context; window != nil && valueOr(c.Window, 0) != *window {
		c.Window, c.Trigger = window, nil
	}
}

// measure takes a record's reading of the context.
func (p *pass) measure(r Record) {
	if r.Kind == RecordCompaction {
		p.forgetContext()
	}
	if r.Kind != RecordAnswer || r.Context == nil {
		return
	}
	c, tokens := &p.s.Context, r.Context
	c.Tokens = tokens
	if g := p.s.Goal; g != nil && g.Rolled && g.Handover.First == nil {
		g.Handover.First = tokens
	}
	switch base := c.Base; {
	case base == nil || *tokens < base.Tokens || p.now.Before(base.At):
		c.Base = &Reading{At: p.now, Tokens: *tokens}
	case p.now.Sub(base.At) > rateSpan:
		c.Base = &Reading{At: base.At.Add(p.now.Sub(base.At) / 2), Tokens: (base.Tokens + *tokens) / 2}
	}
}

// logReading gives the report a curve through a turn that has no stops.
func (p *pass) logReading() {
	tokens, h := p.s.Context.Tokens, &p.s.Goal.Handover
	if tokens != nil && *tokens/curveStep != h.Logged {
		h.Logged = *tokens / curveStep
		p.log(EntryContext, "the context is at %s", clock.Tokens(*tokens))
	}
}

func (p *pass) forgetContext() {
	c := &p.s.Context
	c.Tokens, c.Base = nil, nil
	if g := p.s.Goal; g != nil {
		g.Rolled, g.Handover = false, Handover{Last: g.Handover.Last, Open: g.Handover.Open}
	}
}

func (p *pass) estimateTrigger() {
	s := p.s
	if s.Context.Trigger != nil || s.Goal == nil {
		return
	}
	override := s.Client.CompactWindow
	if override == nil {
		override = p.facts.Settings(s).CompactWindow
	}
	rule := clientTrigger(s.Context.Window, override, s.Client.CompactPercent)
	learned := p.facts.Compactions(s.Goal.Root, valueOr(s.Context.Window, 0))
	s.Context.Trigger = new(slices.Min(append(learned, rule)))
}

// clientTrigger is where the client's own rule puts compaction. Its overrides can only lower it.
func clientTrigger(window, override, percent *int64) int64 {
	size, trigger := int64(200_000), int64(unknownTrigger)
	if window != nil {
		size, trigger = *window, *window-compactReserve
	}
	if override != nil {
		size = min(size, max(*override, 100_000))
		trigger = min(trigger, size-compactReserve)
	}
	if percent != nil && *percent > 0 && *percent < 100 {
		trigger = min(trigger, size**percent/100)
	}
	return trigger
}

func (p *pass) learnTrigger(tokens int64) {
	s := p.s
	p.out.Compaction = &Compaction{Root: s.Goal.Root, Window: valueOr(s.Context.Window, 0), Tokens: tokens}
	s.Context.Trigger = nil
	p.estimateTrigger()
	s.Context.Trigger = new(min(*s.Context.Trigger, tokens))
}

// fillRate is the growth of the context in tokens a minute, once there is enough to tell it from.
func (c Context) fillRate(now time.Time) *int64 {
	if c.Tokens == nil || c.Base == nil || *c.Tokens <= c.Base.Tokens || now.Sub(c.Base.At) < time.Minute {
		return nil
	}
	return new(max(int64(float64(*c.Tokens-c.Base.Tokens)/now.Sub(c.Base.At).Minutes()), 1))
}
