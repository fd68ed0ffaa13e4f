package sim

import (
	"time"

	"github.com/hookmgr/hookmgr/policy/alert"
)

const (
	// latency covers cron's jitter, the doorbell, and the transcript's lag.
	latency     = 8 * time.Second
	floorLimit  = 10 * time.Minute
	launchLimit = 5 * time.Minute
)

// vigil is the watch over a session that is not working.
type vigil struct {
	// why is empty while the session works.
	why string
	// The work stopped at since. That can be known from known on, and the session may rest until due.
	since, known, due time.Duration
	// blind means that nothing tells this from a slow model or tool. All that is owed then is an alert,
	// `every` after the last hook or record, which came at heard.
	blind bool
	heard time.Duration
	// continued means that hookmgr may believe that it has continued the turn.
	continued bool
	// missed means that a ring was lost. That shows at the next tick, which has to wake or alert.
	missed bool
	// warned holds the alerts that stand. Those about timed waits are not among them: such a wait still has to end.
	warned []alert.Topic
}

func (c *client) warn(topic alert.Topic) {
	switch v := &c.vigil; topic {
	case alert.Interrupted:
		if floor := c.pace.floor; floor != nil {
			floor.warned = true
		}
		fallthrough
	case alert.Gone, alert.Dialog, alert.Hung, alert.Doorbell:
		v.warned = append(v.warned, topic)
	default:
	}
}

// rest starts the watch. What no hook has reported takes a tick to notice.
func (c *client) rest(why string, wait time.Duration, seen bool) {
	v := &c.vigil
	v.why, v.since, v.known, v.blind, v.continued = why, c.t, c.t, false, false
	if !seen {
		v.known += tick
	}
	v.due = v.known + wait
}

func (c *client) working() { c.vigil.why, c.vigil.missed, c.vigil.warned = "", false, nil }

func (c *client) interrupted() {
	c.pace.progress, c.pace.remark = false, true
	c.endCycle()
	c.rest("Esc", max(floorLimit, c.leftToWait()), false)
	c.vigil.blind = !c.answered && !c.statusFile
	c.pace.floor = &floor{due: c.vigil.due, warned: c.pace.floor != nil && c.pace.floor.warned}
}

func (c *client) blocked(r reply) {
	c.rest("a dialog", 0, r.whole())
	c.vigil.blind = !r.whole() && !c.statusFile
}

func (c *client) hung() {
	c.rest("a hung tool", 0, true)
	c.vigil.blind = true
}

// idleNoticed notes the fate of the idle notification. With no status file, it alone shows that a continuation never arrived.
func (c *client) idleNoticed(r reply) {
	if v := &c.vigil; r.runs == 0 && v.continued && !c.statusFile {
		v.blind = true
	}
}

// nudged notes that the operator has asked for work now, which ends any wait that hookmgr knows of.
func (n *night) nudged() {
	n.goal.since = n.t
	if v := &n.main.vigil; !n.main.busy && n.t > v.known+tick+latency {
		v.due, n.pace.due, n.pace.strikes, n.pace.floor = 0, 0, 0, nil
	}
}

func (n *night) floorReturned() {
	if n.pace.floor != nil {
		n.pace.floor, n.goal.since = nil, n.t
	}
}

// clockMoved notes a jump of the clock. Cron's minute moves with it, which costs up to a tick. A jump
// back by d also lengthens a wait, but by no more than its own length, unless it ends at a stated time.
func (n *night) clockMoved(d time.Duration) {
	v := &n.main.vigil
	delay := func(length time.Duration) time.Duration { return min(d, length+tick) + tick }
	later, waits := delay(max(v.due-v.since, 0)), n.t < n.pace.due+tick
	if waits {
		later = max(later, delay(n.pace.length))
	}
	if n.api.reset != nil || waits && n.pace.stated {
		later = d + tick
	}
	v.known, v.due, v.heard = v.known+delay(tick), v.due+later, v.heard+delay(n.every())
	if n.pace.due > 0 {
		n.pace.due += d
	}
	if launched := n.goal.launched; launched != nil {
		*launched += delay(launchLimit)
	}
	if floor := n.pace.floor; floor != nil {
		floor.due += delay(floorLimit)
	}
	n.goal.since += tick
}

func (n *night) checkIdle() {
	g, v := &n.goal, &n.main.vigil
	if g.until != nil && !g.expired && !n.now().Before(*g.until) {
		n.note(endReached)
		g.expired = true
	}
	if g.standing == paused && g.pauseEnd != nil && !n.now().Before(*g.pauseEnd) {
		n.note(timedPause)
		n.restartSpend()
		n.activate()
	}
	if g.expired || g.spent() {
		n.withdrawInstructions()
		return
	}
	if g.standing != active || v.why == "" || len(v.warned) > 0 {
		return
	}
	due := v.due
	if v.blind {
		due = v.heard + g.every
	}
	if due = max(due, g.since); g.launched != nil {
		due = max(due, *g.launched+launchLimit)
	}
	if floor := n.pace.floor; floor != nil {
		if floor.warned {
			return
		}
		if due = max(due, floor.due); v.blind {
			due = max(due, v.heard+floorLimit)
		}
	}
	if v.missed {
		due += tick
	}
	if n.t > due+tick+latency {
		n.broke(neverIdle, "%s has been idle for %s after %s, which is %s past its due time, with no alert",
			n.main.id, (n.t - v.since).Round(time.Second), v.why, (n.t - due).Round(time.Second))
	}
}
