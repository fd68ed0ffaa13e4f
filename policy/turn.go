package policy

import (
	"time"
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
