package sim

import (
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/digest"
)

const maxStrikes = 3

// pace applies the documented waits to what the client has told hookmgr. Where a fault leaves
// room for doubt, it takes the longer wait. It follows the goal from session to session.
type pace struct {
	// progress holds if this cycle has changed the working tree.
	progress          bool
	strikes, refusals int
	// claims counts the DONE lines since the last progress, and remark is set from Esc to the next arming.
	claims int
	remark bool
	// due is the end of the latest wait, and failing means that it is a wait for the API.
	due     time.Duration
	failing bool
	// length is that of the whole wait, which outlives a process, and stated means that it ends at a time on the clock.
	length time.Duration
	stated bool
	// floor is set from Esc until the operator gives the floor back.
	floor *floor
}

// floor is the operator's hold on a session, which outlives /clear and the turns that the client begins itself.
type floor struct {
	due    time.Duration
	warned bool
}

func (n *night) every() time.Duration {
	if n.goal.standing == none {
		return defaultEvery
	}
	return n.goal.every
}

// leftToWait is what remains of a wait, which outlives a process and any turn that makes no progress.
func (n *night) leftToWait() time.Duration { return max(n.pace.due-n.t, 0) }

// apiAnswered notes a hook that only an answer from the model can bring.
func (n *night) apiAnswered(r reply) {
	if p := &n.pace; r.runs > 0 {
		if p.refusals = 0; p.failing {
			p.due, p.failing = 0, false
		}
	}
}

// edit changes the working tree as the agent's mood has it.
func (c *client) edit() {
	switch c.agent.mood {
	case flipping:
		c.machine.Content, c.pace.progress = c.machine.Content%2+1, false
	case productive:
		c.machine.Content = digest.Digest(2 + c.next())
		c.restartSpend()
		c.pace.progress = c.pace.progress || c == c.main && c.goal.standing == active && !c.goal.expired && c.goal.looked
	default:
	}
}

// endCycle counts a cycle's end, and returns the back-off that it earns.
func (n *night) endCycle() time.Duration {
	p := &n.pace
	if p.strikes++; p.progress {
		*p = pace{refusals: p.refusals, floor: p.floor, remark: p.remark}
	}
	if p.claims > 0 {
		p.claims++
		return max(n.every()<<min(p.claims-2, 5), n.leftToWait())
	}
	if p.strikes < maxStrikes {
		return n.leftToWait()
	}
	return max(min(time.Minute<<min(p.strikes-maxStrikes, 10), n.every()), n.leftToWait())
}

func (c *client) stopped(text string, r reply) {
	if c != c.main {
		return
	}
	c.apiAnswered(r)
	// Only a stop that hookmgr reads shows it the working tree.
	c.pace.progress = c.pace.progress && r.runs > 0 && !c.pace.remark
	wait := c.endCycle()
	if r.runs == 2 || r.killed {
		wait = c.endCycle()
	}
	if left := c.goal.cycles; left != nil && *left > 0 {
		if *left -= r.runs; *left <= 0 {
			c.note(budgetSpent)
		}
	}
	switch {
	case strings.Contains(text, blockedLine):
		c.pace.strikes, wait = maxStrikes+10, max(wait, c.every())
	case text == doneLine && c.pace.claims == 0:
		c.pace.claims, wait = 1, max(wait, c.every()*time.Duration(r.runs-1))
	}
	if c.pace.remark {
		wait = max(wait, 3*time.Minute)
	}
	c.hold("a stop", wait, r.whole())
	c.vigil.continued = r.killed
}

// braked notes a halt that hookmgr has decided on, whether or not the client hears of it.
func (n *night) braked() {
	n.pace.strikes, n.pace.progress = max(n.pace.strikes, maxStrikes-1), false
	n.pace.due = n.t + n.endCycle()
}

func (c *client) failed(r reply) {
	if c != c.main {
		return
	}
	p, wait := &c.pace, time.Minute
	switch {
	case c.api.reset != nil:
		wait = max(c.api.ends-c.t, wait)
	case c.api.kind == limitError:
		wait = c.every()
	case c.api.kind == lastingError || r.runs == 0:
		// Without its hook, an error has no message by which to tell that it will pass.
		if p.refusals += max(r.runs, 1); p.refusals > 3 {
			wait = c.every()
		}
	}
	if p.remark || r.runs == 0 {
		wait = max(wait, c.leftToWait())
	}
	c.hold("a "+string(c.api.kind), wait, r.runs > 0)
	p.failing, p.stated = true, c.api.reset != nil
}

// wakeKilled notes a wake that hookmgr believes it has given. It is a cycle that ends unseen.
func (c *client) wakeKilled(r reply) {
	if c == c.main && !c.busy && (r.unsaid || !c.vigil.blind) {
		c.pace.progress, c.pace.failing = false, false
		c.hold("a killed wake", max(c.endCycle(), c.vigil.due-c.t), false)
	}
}

func (c *client) hold(why string, wait time.Duration, seen bool) {
	if c.leftToWait() == 0 {
		c.pace.length = 0
	}
	c.rest(why, wait, seen)
	c.pace.due, c.pace.length, c.pace.stated = c.vigil.due, max(c.pace.length, wait), false
}
