package policy

import (
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/launch"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// enforceLimits applies whatever the clock or the budget has brought about.
func (p *pass) enforceLimits() {
	s, g := p.s, p.s.Goal
	if !g.Stands() {
		return
	}
	if s.Launch.Pending != nil && !s.Launch.Awaited(p.now) {
		p.launchFailed("", note.NoFirstAnswer.With().For(launch.Limit))
	}
	switch why, reached := s.limitReached(p.now); {
	case g.WindsDown():
		if s.Turn.Phase != turn.Running && g.Overruns(p.now) {
			p.endGoal(g.Why)
		}
	case reached && g.CanHandOver(&s.Turn, p.now) && s.Obstacle() == nil:
		g.Stop(goal.Closing, why, p.now)
		p.save(Durable, true)
		p.log(EntrySession, note.Closing.Because(why))
	case reached:
		p.endGoal(why)
	case g.PauseEnd() != nil && !p.now.Before(*g.PauseEnd()):
		p.endPause()
	case g.Forgotten(s.Settings.Budget, p.now):
		p.pauseGoal(note.OperatorSilent.With())
		p.alert(alert.Ended, "silence", note.SilenceAlert.Because(g.Why))
	case s.Obstacle() != nil && !s.Launch.Is(launch.Rollover) && s.Obstacle().Why.Kind != note.HandedIn:
		why := s.Obstacle().Why
		if why.Kind == note.Reserved && !s.Alerts.Stands(alert.Obstacle) {
			p.log(EntryLimit, why)
		}
		p.alert(alert.Obstacle, string(why.Kind), note.ObstacleAlert.Because(why))
	}
}

// windDown asks a running turn for its last handover, and halts one that runs on too long.
func (p *pass) windDown(h Hook) {
	if g := p.s.Goal; g.Is(goal.Closing) {
		p.askLastHandover()
	} else if g.NoteLastBatch(); g.Overruns(p.now) {
		p.halt(h, g.Why)
		p.endGoal(note.HaltedLate.Because(g.Why).For(p.now.Sub(g.Since)))
	}
}

// stopGoal pauses or ends the goal, and with it any launch and what the operator was alerted to.
func (p *pass) stopGoal(standing goal.Standing, why note.Note) {
	s := p.s
	s.Goal.Stop(standing, why, p.now)
	s.Launch.End()
	s.Alerts.ClearAll()
	p.save(Durable, true)
}

func (p *pass) pauseGoal(why note.Note) {
	p.standDown(why, &p.now, true)
	p.stopGoal(goal.Paused, why)
}

// endIfWindingDown ends a goal that can no longer be asked for its last handover.
func (p *pass) endIfWindingDown() {
	if g := p.s.Goal; g.WindsDown() {
		p.endGoal(g.Why)
	}
}

// endGoal ends a goal by one of the operator's limits. The record stays, so that status can say so.
func (p *pass) endGoal(why note.Note) {
	s, g := p.s, p.s.Goal
	p.standDown(why, new(g.HaltTime(why, p.now)), g.Is(goal.HandingOver))
	p.stopGoal(goal.Ended, why)
	p.record(s.Mail.DropInstructions(note.GoalEndedFirst, p.now))
	p.log(EntryEnded, note.GoalEnded.Because(why))
	ended := note.EndedAlert.Because(why, g.Spent.String())
	if last := s.Handovers.Last; last != nil {
		ended = note.EndedAlert.Because(why, g.Spent.String(), last.Path).At(last.At)
	}
	p.alert(alert.Ended, "ended", ended)
}
