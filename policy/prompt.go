package policy

import (
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/policy/plain"
)

// IsNotification reports whether the client itself made a prompt.
func IsNotification(prompt string) bool { return strings.HasPrefix(prompt, "<task-notification>") }

// IsWake reports whether a prompt is one of hookmgr's own wakes.
func IsWake(prompt string) bool {
	head := plain.Head(prompt, 400)
	return IsNotification(prompt) && !strings.Contains(head, "<task-id>") && strings.Contains(head, Tag)
}

// scheduleDigest covers the part of a prompt that the client's list of scheduled prompts keeps.
func scheduleDigest(prompt string) Digest {
	return DigestOf(plain.Head(strings.TrimSpace(prompt), 900))
}

func (p *pass) promptSubmitted(h Hook) {
	s := p.s
	switch {
	case h.Agent != "":
	case p.captureToken(h.Text):
	case IsWake(h.Text):
		p.wakeArrived(h.Text)
	case p.launchArrived(h):
	case strings.HasPrefix(h.Text, "Your claude.ai usage limit has reset"):
		p.limitLifted()
	case IsNotification(h.Text), slices.Contains(s.Turn.Scheduled, scheduleDigest(h.Text)):
		if s.Turn.Phase != Running {
			p.beginTurn(ByClient, Prompted)
		}
	default:
		p.operatorPrompted()
	}
}

func (p *pass) operatorPrompted() {
	s, g := p.s, p.s.Goal
	p.enforceLimits()
	if g.is(Closing) {
		p.endGoal(g.Why)
	}
	p.beginTurn(ByOperator, Prompted)
	s.Dialogs, s.Mail.Hops = nil, 0
	p.calm(TopicDialog)
	p.operatorTookOver()
	p.introduceMail()
	if !g.stands() {
		return
	}
	p.operatorSpoke()
	if g.is(Active) {
		p.liftHold()
		p.brief()
	}
}

// operatorTookOver makes what follows the end of a goal the operator's own work.
func (p *pass) operatorTookOver() {
	p.sayReleased()
	if p.s.Release = ""; p.s.Goal != nil {
		p.s.Goal.HaltAt = nil
	}
}

// limitLifted lets the client go on by itself after a usage limit, unless the work was stopped meanwhile.
func (p *pass) limitLifted() {
	p.enforceLimits()
	if s := p.s; s.Release != "" || s.Goal.is(Suspended) && s.Turn.Cause != ByOperator {
		p.out.Answer.Block = true
		p.tell("hookmgr: the usage limit is over, but the goal was stopped meanwhile, so the work does not go on.")
		return
	}
	p.beginTurn(ByClient, Prompted)
}

func (p *pass) operatorSpoke() {
	p.s.Goal.LastWord = p.now
	p.calm(TopicState, TopicAgent, TopicEnded)
}

// wakeArrived lets a wake through unless something has overtaken it on its way.
func (p *pass) wakeArrived(prompt string) {
	s := p.s
	marks := Marks(prompt)
	p.enforceLimits()
	stale := statesGoal(prompt) && !s.Goal.is(Active) || s.Turn.Stage == Woken && s.Turn.Cause == ByGoal && !s.Goal.live()
	if stale || p.anyHeld(marks) || p.anyOvertaken(marks) {
		p.takeBack(marks)
		p.out.Answer.Block = true
		p.tell("hookmgr: dropped a wake that is no longer wanted.")
		if s.Turn.Stage == Woken {
			p.endTurn()
		}
		if s.Goal != nil {
			s.Goal.Briefed = 0
		}
		p.ringIfWanted()
		return
	}
	p.entered(marks)
	if s.Turn.Phase != Running {
		p.beginTurn(ByClient, Prompted)
	} else if s.Turn.Stage == Woken {
		s.Turn.Stage = Prompted
	}
}
