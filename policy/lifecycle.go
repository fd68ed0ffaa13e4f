package policy

import (
	"fmt"
	"time"
)

// exitMoved stands for the reason that the client does not give when a conversation moves to the background.
const exitMoved = "moved"

// How long the records of a dead session are kept.
const (
	keepPlain   = time.Hour
	keepManaged = 90 * 24 * time.Hour
)

func (p *pass) sessionStarted(h Hook) {
	s, g := p.s, p.s.Goal
	if h.Agent != "" {
		return
	}
	if !h.Wake {
		s.Bell = Bell{Since: new(p.now)}
		p.watchBell()
		s.Mail.Introduced = s.Mail.Introduced && h.Reason == "resume"
	}
	p.enforceLimits()
	if h.Reason == "compact" {
		if !h.Wake {
			p.compacted()
		}
		return
	}
	if !h.Wake {
		return
	}
	if g.stands() && h.Reason == "resume" {
		g.Briefed = 0
		p.log(EntrySession, "resumed")
		if g.held(HoldFloor, HoldBackground, HoldRetry) {
			g.Hold = nil
		}
		// A revival brings its own prompt.
		if g.Launch != nil && !p.passed(g.Launch.At, launchLimit) {
			return
		}
	}
	p.wake("the session started again")
}

// compacted gives the model back what compaction took.
func (p *pass) compacted() {
	g := p.s.Goal
	if !g.stands() {
		return
	}
	p.log(EntryCompaction, "the context was compacted")
	p.forgetContext()
	g.Briefed = 0
	if g.is(Active) {
		p.brief()
	}
}

func (p *pass) sessionEnded(h Hook) {
	if p.s.Turn.Exit == exitMoved {
		return
	}
	p.exited(h.Reason)
	if h.Reason != "clear" {
		p.reportGone()
	}
	p.out.Forget = p.s.Plain()
}

func (p *pass) exited(reason string) {
	s := p.s
	s.Turn = Turn{Phase: Exited, Exit: reason, Heard: s.Turn.Heard}
	s.Bell, s.Dialogs, s.Workers, s.Unshown, s.Mail.Waiting = Bell{}, nil, nil, nil, nil
	p.calm(TopicDialog, TopicHung, TopicBell, TopicHooks, TopicFloor)
	if s.Goal.is(Closing) {
		p.endGoal(s.Goal.Why)
	}
}

// noticeDeath finds a process that left no word.
func (p *pass) noticeDeath() {
	if p.s.Turn.Phase != Exited && !p.facts.Alive(p.s.Client.Process) {
		p.exited("")
	}
}

func (p *pass) reportGone() {
	if p.s.Goal.is(Active) {
		p.alert(TopicGone, "", "%s. The goal is kept: `claude --resume %s` goes on with it.", p.s.whyGone(), p.s.ID)
	}
}

func (s *Session) whyGone() string {
	switch {
	case s.Client.Headless && s.Goal != nil && s.Goal.Hold != nil:
		return fmt.Sprintf("`claude -p` cannot wait, and exited (%s)", s.Goal.Hold.Why)
	case s.Turn.Exit == "":
		return "the client's process is gone"
	case s.Turn.Exit == exitMoved:
		return "the conversation moved to the background without its goal"
	case s.leftByOperator():
		return "the operator left the session"
	}
	return "the client exited"
}

func (s *Session) leftByOperator() bool {
	switch s.Turn.Exit {
	case "prompt_input_exit", "logout", "clear", "resume", exitMoved:
		return true
	}
	return false
}

// expired reports whether a dead session has been kept long enough.
func (p *pass) expired() bool {
	keep := keepManaged
	if p.s.Plain() {
		keep = keepPlain
	}
	return p.s.Turn.Phase == Exited && p.now.Sub(p.s.Turn.Heard) > keep && p.now.Sub(p.s.Since) > keep
}

// watchBell registers the doorbell: at the start, and after a cd, which drops it.
func (p *pass) watchBell() { p.out.Answer.Watch, p.s.Bell.Watched = true, true }

func (p *pass) noticeMove() {
	g := p.s.Goal
	if !g.live() {
		return
	}
	switch checkout := p.facts.Checkout(p.s.Cwd); checkout {
	case g.Checkout:
		p.calm(TopicMoved)
	case "":
	default:
		p.alert(TopicMoved, checkout, "the session moved to the checkout %s. Relative paths still start at %s.", checkout, g.Root)
	}
}

func (r Recovered) apply(p *pass) {
	r.Then.apply(p)
	outcome := "There was no copy to restore, so any goal or message in it has to be given again."
	if r.Restored {
		outcome = "The goal and messages were restored from the last saved copy."
	}
	p.alert(TopicState, r.KeptAs, "the state file was damaged (%s) and is kept as %s. %s", r.Cause, r.KeptAs, outcome)
}
