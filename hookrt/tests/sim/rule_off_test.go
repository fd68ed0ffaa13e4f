package sim

import (
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/tests/fake"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/words"
)

// checkArming judges a decision that states the goal to a model, or starts a client for it.
func (n *night) checkArming(c *client, event policy.Event, out fake.Outcome) {
	if out.Launch != nil {
		n.goal.launched = new(n.t)
		n.checkArmed(c, objectiveMark)
	}
	// A successor is briefed with its launch prompt, while the goal is still with the main session.
	if h, ok := event.(policy.Hook); ok && strings.HasPrefix(h.Text, words.Tag+"] Launch ") {
		c = n.main
	}
	n.checkArmed(c, out.Answer.Say)
}

func (n *night) checkArmed(c *client, text string) {
	switch g := n.goal; {
	case !strings.Contains(text, objectiveMark):
	case g.standing == none:
		n.broke(staysOff, "%s was armed with no goal", c.id)
	case g.standing == paused:
		n.broke(staysOff, "%s was armed while paused", c.id)
	case !n.now().Before(*g.until):
		n.broke(staysOff, "%s was armed %s after its end time", c.id, n.now().Sub(*g.until))
	case c != n.main:
		n.broke(staysOff, "%s was armed after its goal had moved to %s", c.id, n.main.id)
	}
}
