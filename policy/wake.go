package policy

import (
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/turn"
	"github.com/hookmgr/hookmgr/policy/words"
)

// due reports whether the goal should be armed.
func (p *pass) due() bool { return p.s.Goal.Due(p.now) && p.s.Obstacle() == nil }

// mustKeepQuiet reports whether not even a message may start a cycle.
func (p *pass) mustKeepQuiet() bool {
	s := p.s
	return s.Turn.Phase != turn.AtRest || s.Obstacle() != nil || s.Goal.Silenced() && !p.due()
}

// wanted reports whether there is anything to say to the session now.
func (p *pass) wanted() bool {
	return !p.mustKeepQuiet() && (p.due() || p.s.Goal.Is(goal.Closing) || len(p.nextMail()) > 0)
}

// speak starts a cycle if there is anything to say. The stage is that of a new turn, or Answered at a stop.
func (p *pass) speak(why note.Kind, stage turn.Stage) bool {
	if !p.wanted() {
		return false
	}
	next, cause := p.nextMail(), turn.ByGoal
	switch {
	case p.s.Goal.Is(goal.Closing):
		p.askLastHandover()
	case len(next) > 0 && (next[0].Kind == mail.Question || !p.due()):
		// A question has its cycle to itself, so that the final message is its answer.
		cause = turn.ByMail
		p.deliver(next, stage)
	default:
		p.arm(why.With())
		p.deliver(next, stage)
		p.askHandover()
	}
	p.beginTurn(cause, stage)
	return true
}

func (p *pass) arm(why note.Note) {
	s, g := p.s, p.s.Goal
	if g.Hold != nil {
		why = note.WaitOver.Because(g.Hold.Why)
	}
	unmet := g.Arm(p.now)
	s.Mail.NewChain()
	p.log(EntryArmed, note.Armed.Because(why))
	if !p.brief() {
		p.say(words.Reminder(g))
	}
	if claim := g.Progress.Claim; claim != nil {
		p.say(words.CheckClaim(claim.Stood > 0))
	}
	if unmet != "" && s.Worker != nil && s.Settings.DoneWhen == "" {
		p.say(unmet)
	} else if unmet != "" {
		p.say(words.Unmet(s.Settings.DoneWhen, unmet))
	}
}

// brief says the full brief if it is new, has changed, or has been lost from the context.
func (p *pass) brief() bool {
	s := p.s
	p.revertHands()
	if s.Mail.Key == "" {
		s.Mail.SetKey(p.facts.NewID())
		s.Goal.LoseBrief()
		p.save(Backup, true)
	}
	rules := p.rulesInForce()
	changed, lost := s.Goal.Brief(words.BriefDigest(s.Goal, s.Settings, rules))
	if changed {
		p.sayBrief(s, rules, lost)
	}
	return changed
}

// sayBrief states a session's goal, and if asked recalls its last handover.
func (p *pass) sayBrief(of *Session, rules string, recall bool) {
	text := words.Brief(of.Goal, of.Settings, rules, of.Mail.Key, p.now)
	p.say(text)
	if last := of.Handovers.Last; recall && last != nil && !p.on(of).site().Diverted(last.Path) {
		// The handover gets the room that is left, so that it never pushes the brief into a file.
		content, _ := p.facts.ReadText(last.Path, grammar.MaxText)
		p.say(words.Recall(last.Path, content, max(words.Limit-len(text)-1500, 0)))
	}
	p.introduceMail()
}

// wake starts a turn on an idle session, if there is still something to say.
func (p *pass) wake(why note.Kind) {
	s := p.s
	if !s.Client.Wakeable() || s.Turn.Phase != turn.AtRest {
		return
	}
	p.enforceLimits()
	if p.speak(why, turn.Woken) {
		s.Turn.Bell.Cancel()
		s.Seen.ClientIdle()
	} else if hold := s.Hold(); hold != nil {
		p.log(EntryHeld, note.HeldOff.Because(hold.Why))
	}
}

func (p *pass) bellRang(h Hook) {
	if h.Wake {
		p.s.Turn.Bell.Answer()
		p.wake(note.DoorbellRang)
	}
}

func (p *pass) idleNoticed(h Hook) {
	if h.Reason == "idle_prompt" && h.Wake {
		// The notification can cross a wake that has only just started a turn. One that seems to lie ahead is from before the clock was set back.
		if p.now.Sub(p.s.Turn.Heard).Abs() >= record.Lag {
			p.endedUnseen()
		}
		p.wake(note.ClientIdle)
	}
}

func (p *pass) ringIfWanted() {
	if p.wanted() {
		p.ring()
	}
}

func (p *pass) ring() {
	if !p.s.Client.Wakeable() {
		return
	}
	// A hook that the client waits for cannot wait for the client.
	if after, ring := p.s.Turn.Bell.Press(p.now); ring && p.onScreen {
		p.do(Ring{})
	} else if ring {
		p.do(Ring{after})
	}
}
