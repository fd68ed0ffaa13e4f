package sim

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/fake"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/turn"
	"github.com/hookmgr/hookmgr/policy/words"
)

// client is one conversation, and the process that runs it while it is alive.
type client struct {
	*night
	id    string
	pid   int
	alive bool
	// life and step change with the process and with each turn's start and end, which cancels their timers.
	life, step int

	busy, answered bool
	// asking holds while a dialog has the keyboard.
	asking bool
	// streak counts continuations with no tool call.
	streak     int
	queue      []input
	background []turn.Task
	context    int64
	unwritten  []line

	// submitted is a command whose first hook has run, and whose second has not.
	submitted   string
	submittedAt time.Time

	watching bool
	rang     time.Duration

	agent agent
	vigil vigil
}

// line is a transcript record, with the text that the model took in by it.
type line struct {
	record record.Record
	text   string
}

func (n *night) newClient() *client {
	c := &client{night: n, id: fmt.Sprintf("s%d", n.next()), context: 20_000}
	n.clients = append(n.clients, c)
	return c
}

// soon does something later, unless the process has ended by then.
func (c *client) soon(d time.Duration, do func()) {
	life := c.life
	c.after(d, func() {
		if c.life == life {
			do()
		}
	})
}

// then does something later, unless a turn has begun or ended by then.
func (c *client) then(d time.Duration, do func()) {
	step := c.step
	c.soon(d, func() {
		if c.step == step {
			do()
		}
	})
}

func (c *client) show(status turn.Status) {
	if c.asking = status == turn.StatusWaiting; c.statusFile {
		c.machine.Statuses[c.id] = status
	}
}

// write adds to the transcript, which mostly lags behind the hooks.
func (c *client) write(r record.Record, text string) {
	r.At, r.Marks = new(c.now()), words.Marks(text)
	if c.unwritten = append(c.unwritten, line{r, text}); c.chance(0.2) {
		c.flush()
	} else {
		c.soon(c.between(50*time.Millisecond, 1500*time.Millisecond), c.flush)
	}
}

func (c *client) flush() {
	for _, l := range c.unwritten {
		c.machine.Transcribe(fake.TranscriptOf(c.id), c.now(), l.record)
		c.accept(l.text)
		c.vigil.heard = max(c.vigil.heard, c.t)
	}
	c.unwritten = nil
}

// boot starts a process on the conversation. After /clear the process is the one that was there.
func (c *client) boot(source string) {
	if source != "clear" {
		c.pid = 1000 + c.next()
	}
	c.alive = true
	c.show(turn.StatusIdle)
	c.spend.spare++
	c.rest("a start by "+source, c.leftToWait(), true)
	start := policy.Hook{Name: policy.SessionStart, Reason: source}
	if source == "startup" {
		c.fire(start)
	} else if standing := len(c.vigil.warned); c.fireBoth(start) {
		c.vigil.warned = c.vigil.warned[standing:]
	}
}

// leave ends the conversation in good order, or with no reason by a crash that loses what is unwritten.
func (c *client) leave(reason string) {
	if reason != "" {
		c.flush()
		c.fire(policy.Hook{Name: policy.SessionEnd, Reason: reason})
	}
	if reason != "clear" {
		c.machine.Dead[c.pid] = true
	}
	delete(c.machine.Statuses, c.id)
	c.life++
	c.alive, c.busy, c.watching, c.queue, c.background, c.unwritten = false, false, false, nil, nil, nil
	c.rest("an exit ("+reason+")", 0, reason != "clear")
}

func (c *client) clear() {
	c.note(cleared)
	c.leave("clear")
	next := c.newClient()
	next.pid = c.pid
	next.boot("clear")
	if s, err := c.machine.Store.Load(c.id); err != nil || s.Empty() {
		c.main = next
	}
	next.retire()
}

// retire closes a session after a while, unless it is the one that the operator means.
func (c *client) retire() {
	c.after(20*time.Minute, func() {
		if c == c.main {
			c.retire()
			return
		}
		if c.alive {
			c.leave("other")
		}
		c.clients = slices.DeleteFunc(c.clients, func(other *client) bool { return other == c })
	})
}

func (n *night) failLaunch(effect policy.Effect) error {
	if _, launch := effect.(policy.Launch); !launch || n.morning || !n.chance(0.15) {
		return nil
	}
	n.note(failedLaunch)
	return errors.New("exit status 1")
}

// launch is `claude --bg`, which can be slow, or give a resumed conversation a new id. A rollover's can come to nothing.
func (n *night) launch(from *client, l *policy.Launch) {
	if l.Resume == "" && !n.morning && n.chance(0.1) {
		return
	}
	n.after(n.between(2*time.Second, 40*time.Second), func() {
		c, source := from, "resume"
		switch {
		case l.Resume == "":
			n.note(rollover)
			c, source = n.newClient(), "startup"
		case from.alive || from != n.main:
			return
		default:
			if n.note(revival); n.chance(0.2) {
				c = n.newClient()
			}
		}
		if c != from {
			from.retire()
			c.retire()
		}
		c.boot(source)
		c.enqueue(input{kind: promptInput, text: l.Prompt})
	})
}
