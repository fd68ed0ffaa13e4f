package policy

import (
	"slices"
	"strings"
)

const notNeeded = "hookmgr: the goal that this session was started for no longer needs it."

// Ticket entitles a launched session to the goal of the one that it succeeds.
type Ticket struct {
	Session string `json:"session"`
	Nonce   string `json:"nonce"`
}

func ticketIn(prompt string) *Ticket {
	rest, ok := strings.CutPrefix(prompt, launchPrefix)
	if !ok {
		return nil
	}
	word, _ := cutWord(rest)
	session, nonce, _ := strings.Cut(strings.TrimSuffix(word, "."), "/")
	return &Ticket{Session: session, Nonce: nonce}
}

func firstAnswer(h Hook) bool {
	return h.Agent == "" && (h.Name == PreToolUse || h.Name == PostToolBatch || h.Name == Stop)
}

// DonorOf names the session whose goal may pass to s with this hook, or "". Previous is the session
// that s goes on from: after /clear the one that its client ran, and after a fork the one that moved to it.
func DonorOf(s *Session, h Hook, previous func() string) string {
	var id string
	if h.Name == SessionStart && (h.Reason == "clear" || h.Reason == "fork") {
		id = previous()
	} else if ticket := ticketIn(h.Text); h.Name == UserPromptSubmit && ticket != nil {
		id = ticket.Session
	} else if s.Succeeds != nil && firstAnswer(h) {
		id = s.Succeeds.Session
	}
	if id == s.ID {
		return ""
	}
	return id
}

func (t Ticket) opens(s *Session) bool {
	return s != nil && s.Goal.is(Active) && s.Goal.Launch != nil && s.Goal.Launch.Nonce == t.Nonce
}

// launchArrived deals with the prompt that hookmgr gave a client at its launch.
func (p *pass) launchArrived(h Hook) bool {
	s, ticket := p.s, ticketIn(h.Text)
	switch {
	case ticket == nil:
		return false
	case ticket.opens(s):
		s.Goal.Hold, s.Goal.Briefed, s.Turn.Phase = nil, 0, AtRest
		p.enforceLimits()
		p.out.Answer.Block = !p.speak("the session was revived", Prompted)
	case ticket.opens(h.Donor) && s.Goal == nil && p.on(h.Donor).limitReached() == "":
		// The goal stays where it is until this session has shown that it can answer.
		heir := *h.Donor
		heir.Goal = new(*heir.Goal)
		heir.Goal.Briefed, heir.Notices = 0, nil
		loan := &pass{s: &heir, facts: p.facts, now: p.now, out: &Outcome{}}
		loan.brief()
		p.said, s.Succeeds = loan.said, ticket
		p.beginTurn(ByGoal, Prompted)
	default:
		p.out.Answer.Block = true
	}
	if p.out.Answer.Block {
		p.tell(notNeeded)
	}
	return true
}

// succeed moves a goal into this session: after /clear, or at the first answer of a launched successor.
func (p *pass) succeed(h Hook) {
	s := p.s
	switch {
	case h.Name == SessionStart && h.Donor != nil && h.Reason == "fork":
		d := h.Donor
		if p.on(d).observe(); d.ContinuesAs() == s.ID && s.Plain() {
			s.Mode = d.Mode
			p.inherit(d, "the move to the background")
			p.observe()
		}
	case h.Name == SessionStart && h.Donor != nil:
		if d := h.Donor; d.Client.Process == s.Client.Process && d.Client.Wiring == s.Client.Wiring && !d.Plain() && s.Plain() {
			s.Mode, s.Name = d.Mode, d.Name
			p.inherit(d, "/clear")
			d.Turn = Turn{Phase: Exited, Exit: "clear", Heard: p.now}
			if p.readFromStart(); s.Goal != nil {
				s.Goal.Briefed = 0
			}
		}
	case s.Succeeds != nil && firstAnswer(h):
		ticket := *s.Succeeds
		if s.Succeeds = nil; !ticket.opens(h.Donor) || s.Goal != nil {
			p.out.Answer.Halt = true
			p.tell(notNeeded)
			return
		}
		kind := h.Donor.Goal.Launch.Kind
		p.inherit(h.Donor, "the "+string(kind))
		if s.Goal.Hold, s.Goal.Launch, s.Goal.Rolled = nil, nil, kind == Rollover; kind == Rollover {
			p.readFromStart()
		}
		p.observe()
	}
}

// on is this pass for another session.
func (p *pass) on(other *Session) *pass {
	return &pass{s: other, facts: p.facts, now: p.now, out: p.out}
}

// readFromStart takes in a fresh session's transcript, all of which counts.
func (p *pass) readFromStart() {
	p.s.Seen = &Seen{}
	p.observe()
}

// ContinuesAs is the background session that the operator moved this conversation to, or "".
func (s *Session) ContinuesAs() string { return valueOr(s.Seen, Seen{}).ContinuesAs }

func (p *pass) inherit(d *Session, how string) {
	s := p.s
	giver := p.on(d)
	giver.observe()
	giver.abandonMail("the conversation was left behind by " + how)

	s.Goal, s.Options, s.Thread, s.Context = d.Goal, d.Options, d.Journal(), Context{Window: d.Context.Window}
	s.Mail.Items, s.Mail.Outgoing = slices.Concat(d.Mail.Items, s.Mail.Items), slices.Concat(d.Mail.Outgoing, s.Mail.Outgoing)
	keep(&s.Zone, d.Zone)
	d.Goal, d.Options, d.Mail, d.Seen, d.Notices, d.Unshown = nil, Options{}, Mailbox{}, nil, nil, nil
	d.MovedTo, d.Thread = s.ID, d.ID+"-after"

	p.out.Durable, p.out.Moved = true, true
	p.forgetContext()
	// A transcript that begins with a copy of the old one has been counted.
	s.Seen = nil
	if s.Goal != nil {
		p.log(EntrySession, "the goal followed %s from #%s to #%s", how, ShortID(d.ID), ShortID(s.ID))
	}
}
