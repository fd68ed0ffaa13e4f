package policy

import (
	"cmp"
	"strings"

	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/handover"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/meter"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/words"
)

// setGoal starts a goal, or replaces the objective of the one that stands. A refusal of any part changes nothing.
func (p *pass) setGoal(objective goal.Objective, end *grammar.End, listed []grammar.Command, by caller.Actor) (err error) {
	s, g, before := p.s, p.s.Goal, p.s.Settings
	defer func() {
		if err != nil {
			s.Settings, s.Goal, p.out.Tell = before, g, nil
		}
	}()
	for _, command := range listed {
		if _, err := p.changeSetting(command); err != nil {
			return err
		}
	}
	if !g.Stands() {
		return p.start(objective, end, by)
	}
	s.Goal = new(*g)
	s.Goal.SetEnd(end)
	if err := p.changeObjective(objective, note.ObjectiveSet, objective.Text); err != nil {
		return err
	}
	if dropped := s.Mail.DropInstructions(note.ObjectiveReplaced, p.now); len(dropped) > 0 {
		p.record(dropped)
		p.tell(note.DroppedPending.With().Of(int64(len(dropped))))
	}
	if p.tell(note.RunsUntil.With()); len(listed) > 0 {
		p.tell(note.AllSettings.With())
	}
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
	s.Worker = nil
	s.MovedTo, s.StandDown, s.TurnedOff, s.Handovers = "", nil, nil, handover.Handovers{}
	s.Turn.NoteRemark(false)
	s.Alerts.ClearAll()
	s.Settings.RestartBudget()
	p.readTranscript()
	s.Meter = meter.Start(p.facts.Reading(s.ID), s.Context.Tokens == nil)
	p.readMeter()
	p.estimateTrigger(p.earlierCompaction()...)
	p.log(EntryStarted, note.Verbatim.With(objective.Text))
	p.do(RecordStart{})
	p.tell(note.GoalStarted.With(note.Excerpt(objective.Text)), note.RunsUntil.With(), note.AllSettings.With())
	if target := p.chooseTarget(); target != nil && s.Settings.HandoverPath == "" {
		p.tell(note.HandoversGoTo.With(strings.TrimPrefix(cmp.Or(target.CopyTo, target.Path), s.Place.Project+"/"), target.Repo, target.Anchor))
	}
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
	if file := p.facts.UncommittedInstall(s); file != "" {
		p.tell(note.UncommittedInstallWarning.With(p.facts.Own().Shorten(file)))
	}
	if p.compacting().Off {
		p.tell(note.NoCompactionWarning.With())
	}
	if !s.Client.Wakeable() {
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
func (p *pass) changeObjective(objective goal.Objective, answer note.Kind, text string) error {
	if err := p.canGoOn(); err != nil {
		return err
	}
	g := p.s.Goal
	p.tell(answer.With(note.Excerpt(text), note.Excerpt(g.Objective.Text)))
	g.SetObjective(objective)
	p.log(EntryObjective, note.Verbatim.With(objective.Text))
	p.activate()
	return nil
}

// canGoOn refuses if the goal has reached a limit.
func (p *pass) canGoOn() error {
	if why, reached := p.s.limitReached(p.now); reached {
		return note.CannotGoOn.Because(why)
	}
	return nil
}

// activate makes the goal active and due.
func (p *pass) activate() {
	p.s.Goal.Activate(p.now)
	p.s.Turn.NoteRemark(false)
	// The operator's word takes the folder as it now is.
	p.s.StandDown, p.s.Place = nil, p.facts.Locate(p.s.Place.Project, p.s.Place.Cwd)
	p.s.Alerts.Clear(alert.Ended, alert.API)
}

func (p *pass) extend(text string) error {
	objective := p.s.Goal.Objective
	if objective.Text += "\n" + text; len(objective.Text) > grammar.MaxText {
		return note.ObjectiveTooLong.With()
	}
	return p.changeObjective(objective, note.ObjectiveAdded, text)
}

func (p *pass) shift(c grammar.Shift, by caller.Actor) error {
	listed := []grammar.Command{grammar.Hands{}}
	if c.Screen {
		listed[0] = grammar.Hands{On: true, End: &c.End}
	}
	if c.Workers != nil {
		listed = append(listed, grammar.Workers{Max: c.Workers})
	}
	tracker := p.facts.Tracker(p.s.Place.Project)
	err := p.setGoal(goal.Objective{Text: words.Shift(tracker), Shift: true}, &c.End, listed, by)
	if err == nil {
		p.tell(note.TrackerFound.With(tracker))
	}
	return err
}

func (p *pass) shiftOff(by caller.Actor) error {
	if !p.s.Goal.Objective.Shift {
		return note.NotAShift.With()
	}
	p.off(by, nil)
	p.tell(note.ShiftStandsDown.With())
	return nil
}
