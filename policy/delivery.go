package policy

import (
	"slices"
	"time"
)

// questionPatience is how long the next question waits for the background work of the last, which may
// be a server that never ends.
const questionPatience = 5 * time.Minute

// deliverable lists what may go into the next cycle: one question, or else all up to the next question
// that fits the client's cap together.
func (p *pass) deliverable() []*Message {
	s := p.s
	asking := slices.ContainsFunc(s.Mail.Items, func(m Message) bool {
		d := m.Delivery
		return m.Kind == KindQuestion && d != nil && d.Stopped == nil && (!d.Busy || !p.passed(d.At, questionPatience))
	})
	var next []*Message
	size := 0
	for i := range s.Mail.Items {
		m := &s.Mail.Items[i]
		if !p.mayDeliver(m) || m.Kind == KindQuestion && asking {
			continue
		}
		if size += len(m.Text) + 400; len(next) > 0 && (m.Kind == KindQuestion || size > sayLimit/2) {
			break
		}
		if next = append(next, m); m.Kind == KindQuestion {
			break
		}
	}
	return next
}

func (p *pass) mayDeliver(m *Message) bool {
	switch g := p.s.Goal; {
	case m.Delivery != nil || m.Held != "":
		return false
	case m.Kind == KindInstruction:
		return g.is(Active)
	case g == nil || g.is(Active):
		return true
	}
	// A pause, an end time or a budget is not lifted by way of an agent's message.
	return m.From.Operator || m.Kind == KindAnswer
}

// instructions lists what may be said in the middle of a cycle.
func (p *pass) instructions() []*Message {
	var next []*Message
	for i := range p.s.Mail.Items {
		if m := &p.s.Mail.Items[i]; m.Kind == KindInstruction && p.mayDeliver(m) {
			next = append(next, m)
		}
	}
	return next
}

// handOver gives messages to the client. The transcript's cursor is their anchor.
func (p *pass) handOver(messages []*Message, stage Stage) {
	s := p.s
	// A message begins new work, which is no part of an earlier chain. An instruction joins the work under way.
	if slices.ContainsFunc(messages, func(m *Message) bool { return m.Kind != KindInstruction }) {
		s.Mail.Hops = 0
		defer p.introduceMail()
	}
	for _, m := range messages {
		if m.Tries++; m.From.Operator || m.Kind == KindAnswer {
			p.operatorTookOver()
		}
		m.Delivery = &Delivery{At: p.now, Entered: stage != Woken, Before: s.Turn.Background}
		s.Mail.Hops = max(s.Mail.Hops, m.Hops)
		p.say(messageText(m))
		p.log(EntryMessage, "%s %s handed over", m.Kind, m.ID)
		p.out.Backup = true
	}
}

func (p *pass) entered(ids []string) {
	for _, id := range ids {
		if m := p.message(id); m != nil && m.Delivery != nil {
			m.Delivery.Entered = true
		}
	}
}

// anyOvertaken reports whether a wake was so long on its way that one of its messages has been
// queued again, has gone out by another way, or has been dropped.
func (p *pass) anyOvertaken(ids []string) bool {
	return slices.ContainsFunc(ids, func(id string) bool {
		m := p.message(id)
		return m == nil || m.Delivery == nil || m.Delivery.Accepted != nil
	})
}

// takeBack queues again what a dropped wake carried.
func (p *pass) takeBack(ids []string) {
	for _, id := range ids {
		if m := p.message(id); m != nil && m.Delivery != nil && !m.Delivery.Entered {
			m.Delivery, m.Tries = nil, m.Tries-1
		}
	}
	if !p.s.Goal.stands() {
		p.dropInstructions("the goal ended first")
	}
	p.settleMail()
}

// introduceMail tells the agent of send and ask, once there is anyone to write to.
func (p *pass) introduceMail() {
	if s := p.s; !s.Mail.Introduced && p.facts.OthersLive(s) {
		s.Mail.Introduced = true
		p.say(introductionText(p.facts.Command()))
	}
}
