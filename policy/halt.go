package policy

import (
	"time"

	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/launch"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// reasonToHalt says why the agent that has finished a batch may make no more requests. It has no kind if it may.
func (p *pass) reasonToHalt(h Hook) note.Note {
	switch s, g := p.s, p.s.Goal; {
	case p.standsDown():
		return s.StandDown.Why
	case s.Seen.StopTyped && g.Live():
		return note.StopTyped.With()
	case h.Agent != "" && (g.Overruns(p.now) || g.WindsDown() && g.Why.Kind == note.BudgetSpent):
		return g.Why
	case s.Obstacle() != nil && !s.Launch.Is(launch.Rollover) && !s.Turn.Watched(p.now):
		return s.Obstacle().Why
	}
	return note.Note{}
}

// standsDown reports whether the time has come to halt what the goal set going. Others' messages are not that.
func (p *pass) standsDown() bool {
	return p.s.StandDown.Halts(p.now) && p.s.Turn.Cause != turn.ByMail && p.s.Turn.Cause != turn.ByPeer
}

// halt ends the turn, or the subagent, that a hook comes from.
func (p *pass) halt(h Hook, why note.Note) {
	p.tell(note.Notice.Because(note.Halted.Because(why)))
	p.log(EntryDenied, note.Halted.Because(why))
	if p.out.Answer.Halt = true; h.Agent != "" {
		p.subagentStopped(h)
		return
	}
	p.s.Turn.End()
	p.record(p.s.Mail.CycleCutShort(note.TurnHalted.With(), p.now))
}

// standDown has what the goal set going halted at its next tool batch, unless it is to be gentle or the turn is the operator's.
func (p *pass) standDown(why note.Note, gently, told bool) {
	s, busy := p.s, p.s.Turn.Phase == turn.Running
	s.StandDown = &turn.StandDown{Why: why, Since: p.now, Told: told}
	if !gently && s.Turn.Cause != turn.ByOperator {
		s.StandDown.HaltAt = &p.now
	}
	if p.standsDown() && (busy || s.Turn.SubagentsRun()) {
		p.tell(note.TurnIsHalted.With())
	} else if busy {
		p.tell(note.TurnGoesOn.With())
	}
}

// isStop reports whether a prompt is a command that stops the work.
func isStop(prompt string, now time.Time) bool {
	if typed, own := caller.CommandIn(prompt); own && typed.Name == "manage" {
		switch command, _ := grammar.Parse(typed.Args, grammar.Context{Now: now, Managed: true}); command.(type) {
		case grammar.Off, grammar.Pause:
			return true
		}
	}
	return false
}
