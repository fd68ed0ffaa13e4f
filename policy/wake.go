package policy

import (
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
)

const (
	// ringGap keeps rings apart: the client drops those that come closer.
	ringGap = time.Second
	// watchDelay is how long after its start a client may still miss a ring.
	watchDelay = time.Second
	// ringPatience is how long a ring may go unanswered before the operator hears of it.
	ringPatience = 50 * time.Second
	// tickSlack lets a wait of whole minutes end at the tick that comes a moment early.
	tickSlack = 5 * time.Second
)

// due reports whether an active goal should be armed.
func (p *pass) due() bool {
	g := p.s.Goal
	if !g.is(Active) {
		return false
	}
	switch h := g.Hold; {
	case h == nil:
		return true
	case h.Due == nil:
		return false
	case h.Stated:
		return !p.now.Before(*h.Due)
	default:
		return p.passed(h.Since, h.Due.Sub(h.Since)-tickSlack)
	}
}

// mustKeepQuiet reports whether not even a message may start a cycle.
func (p *pass) mustKeepQuiet() bool {
	g := p.s.Goal
	return p.s.Turn.Phase != AtRest || g.is(Active) && g.held(HoldFloor, HoldRetry, HoldLimit, HoldRollover) && !p.due()
}

// wanted reports whether there is anything to say to the session now.
func (p *pass) wanted() bool {
	g := p.s.Goal
	return !p.mustKeepQuiet() && (p.due() || g.is(Closing) && !g.Close.Asked || len(p.deliverable()) > 0)
}

// speak starts a cycle if there is anything to say. The stage is that of a new turn, or none at a stop.
func (p *pass) speak(why string, stage Stage) bool {
	if !p.wanted() {
		return false
	}
	g, mail, cause := p.s.Goal, p.deliverable(), ByGoal
	switch {
	case g.is(Closing) && !g.Close.Asked:
		p.askLastHandover()
	case len(mail) > 0 && (mail[0].Kind == KindQuestion || !p.due()):
		// A question has its cycle to itself, so that the final message is its answer.
		cause = ByMail
		p.handOver(mail, stage)
	default:
		p.arm(why)
		p.handOver(mail, stage)
		p.askHandover()
	}
	p.beginTurn(cause, stage)
	return true
}

func (p *pass) arm(why string) {
	g := p.s.Goal
	if g.held(HoldRollover) {
		p.launchFailed("the new session gave no answer in " + clock.Length(launchLimit))
	} else if g.Hold != nil {
		why = "trying again after a wait: " + g.Hold.Why
	}
	g.Hold, g.LastTry, p.s.Mail.Hops = nil, new(p.now), 0
	p.log(EntryArmed, "armed the goal: %s", why)
	if !p.brief() {
		p.say(reminderText(g))
	}
	if g.Unmet != "" {
		p.say(unmetText(p.s.Options.DoneWhen, g.Unmet))
		g.Unmet = ""
	}
}

// wake starts a turn on an idle session, if the policy still has something to say.
func (p *pass) wake(why string) {
	s := p.s
	if s.Client.Headless || s.Turn.Phase != AtRest {
		return
	}
	p.enforceLimits()
	if p.speak(why, Woken) {
		s.Bell.Ring = nil
		p.calm(TopicBell, TopicHooks)
		// An idle client has run all that was typed.
		if s.Seen != nil {
			s.Seen.Queued = 0
		}
	} else if g := s.Goal; g.is(Active) && g.Hold != nil {
		p.log(EntryHeld, "held off because %s", g.Hold.Why)
	}
}

func (p *pass) bellRang(h Hook) {
	if h.Wake {
		p.s.Bell = Bell{Watched: true}
		p.calm(TopicBell, TopicHooks)
		p.wake("the doorbell rang")
	}
}

func (p *pass) idleNoticed(h Hook) {
	if h.Reason == "idle_prompt" && h.Wake {
		// The notification can cross a wake that has only just started a turn.
		if p.passed(p.s.Turn.Heard, settleTime) {
			p.endedUnseen()
		}
		p.wake("the client has been idle")
	}
}

func (p *pass) ringIfWanted() {
	if !p.s.Client.Headless && p.wanted() {
		p.ring()
	}
}

// ring rings the doorbell, unless a ring that is still on its way will serve.
func (p *pass) ring() {
	switch bell := &p.s.Bell; {
	case bell.Ring == nil:
		bell.Ring = &Ring{First: p.now, Last: p.now}
	case p.passed(bell.Ring.Last, ringGap):
		bell.Ring.Last = p.now
	default:
		return
	}
	p.out.Ring = true
	if since := p.s.Bell.Since; since != nil && !p.onScreen {
		p.out.RingAfter = min(since.Add(watchDelay).Sub(p.now), watchDelay)
	}
}

// unanswered reports whether the session has ignored its doorbell for too long.
func (s *Session) unanswered(now time.Time) bool {
	return s.Turn.Phase == AtRest && s.Bell.Ring != nil && now.Sub(s.Bell.Ring.First).Abs() >= ringPatience
}
