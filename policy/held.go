package policy

import (
	"errors"
	"slices"

	"github.com/hookmgr/hookmgr/policy/plain"
)

// inbound is the client's crossSessionInbound setting, as far as it covers the message. It covers neither
// a session's own words, nor the operator's instructions, nor the answers that the operator asked for.
func (p *pass) inbound(m Message) string {
	if m.exempt(p.s) {
		return "accept"
	}
	return p.facts.Settings(p.s).Inbound
}

func (m Message) exempt(to *Session) bool {
	return m.Released || m.Kind == KindAnswer || m.Kind == KindTurn || m.From.Session == to.ID || m.Kind == KindInstruction && m.From.Operator
}

// holdReason says why a message has to wait for the operator, if it does.
func (p *pass) holdReason(m Message) string {
	switch inbound := p.inbound(m); {
	case inbound == "accept":
	case inbound != "":
		return "the session's crossSessionInbound setting is " + inbound
	case !m.From.Operator && m.From.Mode != ModeBypass && p.mode() == ModeBypass:
		return "the session bypasses permissions and the sender does not"
	}
	return ""
}

func (p *pass) reportHeld() {
	p.alert(TopicHeld, "", "a message is held for you. `/manage held` shows it, and `/manage release all` lets it through.")
}

// anyHeld reports whether a message in a wake has come to need holding: the operator can change the
// permission mode of an idle session, and no hook says so before the next prompt.
func (p *pass) anyHeld(ids []string) bool {
	return slices.ContainsFunc(ids, func(id string) bool {
		m := p.message(id)
		return m != nil && p.holdReason(*m) != ""
	})
}

func (p *pass) heldMessages(id string) ([]*Message, error) {
	var held []*Message
	for i := range p.s.Mail.Items {
		if m := &p.s.Mail.Items[i]; m.Held != "" && (id == "" || id == m.ID) {
			held = append(held, m)
		}
	}
	if len(held) == 0 {
		return nil, errors.New("no such message is held. `held` lists those that are")
	}
	return held, nil
}

func (p *pass) showHeld() {
	held, err := p.heldMessages("")
	if err != nil {
		p.tell("No messages are held.")
		return
	}
	for _, m := range held {
		p.tell("%s, from %s at %s, is held because %s:\n%s", m.ID, m.From, p.clock(m.Queued), m.Held, quote(plain.Head(m.Text, 2000)))
		if len(m.Text) > 2000 {
			p.tell("(%d more bytes)", len(m.Text)-2000)
		}
	}
	p.tell("`release <id>` or `release all` delivers them; `drop <id>` or `drop all` discards them.")
}

func (p *pass) release(id string) error {
	held, err := p.heldMessages(id)
	for _, m := range held {
		m.Held, m.Released = "", true
		p.tell("Released %s: %s", m.ID, m.Excerpt)
	}
	p.settleMail()
	return err
}

func (p *pass) drop(id string) error {
	held, err := p.heldMessages(id)
	for _, m := range held {
		p.tell("Dropped %s: %s", m.ID, m.Excerpt)
	}
	p.settleEach(func(m *Message) (Verdict, string) {
		if slices.Contains(held, m) {
			return Failed, "the operator dropped it"
		}
		return "", ""
	})
	p.settleMail()
	return err
}
