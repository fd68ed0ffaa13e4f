package policy

import (
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/handover"
	"github.com/hookmgr/hookmgr/policy/launch"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/settings"
	"github.com/hookmgr/hookmgr/policy/turn"
	"github.com/hookmgr/hookmgr/policy/words"
)

// setGoal starts a goal, or replaces the objective of the one that stands.
func (p *pass) setGoal(objective goal.Objective, end *grammar.End, by caller.Actor) error {
	s, g := p.s, p.s.Goal
	if !g.Stands() {
		return p.start(objective, end, by)
	}
	g.SetEnd(end)
	dropped := s.Mail.DropInstructions(note.ObjectiveReplaced, p.now)
	p.record(dropped)
	p.changeObjective(objective, note.ObjectiveSet, objective.Text)
	if len(dropped) > 0 {
		p.tell(note.DroppedPending.With().Of(int64(len(dropped))))
	}
	p.tell(note.RunsUntil.With())
	return nil
}

func (p *pass) start(objective goal.Objective, end *grammar.End, by caller.Actor) error {
	s := p.s
	if !by.Operator && s.StandDown != nil {
		return note.OperatorOnly.Because(note.StartItAgain.With())
	}
	if why := p.door().Holds(&mail.Message{Kind: mail.Instruction, From: by}); why != nil {
		return note.OperatorOnly.Because(note.StartItYourself.Because(*why))
	}
	s.Goal = goal.New(objective, end, !by.Operator, s.Client.PluginDir == "" && !p.facts.Settings(s).HooksOff, p.now)
	s.MovedTo, s.StandDown, s.Handovers, s.Launch = "", nil, handover.Handovers{}, launch.State{}
	s.Alerts.ClearAll()
	s.Settings.RestartBudget()
	p.estimateTrigger()
	p.readTranscript()
	p.log(EntryStarted, note.Verbatim.With(objective.Text))
	p.tell(note.GoalStarted.With(note.Excerpt(objective.Text)), note.RunsUntil.With(), note.AllSettings.With())
	p.warnAtStart()
	if !by.Operator {
		p.alert(alert.Agent, objective.Text, note.AgentsGoalAlert.With(by.String(), redact.Line(objective.Text, 120)).At(*s.Goal.Until))
	}
	return nil
}

// warnAtStart names what would leave the goal standing still while nobody watches.
func (p *pass) warnAtStart() {
	s := p.s
	switch mode := p.mode(); {
	case mode == caller.ModePlan:
		p.tell(note.PlanModeWarning.With())
	case s.Settings.PermissionsDeny || s.Client.Headless:
	case mode == caller.ModeDefault:
		p.tell(note.DefaultModeWarning.With())
	case mode == caller.ModeAcceptEdits:
		p.tell(note.AcceptEditsWarning.With())
	}
	if s.Client.Headless {
		p.tell(note.ScriptWarning.With())
		return
	}
	if TicksStopped(p.facts.LastTick(), p.now) {
		p.tell(note.NoTicksWarning.With())
	}
	if !s.Turn.Bell.Watched {
		p.tell(note.NoDoorbellWarning.With())
	}
}

// changeObjective answers with the new text beside the old objective, and arms at once.
func (p *pass) changeObjective(objective goal.Objective, answer note.Kind, text string) {
	g := p.s.Goal
	p.tell(answer.With(note.Excerpt(text), note.Excerpt(g.Objective.Text)))
	g.SetObjective(objective)
	p.log(EntryObjective, note.Verbatim.With(objective.Text))
	_ = p.activate()
}

// activate makes a goal active and due, unless it has reached a limit.
func (p *pass) activate() error {
	s := p.s
	if why, reached := s.Goal.LimitReached(s.Settings.Budget, p.now); reached {
		return note.CannotGoOn.Because(why)
	}
	s.Goal.Activate(p.now)
	s.StandDown = nil
	s.Alerts.Clear(alert.Ended, alert.API)
	return nil
}

func (p *pass) extend(text string) error {
	objective := p.s.Goal.Objective
	if objective.Text += "\n" + text; len(objective.Text) > grammar.MaxText {
		return note.ObjectiveTooLong.With()
	}
	p.changeObjective(objective, note.ObjectiveAdded, text)
	return nil
}

func (p *pass) undo() error {
	previous := p.s.Goal.Previous
	if previous == nil {
		return note.NothingToUndo.With()
	}
	p.changeObjective(*previous, note.ObjectiveRestored, previous.Text)
	return nil
}

func (p *pass) resume() error {
	err := p.activate()
	if err == nil {
		p.tell(note.GoingOn.With(note.Excerpt(p.s.Goal.Objective.Text)), note.RunsUntil.With())
	}
	return err
}

func (p *pass) pause() error {
	g := p.s.Goal
	if !g.Stands() {
		return note.AlreadyEnded.Because(g.Why)
	}
	p.stopGoal(goal.Paused, note.OperatorPaused.With())
	p.tell(note.GoalPaused.With(note.Excerpt(g.Objective.Text)))
	p.tellOfRunningTurn()
	return nil
}

func (p *pass) off(by caller.Actor) {
	s := p.s
	if g := s.Goal; g == nil {
		p.tell(note.SettingsCleared.With())
	} else {
		why := note.TurnedOff.With(by.String())
		if p.record(s.Mail.DropInstructions(note.GoalTurnedOff, p.now)); g.Stands() {
			s.StandDown = &turn.StandDown{Why: why}
		}
		p.log(EntryEnded, why)
		p.tell(note.GoalOff.With(g.Spent.String(), note.Excerpt(g.Objective.Text)).For(p.now.Sub(g.Started)))
		p.tellOfRunningTurn()
	}
	p.dropGoal()
	p.save(Forget, !s.Running() && s.Empty())
}

func (p *pass) tellOfRunningTurn() {
	if p.s.Turn.Phase == turn.Running {
		p.tell(note.TurnGoesOn.With())
	}
}

func (p *pass) shift(c grammar.Shift, by caller.Actor) error {
	s, hands := p.s, grammar.Hands{On: c.Screen}
	if c.Screen {
		hands.End = &c.End
	}
	if s.Settings.Set(hands, settings.Spent{}); c.Workers != nil {
		s.Settings.Set(grammar.Workers{Max: c.Workers}, settings.Spent{})
	}
	if s.Goal.Stands() {
		defer p.tell(note.AllSettings.With())
	}
	return p.setGoal(goal.Objective{Text: words.Shift, Shift: true}, &c.End, by)
}

func (p *pass) shiftOff(by caller.Actor) error {
	if !p.s.Goal.Objective.Shift {
		return note.NotAShift.With()
	}
	p.off(by)
	p.tell(note.ShiftStandsDown.With())
	return nil
}
