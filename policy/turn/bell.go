package turn

import (
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
)

const (
	// ringGap keeps rings apart: the client drops those that come closer.
	ringGap = time.Second
	// watchDelay is how long after its start a client may still miss a ring.
	watchDelay = time.Second
	// ringPatience is how long a ring may go unanswered before the operator hears of it.
	ringPatience = 50 * time.Second
)

// Bell is the state of the session's doorbell.
type Bell struct {
	Watched bool `json:"watched,omitempty"`
	// Since is when the session began to watch, until it has answered a ring.
	Since *time.Time `json:"since,omitempty"`
	// Ring is set while a ring is unanswered.
	Ring *Ring `json:"ring,omitempty"`
}

// Ring is an unanswered ring and its latest repeat.
type Ring struct {
	First time.Time `json:"first"`
	Last  time.Time `json:"last"`
}

// Start notes that a session begins to watch.
func (b *Bell) Start(now time.Time) { *b = Bell{Watched: true, Since: &now} }

// Watch notes that the doorbell is registered again.
func (b *Bell) Watch() { b.Watched = true }

// Answer notes that the client has run the doorbell's hook.
func (b *Bell) Answer() { *b = Bell{Watched: true} }

// Cancel forgets a ring whose work has been done another way.
func (b *Bell) Cancel() { b.Ring = nil }

// Press reports whether to ring, which is not needed while a ring is still on its way, and how long
// to wait first for a client that has only just started.
func (b *Bell) Press(now time.Time) (after time.Duration, ring bool) {
	switch {
	case b.Ring == nil:
		b.Ring = &Ring{First: now, Last: now}
	case clock.Passed(ringGap, b.Ring.Last, now):
		b.Ring.Last = now
	default:
		return 0, false
	}
	if b.Since != nil {
		after = min(b.Since.Add(watchDelay).Sub(now), watchDelay)
	}
	return after, true
}

// RangWithin reports whether an unanswered ring is newer than d.
func (b *Bell) RangWithin(d time.Duration, now time.Time) bool {
	return b.Ring != nil && !clock.Passed(d, b.Ring.Last, now)
}

// IgnoresBell reports whether an idle client has left a ring unanswered for too long.
func (t *Turn) IgnoresBell(now time.Time) bool {
	return t.Phase == AtRest && t.Bell.Ring != nil && now.Sub(t.Bell.Ring.First).Abs() >= ringPatience
}
