package policy

import (
	"fmt"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/redact"
)

const (
	// acceptLimit is how long the transcript may take to show a message.
	acceptLimit = 10 * time.Second
	maxTries    = 3
	maxAnswer   = 64 << 10

	twoTurns = ", so two turns could be its answer"
)

// witness weighs a transcript record as evidence for the open receipts.
func (p *pass) witness(r Record) {
	p.settleEach(func(m *Message) (Verdict, string) {
		marked := slices.Contains(r.Marks, m.ID)
		if marked && m.Delivery == nil {
			// It was taken back, and has arrived all the same.
			m.Delivery = &Delivery{At: p.now, Before: p.s.Turn.Background}
		}
		d := m.Delivery
		if d == nil {
			return "", ""
		}
		switch {
		case marked && d.Accepted == nil:
			d.Accepted, d.Entered, m.Text, p.out.Backup = new(p.now), true, "", true
		case r.Kind == RecordAnswer:
			// A transcript whose answers have no ids is in a form that may not show messages either.
			if d.Answered, d.Final = d.Answered || r.Message != 0, nil; r.Final && d.Accepted != nil {
				d.Final = answerOf(r.Text)
			}
		case d.Accepted == nil || d.Stopped != nil || r.Kind != RecordPrompt:
		case d.OwnPromptDue && !d.Answered:
			d.OwnPromptDue = false
		case r.Rewound:
			return Unverifiable, "the conversation was rewound or forked after it was accepted"
		case marked || r.Typed && !d.Busy && !p.s.Goal.held(HoldRetry, HoldLimit):
			return Unverifiable, "another turn began before its own was seen to end" + twoTurns
		}
		return "", ""
	})
}

func answerOf(text string) *string {
	text = redact.Text(plain.Head(text, 2*maxAnswer))
	if len(text) > maxAnswer {
		text = plain.Head(text, maxAnswer) + "\n[cut at 64 KiB]"
	}
	return &text
}

// closeCycle notes the stop for the messages that this cycle took. Their verdicts wait for the transcript.
func (p *pass) closeCycle(final string) {
	turn := p.s.Turn
	p.settleEach(func(m *Message) (Verdict, string) {
		d := m.Delivery
		if d != nil && !d.Entered && !d.Overtaken {
			d.Overtaken, d.At = true, p.now
		}
		if d == nil || !d.Entered || d.Stopped != nil {
			return "", ""
		}
		wasBusy := d.Busy
		d.Busy = d.ownsWork(turn)
		switch {
		case d.Busy:
			return "", ""
		case wasBusy && (turn.Cause == ByOperator || turn.Cause == ByMail):
			return Unverifiable, "its background work ended during another turn" + twoTurns
		case m.Reply != nil && d.Accepted == nil && !p.s.Client.Headless:
			// Nobody polls for this answer, so the doorbell brings the look that finds it accepted.
			p.ring()
		}
		if d.Stopped = answerOf(final); d.Accepted == nil && !d.Answered {
			// The transcript gets its time from the stop, since this cycle's only answer may be on its way.
			d.At = p.now
		}
		return "", ""
	})
	p.settleMail()
}

// ownsWork reports whether background work that began after the hand-over ran at the last stop.
func (d *Delivery) ownsWork(turn Turn) bool {
	return slices.ContainsFunc(turn.Background, func(id string) bool { return !slices.Contains(d.Before, id) })
}

// settleMail gives each message the verdict that the evidence allows, and queues again what was not accepted.
func (p *pass) settleMail() {
	s := p.s
	if s.Turn.Phase == Exited {
		p.abandonMail("the session's process ended")
	}
	p.settleEach(func(m *Message) (Verdict, string) {
		d := m.Delivery
		switch {
		case d != nil && d.Accepted != nil && d.Stopped != nil:
			return Completed, ""
		case m.Reply != nil && p.now.After(m.Reply.By):
			return Failed, "there was no answer in time"
		case d == nil:
			m.Held = p.holdReason(*m)
		case d.Entered && s.Seen != nil && s.Seen.Fault != "":
			return Unverifiable, s.Seen.Fault
		case d.Final != nil && s.Turn.Phase == AtRest && !d.ownsWork(s.Turn):
			// Its stop came before the transcript showed which cycle had taken it.
			return Completed, ""
		case d.Accepted != nil && s.Turn.Phase == AtRest && !s.Goal.live() && s.Seen != nil && s.Seen.Last == endedInError:
			return Failed, "the turn ended in an error, and no goal tries it again"
		case d.Accepted == nil && (d.Stopped != nil || s.Turn.Phase == AtRest) && p.passed(d.At, acceptLimit):
			return p.unaccepted(m)
		}
		return "", ""
	})
	if slices.ContainsFunc(s.Mail.Items, func(m Message) bool { return m.Held != "" }) {
		p.reportHeld()
	} else {
		p.calm(TopicHeld)
	}
}

// unaccepted deals with a message that was handed over and is not in the transcript.
func (p *pass) unaccepted(m *Message) (Verdict, string) {
	switch d := m.Delivery; {
	case d.Stopped != nil && !d.Answered:
		return Unverifiable, "its cycle ended, but the transcript shows nothing of it"
	case m.Tries >= maxTries:
		return Unverifiable, fmt.Sprintf("it was handed over %d times and never appeared in the transcript", m.Tries)
	}
	m.Delivery = nil
	p.log(EntryMessage, "%s %s was not accepted, and is queued again", m.Kind, m.ID)
	return "", ""
}

// abandonMail closes the receipts of a conversation that goes no further. What it never accepted is kept.
func (p *pass) abandonMail(why string) {
	p.closeFromTranscript("not completed: " + why)
	p.settleEach(func(m *Message) (Verdict, string) {
		if m.Delivery != nil {
			return p.unaccepted(m)
		}
		return "", ""
	})
}

// closeFromTranscript judges accepted messages whose cycle ended with no Stop hook.
func (p *pass) closeFromTranscript(failure string) {
	p.settleEach(func(m *Message) (Verdict, string) {
		switch d := m.Delivery; {
		case d == nil || d.Accepted == nil:
			return "", ""
		case d.Stopped != nil || d.Final != nil && !d.Busy:
			return Completed, ""
		}
		return Failed, failure
	})
}

// failOpenMail fails the messages of a cycle that was cut short.
func (p *pass) failOpenMail(why string) {
	p.settleEach(func(m *Message) (Verdict, string) {
		if d := m.Delivery; d != nil && d.Entered && d.Stopped == nil && (d.Accepted != nil || !p.passed(d.At, settleTime)) {
			return Failed, why
		}
		return "", ""
	})
}

// doubtMail gives up on the receipts whose evidence can no longer be trusted.
func (p *pass) doubtMail(why string) {
	p.settleEach(func(m *Message) (Verdict, string) {
		if d := m.Delivery; d != nil && (d.Accepted == nil || d.Stopped == nil) {
			return Unverifiable, why
		}
		return "", ""
	})
}

// settleEach takes out of the mailbox each message that gets a verdict, and returns how many did.
func (p *pass) settleEach(judge func(*Message) (Verdict, string)) int {
	s := p.s
	var settled []string
	for i := range s.Mail.Items {
		m := &s.Mail.Items[i]
		if verdict, reason := judge(m); verdict != "" {
			p.settle(m, verdict, reason)
			settled = append(settled, m.ID)
		}
	}
	if len(settled) > 0 {
		s.Mail.Items = slices.DeleteFunc(s.Mail.Items, func(m Message) bool { return slices.Contains(settled, m.ID) })
	}
	return len(settled)
}

func (p *pass) settle(m *Message, verdict Verdict, reason string) {
	s := p.s
	receipt := s.receiptOf(m)
	receipt.Verdict, receipt.Reason, receipt.Settled = verdict, reason, new(p.now)
	if d := m.Delivery; verdict == Completed {
		receipt.Answer = valueOr(d.Stopped, valueOr(d.Final, ""))
	}
	p.out.Receipts, p.out.Backup = append(p.out.Receipts, receipt), true
	if reason != "" {
		reason = ": " + reason
	}
	p.log(EntryMessage, "%s %s %s%s", m.Kind, m.ID, verdict, reason)
	if m.Reply != nil {
		s.Mail.Outgoing = append(s.Mail.Outgoing, Letter{To: m.From.Session, Client: m.Reply.Client, Message: Message{
			ID: idPrefix + p.facts.NewID(), Kind: KindAnswer, Text: replyText(receipt), Summary: m.Excerpt, Hops: m.Hops + 1,
			From: Actor{Session: s.ID, Name: s.Label(), Mode: s.Mode},
		}})
	}
}

func (s *Session) receiptOf(m *Message) Receipt {
	r := Receipt{ID: m.ID, Kind: m.Kind, Session: s.ID, Verdict: Queued, Excerpt: m.Excerpt, Digest: m.Digest, Queued: m.Queued}
	if m.Held != "" {
		r.Verdict, r.Reason = Held, m.Held
	} else if m.Delivery != nil && m.Delivery.Accepted != nil {
		r.Verdict, r.Accepted = Accepted, m.Delivery.Accepted
	}
	return r
}

// OpenReceipt returns the receipt of a message that is still in the mailbox.
func (s *Session) OpenReceipt(id string) (Receipt, bool) {
	for i := range s.Mail.Items {
		if m := &s.Mail.Items[i]; m.ID == id {
			return s.receiptOf(m), true
		}
	}
	return Receipt{}, false
}
