package sim

import (
	"time"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/digest"
)

// outage is a time in which every request fails in one way.
type outage struct {
	kind               happening
	errorType, message string
	ends               time.Duration
	// reset is the end that a usage limit states, if it does.
	reset *time.Time
}

// disturb makes one thing happen, and schedules the next. Some come hard on each other's heels, where the races are.
func (n *night) disturb() {
	if n.morning {
		return
	}
	n.spend.spare++
	if g := n.goal; (g.standing != active || g.expired || g.spent()) && n.chance(0.4) {
		n.operatorCommands()
	} else if !n.main.alive && n.chance(0.4) {
		n.restart()
	} else {
		pick(n, n.operatorCommands, n.operatorCommands, n.operatorCommands, n.operatorPrompts, n.operatorDecides, n.operatorDecides, n.agentMeddles, n.agentWrites, n.agentWrites,
			n.breakAPI, n.breakAPI, n.changeMood, n.changeMood, n.upsetClient, n.upsetClient, n.upsetClock)()
	}
	n.after(n.between(0, pick(n, 1500*time.Millisecond, time.Minute, 20*time.Minute, 40*time.Minute)), n.disturb)
}

func (n *night) changeMood() {
	a := &n.main.agent
	a.mood, a.loop = productive, digest.Digest(n.next())
	if a.calls = min(a.calls, 1); n.chance(0.6) {
		a.mood = pick(n, talking, looping, stuck, trivial, flipping, failing, spinning, finishing)
	}
}

func (n *night) breakAPI() {
	if n.t < n.api.ends {
		return
	}
	length := n.between(10*time.Second, pick(n, 5*time.Minute, 90*time.Minute))
	reset := n.now().Add(length).Truncate(time.Minute).Add(time.Minute)
	n.api = pick(n,
		outage{kind: transientError, errorType: "server_error", message: "API Error: 529 Overloaded"},
		outage{kind: transientError, errorType: "authentication_failed", message: "API Error: Connection error."},
		outage{kind: lastingError, errorType: "billing_error", message: "Credit balance is too low"},
		outage{kind: limitError, errorType: "rate_limit", message: "You've hit your limit"},
		outage{kind: limitError, errorType: "rate_limit", message: "You've hit your session limit · resets " + reset.Format("3:04pm"), reset: &reset},
	)
	if n.api.ends = n.t + length; n.api.reset != nil {
		n.api.ends = n.t + reset.Sub(n.now())
	}
	n.spend.newOutage(n.elapsed())
}

func (n *night) upsetClient() {
	c := n.main
	switch way := n.rng.IntN(6); {
	case !c.alive:
	case way <= 1 && c.busy:
		c.interrupt()
		n.after(n.between(200*time.Millisecond, pick(n, 5*time.Second, 30*time.Minute)), n.operatorPrompts)
	case way <= 1 || way == 2 && !c.busy:
		c.clear()
	case way == 3:
		n.note(crash)
		c.leave("")
	case way == 4:
		c.leave("prompt_input_exit")
	default:
		n.note(movedFolder)
		c.watching = false
		c.fire(policy.Hook{Name: policy.CwdChanged})
	}
}

// upsetClock moves the clock. Sleep also lets a usage limit run out, and drops the connection.
func (n *night) upsetClock() {
	d := n.between(10*time.Second, pick(n, 3*time.Minute, 3*time.Hour))
	kind := pick(n, slept, clockAhead, clockBack)
	n.note(kind)
	if kind == clockBack {
		d = -d
	}
	n.clockMoved(max(-d, 0))
	n.skew, n.leapt = n.skew+d, n.leapt+max(d, 0)
	if n.t < n.watchedUntil {
		// The operator's half hour is on the machine's clock.
		n.watchedUntil -= min(d, 0)
	}
	// A stated reset is a time on the machine's clock.
	if n.t < n.api.ends && (kind == slept || n.api.reset != nil) {
		n.api.ends -= d
	}
	if kind == slept && n.t >= n.api.ends {
		n.api = outage{kind: transientError, errorType: "unknown", message: "API Error: Connection error.", ends: n.t + 10*time.Second}
		n.spend.newOutage(n.elapsed())
	}
	n.logf("* the clock has moved by %s", d)
}
