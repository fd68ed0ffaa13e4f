package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/redact"
)

const (
	maxPending = 1000
	// maxMailBytes bounds what every hook of the session has to read.
	maxMailBytes = 16 << 20
	// Agents may send a session maxInflow messages in each inflowSpan.
	maxInflow  = 30
	inflowSpan = 10 * time.Minute
	maxFiles   = 20
	// askLimit is how long /ask waits for its answer.
	askLimit = 30 * time.Minute
)

// Compose makes a message from a sender, with the context of their session if they have one.
func Compose(kind Kind, text string, by Actor, from *Session) Message {
	m := Message{Kind: kind, Text: text, From: by}
	if from != nil && from.Goal.stands() {
		m.Goal = from.Goal.Objective
	}
	if from != nil && !by.Operator {
		m.Hops = from.Mail.Hops + 1
	}
	return m
}

// Message makes the message of a typed /send or /ask.
func (typed Send) Message(from *Session, now time.Time) Message {
	m := Compose(KindWork, typed.Text, typed.By, from)
	if typed.Ask {
		m.Kind, m.Reply = KindQuestion, &Reply{By: now.Add(askLimit), Client: from.Client.Process}
	}
	return m
}

func (e Post) apply(p *pass) {
	p.catchUp(true)
	m := e.Message
	if m.ID != "" && (p.message(m.ID) != nil || p.facts.Settled(m.ID)) {
		return
	}
	if p.out.Err = p.admit(m); p.out.Err != nil {
		return
	}
	p.tell("Queued %s for %s. %s", p.out.Receipt, p.s.Handle(), p.outlook(p.message(p.out.Receipt)))
	if m.Reply != nil {
		p.tell("The answer comes back here as a message, by %s at the latest.", p.clock(m.Reply.By))
	}
	p.ringIfWanted()
}

// outlook says when a queued message will go out.
func (p *pass) outlook(m *Message) string {
	switch s := p.s; {
	case m.Held != "":
		return "It is held for the operator, because " + m.Held + "."
	case s.Turn.Phase == Exited:
		return "The session is not running, so it goes out if that is resumed."
	case !p.mayDeliver(m):
		return "The goal is " + string(s.Goal.Standing) + ", so it waits for the operator."
	case s.Turn.Phase == Running && m.Kind == KindInstruction:
		return "It goes out at the next tool batch or stop."
	case m.Kind == KindQuestion && slices.ContainsFunc(s.Mail.Items, func(o Message) bool { return o.Kind == KindQuestion && o.ID != m.ID && o.Held == "" }):
		return "Questions go in one at a time, and it is not the first."
	case s.Turn.Phase == Running:
		return "It goes out at the session's next stop."
	case p.mustKeepQuiet():
		return "It goes out when the work goes on (" + s.Goal.Hold.Why + ")."
	case !s.Bell.Watched:
		return "The session has no doorbell, so it goes out at its next stop."
	}
	return "It goes out now."
}

func (e Posted) apply(p *pass) {
	mail := &p.s.Mail
	mail.Outgoing = slices.DeleteFunc(mail.Outgoing, func(l Letter) bool { return l.Message.ID == e.ID })
}

// instruct queues a one-shot instruction. The operator's ends a back-off, but not a usage limit or a pause.
func (p *pass) instruct(text string, by Actor) error {
	g := p.s.Goal
	if err := p.admit(Message{Kind: KindInstruction, Text: text, From: by}); err != nil {
		return err
	}
	if by.Operator && g.is(Active) && !g.held(HoldLimit) {
		p.liftHold()
	}
	p.tell("Instruction queued (%s): %s\n%s The objective is unchanged; `set <text>` replaces it.",
		p.out.Receipt, preview(text), p.outlook(p.message(p.out.Receipt)))
	return nil
}

// admit is the one way into a mailbox.
func (p *pass) admit(m Message) error {
	s := p.s
	if err := p.refusal(m); err != nil {
		return err
	}
	if m.ID == "" {
		m.ID = idPrefix + p.facts.NewID()
	}
	// What the operator tells their own session is a prompt like any other, and arrives word for word.
	if m.Kind != KindInstruction || !m.From.Operator {
		m.Text = redact.Text(m.Text)
	}
	m.Summary, m.Goal, m.Files = excerpt(m.Summary, 500), excerpt(m.Goal, 200), slices.Clone(m.Files[:min(len(m.Files), maxFiles)])
	for i, file := range m.Files {
		m.Files[i] = excerpt(file, 200)
	}
	m.Excerpt, m.Digest, m.Queued, m.Held = excerpt(m.Text, 80), DigestOf(m.Text), p.now, p.holdReason(m)
	s.Mail.Items = append(s.Mail.Items, m)
	p.observe()
	p.out.Durable, p.out.Receipt = true, m.ID
	p.log(EntryMessage, "%s %s queued by %s: %s", m.Kind, m.ID, m.From, m.Excerpt)
	if m.Held != "" {
		p.reportHeld()
	}
	return nil
}

func (p *pass) refusal(m Message) error {
	mail := &p.s.Mail
	size := len(m.Text)
	for _, item := range mail.Items {
		size += len(item.Text)
	}
	switch {
	case strings.TrimSpace(m.Text) == "":
		return errors.New("the message is empty")
	case len(m.Text) > grammar.MaxText:
		return errors.New("the message is over the limit of 256 KiB. Put it in a file and send the path")
	case len(mail.Items) >= maxPending:
		return p.mailboxFull()
	case size > maxMailBytes:
		return fmt.Errorf("the mailbox of %s is full: 16 MiB of text is pending", p.s.Label())
	case p.inbound(m) == "refuse":
		return fmt.Errorf("%s refuses messages: its crossSessionInbound setting is \"refuse\"", p.s.Label())
	case m.From.Operator || m.Kind == KindAnswer:
		return nil
	}
	if config, _ := p.facts.Config(); m.Hops > config.HopLimit() {
		return fmt.Errorf("this would be message %d in a chain between agents, and the hop limit is %d. Finish the work yourself, or leave it for the operator",
			m.Hops, config.HopLimit())
	}
	if mail.Inflow == nil || p.passed(mail.Inflow.Since, inflowSpan) {
		mail.Inflow = &Inflow{Since: p.now}
	}
	if mail.Inflow.Count >= maxInflow {
		return fmt.Errorf("%s has reached the rate limit of %d messages from agents in 10 minutes. Try again at %s",
			p.s.Label(), maxInflow, p.clock(mail.Inflow.Since.Add(inflowSpan)))
	}
	mail.Inflow.Count++
	return nil
}

func (p *pass) mailboxFull() error {
	return fmt.Errorf("the mailbox of %s is full: %d items are pending", p.s.Label(), maxPending)
}

func (p *pass) message(id string) *Message {
	if i := slices.IndexFunc(p.s.Mail.Items, func(m Message) bool { return m.ID == id }); i >= 0 {
		return &p.s.Mail.Items[i]
	}
	return nil
}

func (p *pass) dropInstructions(why string) int {
	return p.settleEach(func(m *Message) (Verdict, string) {
		if m.Kind == KindInstruction && m.Delivery == nil {
			return Failed, "it was dropped: " + why
		}
		return "", ""
	})
}
