package policy

import "github.com/hookmgr/hookmgr/policy/note"

func (p *pass) resume() error {
	err := p.canGoOn()
	if err == nil {
		p.activate()
		p.tell(note.GoingOn.With(note.Excerpt(p.s.Goal.Objective.Text)), note.RunsUntil.With())
	}
	return err
}

func (p *pass) pause() error {
	g := p.s.Goal
	if p.endIfWindingDown(); !g.Stands() {
		return note.AlreadyEnded.Because(g.Why)
	}
	p.pauseGoal(note.OperatorPaused)
	p.tell(note.GoalPaused.With(note.Excerpt(g.Objective.Text)))
	p.tellOfRunningTurn()
	return nil
}
