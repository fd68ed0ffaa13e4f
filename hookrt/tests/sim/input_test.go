package sim

import (
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/turn"
)

type inputKind int

const (
	promptInput inputKind = iota
	// commandInput is a typed /manage. Its words are chosen when it runs, so that they suit the goal as it is then.
	commandInput
	// scheduledInput looks typed, but is never expanded.
	scheduledInput
	wakeInput
	taskInput
)

// input is something that can start a turn.
type input struct {
	kind inputKind
	text string
}

func (c *client) enqueue(in input) {
	switch {
	case !c.busy:
		c.submit(in)
	case in.kind == promptInput:
		// Text typed in a turn reaches its hook at once.
		c.hear(c.fire(policy.Hook{Name: policy.UserPromptSubmit, Text: in.text}).Say)
	default:
		if c.queue = append(c.queue, in); in.kind == commandInput {
			c.note(queuedCommand)
			c.write(record.Record{Kind: record.Queued}, "")
		}
	}
}

// drain runs what has waited for the turn's end, up to the first input that starts another.
func (c *client) drain() {
	for !c.busy && len(c.queue) > 0 {
		in := c.queue[0]
		if c.queue = c.queue[1:]; in.kind == commandInput {
			c.write(record.Record{Kind: record.Unqueued}, "")
		}
		c.submit(in)
	}
}

// takeWakes lets in the wakes that came during a turn, as the client does between tool calls.
func (c *client) takeWakes() {
	c.queue = slices.DeleteFunc(c.queue, func(in input) bool {
		if in.kind == wakeInput && !c.submitWake(in.text).Block {
			c.hear(in.text)
		}
		return in.kind == wakeInput
	})
}

func (c *client) submitWake(text string) reply {
	r := c.fire(policy.Hook{Name: policy.UserPromptSubmit, Text: "<task-notification>\n<summary>hookmgr</summary>\n" + text})
	if r.Block {
		c.note(droppedWake)
	} else if r.whole() {
		c.checkArmed(c, text)
	}
	return r
}

func (c *client) submit(in input) {
	var r reply
	var carried string
	switch in.kind {
	case commandInput:
		r = c.typeCommand()
	case wakeInput:
		r, carried = c.submitWake(in.text), in.text
	case scheduledInput:
		c.guarding("a scheduled "+in.text, func() { r = c.fire(policy.Hook{Name: policy.UserPromptSubmit, Text: in.text}) })
	case promptInput, taskInput:
		r = c.fire(policy.Hook{Name: policy.UserPromptSubmit, Text: in.text})
	}
	if r.Block {
		return
	}
	c.step++
	c.busy, c.answered, c.streak = true, false, 0
	c.show(turn.StatusBusy)
	c.write(record.Record{Kind: record.Prompt, Typed: in.kind != wakeInput && in.kind != taskInput}, carried)
	if in.text == operatorsPrompt || in.kind == scheduledInput && c.pace.remark {
		// In the transcript, a scheduled prompt looks typed.
		c.watchedUntil = c.t + 30*time.Minute
	}
	c.agent.beginCycle(c.night)
	c.agent.read(carried)
	c.hear(r.Say)
	if in.text == operatorsPrompt && r.runs > 0 {
		c.floorReturned()
	}
	c.request()
}

// hear adds a hook's text to the conversation.
func (c *client) hear(text string) {
	if text != "" {
		c.write(record.Record{Kind: record.Context}, text)
		c.agent.read(text)
	}
}
