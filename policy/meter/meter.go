// Package meter follows the client's own figures for money and quota, which only its status line receives.
package meter

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

const (
	// silentAfter is how many waits for a reading may fail before the readings count as stopped.
	silentAfter = 4
	// priceSpan is the fewest requests that a price is taken from.
	priceSpan = 4
)

// Money is in millionths of a US dollar.
type Money int64

// Cent is a hundredth of a dollar.
const Cent Money = 10_000

// Dollars is the amount as the client gives it.
func (m Money) Dollars() float64 { return float64(m) / float64(100*Cent) }

func (m Money) String() string { return strings.TrimSuffix(fmt.Sprintf("$%.2f", m.Dollars()), ".00") }

// Window is how much of one of a subscription's limits is used.
type Window struct {
	UsedPercent float64   `json:"used_percent"`
	ResetsAt    time.Time `json:"resets_at"`
}

// Quota is a subscription's windows, as far as they are known.
type Quota struct {
	FiveHour *Window `json:"five_hour"`
	SevenDay *Window `json:"seven_day"`
}

// Reading is what the status line of one session has been told so far.
type Reading struct {
	At time.Time `json:"at"`
	// Total is the client's own, which falls back after a crash. Cost adds up its rises.
	Total Money  `json:"total"`
	Cost  Money  `json:"cost"`
	Quota *Quota `json:"quota,omitempty"`
}

// Then is the reading that follows. An answer that does not report the quota leaves the last one.
func (r Reading) Then(total Money, quota *Quota, now time.Time) Reading {
	return Reading{At: now, Total: total, Cost: r.Cost + max(total-r.Total, 0), Quota: cmp.Or(quota, r.Quota)}
}

// Meter is what a goal has taken from its session's readings.
type Meter struct {
	// Counted is the Cost up to which they have been counted. While it is nil, what went before the goal is unknown.
	Counted *Money `json:"counted,omitempty"`
	// Read is the time of the last reading.
	Read  *time.Time `json:"read,omitempty"`
	Quota *Quota     `json:"quota,omitempty"`
	// Unread counts the requests since the last reading, and Missed the waits for one that came to nothing.
	Unread int `json:"unread,omitempty"`
	Missed int `json:"missed,omitempty"`
	// Lately is what the latest Requests have cost.
	Lately   Money `json:"lately,omitempty"`
	Requests int   `json:"requests,omitempty"`
}

// Start counts from the session's present reading. With none, it counts from nothing in a conversation that is new.
func Start(r *Reading, newConversation bool) Meter {
	switch {
	case r != nil:
		return Meter{Counted: &r.Cost}
	case newConversation:
		return Meter{Counted: new(Money(0))}
	}
	return Meter{}
}

// InNextSession is the meter in a session whose own total starts at nothing.
func (m Meter) InNextSession() Meter { m.Counted = new(Money(0)); return m }

// Take returns what has been spent since the last reading. It bears on the price only if the goal's requests spent it.
func (m *Meter) Take(r *Reading, byGoal bool, now time.Time) (spent Money) {
	if r != nil && (m.Read == nil || !r.At.Equal(*m.Read)) {
		if spent = max(r.Cost-*cmp.Or(m.Counted, &r.Cost), 0); byGoal {
			m.Lately += spent
		}
		if m.Requests >= 2*priceSpan {
			m.Lately, m.Requests = m.Lately*priceSpan/Money(m.Requests), priceSpan
		}
		m.Counted, m.Read, m.Quota, m.Unread, m.Missed = &r.Cost, &r.At, cmp.Or(r.Quota, m.Quota), 0, 0
	}
	if q := m.Quota; q != nil {
		m.Quota = &Quota{q.FiveHour.at(now), q.SevenDay.at(now)}
	}
	return spent
}

// at gives nil for a window that has been reset.
func (w *Window) at(now time.Time) *Window {
	if w == nil || !now.Before(w.ResetsAt) {
		return nil
	}
	return w
}

// Request counts one, and whether a wait for its reading failed.
func (m *Meter) Request(missed bool) {
	if m.Unread, m.Requests = m.Unread+1, m.Requests+1; missed {
		m.Missed++
	}
}

// LacksQuota reports whether several answers have been billed with no word of a quota.
func (m *Meter) LacksQuota() bool { return m.Quota == nil && m.Lately > 0 && m.Requests >= priceSpan }

// Price is what a request has cost lately. A reading can be ahead of the count, so a few are too few to go by.
func (m *Meter) Price() Money { return m.Lately / Money(max(m.Requests, priceSpan)) }

// Silent reports whether the readings have stopped.
func (m *Meter) Silent() bool { return m.Missed >= silentAfter }

// Behind reports whether a decision should wait for a reading, with so much money left, or nil for no budget. The
// client runs its status line only when the work pauses.
func (m *Meter) Behind(left *Money) bool {
	return !m.Silent() && (m.Unread >= 2 || m.Unread == 1 && left != nil && (m.Requests < priceSpan || *left < 7*m.Price()))
}

// Reserved returns the window, if any, in which no more than the operator's share is left. The five hours do not count
// if they reset before the goal's end.
func (m *Meter) Reserved(percent int, end *time.Time) (name string, w *Window) {
	full := func(w *Window) bool { return w != nil && w.UsedPercent >= float64(100-percent) }
	switch q := m.Quota; {
	case q == nil || percent == 0:
	case full(q.SevenDay):
		return "week", q.SevenDay
	case full(q.FiveHour) && (end == nil || !q.FiveHour.ResetsAt.Before(*end)):
		return "five-hour window", q.FiveHour
	}
	return "", nil
}
