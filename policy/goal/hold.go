package goal

import (
	"fmt"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/meter"
	"github.com/hookmgr/hookmgr/policy/note"
)

// floorReminder is how long the operator has the floor before they are reminded of it.
const floorReminder = 10 * time.Minute

// RemarkFloor is how long they keep it after a remark.
const RemarkFloor = 3 * time.Minute

// Hold keeps an active goal from being armed until it is due. With no due time it lasts until it is lifted.
type Hold struct {
	Why   note.Note  `json:"why"`
	Since time.Time  `json:"since"`
	Due   *time.Time `json:"due,omitempty"`
}

// Outcome is what became of a goal at the end of a cycle. Either part may be absent.
type Outcome struct {
	Held *Hold
	// Alert is said once for each Key.
	Alert *note.Note
	Key   string
}

func (g *Goal) hold(why note.Note, wait time.Duration, now time.Time) Outcome {
	g.Hold = &Hold{Why: why, Since: now, Due: new(now.Add(wait))}
	return Outcome{Held: g.Hold}
}

func (o Outcome) alert(key string, alert note.Note) Outcome {
	o.Key, o.Alert = key, &alert
	return o
}

// HeldFor reports whether the goal is held for one of the reasons.
func (g *Goal) HeldFor(reasons ...note.Kind) bool {
	return g != nil && g.Hold != nil && slices.Contains(reasons, g.Hold.Why.Kind)
}

// AwaitsAPI reports whether the goal is held because the last request failed.
func (g *Goal) AwaitsAPI() bool { return g.HeldFor(note.APIFailed, note.UsageLimit) }

// Silenced reports whether the hold keeps messages back too.
func (g *Goal) Silenced() bool { return g.AwaitsAPI() || g.HeldFor(note.OperatorsFloor) }

// Due reports whether the goal is active, and not held any longer.
func (g *Goal) Due(now time.Time) bool {
	if !g.Is(Active) {
		return false
	}
	switch h := g.Hold; {
	case h == nil:
		return true
	case h.Due == nil:
		return false
	case h.Why.Time != nil && h.Why.Time.After(h.Since):
		// The wait is for a time on the clock, and not for a length.
		return !now.Before(*h.Due)
	default:
		return clock.Passed(h.Due.Sub(h.Since)-clock.TickSlack, h.Since, now)
	}
}

// Interrupt gives the operator the floor.
func (g *Goal) Interrupt(why note.Note, now time.Time) Outcome {
	g.Hold = &Hold{Why: note.OperatorsFloor.Because(why), Since: now}
	return Outcome{Held: g.Hold}
}

// KeepFloor leaves the operator the floor for a little longer, after a turn that they began with it.
func (g *Goal) KeepFloor(now time.Time) Outcome {
	return g.hold(note.OperatorsFloor.Because(note.Remarked.With()), RemarkFloor, now)
}

// FloorUnused reports whether the operator has had the floor for so long that they may have forgotten.
func (g *Goal) FloorUnused(now time.Time) bool {
	return g.HeldFor(note.OperatorsFloor) && g.Hold.Due == nil && clock.Passed(floorReminder, g.Hold.Since, now)
}

// LiftHold makes the goal due at once, with a clean record.
func (g *Goal) LiftHold(now time.Time) { g.Hold, g.Progress = nil, Progress{Since: now} }

// Restart notes that a new client has the conversation, for which the waits of the old one mean nothing.
// One that hookmgr launched was due.
func (g *Goal) Restart(launched bool) {
	if g.Briefed = 0; launched || g.HeldFor(note.OperatorsFloor, note.BackgroundWork, note.APIFailed) {
		g.Hold = nil
	}
}

// ShortenHold applies a new `every` to a wait that is under way.
func (g *Goal) ShortenHold(every time.Duration) {
	if g.HeldFor(note.NoProgress, note.AgentBlocked, note.BackgroundWork, note.APIFailed) && g.Hold.Due.Sub(g.Hold.Since) > every {
		g.Hold.Due = new(g.Hold.Since.Add(every))
	}
}

// Reserved is the hold while the rest of a subscription's window, with a name, is the operator's.
func Reserved(name string, w *meter.Window) *Hold {
	return &Hold{Why: note.Reserved.With(name, fmt.Sprint(w.UsedPercent)).At(w.ResetsAt), Due: &w.ResetsAt}
}
