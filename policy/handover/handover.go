package handover

import (
	"time"

	"github.com/hookmgr/hookmgr/policy/digest"
)

// The bands below the trigger, and what makes a request come again, in tokens.
const (
	refreshMargin = 30_000
	urgentMargin  = 15_000
	warmUpGrowth  = 120_000
	staleGrowth   = 10_000
	overdueGrowth = 40_000
	warmUpRepeat  = 30 * time.Minute
)

// Band is how near the context is to the trigger.
type Band int

// The bands, from far to near.
const (
	Clear Band = iota
	WarmUp
	Refresh
	Urgent
	Overdue
)

// Handovers is the record of a goal's handovers. Only Open and Last outlive a context.
type Handovers struct {
	// Band is the nearest band that has been dealt with, and Asked the reading at the last request.
	Band  Band     `json:"band,omitempty"`
	Asked *Reading `json:"asked,omitempty"`
	// Open is the file that was asked for and has not changed yet.
	Open *Target  `json:"open,omitempty"`
	Last *Written `json:"last,omitempty"`
	// WrittenAt is the reading at which one was last written, and Unused means that no rollover has been tried on it.
	WrittenAt *int64 `json:"written_at,omitempty"`
	Unused    bool   `json:"unused,omitempty"`
}

// Written is a handover that was seen in its file.
type Written struct {
	Path string    `json:"path"`
	At   time.Time `json:"at"`
}

// FileDigest gives the digest of a file's content, or 0 if there is none.
type FileDigest func(path string) digest.Digest

func bandOf(left, margin int64) Band {
	switch {
	case left < 0:
		return Overdue
	case left <= urgentMargin:
		return Urgent
	case left <= refreshMargin && margin > refreshMargin:
		return Refresh
	case left <= margin:
		return WarmUp
	}
	return Clear
}

// Ask reports whether the context calls for a request, and if so takes it as made.
func (h *Handovers) Ask(c Context, margin int64, now time.Time) bool {
	if c.Tokens == nil {
		return false
	}
	reading, band := Reading{At: now, Tokens: *c.Tokens}, bandOf(*c.Trigger-*c.Tokens, margin)
	due := h.due(band, reading)
	if due {
		h.Band, h.Asked = band, &reading
	}
	return due
}

func (h *Handovers) due(band Band, now Reading) bool {
	switch {
	case band == Clear:
		return false
	case h.Asked == nil:
		return true
	case band == WarmUp:
		grown := now.Tokens - h.Asked.Tokens
		return grown >= warmUpGrowth || grown > 0 && now.At.Sub(h.Asked.At) >= warmUpRepeat
	case band == Refresh:
		return h.Band < Refresh && (h.WrittenAt == nil || now.Tokens-*h.WrittenAt >= staleGrowth)
	}
	return h.Band < Urgent || band == Overdue && now.Tokens-h.Asked.Tokens >= overdueGrowth
}

// Pin sets the file that is asked for. With nil the next request chooses afresh.
func (h *Handovers) Pin(target *Target, content FileDigest) {
	h.Open = target
	h.Rebase(content)
}

// Rebase discounts what others wrote to the file between this session's tool calls.
func (h *Handovers) Rebase(content FileDigest) {
	if h.Open != nil {
		h.Open.Before = content(h.Open.Path)
	}
}

// Confirm returns the target if it has been written. It takes the file's word for that, not the agent's.
func (h *Handovers) Confirm(content FileDigest, c Context, now time.Time) *Target {
	target := h.Open
	if target == nil {
		return nil
	}
	if digest := content(target.Path); digest == 0 || digest == target.Before {
		return nil
	}
	h.Open, h.Last, h.WrittenAt, h.Unused = nil, &Written{Path: target.Path, At: now}, c.Tokens, h.Asked != nil
	return target
}

// Use reports whether there is a handover for a rollover to go on from. Each serves one try.
func (h *Handovers) Use() (unused bool) {
	unused, h.Unused = h.Unused, false
	return unused
}

// NewContext is what remains of the record once the context is compacted or left behind.
func (h Handovers) NewContext() Handovers { return Handovers{Open: h.Open, Last: h.Last} }
