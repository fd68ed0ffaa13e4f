package policy

import (
	"strings"

	"github.com/hookmgr/hookmgr/policy/config"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/settings"
)

// set carries out a command that changes a setting.
func (p *pass) set(command grammar.Command, dir string) error {
	s := p.s
	switch c := command.(type) {
	case grammar.SetRules:
		return p.setRules(config.Rules{Text: c.Text}, note.RulesSet.With(note.Excerpt(c.Text)))
	case grammar.ClearRules:
		return p.setRules(config.Rules{}, note.RulesSet.With())
	case grammar.RulesFrom:
		return p.rulesFrom(p.facts.Own().Resolve(c.Path, dir))
	case grammar.Until:
		s.Goal.SetEnd(&c.End)
		if p.reopen(); s.Goal.Is(goal.Active, goal.Paused) {
			p.tell(note.RunsUntil.With())
		}
		if !s.Goal.Is(goal.Active) {
			p.tell(note.StandsAsItDid.Because(p.whyStopped(), string(s.Goal.Standing)))
		}
		return nil
	}
	name, err := p.changeSetting(command)
	if err != nil {
		return err
	}
	switch p.tell(note.Setting.With(string(name))); name {
	case settings.Budgeted:
		if s.Goal != nil && s.Goal.Why.Has(note.BudgetSpent) {
			p.reopen()
		}
	case settings.Every:
		s.Goal.ShortenHold(s.Settings.Interval())
	case settings.Handover:
		s.Handovers.Pin(nil, p.handoverDigest)
	default:
	}
	return nil
}

// changeSetting leaves the old setting if the new one cannot work.
func (p *pass) changeSetting(command grammar.Command) (name settings.Name, err error) {
	next := p.s.Settings
	name = next.Set(command, p.s.Goal.SpentSoFar())
	switch c := command.(type) {
	case grammar.Handover:
		err = p.checkHandover(c, &next)
	case grammar.Budget:
		if c.Cents > 0 {
			err = p.checkMetered(false)
		}
	case grammar.Reserve:
		if c.Percent > 0 {
			err = p.checkMetered(true)
		}
	case grammar.Revive:
		name, err = settings.Revive, p.setRevive(c.On, &next)
	}
	if err == nil {
		p.s.Settings = next
	}
	return name, err
}

// reopen takes up a goal again whose limit has just been lifted.
func (p *pass) reopen() {
	if g := p.s.Goal; (g.WindsDown() || g.Is(goal.Ended)) && p.canGoOn() == nil {
		p.activate()
		p.tell(note.GoesOn.With(note.Excerpt(g.Objective.Text)))
	}
}

// whyStopped is the limit that keeps the goal from going on, or else how it came to stop.
func (p *pass) whyStopped() note.Note {
	if why, reached := p.s.limitReached(p.now); reached {
		return why
	}
	return p.s.Goal.Why
}

func (p *pass) checkHandover(c grammar.Handover, next *settings.Settings) error {
	path := p.site().Typed(c.Path, p.now)
	if c.Path != "" && p.site().Diverted(path) {
		return note.BadHandoverPath.Because(note.LeadsElsewhere.With(c.Path, p.facts.Real(path)))
	}
	if err := p.facts.Writable(path); c.Path != "" && err != nil {
		return note.BadHandoverPath.Because(note.From(err))
	}
	err := p.prepareLaunch(next, c.Clear)
	if err == nil && c.Path != "" && p.site().NeedsDialog(path) {
		p.tell(note.HandoverAppended.With(path))
	}
	return err
}

func (p *pass) setRevive(on bool, next *settings.Settings) error {
	if next.SetRevive(nil); !on {
		return p.prepareLaunch(next, false)
	}
	recipe, err := p.facts.Recipe(p.s)
	if err != nil {
		return note.CannotLaunch.Because(note.From(err))
	}
	next.SetRevive(&recipe)
	if err = p.prepareLaunch(next, true); err == nil && len(recipe.Withheld) > 0 {
		p.tell(note.CredentialsWarning.With(strings.Join(recipe.Withheld, " and ")))
	}
	return err
}

// prepareLaunch checks that a client can be launched with the operator's restrictions, if the settings call for one.
func (p *pass) prepareLaunch(next *settings.Settings, asked bool) error {
	if asked && !p.s.Settings.Launches() && len(p.arguments()) == 0 {
		return note.CannotLaunch.Because(note.FlagsUnseen.With())
	}
	if err := next.KeepFlags(p.arguments); err != nil {
		return note.CannotLaunch.Because(note.From(err))
	}
	if asked && next.Flags.HasSettings() {
		p.tell(note.IsolationWarning.With())
	}
	return nil
}
