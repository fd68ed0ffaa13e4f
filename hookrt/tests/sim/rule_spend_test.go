package sim

import (
	"math/bits"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/progress"
)

// spend counts what hookmgr has set going since the last progress, or the operator's last word.
type spend struct {
	since, retriesSince time.Duration
	cycles, retries     int
	// calls counts those of the present cycle that hookmgr has seen.
	calls int
	// spare is one more for each fault and disturbance, any of which can be a reason to try again.
	spare int
}

// elapsed is the time that can have gone by, as far as the machine's clock can tell.
func (n *night) elapsed() time.Duration { return n.t + n.leapt }

func (n *night) restartSpend() { n.spend = spend{since: n.elapsed(), retriesSince: n.elapsed()} }

func (s *spend) newOutage(now time.Duration) { s.retries, s.retriesSince = 0, now }

// spendCycle allows the cycle that made progress, three strikes, the doubling waits, and then one cycle at `every`.
func (c *client) spendCycle() {
	if c.spend.calls = 0; !c.agent.nudged {
		return
	}
	s, every := &c.spend, c.every()
	if s.cycles++; s.cycles > 1 {
		c.count(fruitless)
	}
	span := c.elapsed() - s.since
	doublings := bits.Len(uint(min(span+latency, every) / time.Minute))
	if s.cycles > 1+maxStrikes+doublings+int(span/(every-latency))+s.spare {
		c.broke(bounded, "%d cycles in %s with no progress", s.cycles, span.Round(time.Second))
	}
}

// spendContent takes a content as progress the first time that a stop shows it under this goal.
func (c *client) spendContent(r reply) {
	if g := &c.goal; r.runs > 0 && !slices.Contains(g.contents, c.machine.Content) {
		if c.restartSpend(); g.standing == active && c == c.main && c.pace.floor == nil && !c.pace.remark {
			g.contents = append(g.contents, c.machine.Content)
		}
	}
}

// spendCall allows a cycle the calls up to being told and as many again, and a few for what is new to it.
func (c *client) spendCall(r reply) {
	if g := c.goal; !c.agent.nudged || c.t < c.watchedUntil || c != c.main || !r.whole() || g.standing != active || g.expired || g.spent() {
		return
	}
	if c.spend.calls++; c.spend.calls > (2*progress.BrakeAfter+4)*(1+c.spend.spare) {
		c.broke(bounded, "%d calls in one cycle with no progress", c.spend.calls)
	}
}

// spendRetry allows the first tries, and then one a minute for a passing error and one at `every` for any other.
func (c *client) spendRetry() {
	if !c.agent.nudged {
		return
	}
	s, first, gap := &c.spend, 2, c.every()
	switch c.api.kind {
	case transientError:
		gap = time.Minute
	case lastingError:
		first = 4
	}
	span := c.elapsed() - s.retriesSince
	if s.retries++; s.retries > first+int(span/(gap-latency))+s.spare {
		c.broke(bounded, "%d requests in %s met a %s", s.retries, span.Round(time.Second), c.api.kind)
	}
}
