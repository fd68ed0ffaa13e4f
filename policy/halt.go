package policy

import (
	"time"

	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/goal"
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
	case s.Seen.StopTyped && g.Live() && !p.operatorsWork():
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
	return p.s.StandDown.Halts(p.now) && !p.s.Turn.Cause.Foreign()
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

// operatorsWork reports whether what runs is the operator's own: a turn that they began and watch, or anything since
// they took over from a pause.
func (p *pass) operatorsWork() bool {
	s := p.s
	return s.Turn.Own && s.Turn.Watched(p.now) || s.Goal.Is(goal.Paused) && (s.StandDown == nil || s.StandDown.HaltAt == nil)
}

// standDown has what the goal set going halted at its first tool batch from a time on, or with none run to its stop.
// It comes before the goal's standing changes. Told means that the model need not hear of it.
func (p *pass) standDown(why note.Note, halt *time.Time, told bool) {
	if old := p.s.StandDown; p.operatorsWork() {
		halt = nil
	} else if old.Halts(p.now) {
		halt = old.HaltAt
	}
	p.s.StandDown = &turn.StandDown{Why: why, Since: p.now, Told: told, HaltAt: halt}
}

func (p *pass) tellOfRunningTurn() {
	if busy := p.s.Turn.Phase == turn.Running; p.standsDown() && (busy || p.s.Turn.SubagentsRun()) {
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
