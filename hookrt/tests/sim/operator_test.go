package sim

import (
	"fmt"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/fake"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/mail"
)

// objectiveMark is in every objective and in nothing else.
const objectiveMark = "milestone-"

const operatorsPrompt = "how is it going?"

// standing is how the goal stands in the operator's mind.
type standing int

const (
	none standing = iota
	active
	paused
)

// intent is what the operator has asked for, kept apart from hookmgr's own record of it.
type intent struct {
	standing standing
	until    *time.Time
	pauseEnd *time.Time
	every    time.Duration
	// cycles is the most that can be left of a budget.
	cycles   *int
	handsOff bool
	// looked holds once hookmgr has seen the working tree that the work begins from.
	looked   bool
	contents []digest.Digest
	// expired holds once the clock has shown the end time, even if it is set back later.
	expired bool
	// since is when the goal last became active, and launched when hookmgr last started a client for it.
	since    time.Duration
	launched *time.Duration
}

const defaultEvery = 45 * time.Minute

func (g intent) spent() bool { return g.cycles != nil && *g.cycles <= 0 }

// command is a line for /manage, and what it means to the one who gives it.
type command struct {
	words string
	means func()
}

func (n *night) objective() string { return fmt.Sprint("reach ", objectiveMark, n.next()) }

func (n *night) chooseCommand() command {
	g := &n.goal
	length := n.between(20*time.Minute, 10*time.Hour).Truncate(time.Minute)
	forLength := fmt.Sprintf("for %dm", length/time.Minute)
	setEnd := func() { g.until, g.expired = new(n.now().Add(length)), false }
	off := command{"off", n.turnOff}
	switch {
	case g.standing == none:
		every := pick(n, 5*time.Minute, 20*time.Minute, defaultEvery)
		return command{fmt.Sprintf("supervise %s %s every %dm", n.objective(), forLength, every/time.Minute), func() {
			g.every = every
			setEnd()
			n.activate()
			n.after(time.Second, n.operatorSetsUp)
		}}
	case g.spent() || g.expired && (g.standing == paused || n.chance(0.5)):
		return off
	case g.expired:
		return command{fmt.Sprintf("set %s %s", n.objective(), forLength), func() { setEnd(); n.activate(); n.pace.progress, g.contents = false, nil }}
	case g.standing == paused && n.chance(0.7):
		return command{"resume", n.activate}
	}
	l := n.newLetter(mail.Instruction)
	instruct := command{l.text, func() { n.post(l) }}
	return pick(n, off, instruct, instruct, instruct,
		command{"pause", func() { n.count(pausedGoal); g.standing, g.pauseEnd = paused, nil }},
		command{fmt.Sprintf("pause for %dm", length/10/time.Minute), func() { g.standing, g.pauseEnd = paused, new(n.now().Add((length / 10).Truncate(time.Minute))) }},
		command{pick(n, "now", "resume"), n.activate},
		command{"set " + n.objective(), func() { n.withdrawInstructions(); n.activate() }},
		command{forLength, setEnd},
		command{"status", func() {}},
		command{"budget 12 cycles", func() { g.cycles = new(12) }},
	)
}

func (n *night) turnOff() {
	n.count(turnedOff)
	before := n.pace
	n.goal, n.pace = intent{}, pace{}
	if c := n.main; before.floor != nil && !c.busy && !c.answered && n.t <= c.vigil.known+latency {
		// An Esc before the first answer leaves no time. Until it has been noticed, it may as well have come after the next goal.
		n.pace.floor, n.pace.remark = before.floor, before.remark
	}
	n.withdrawInstructions()
}

func (n *night) activate() {
	n.goal.standing = active
	n.nudged()
}

func (n *night) operatorSetsUp() {
	for _, setting := range []command{
		{"revive on", func() {}},
		{"handover notes.md clear", func() {}},
		{pick(n, "permissions deny", "permissions wait"), func() {}},
		{"hands off", func() { n.goal.handsOff = true }},
	} {
		if n.goal.standing != none && n.chance(0.4) {
			n.order(setting)
		}
	}
}

func (n *night) operatorCommands() {
	if n.main.alive && !n.main.asking && n.chance(0.5) {
		n.main.enqueue(input{kind: commandInput})
	} else {
		n.order(n.chooseCommand())
	}
}

// order gives a command from a shell. It binds as soon as hookmgr has read it, whatever hookmgr answers.
func (n *night) order(cmd command) {
	if _, err := n.machine.Store.Load(n.main.id); err != nil {
		return
	}
	n.count(shellCommand)
	n.restartSpend()
	cmd.means()
	n.apply(n.main, policy.Order{Line: cmd.words, By: caller.Actor{Operator: true}})
}

// typeCommand runs a typed /manage, which binds if both of its hooks run. The first may be that of the same words typed just before.
func (c *client) typeCommand() reply {
	cmd := command{"status", func() {}}
	if c == c.main {
		cmd = c.chooseCommand()
	}
	c.count(typedCommand)
	c.restartSpend()
	if c.fire(policy.Hook{Name: policy.UserPromptSubmit, Text: "/manage " + cmd.words}).runs > 0 {
		c.submitted, c.submittedAt = cmd.words, c.now()
	}
	return c.fireThen(policy.Hook{Name: policy.UserPromptExpansion, Command: "manage", Text: cmd.words}, func() {
		if c.submitted == cmd.words && c.now().Sub(c.submittedAt).Abs() < time.Minute {
			c.submitted = ""
			cmd.means()
		}
	})
}

func (n *night) operatorPrompts() {
	if c := n.main; c.alive && !c.asking {
		n.note(typedPrompt)
		n.watchedUntil = n.t + 30*time.Minute
		n.restartSpend()
		c.enqueue(input{kind: promptInput, text: operatorsPrompt})
	}
}

// startByAgent starts a goal that asks for no end, and so gets the eight hours that an agent may have.
// It is refused between `off` and the operator's next prompt.
func (n *night) startByAgent() (fake.Outcome, bool) {
	if _, err := n.machine.Store.Load(n.main.id); err != nil {
		return fake.Outcome{}, false
	}
	before := n.goal
	n.goal = intent{every: defaultEvery, until: new(n.now().Add(8 * time.Hour))}
	n.activate()
	n.restartSpend()
	out, known := n.apply(n.main, policy.Order{Line: n.objective() + " until never", By: otherAgent})
	if out.Err != nil {
		n.goal = before
	}
	return out, known
}

// dawn ends all trouble, and the operator does what it takes for the mail that is left to go out.
func (n *night) dawn() {
	n.logf("* morning")
	n.morning, n.api, n.main.agent.mood, n.main.agent.calls = true, outage{}, productive, 0
	if c := n.main; !c.alive || !c.watching {
		n.restart()
	}
	n.after(time.Minute, n.unblockMail)
}

func (n *night) unblockMail() {
	if g := n.goal; g.standing == paused || g.expired || g.spent() {
		n.order(n.chooseCommand())
	}
	if v := n.main.vigil; !n.main.busy && (n.pace.floor != nil || v.blind) {
		n.operatorPrompts()
	}
	n.after(5*time.Minute, n.unblockMail)
}

func (n *night) restart() {
	c := n.main
	if c.alive {
		c.leave("prompt_input_exit")
	}
	n.note(resumed)
	c.boot("resume")
}
