package sim

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/fake"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/statefile"
)

const tick = time.Minute

// apply runs an event through the real pass, and reports whether hookmgr knows the session.
func (n *night) apply(c *client, event policy.Event) (fake.Outcome, bool) {
	out, err := n.machine.Pass(c.id, event, n.now())
	if err != nil && !errors.Is(err, statefile.ErrUnknown) {
		n.broke(stateLoads, "%s: %v", c.id, err)
	}
	n.judgePass(c, event, out)
	if out.Ring {
		c.ring()
	}
	for _, a := range out.Alerts {
		n.count(alerted)
		c.warn(a.Topic)
	}
	if out.Launch != nil {
		n.launch(c, out.Launch)
	}
	return out, err == nil
}

func (n *night) judgePass(c *client, event policy.Event, out fake.Outcome) {
	if n.count(passes); n.tracing {
		n.tracePass(c, event, out)
	}
	h, isHook := event.(policy.Hook)
	// An Esc that is not on disk yet still counts once it is.
	armed := strings.Contains(out.Answer.Say, objectiveMark)
	escToCome := slices.ContainsFunc(c.unwritten, func(l line) bool { return l.record.Kind == record.Interrupt })
	if (h.Wake || h.Command != "") && armed && !escToCome {
		// Whoever starts a turn for the goal does not take the floor to be the operator's.
		n.floorReturned()
	}
	if (h.Wake || h.Name == policy.Stop) && armed && !escToCome {
		n.pace.remark = false
	}
	if out.Answer.Halt && c == n.main {
		n.braked()
	}
	n.goal.looked = n.goal.looked || out.Gather != nil && out.Gather.Checkout != ""
	if isHook && c != n.main {
		if s := n.machine.Peek(c.id); s != nil && s.Thread != "" && s.MovedTo == "" && !s.Empty() {
			n.main = c
		}
	}
	if isHook {
		n.checkOneSession()
	}
	// A launch that was decided counts, whether or not it was made.
	if launches := policy.EffectsOf[policy.Launch](out.Outcome); len(launches) > 0 {
		out.Launch = &launches[0]
	}
	n.checkAllowed(c, event, out)
	n.checkArming(c, event, out)
	n.checkRollover(c, event, out)
}

// cron ticks whenever the clock shows a whole minute.
func (n *night) cron() {
	now := n.now()
	n.machine.Ticked = &now
	for _, c := range n.clients {
		n.apply(c, policy.Tick{})
	}
	n.after(now.Truncate(tick).Add(tick).Sub(now)+n.between(0, time.Second), n.cron)
}

// reply is what the client gets from a hook entry.
type reply struct {
	policy.Answer
	// runs counts the commits: none for a lost hook, two for a doubled one.
	runs int
	// killed means that the process died after its commit, with no answer and no effects. It may have had something to say.
	killed, unsaid bool
	held           []policy.HoldCall
}

func (r reply) whole() bool { return r.runs > 0 && !r.killed }

func (n *night) fault(h happening) bool {
	if n.morning || !n.chance(n.faultRate) {
		return false
	}
	n.note(h)
	n.spend.spare++
	return true
}

// fire calls one hook entry.
func (c *client) fire(h policy.Hook) reply { return c.fireThen(h, func() {}) }

// fireThen also calls read, at the moment when hookmgr is sure to read the hook.
func (c *client) fireThen(h policy.Hook, read func()) reply {
	n := c.night
	h = fake.From(c.pid, c.id, h)
	h.Window = new(int64(window))
	r := reply{runs: 1}
	if n.fault(lostHook) {
		n.logf("%s %s never runs", c.id, h.Name)
		return reply{}
	}
	if h.Name != policy.FileChanged && h.Name != policy.Notification && h.Name != policy.CwdChanged {
		c.vigil.heard = max(c.vigil.heard, n.t)
	}
	switch read(); {
	case n.fault(killedHook):
		// A goal's move takes three saves.
		out, _ := n.machine.Kill(c.id, h, n.now(), pick(n, 2, 3))
		n.judgePass(c, h, out)
		return reply{runs: 1, killed: true, unsaid: out.Answer.Say != ""}
	case n.fault(doubledHook):
		r.runs = 2
	}
	for range r.runs {
		out, _ := n.apply(c, h)
		a := out.Answer
		r.Say, r.Deny = r.Say+a.Say, r.Deny+a.Deny
		r.Allow, r.held = r.Allow || a.Allow, append(r.held, policy.EffectsOf[policy.HoldCall](out.Outcome)...)
		r.Block, r.Halt, c.watching = r.Block || a.Block, r.Halt || a.Halt, c.watching || a.Watch
	}
	return r
}

// fireWake calls an entry that can start a turn.
func (c *client) fireWake(h policy.Hook) reply {
	h.Wake = true
	r := c.fire(h)
	if r.Say != "" {
		c.soon(100*time.Millisecond, func() { c.enqueue(input{kind: wakeInput, text: r.Say}) })
	}
	if r.Say != "" && c.busy {
		// A turn was taken to have ended unseen, which counts as a cycle.
		c.endCycle()
	}
	if r.killed {
		c.wakeKilled(r)
	}
	return r
}

// fireBoth calls an event's plain entry and its wake entry, which the client runs side by side.
// It reports whether either ran.
func (c *client) fireBoth(h policy.Hook) bool {
	var plainly, waking reply
	if c.chance(0.5) {
		plainly, waking = c.fire(h), c.fireWake(h)
	} else {
		waking, plainly = c.fireWake(h), c.fire(h)
	}
	c.vigil.missed = c.vigil.missed || !waking.whole()
	return plainly.runs+waking.runs > 0
}

// ring is a write to the bell file. Two that come within half a second of each other are both dropped.
func (c *client) ring() {
	const tooClose = 500 * time.Millisecond
	gap := c.t - c.rang
	c.rang = c.t
	switch {
	case !c.watching || c.fault(lostRing):
		c.vigil.missed = true
	case gap <= tooClose:
		c.note(closeRing)
		c.vigil.missed = true
	default:
		c.soon(tooClose+100*time.Millisecond, func() {
			if c.t-c.rang > tooClose || c.t-c.rang < 100*time.Millisecond {
				c.fireBoth(policy.Hook{Name: policy.FileChanged})
			}
		})
		if c.fault(doubledRing) {
			c.soon(c.between(0, 2*time.Second), c.ring)
		}
	}
}

func (n *night) tracePass(c *client, event policy.Event, out fake.Outcome) {
	var what string
	switch e := event.(type) {
	case policy.Hook:
		what = strings.Join(strings.Fields(fmt.Sprint(e.Name, " ", e.Reason, " ", plain.Line(e.Text, 50))), " ")
		if e.Wake {
			what += " (wake entry)"
		}
	case policy.Order:
		what = fmt.Sprintf("%s: %s", e.By, e.Line)
	default:
		what = strings.TrimPrefix(fmt.Sprintf("%T", event), "policy.")
	}
	var did []string
	for _, part := range []struct {
		holds bool
		text  string
	}{
		{out.Answer.Say != "", "says " + plain.Line(out.Answer.Say, 40)},
		{out.Answer.Block, "blocks"}, {out.Answer.Halt, "halts"}, {out.Answer.Deny != "", "denies"},
		{out.Answer.Allow, "allows"}, {out.Ring, "rings"}, {out.Err != nil, "refuses"},
	} {
		if part.holds {
			did = append(did, part.text)
		}
	}
	for _, entry := range out.Journal {
		did = append(did, string(entry.Kind)+": "+plain.Line(entry.Text, 90))
	}
	if len(did) > 0 {
		n.logf("%s %s → %s", c.id, what, strings.Join(did, " | "))
	} else if what != "Tick" && what != "Await" {
		n.logf("%s %s", c.id, what)
	}
}
