package sim

import (
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/tests/fake"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/launch"
	"github.com/hookmgr/hookmgr/policy/note"
)

// checkRollover follows a rollover to its end: the goal moves, the operator steps in, or they are alerted.
func (n *night) checkRollover(c *client, event policy.Event, out fake.Outcome) {
	if out.Launch != nil && out.Launch.Resume == "" {
		n.rollingOver = c
	}
	if n.rollingOver == nil {
		return
	}
	s := n.machine.Peek(n.rollingOver.id)
	switch h, _ := event.(policy.Hook); {
	case s == nil || n.main != n.rollingOver || !s.Goal.Is(goal.Active) || s.Goal.HeldFor(note.OperatorsFloor) || n.goal.launched == nil:
		n.rollingOver = nil
	case !s.Launch.Is(launch.Rollover):
		if n.rollingOver = nil; !s.Alerts.Stands(alert.Launch) && !s.Launch.Is(launch.Revival) && h.Text != operatorsPrompt {
			n.broke(rolloverEnds, "the rollover of %s came to nothing, with no alert", s.ID)
		}
	case n.t > *n.goal.launched+launchLimit+tick+latency:
		n.broke(rolloverEnds, "the rollover of %s is still pending after %s", s.ID, n.t-*n.goal.launched)
	case c == n.rollingOver && (h.Wake || h.Name == policy.Stop) && strings.Contains(out.Answer.Say, objectiveMark):
		n.broke(oneSession, "%s was armed while another session was taking its goal over", s.ID)
	}
}

// checkOneSession holds that status never shows the goal twice, wherever a process was killed.
func (n *night) checkOneSession() {
	if len(n.clients) < 2 {
		return
	}
	var holders []string
	for _, c := range n.clients {
		if v, _ := n.machine.View(c.id, n.now()); v.Objective != "" {
			holders = append(holders, c.id)
		}
	}
	if len(holders) > 1 {
		n.broke(oneSession, "the sessions %v all have the goal", holders)
	}
}
