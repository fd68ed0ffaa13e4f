package sim

import (
	"fmt"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/progress"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/turn"
)

const (
	window          = 200_000
	maxContinuation = 8
	idleNotice      = time.Minute
)

func (c *client) request() {
	c.count(requests)
	c.working()
	if c.context > window-33_000 {
		c.note(compaction)
		c.write(record.Record{Kind: record.Compaction, Automatic: true, Context: new(c.context)}, "")
		c.context = 30_000
		c.hear(c.fire(policy.Hook{Name: policy.SessionStart, Reason: "compact"}).Say)
	}
	c.then(c.between(2*time.Second, 25*time.Second), c.respond)
}

func (c *client) respond() {
	if c.t < c.api.ends {
		c.fail()
		return
	}
	c.answered = true
	c.context += 500 + c.rng.Int64N(5000)
	answer := record.Record{Kind: record.Answer, Message: digest.Digest(c.next()), Context: new(c.context), Tokens: c.context}
	if call, ok := c.agent.nextCall(c.night); ok {
		answer.Tools = []record.Tool{{ID: answer.Message, Name: call.Tool}}
		c.write(answer, "")
		c.useTool(call, answer.Tools)
		return
	}
	answer.Final, answer.Text = true, c.agent.lastWords()
	c.write(answer, "")
	c.stop(answer.Text)
}

func (c *client) useTool(call turn.Call, tools []record.Tool) {
	c.streak = 0
	calls := []turn.Call{call}
	finish := func() {
		c.show(turn.StatusBusy)
		c.write(record.Record{Kind: record.Result, Tools: tools}, "")
		r := c.fire(policy.Hook{Name: policy.PostToolBatch, Calls: calls})
		if c.spendCall(r); r.Halt {
			if r.runs == 2 && c == c.main {
				// The second run looks like a turn that ends unseen.
				c.braked()
			}
			c.halt()
			return
		}
		c.hear(r.Say)
		c.takeWakes()
		c.request()
	}
	r := c.fire(policy.Hook{Name: policy.PreToolUse, Calls: calls})
	c.apiAnswered(r)
	c.checkHands(call, r)
	length := c.between(time.Second, 5*time.Minute)
	if c.agent.mood != productive {
		// Calls that are further apart are waiting, which is left alone.
		length = c.between(0, 5*time.Second)
	}
	if r.Deny == "" && !r.Halt && call.Path == "" {
		c.edit()
	}
	switch {
	case r.Halt:
		c.halt()
		return
	case r.Deny != "":
		if length = 0; call.Tool == "AskUserQuestion" {
			calls[0].Outcome = progress.Call{Failure: r.Deny}
		}
	case call.Path != "":
		c.note(handover)
		c.machine.Files[call.Path], length = fmt.Sprint("Handover ", c.next()), time.Second
	case c.morning, c.agent.mood != productive:
	case c.chance(0.03), len(c.consents) > 0 && c.chance(0.2):
		c.askPermission(fmt.Sprint(commandMark, c.rng.IntN(3)), finish)
		return
	case c.chance(0.003):
		c.note(hang)
		c.hung()
		length = c.between(20*time.Minute, 2*time.Hour)
	case c.chance(0.02):
		c.startTask()
	}
	c.then(length, finish)
}

// startTask runs something in the background. It may never end, or end without starting a turn.
func (c *client) startTask() {
	c.note(backgroundWork)
	task := turn.Task{ID: fmt.Sprint("task", c.next()), What: "a build"}
	c.background = append(c.background, task)
	c.soon(c.between(time.Minute, pick(c.night, 20*time.Minute, 10*time.Hour)), func() {
		c.background = slices.DeleteFunc(c.background, func(t turn.Task) bool { return t == task })
		if c.chance(0.8) {
			c.enqueue(input{kind: taskInput, text: "<task-notification>\n<task-id>" + task.ID + "</task-id>"})
		}
	})
}

func (c *client) stop(text string) {
	r := c.fire(policy.Hook{Name: policy.Stop, Text: text, Background: slices.Clone(c.background)})
	c.spendContent(r)
	c.spendCycle()
	c.stopped(text, r)
	if r.Say == "" || r.Halt || c.streak == maxContinuation {
		c.endTurn(true)
		return
	}
	c.streak++
	c.agent.beginCycle(c.night)
	c.hear(r.Say)
	c.request()
}

func (c *client) fail() {
	api := c.api
	c.note(api.kind)
	record := record.Record{Kind: record.Error, Error: api.errorType}
	if c.quotaRecords {
		record.Reset = api.reset
	}
	c.write(record, "")
	c.spendRetry()
	c.failed(c.fire(policy.Hook{Name: policy.StopFailure, Reason: api.errorType, Text: api.message}))
	if c.endTurn(true); api.reset != nil && !c.busy {
		c.then(api.ends-c.t+c.between(70*time.Second, 100*time.Second), c.resumeItself)
	}
}

// resumeItself is the client going on after a limit, with no prompt.
func (c *client) resumeItself() {
	c.note(selfResumed)
	c.step++
	c.busy, c.answered = true, false
	c.show(turn.StatusBusy)
	c.request()
}

func (c *client) halt() {
	c.spendCycle()
	c.rest("a halt", c.leftToWait(), false)
	c.endTurn(true)
}

// interrupt is Esc. Before the first answer it leaves no trace.
func (c *client) interrupt() {
	if c.answered {
		c.note(esc)
		c.write(record.Record{Kind: record.Interrupt}, "")
	} else {
		c.note(earlyEsc)
	}
	c.interrupted()
	c.endTurn(false)
}

func (c *client) endTurn(notify bool) {
	c.step++
	c.busy = false
	c.show(turn.StatusIdle)
	if notify {
		c.then(idleNotice, func() {
			c.idleNoticed(c.fireWake(policy.Hook{Name: policy.Notification, Reason: "idle_prompt"}))
		})
	}
	c.drain()
}
