package policy

import (
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/plain"
)

const (
	// settleTime is how long the client may take to show what a hook has just decided.
	settleTime = 3 * time.Second
	// silentEnd is how long a final answer stands with no hook before the turn counts as over,
	// on a client that does not report its status.
	silentEnd = 50 * time.Second
	// floorAlert is how long the operator has the floor before they are reminded of it.
	floorAlert = 10 * time.Minute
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

func (p *pass) beginTurn(cause Cause, stage Stage) {
	t := &p.s.Turn
	if t.Phase != Running || t.Stage != "" {
		t.Stage = stage
	}
	if t.Phase != Running && stage != "" {
		t.Began, t.Streak = new(p.now), 0
	}
	t.Phase, t.Cause, t.Heard = Running, cause, p.now
	if p.s.Seen != nil {
		p.s.Seen.Last, p.s.Seen.Reset = "", nil
	}
}

// answered notes a hook that only a turn with an answer from the model can send.
func (p *pass) answered() {
	if p.s.Turn.Phase != Running {
		p.beginTurn(ByClient, "")
	}
	p.s.Turn.Stage = ""
	p.calm(TopicHung, TopicHooks)
	if g := p.s.Goal; g != nil {
		p.outageOver()
		if g.Launch != nil && g.Launch.Kind == Revival {
			g.Launch = nil
			p.calm(TopicLaunch)
		}
	}
}

func (p *pass) endTurn() {
	t := &p.s.Turn
	t.Phase, t.Stage, t.InBatch = AtRest, "", false
	p.closeDialog("")
	p.calm(TopicHung, TopicBell)
}

// interrupted gives the operator the floor.
func (p *pass) interrupted(why string) {
	p.endTurn()
	p.failOpenMail(why)
	switch g := p.s.Goal; {
	case g.is(Closing):
		p.endGoal(g.Why)
	case g.is(Active):
		p.hold(HoldFloor, nil, "%s, so the operator has the floor", why)
	}
}

// noticeSilentEnd finds a turn that is over although no hook said so.
func (p *pass) noticeSilentEnd(status Status) {
	s := p.s
	if s.Turn.Phase != Running || !p.passed(s.Turn.Heard, settleTime) {
		return
	}
	over := status == StatusIdle
	if status == "" && len(s.Dialogs) == 0 && s.Seen != nil && len(s.Seen.Open) == 0 {
		quiet := silentEnd
		if s.Options.DoneWhen != "" {
			quiet += MaxDoneWhenTime
		}
		ended := s.Seen.Last == endedWell || s.Seen.Last == endedInError || s.Turn.Stage == Woken
		over = s.Seen.Last == endedByEsc || ended && p.passed(s.Turn.Heard, quiet)
	}
	if over {
		p.endedUnseen()
	}
}

// endedUnseen closes a turn that the client is known to have left.
func (p *pass) endedUnseen() {
	s := p.s
	if s.Turn.Phase != Running {
		return
	}
	switch {
	case s.Seen != nil && s.Seen.Last == endedInError:
		p.turnFailed(Hook{Reason: s.Seen.Error})
	case s.Turn.Stage == Prompted:
		// The client drops such a prompt, and the brief with it.
		if s.Goal != nil {
			s.Goal.Briefed = 0
		}
		if p.interrupted("the turn ended before its first answer"); s.Seen != nil {
			s.Seen.Last = endedEarly
		}
	default:
		p.endTurn()
		p.closeFromTranscript("the turn ended with no final answer")
		if g := s.Goal; g.is(Closing) && g.Close.Asked {
			p.endGoal(g.Why)
		} else if g.is(Active) {
			g.Briefed = 0
			p.log(EntrySession, "the turn ended with no hook")
			p.judgeCycle(Hook{})
		}
	}
}

func (p *pass) remindOfFloor() {
	if g := p.s.Goal; g.held(HoldFloor) && p.passed(g.Hold.Since, floorAlert) {
		p.alert(TopicFloor, "", "nothing has run since %s: %s. Type a prompt, or `/manage resume`.", p.clock(g.Hold.Since), g.Hold.Why)
	}
}
