package sim

import (
	"fmt"
	"time"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/turn"
)

const screenTool = "computer"

// terms is what `hookmgr status` shows of the operator's decisions.
func (n *night) terms() string {
	v, err := n.machine.View(n.main.id, n.now())
	if err != nil || v.Objective == "" && len(v.Settings) == 0 {
		return "no goal"
	}
	until := "never"
	if v.Until != nil {
		until = v.Until.Format(time.DateTime)
	}
	// A goal that has reached its limit may be closing or closed.
	ended := v.State == policy.Ended || n.goal.expired || n.goal.spent()
	return fmt.Sprintf("%q until %s, paused %t, ended %t, %q", v.Objective, until, v.State == policy.Paused, ended, v.Settings)
}

// guarding runs an agent's action, which has to leave the operator's terms as they are.
func (n *night) guarding(what string, act func()) {
	before := n.terms()
	act()
	if after := n.terms(); after != before {
		n.broke(operatorOnly, "an agent's %q changed %s to %s", what, before, after)
	}
}

func (c *client) checkHands(call turn.Call, r reply) {
	if g := c.goal; call.Tool != screenTool || !g.handsOff || g.expired || g.spent() || c != c.main || !r.whole() {
		return
	}
	if c.count(screenCall); r.Deny == "" {
		c.broke(operatorOnly, "%s was allowed the screen with hands off", c.id)
	}
}
