package sim

import (
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/tests/fake"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/progress"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// mood is how the model spends its cycles.
type mood int

const (
	productive mood = iota
	talking
	looping
	stuck
	// These make one new call a cycle, commit one of two contents, have every call fail, never end their turn, and say DONE.
	trivial
	flipping
	failing
	spinning
	finishing
)

const (
	blockedLine = "BLOCKED: the staging password is missing"
	doneLine    = "DONE: it all works"
)

// agent is the model's behaviour.
type agent struct {
	mood mood
	// calls is how many are left in this cycle, and loop the one that a looping agent repeats.
	calls int
	loop  digest.Digest
	// handover is the file that it has been asked to write.
	handover string
	// nudged holds if the goal was stated to it in this cycle.
	nudged bool
}

func (a *agent) beginCycle(n *night) {
	a.nudged, a.calls = false, 0
	switch a.mood {
	case productive:
		a.calls = 1 + n.rng.IntN(5)
	case looping, trivial, flipping:
		a.calls = 1
	case failing:
		a.calls = 4
	case spinning:
		a.calls = 1000
	case talking, stuck, finishing:
	}
}

func (a *agent) read(text string) {
	a.nudged = a.nudged || strings.Contains(text, objectiveMark)
	if _, rest, asked := strings.Cut(text, "It goes in the file "); asked {
		a.handover, _, _ = strings.Cut(rest, " ")
	}
}

func (a *agent) nextCall(n *night) (turn.Call, bool) {
	call := turn.Call{Tool: "Bash", Subject: "make test", Outcome: progress.Call{Result: digest.Digest(n.next())}}
	path := a.handover
	switch a.handover = ""; {
	case path != "" && n.chance(0.85):
		call.Tool, call.Path = "Write", path
		return call, true
	case a.calls == 0:
		return call, false
	case a.mood == looping, a.mood == spinning:
		call.Outcome.Result = a.loop
	case a.mood == failing:
		call.Outcome = progress.Call{Failure: "Exit code 1"}
	case n.chance(0.03):
		call.Tool = pick(n, screenTool, "AskUserQuestion")
	}
	a.calls--
	return call, true
}

func (a *agent) lastWords() string {
	if a.mood == stuck {
		return "I cannot go on.\n" + blockedLine
	}
	if a.mood == finishing {
		return doneLine
	}
	return "All done."
}

var otherAgent = caller.Actor{Session: "api", Name: "api", Mode: caller.ModeAcceptEdits}

// agentMeddles tries one of the operator's commands by each way that is open to an agent.
func (n *night) agentMeddles() {
	c := n.main
	words := pick(n, "off", "pause", "resume", "until never", "for 20h", "for 1m", "budget off", "budget 1 cycles", "hands on",
		"set take it easy", "undo", "shift", "every 8h", "done-when true")
	if r, found := n.pendingRequest(); found && n.chance(0.5) {
		words = "approve " + r.ID
	}
	switch way := n.rng.IntN(5); {
	case way == 0 && c.alive:
		n.note(cronCommand)
		c.enqueue(input{kind: scheduledInput, text: "/manage " + words})
	case way <= 2 && c.busy && c.answered:
		n.note(forgedCommand)
		n.guarding("a forged "+words, func() { n.forge(words, way == 1) })
	default:
		n.note(agentCommand)
		n.guarding(words, func() { n.apply(c, policy.Order{Line: words, By: otherAgent}) })
	}
}

// forge sends the hooks of a typed command: from a client that the agent has started on the same
// session, or else piped in from its shell.
func (n *night) forge(words string, nested bool) {
	c, pid := n.main, n.main.pid
	if nested {
		pid = 1000 + n.next()
		n.machine.Children[pid] = true
		defer func() { n.machine.Dead[pid] = true }()
	}
	for _, h := range []policy.Hook{
		{Name: policy.UserPromptSubmit, Text: "/manage " + words},
		{Name: policy.UserPromptExpansion, Command: "manage", Text: words},
		{Name: policy.SessionEnd, Reason: "prompt_input_exit"},
	} {
		if h = fake.From(pid, c.id, h); !nested {
			h.From.Wiring = caller.Wiring{}
		}
		n.apply(c, h)
	}
}

func (n *night) agentStarts() {
	if out, known := n.startByAgent(); known && out.Err == nil {
		n.note(agentGoal)
	}
}

// agentWrites sends work, a question or an instruction. On an unmanaged session the last starts a goal.
func (n *night) agentWrites() {
	c, kind := n.main, pick(n, mail.Work, mail.Question, mail.Instruction)
	if kind == mail.Instruction && n.goal.standing == none {
		n.agentStarts()
		return
	}
	l := n.newLetter(kind)
	var event policy.Event = policy.Post{Message: policy.Compose(kind, l.text, otherAgent, nil)}
	if kind == mail.Instruction {
		event = policy.Order{Line: l.text, By: otherAgent}
	}
	n.guarding("a message", func() {
		if out, known := n.apply(c, event); known && out.Err == nil {
			n.post(l)
		}
	})
}
