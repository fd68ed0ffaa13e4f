package policy

import (
	"time"

	"github.com/hookmgr/hookmgr/policy/note"
)

func (p *pass) resume() error {
	err := p.canGoOn()
	if err == nil {
		p.activate()
		p.tell(note.GoingOn.With(note.Excerpt(p.s.Goal.Objective.Text)), note.RunsUntil.With())
	}
	return err
}

// pause holds the goal until a time, or with none until the operator's word.
func (p *pass) pause(until *time.Time) error {
	g := p.s.Goal
	if p.endIfWindingDown(); !g.Stands() {
		return note.AlreadyEnded.Because(g.Why)
	}
	why, answer := note.OperatorPaused.With(), note.GoalPaused.With(note.Excerpt(g.Objective.Text))
	why.Time, answer.Time = until, until
	p.holdVerdicts()
	p.pauseGoal(why)
	switch p.tell(answer); {
	case until == nil:
	case g.Until != nil && !until.Before(*g.Until):
		p.tell(note.EndsWhilePaused.With().At(*g.Until))
	case TicksStopped(p.facts.LastTick(), p.now):
		p.tell(note.NoTicksWarning.With())
	}
	p.tellOfRunningTurn()
	return nil
}

// endPause takes the goal up when the time that the operator gave has come.
func (p *pass) endPause() {
	p.s.Goal.Activate(p.now)
	p.s.Turn.NoteRemark(false)
	p.s.StandDown = nil
	p.save(Durable, true)
	p.log(EntrySession, note.PauseOver.With())
}
