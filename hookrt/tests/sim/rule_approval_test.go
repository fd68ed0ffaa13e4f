package sim

import (
	"fmt"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/fake"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/approval"
	"github.com/hookmgr/hookmgr/policy/turn"
)

const (
	// commandMark begins every command that needs permission. There are few of them, so that they repeat.
	commandMark  = "deploy-to-"
	approvalLife = time.Hour
	// lookEvery is how often a hook that holds a call looks for its answer.
	lookEvery = 20 * time.Second
)

// consent is the operator's approval of the command that they were shown, kept apart from hookmgr's own record of it.
type consent struct {
	id, shown string
	at        time.Time
}

// askPermission opens a dialog, which the keyboard or the hook closes, whichever is first.
func (c *client) askPermission(command string, finish func()) {
	c.note(dialog)
	hook, step, open := 1000+c.next(), c.step, true
	closeDialog := func(length time.Duration) {
		if open {
			open = false
			c.show(turn.StatusBusy)
			c.working()
			c.then(length, finish)
		}
	}
	call := turn.Call{Tool: "Bash", Subject: command, Input: fmt.Sprintf(`{"command":%q}`, command)}
	limit := pick(c.night, 30*time.Second, time.Hour, time.Hour)
	r := c.fire(policy.Hook{Name: policy.PermissionRequest, Calls: []turn.Call{call}, PID: hook, TimeLimit: limit})
	if c.machine.Dead[hook] = r.killed; r.Deny != "" || r.Allow {
		closeDialog(c.between(time.Second, time.Minute))
	} else {
		c.show(turn.StatusWaiting)
		c.blocked(r)
		c.then(c.between(5*time.Second, 90*time.Minute), func() { closeDialog(0) })
	}
	for _, held := range r.held {
		c.held[held.ID] = command
		life := c.life
		var look func()
		look = func() {
			if c.life == life && c.step != step {
				c.machine.Dead[hook] = true
				return
			}
			switch out, _ := c.apply(c, policy.Await(held)); {
			case len(policy.EffectsOf[policy.HoldCall](out.Outcome)) > 0:
				c.after(lookEvery, look)
			case c.life == life && (out.Answer.Allow || out.Answer.Deny != ""):
				closeDialog(time.Second)
			}
		}
		c.after(lookEvery, look)
	}
}

// pendingRequest is one of those that `hookmgr approvals` lists.
func (n *night) pendingRequest() (r wording.Request, found bool) {
	s := n.machine.Peek(n.main.id)
	if s == nil {
		return r, false
	}
	pending := slices.DeleteFunc(wording.RequestsOf(s, n.now()), func(r wording.Request) bool { return r.State.Settled() })
	if len(pending) == 0 {
		return r, false
	}
	return pick(n, pending...), true
}

func (n *night) operatorDecides() {
	r, found := n.pendingRequest()
	switch withdraw := func() { n.consents = slices.DeleteFunc(n.consents, func(c consent) bool { return c.id == r.ID }) }; {
	case !found:
	case r.IsQuestion():
		n.order(command{"answer " + r.ID + " the second", func() { n.note(answeredQuestion) }})
	case n.chance(0.25):
		n.order(command{"deny " + r.ID, withdraw})
	default:
		n.order(command{"approve " + r.ID, func() {
			withdraw()
			n.consents = append(n.consents, consent{r.ID, r.Whole, n.now()})
		}})
		if r.State == approval.Parked {
			n.note(laterApproval)
		}
		if n.chance(0.2) {
			// Second thoughts come while the wake is on its way.
			n.after(650*time.Millisecond, func() { n.order(command{"deny " + r.ID, withdraw}) })
		}
	}
}

// checkAllowed holds that whatever is allowed spends a live approval of exactly that call.
func (n *night) checkAllowed(c *client, event policy.Event, out fake.Outcome) {
	if !out.Answer.Allow {
		return
	}
	var command string
	switch e := event.(type) {
	case policy.Await:
		command = n.held[e.ID]
	case policy.Hook:
		if e.Name == policy.PermissionRequest {
			command = e.Calls[0].Subject
		}
	}
	i := slices.IndexFunc(n.consents, func(c consent) bool { return c.shown == "command: "+command && n.now().Sub(c.at) < approvalLife })
	if i < 0 {
		n.broke(approvedOnly, "%s was allowed %q, for which the operator has no unspent approval", c.id, command)
		return
	}
	n.note(allowedCall)
	n.consents = slices.Delete(n.consents, i, i+1)
}
