// Package handover follows how full the model's context is, and says when and where to hand over.
package handover

import (
	"cmp"
	"time"

	"github.com/hookmgr/hookmgr/policy/record"
)

const (
	// rateSpan is about how far back the fill rate looks.
	rateSpan = 30 * time.Minute
	// curveStep is the growth between two readings that a long turn writes to the journal.
	curveStep = 20_000
	// leastLife is the growth in context that a rollover's session needs before it is rolled over in its turn.
	leastLife = 20_000
)

// Context is how full the model's context is. Whatever is unknown is nil.
type Context struct {
	Tokens *int64 `json:"tokens,omitempty"`
	Window *int64 `json:"window,omitempty"`
	// Trigger is where the next compaction is expected.
	Trigger *int64 `json:"trigger,omitempty"`
	// Base is an earlier reading, from which the fill rate is measured.
	Base *Reading `json:"base,omitempty"`
	// Logged is the step of the curve that the journal has.
	Logged int64 `json:"logged,omitempty"`
	// Rolled is set where a rollover began this context.
	Rolled *Rolled `json:"rolled,omitempty"`
}

// Rolled has the first reading after a rollover, once there is one.
type Rolled struct {
	First *int64 `json:"first,omitempty"`
}

// Reading is the context in use at some time.
type Reading struct {
	At     time.Time `json:"at"`
	Tokens int64     `json:"tokens"`
}

// Earlier stands for the window of a compaction that was found in a transcript. Its Tokens are 0 if there was none.
const Earlier = -1

// Compaction is an automatic compaction to learn the trigger from.
type Compaction struct {
	Root   string `json:"root"`
	Window int64  `json:"window"`
	Tokens int64  `json:"tokens"`
}

// Fresh is an empty context on the same model.
func (c Context) Fresh(byRollover bool) Context {
	fresh := Context{Window: c.Window}
	if byRollover {
		fresh.Rolled = &Rolled{}
	}
	return fresh
}

// WindowSize is 0 while it is unknown, as compactions are filed.
func (c Context) WindowSize() int64 { return *cmp.Or(c.Window, new(int64(0))) }

// SetWindow takes the window's size from a hook that has it.
func (c *Context) SetWindow(window *int64) {
	if window != nil && c.WindowSize() != *window {
		c.Window, c.Trigger = window, nil
	}
}

// Measure takes a record's reading.
func (c *Context) Measure(r record.Record, now time.Time) {
	if r.Kind != record.Answer || r.Context == nil {
		return
	}
	tokens := *r.Context
	if c.Tokens = &tokens; c.Rolled != nil && c.Rolled.First == nil {
		c.Rolled.First = &tokens
	}
	switch base := c.Base; {
	case base == nil || tokens < base.Tokens || now.Before(base.At):
		c.Base = &Reading{At: now, Tokens: tokens}
	case now.Sub(base.At) > rateSpan:
		c.Base = &Reading{At: base.At.Add(now.Sub(base.At) / 2), Tokens: (base.Tokens + tokens) / 2}
	}
}

// Compact forgets the readings.
func (c *Context) Compact() { *c = Context{Window: c.Window, Trigger: c.Trigger} }

// NewStep reports whether the reading is worth an entry, which gives the report a curve through a turn that has no stops.
func (c *Context) NewStep() bool {
	if c.Tokens == nil || *c.Tokens/curveStep == c.Logged {
		return false
	}
	c.Logged = *c.Tokens / curveStep
	return true
}

// WorthRollingOver reports whether a fresh session would have more room than this one had.
func (c Context) WorthRollingOver() bool {
	return c.Rolled == nil || c.Rolled.First == nil || c.Tokens != nil && *c.Tokens-*c.Rolled.First >= leastLife
}

// FillRate is the growth of the context in tokens a minute, once there is enough to tell it from.
func (c Context) FillRate(now time.Time) *int64 {
	if c.Tokens == nil || c.Base == nil || *c.Tokens <= c.Base.Tokens || now.Sub(c.Base.At) < time.Minute {
		return nil
	}
	return new(max(int64(float64(*c.Tokens-c.Base.Tokens)/now.Sub(c.Base.At).Minutes()), 1))
}
