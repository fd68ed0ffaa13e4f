package policy

import (
	"cmp"

	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/settings"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// upshot is what a command asks of the session once it is carried out.
type upshot int

const (
	onlyAnswers upshot = iota
	changesSettings
	startsWork
)

// NeedsGoal reports whether a command makes sense only for a managed session, so that only those are its candidates.
func NeedsGoal(c grammar.Command) bool {
	switch c.(type) {
	case grammar.Off, grammar.Pause, grammar.Resume, grammar.Now, grammar.Undo, grammar.Until, grammar.ShiftOff:
		return true
	}
	return false
}

func (o Order) apply(p *pass) {
	s := p.s
	if o.By.Operator {
		s.Zone = cmp.Or(o.Zone, s.Zone)
	}
	p.catchUp(true)
	done, err := p.obey(o.Line, o.By, o.Dir)
	if p.out.Err = err; err != nil || done == onlyAnswers {
		return
	}
	if done == startsWork && !s.Running() && s.Goal != nil {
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
	return p.obey(command.Args, by, s.Place.Cwd)
}

// obey carries out one line of the grammar. Dir is where relative paths in it start.
func (p *pass) obey(line string, by caller.Actor, dir string) (upshot, error) {
	s := p.s
	command, err := grammar.Parse(line, grammar.Context{Now: p.now, Managed: s.Goal.Stands()})
	_, off := command.(grammar.Off)
	switch {
	case err != nil:
		return onlyAnswers, err
	case !by.Operator && !p.agentMay(command):
		p.log(EntryRefused, note.CommandRefused.With(redact.Line(line, 60), by.String()))
		return onlyAnswers, note.OperatorOnly.Because(note.TypeItYourself.With(redact.Line(line, 60)))
	case s.Goal != nil || !NeedsGoal(command):
	case s.MovedTo != "":
		return onlyAnswers, note.GoalHasMoved.With(plain.ShortID(s.MovedTo))
	case !off || s.Settings == settings.Settings{}:
		return onlyAnswers, note.NoGoal.With()
	}
	if by.Operator {
		p.operatorSpoke()
	}
	done, err := p.carryOut(command, by, dir)
	if err == nil && done != onlyAnswers {
		if p.save(Durable, true); !p.logged() || s.Goal != nil {
			p.log(EntryCommand, note.CommandGiven.With(by.String(), line))
		}
	}
	return done, err
}

// agentMay holds for reading, for queueing an instruction, and for starting a goal where there is none.
func (p *pass) agentMay(command grammar.Command) bool {
	switch command.(type) {
	case grammar.Status, grammar.Help, grammar.ShowRules:
		return true
	case grammar.Text:
		return !p.s.Goal.Is(goal.Ended)
	case grammar.Supervise:
		return p.s.Goal == nil
	}
	return false
}

func (p *pass) carryOut(command grammar.Command, by caller.Actor, dir string) (upshot, error) {
	stands := p.s.Goal.Stands()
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
	case grammar.Text:
		if stands {
			return startsWork, p.instruct(c.Text, by)
		}
		return startsWork, p.setGoal(goal.Objective{Text: c.Text}, c.End, by)
	case grammar.Set:
		if !stands {
			defer p.tell(note.SetWasCommand.With())
		}
		return startsWork, p.setGoal(goal.Objective{Text: c.Text}, c.End, by)
	case grammar.Supervise:
		if c.Every != nil && by.Operator {
			p.s.Settings.Set(grammar.Every{Interval: *c.Every}, settings.Spent{})
		}
		return startsWork, p.setGoal(goal.Objective{Text: c.Objective}, c.End, by)
	case grammar.Shift:
		return startsWork, p.shift(c, by)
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
		p.off(by)
		return changesSettings, nil
	case grammar.ShiftOff:
		return changesSettings, p.shiftOff(by)
	case grammar.Pause:
		return changesSettings, p.pause()
	}
	return changesSettings, p.set(command, dir)
}
