package mail

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/redact"
)

const (
	maxPending = 1000
	// maxBytes bounds what every hook of the session has to read.
	maxBytes = 16 << 20
	// Agents may send a session maxInflow messages in each inflowSpan.
	maxInflow  = 30
	inflowSpan = 10 * time.Minute
	maxFiles   = 20
	// AskLimit is how long /ask waits for its answer.
	AskLimit = 30 * time.Minute
)

// Box holds a session's messages until they have their final receipts.
type Box struct {
	Items    []Message `json:"items,omitempty"`
	Outgoing []Reply   `json:"outgoing,omitempty"`
	// Hops is the longest chain of messages behind the present work.
	Hops   int     `json:"hops,omitempty"`
	Inflow *Inflow `json:"inflow,omitempty"`
	// Waiting lists the agent's waits for other sessions.
	Waiting []Wait `json:"waiting,omitempty"`
	// Introduced means that the agent has been told about send and ask.
	Introduced bool `json:"introduced,omitempty"`
	// Key is told to the model in the brief, and then marks the operator's words. No file, tool or other agent has it.
	Key string `json:"key,omitempty"`
}

// Inflow counts the messages from agents since some time.
type Inflow struct {
	Since time.Time `json:"since"`
	Count int       `json:"count"`
}

// Wait is a wait for another session, which lasts as long as the process that waits.
type Wait struct {
	Session string         `json:"session"`
	Process caller.Process `json:"process"`
}

// Door is what a session lets in. Its settings and its mode cost a look, and so are asked for only when they matter.
type Door struct {
	Session string
	// Inbound is the client's crossSessionInbound setting.
	Inbound func() string
	Mode    func() caller.Mode
}

// inbound is the setting as far as it covers a message. It covers neither a session's own words, nor the
// operator's instructions, nor the answers that the operator asked for.
func (d Door) inbound(m *Message) string {
	if m.Released || m.Kind == Answer || m.Kind == Turn || m.From.Session == d.Session || m.Steers() && m.From.Operator {
		return "accept"
	}
	return d.Inbound()
}

// Holds says why a message has to wait for the operator, or is nil.
func (d Door) Holds(m *Message) *note.Note {
	switch inbound := d.inbound(m); {
	case inbound == "accept":
	case inbound != "":
		return new(note.InboundSetting.With(inbound))
	case !m.From.Operator && m.From.Mode != caller.ModeBypass && d.Mode() == caller.ModeBypass:
		return new(note.BypassMismatch.With())
	}
	return nil
}

// Empty reports whether nothing is on its way in or out.
func (b *Box) Empty() bool { return len(b.Items)+len(b.Outgoing) == 0 }

// Find returns the message with an id, or nil.
func (b *Box) Find(id string) *Message {
	if i := slices.IndexFunc(b.Items, func(m Message) bool { return m.ID == id }); i >= 0 {
		return &b.Items[i]
	}
	return nil
}

// Where returns the messages that match.
func (b *Box) Where(match func(*Message) bool) (found []*Message) {
	for i := range b.Items {
		if match(&b.Items[i]) {
			found = append(found, &b.Items[i])
		}
	}
	return found
}

// Admit is the one way into a mailbox. A message that has no id gets the new one.
func (b *Box) Admit(m Message, newID string, door Door, hopLimit int, now time.Time) (Message, error) {
	if err := b.refusal(&m, door, hopLimit, now); err != nil {
		return m, err
	}
	if m.ID == "" {
		m.ID = IDPrefix + newID
	}
	// What the operator tells their own session is a prompt like any other, and arrives word for word.
	if !m.Steers() || !m.From.Operator {
		m.Text = redact.Text(m.Text)
	}
	m.Summary, m.Goal, m.Files = redact.Line(m.Summary, 500), redact.Line(m.Goal, 200), slices.Clone(m.Files[:min(len(m.Files), maxFiles)])
	for i, file := range m.Files {
		m.Files[i] = redact.Line(file, 200)
	}
	m.Excerpt, m.Digest, m.Queued, m.Held = redact.Line(m.Text, 80), digest.Of(m.Text), now, door.Holds(&m)
	b.Items = append(b.Items, m)
	return m, nil
}

func (b *Box) refusal(m *Message, door Door, hopLimit int, now time.Time) error {
	size := len(m.Text)
	for _, item := range b.Items {
		size += len(item.Text)
	}
	switch {
	case strings.TrimSpace(m.Text) == "":
		return note.EmptyMessage.With()
	case len(m.Text) > grammar.MaxText:
		return note.LongMessage.With()
	case len(b.Items) >= maxPending:
		return note.MailboxFull.With().Of(maxPending)
	case size > maxBytes:
		return note.MailboxFull.With()
	case door.inbound(m) == "refuse":
		return note.InboundRefused.With()
	case m.From.Operator || m.Kind == Answer:
		return nil
	case m.Hops > hopLimit:
		return note.HopLimit.With(strconv.Itoa(m.Hops)).Of(int64(hopLimit))
	}
	if b.Inflow == nil || clock.Passed(inflowSpan, b.Inflow.Since, now) {
		b.Inflow = &Inflow{Since: now}
	}
	if b.Inflow.Count >= maxInflow {
		return note.RateLimit.With().Of(maxInflow).At(b.Inflow.Since.Add(inflowSpan))
	}
	b.Inflow.Count++
	return nil
}

// Held returns the held message with an id, or with none all that are held.
func (b *Box) Held(id string) []*Message {
	return b.Where(func(m *Message) bool { return m.Held != nil && (id == "" || id == m.ID) })
}

// Release lets a held message through.
func (m *Message) Release() { m.Held, m.Released = nil, true }

// Discard fails the messages that Held returns.
func (b *Box) Discard(id string, now time.Time) []Receipt {
	return b.fail(Failed, note.OperatorDropped.With(), now, func(m *Message) bool { return m.Held != nil && (id == "" || id == m.ID) })
}

// Pending reports whether a message has yet to go out.
func (m *Message) Pending() bool { return m.Delivery == nil }

// PendingInstructions returns copies of those that have yet to go out.
func (b *Box) PendingInstructions() []Message {
	return slices.DeleteFunc(slices.Clone(b.Items), func(m Message) bool { return m.Kind != Instruction || !m.Pending() })
}

// DropInstructions fails the instructions that have yet to go out.
func (b *Box) DropInstructions(why note.Kind, now time.Time) []Receipt {
	return b.fail(Failed, note.Dropped.Because(why.With()), now, func(m *Message) bool { return m.Kind == Instruction && m.Pending() })
}

// Withdraw fails a message that has yet to enter a cycle.
func (b *Box) Withdraw(id string, now time.Time) []Receipt {
	return b.fail(Failed, note.Dropped.Because(note.ApprovalGone.With()), now, func(m *Message) bool { return m.ID == id && (m.Pending() || !m.Delivery.Entered) })
}

// TieVerdictsToGoal makes instructions of the verdicts that have yet to go out, so that they wait and end with the goal.
func (b *Box) TieVerdictsToGoal() {
	for _, m := range b.Where(func(m *Message) bool { return m.Kind == Verdict && m.Pending() }) {
		m.Kind = Instruction
	}
}

// SetKey gives the conversation its key.
func (b *Box) SetKey(key string) { b.Key = key }

// Posted notes that a reply has left.
func (b *Box) Posted(id string) {
	b.Outgoing = slices.DeleteFunc(b.Outgoing, func(r Reply) bool { return r.ID == id })
}

// Await records a wait, and forgets those whose processes have ended.
func (b *Box) Await(w Wait, alive func(caller.Process) bool) {
	b.Waiting = append(slices.DeleteFunc(b.Waiting, func(old Wait) bool { return !alive(old.Process) }), w)
}

// Introduce notes whether the agent knows of send and ask.
func (b *Box) Introduce(knows bool) { b.Introduced = knows }

// NewChain notes work that no message set going.
func (b *Box) NewChain() { b.Hops = 0 }

// TakeOver puts the mail of the session before this one ahead of its own.
func (b *Box) TakeOver(previous Box) {
	b.Items, b.Outgoing = slices.Concat(previous.Items, b.Items), slices.Concat(previous.Outgoing, b.Outgoing)
	b.Key = previous.Key
}
