package policy

import (
	"time"

	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/handover"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/meter"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/settings"
)

// undoLife is how long `off` can be taken back.
const undoLife = 24 * time.Hour

// TurnedOff is what `off` removed. The goal is nil if there were only settings.
type TurnedOff struct {
	At           time.Time          `json:"at"`
	Goal         *goal.Goal         `json:"goal,omitempty"`
	Settings     settings.Settings  `json:"settings,omitzero"`
	Handovers    handover.Handovers `json:"handovers,omitzero"`
	Instructions []mail.Message     `json:"instructions,omitempty"`
}

// off halts the running turn from a time on, or with none lets it come to its stop.
func (p *pass) off(by caller.Actor, halt *time.Time) {
	s := p.s
	p.holdVerdicts()
	s.TurnedOff = &TurnedOff{At: p.now, Goal: s.Goal, Settings: s.Settings, Handovers: s.Handovers.NewContext(), Instructions: s.Mail.PendingInstructions()}
	if g := s.Goal; g == nil {
		p.tell(note.SettingsCleared.With())
	} else {
		why := note.TurnedOff.With(by.String())
		p.record(s.Mail.DropInstructions(note.GoalTurnedOff, p.now))
		p.log(EntryEnded, why)
		p.tell(note.GoalOff.With(g.Spent.String(), note.Excerpt(g.Objective.Text)).For(p.now.Sub(g.Started)))
		if g.Stands() {
			p.standDown(why, halt, false)
			p.tellOfRunningTurn()
		}
	}
	p.dropGoal()
}

// undo takes back `off`, or else the last change of the objective.
func (p *pass) undo() error {
	s := p.s
	if s.Goal == nil {
		p.undoOff()
		return nil
	}
	if previous := s.Goal.Previous; previous != nil {
		return p.changeObjective(*previous, note.ObjectiveRestored, previous.Text)
	}
	return note.NothingToUndo.With()
}

func (p *pass) undoOff() {
	s, was := p.s, p.s.TurnedOff
	s.Goal, s.Settings, s.Handovers, s.TurnedOff = was.Goal, was.Settings, was.Handovers, nil
	g := s.Goal
	if g == nil {
		p.tell(note.SettingsRestored.With(), note.AllSettings.With())
		return
	}
	g.LoseBrief()
	s.Meter = meter.Start(p.facts.Reading(s.ID), false)
	p.readTranscript()
	p.log(EntryStarted, note.Verbatim.With(g.Objective.Text))
	p.tell(note.GoalRestored.With(note.Excerpt(g.Objective.Text)), note.AllSettings.With())
	if why, reached := s.limitReached(p.now); reached && g.Stands() {
		p.endGoal(why)
	} else if g.Live() {
		p.activate()
	}
	if g.Is(goal.Active) {
		p.tell(note.RunsUntil.With())
	} else {
		p.tell(note.StandsAsItDid.Because(g.Why, string(g.Standing)))
	}
	for _, m := range was.Instructions {
		if g.Stands() && p.instruct(m.Text, m.From) != nil {
			p.tell(note.DroppedPending.With().Of(1))
		}
	}
}
