package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/policy/address"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/settings"
	"github.com/hookmgr/hookmgr/policy/shift"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// upshot is what a command asks of the session once it is carried out.
type upshot int

const (
	onlyAnswers upshot = iota
	changesSettings
	startsWork
)

// Suits reports whether the session has what a command acts on.
func (s *Session) Suits(c grammar.Command) bool {
	switch c.(type) {
	case grammar.Off:
		return s.Goal != nil || s.Settings != settings.Settings{}
	case grammar.Undo:
		return s.Goal != nil || s.TurnedOff != nil
	case grammar.Pause, grammar.Resume, grammar.Now, grammar.Until, grammar.ShiftOff:
		return s.Goal != nil
	}
	return true
}

// namesAnother reports whether a word is exactly what another session that runs or has a goal is called, or a shift or a task.
func (p *pass) namesAnother(word string) bool {
	return strings.EqualFold(word, address.All) || len(shift.Named(p.facts.Shifts(), word, "")) > 0 || slices.ContainsFunc(p.facts.IDs(), func(id string) bool {
		other := p.facts.Peek(id)
		return other != nil && (other.Running() || !other.Empty()) && address.Names(word, []address.Candidate{other.Address()}, p.s.ID)
	})
}

func (o Order) apply(p *pass) {
	s := p.s
	if o.By.Operator {
		s.Zone = cmp.Or(o.Zone, s.Zone)
	}
	p.catchUp(true)
	done, err := p.obey(o)
	if p.out.Err = err; err != nil || done == onlyAnswers {
		return
	}
	if !s.Running() && (s.Goal.Is(goal.Active) || done == startsWork && s.Goal != nil) {
		p.tell(note.NotRunning.With(s.ID))
	}
	p.ringIfWanted()
}

// commandTyped answers a slash command. Only one that starts work reaches the model.
func (p *pass) commandTyped(h Hook) {
	s := p.s
	command, own := caller.CommandNamed(h.Command, h.Text)
	// A second entry for the same hook must not block the turn that the first has begun.
	if !own || s.Token.JustSpent(command, p.now) {
		return
	}
	done, err := p.obeyTyped(command)
	if err != nil {
		p.tell(note.Notice.Because(note.From(err)))
	} else if done == startsWork && p.speak(note.Commanded, turn.Prompted) {
		return
	}
	if p.out.Answer.Block = true; !s.Goal.HeldFor(note.APIFailed) {
		p.ringIfWanted()
	}
}

func (p *pass) obeyTyped(command caller.Command) (upshot, error) {
	s := p.s
	if s.Token = s.Token.Spend(command, p.now); s.Token == nil {
		return onlyAnswers, note.NotTyped.With()
	}
	p.askClient()
	by := s.Agent()
	by.Operator = !p.facts.Nested(s.Client.Process)
	// The client runs a command only between turns. A wake may still be waiting behind it.
	if s.Turn.Stage != turn.Woken {
		p.endedUnseen()
	}
	if command.Name != "manage" {
		return onlyAnswers, p.sendTyped(command, by)
	}
	return p.obey(Order{Line: command.Args, By: by, Dir: s.Place.Cwd, Zone: s.Zone})
}

// obey carries out one line of the grammar.
func (p *pass) obey(o Order) (upshot, error) {
	s, line, by := p.s, o.Line, o.By
	command, err := grammar.Parse(line, grammar.Context{
		Now: p.now, Managed: s.Goal.Stands(), JustEnded: by.Operator && !s.Goal.Stands() && s.StandDown.Recent(p.now), NamesSession: p.namesAnother,
	})
	other, elsewhere := command.(grammar.Elsewhere)
	verdict, isVerdict := command.(grammar.Verdict)
	switch {
	case err != nil:
		return onlyAnswers, err
	case isVerdict && p.onScreen && s.Requests.Find(verdict.ID) == nil:
		p.do(Relay{verdict, o})
		return onlyAnswers, nil
	case elsewhere && !p.onScreen:
		return onlyAnswers, note.NamesAnother.With(other.Session, redact.Line(other.Line, 60))
	case elsewhere:
		o.Line = other.Line
		p.do(Steer{other.Session, o})
		return onlyAnswers, nil
	case !by.Operator && !p.agentMay(command):
		p.log(EntryRefused, note.CommandRefused.With(redact.Line(line, 60), by.String()))
		return onlyAnswers, note.OperatorOnly.Because(note.TypeItYourself.With(redact.Line(line, 60)))
	case s.Suits(command):
	case p.shiftHere() != nil && command == (grammar.ShiftOff{}) && p.onScreen:
		p.do(Steer{p.shiftHere().Site.Branch, o})
		return onlyAnswers, nil
	case p.shiftHere() != nil:
		return onlyAnswers, note.NoGoalButShift.With(p.shiftHere().Site.Branch, redact.Line(line, 60))
	case s.MovedTo != "":
		return onlyAnswers, note.GoalHasMoved.With(plain.ShortID(s.MovedTo))
	default:
		return onlyAnswers, note.NoGoal.With()
	}
	if by.Operator {
		p.operatorSpoke()
	}
	done, err := p.carryOut(command, by, o.Dir)
	if err == nil && done != onlyAnswers {
		if obstacle := s.Obstacle(); obstacle != nil {
			p.tell(note.StillWaits.Because(obstacle.Why))
		}
		if p.save(Durable, true); !p.logged() || s.Goal != nil {
			p.log(EntryCommand, note.CommandGiven.With(by.String(), line))
		}
	}
	return done, err
}

// agentMay holds for reading, for queueing an instruction, and for starting a goal where there is none.
func (p *pass) agentMay(command grammar.Command) bool {
	switch c := command.(type) {
	case grammar.Status, grammar.Help, grammar.ShowRules:
		return true
	case grammar.Text:
		return !p.s.Goal.Is(goal.Ended) && len(c.Settings) == 0
	case grammar.Supervise:
		return p.s.Goal == nil && len(c.Settings) == 0
	}
	return false
}

func (p *pass) carryOut(command grammar.Command, by caller.Actor, dir string) (upshot, error) {
	switch c := command.(type) {
	case grammar.Status:
		if p.tell(note.Status.With()); p.s.Context.Trigger == nil {
			p.estimateTrigger()
		}
		return onlyAnswers, nil
	case grammar.Help:
		p.tell(note.Help.With())
		return onlyAnswers, nil
	case grammar.ShowRules:
		return onlyAnswers, p.showRules()
	case grammar.Held:
		p.showHeld()
		return onlyAnswers, nil
	case grammar.Approvals:
		p.tell(note.Approvals.With())
		return onlyAnswers, nil
	case grammar.Verdict:
		return p.giveVerdict(c, by)
	case grammar.Text:
		if p.s.Goal.Stands() {
			return startsWork, p.instruct(c.Text, by)
		}
		return startsWork, p.setGoal(goal.Objective{Text: c.Text}, c.End, c.Settings, by)
	case grammar.Set:
		return startsWork, p.setGoal(goal.Objective{Text: c.Text}, c.End, c.Settings, by)
	case grammar.Supervise:
		if c.Every != nil && by.Operator {
			c.Settings = append(c.Settings, grammar.Every{Interval: *c.Every})
		}
		return startsWork, p.setGoal(goal.Objective{Text: c.Objective}, c.End, c.Settings, by)
	case grammar.Shift:
		return startsWork, p.shift(c, by)
	case grammar.PlanShift:
		p.orderShift(c, dir)
		return onlyAnswers, nil
	case grammar.Add:
		return startsWork, p.extend(c.Text)
	case grammar.Undo:
		return startsWork, p.undo()
	case grammar.Resume, grammar.Now:
		return startsWork, p.resume()
	case grammar.Release:
		return startsWork, p.decideHeld(c.ID, note.Released)
	case grammar.Drop:
		return changesSettings, p.decideHeld(c.ID, note.Discarded)
	case grammar.Off:
		p.off(by, &p.now)
		return changesSettings, nil
	case grammar.ShiftOff:
		return changesSettings, p.shiftOff(by)
	case grammar.Pause:
		return changesSettings, p.pause(c.Until)
	}
	return changesSettings, p.set(command, dir)
}
