package policy

import (
	"fmt"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/grammar"
)

// setOption carries out a command that changes a setting. One that is refused leaves the old setting.
func (p *pass) setOption(command grammar.Command, dir string) error {
	s, o := p.s, &p.s.Options
	var line string
	switch c := command.(type) {
	case grammar.Until:
		p.setEnd(&c.End)
		p.tell("%s", s.endText(p.now))
		p.reopen()
		return nil
	case grammar.SetRules:
		return p.setRules(Rules{Text: c.Text}, "Rules for all managed sessions: "+preview(c.Text))
	case grammar.ClearRules:
		return p.setRules(Rules{}, "Rules cleared.")
	case grammar.RulesFrom:
		return p.rulesFrom(p.resolve(c.Path, dir))
	case grammar.Budget:
		p.setBudget(Spent{Tokens: c.Tokens, Cycles: c.Cycles})
		defer p.reopen()
		line = s.budgetLine()
	case grammar.Every:
		o.Every = &c.Interval
		p.shortenHold()
		line = o.everyLine()
	case grammar.Hands:
		if o.Hands = (&Hands{On: c.On}); c.End != nil && !c.End.Never {
			o.Hands.Until = new(c.End.At)
		}
		line = o.handsLine(p.now)
	case grammar.Workers:
		o.MaxWorkers = c.Max
		line = o.workersLine()
	case grammar.Handover:
		if err := p.setHandover(c); err != nil {
			return err
		}
		line = o.handoverLine()
	case grammar.HandoverAt:
		o.HandoverMargin = &c.Tokens
		line = o.marginLine()
	case grammar.DoneWhen:
		o.DoneWhen = c.Command
		line = o.doneWhenLine()
	case grammar.Questions:
		o.QuestionsWait = c.Wait
		line = o.questionsLine()
	case grammar.Permissions:
		o.PermissionsDeny = c.Deny
		line = o.permissionsLine()
	case grammar.Revive:
		if err := p.setRevive(c.On); err != nil {
			return err
		}
		line = o.reviveLine()
	default:
		return fmt.Errorf("%T is not a setting", command)
	}
	if o.Revive == nil && !o.Rollover {
		o.Flags = nil
	}
	p.tell("%s.", line)
	return nil
}

// reopen takes up a goal again whose limit has just been lifted.
func (p *pass) reopen() {
	if g := p.s.Goal; (g.is(Closing) || g.is(Finished)) && p.activate() {
		p.tell("The goal goes on: %s", preview(g.Objective))
	}
}

// setBudget replaces the limit on one measure, counted from now, or with none given removes both.
func (p *pass) setBudget(limit Spent) {
	s := p.s
	if limit == (Spent{}) {
		s.Options.Budget = nil
		return
	}
	b, spent := valueOr(s.Options.Budget, Budget{}), valueOr(s.Goal, Goal{}).Spent
	if limit.Tokens > 0 {
		b.Limit.Tokens, b.From.Tokens = limit.Tokens, spent.Tokens
	} else {
		b.Limit.Cycles, b.From.Cycles = limit.Cycles, spent.Cycles
	}
	s.Options.Budget = &b
}

// shortenHold applies a new `every` to a wait that is under way.
func (p *pass) shortenHold() {
	if g := p.s.Goal; g.held(HoldBackoff, HoldBlocked, HoldBackground, HoldRetry) {
		if latest := g.Hold.Since.Add(p.s.Options.every()); latest.Before(*g.Hold.Due) {
			g.Hold.Due = &latest
		}
	}
}

func (p *pass) setHandover(c grammar.Handover) error {
	s := p.s
	path := p.resolve(expandDate(c.Path, p.now), s.root())
	if err := p.facts.Writable(path); c.Path != "" && err != nil {
		return fmt.Errorf("the handover cannot go there, so the old setting is kept: %w", err)
	}
	if c.Clear {
		if err := p.prepareLaunch(); err != nil {
			return err
		}
	}
	s.Options.HandoverPath, s.Options.Rollover = c.Path, c.Clear
	if s.Goal != nil {
		s.Goal.Handover.Open = nil
	}
	if c.Path != "" && p.needsDialog(path) {
		p.tell("The agent would meet a permission dialog at %s, so it writes to .hookmgr/, and each handover is appended there.", path)
	}
	return nil
}

func (p *pass) setRevive(on bool) error {
	if !on {
		p.s.Options.Revive = nil
		return nil
	}
	recipe, err := p.facts.Recipe(p.s)
	if err != nil {
		return fmt.Errorf("this session could not be revived, so the old setting is kept: %w", err)
	}
	if err := p.prepareLaunch(); err != nil {
		return err
	}
	p.s.Options.Revive = &recipe
	if len(recipe.Withheld) > 0 {
		p.tell("Warning: hookmgr stores no credentials, so a revived session will lack %s. "+
			"Log in, or give it in the client's settings (`env` or `apiKeyHelper`).", strings.Join(recipe.Withheld, " and "))
	}
	return nil
}

func (p *pass) setRules(rules Rules, answer string) error {
	if _, err := p.facts.Config(); err != nil {
		return err
	}
	p.out.Rules = &rules
	p.tell("%s", answer)
	return nil
}

func (p *pass) rulesFrom(path string) error {
	text, err := p.facts.ReadText(path, grammar.MaxText)
	if err != nil {
		return fmt.Errorf("the rules cannot be read, so the old ones are kept: %w", err)
	}
	path = p.shortenHome(path)
	return p.setRules(Rules{From: path}, fmt.Sprintf("Rules for all managed sessions come from %s, read at each arming: %s", path, preview(text)))
}

func (p *pass) showRules() error {
	config, err := p.facts.Config()
	switch rules := config.Rules; {
	case err != nil:
		return err
	case rules.From != "":
		text, err := p.facts.ReadText(p.expandHome(rules.From), grammar.MaxText)
		if err != nil {
			return fmt.Errorf("the rules come from %s, which cannot be read: %w", rules.From, err)
		}
		p.tell("Rules, from %s:\n%s", rules.From, text)
	case rules.Text != "":
		p.tell("Rules:\n%s", rules.Text)
	default:
		p.tell("There are no rules. `rules set <text>` or `rules from <path>` gives some.")
	}
	return nil
}

func (s *Session) endText(now time.Time) string {
	switch g := s.Goal; {
	case g.Until != nil:
		return fmt.Sprintf("It runs until %s (in %s). `/manage off` ends it sooner.", clock.Show(*g.Until, now), clock.Length(max(g.Until.Sub(now), 0)))
	case s.bounded():
		return "It has no end time. `/manage off` ends it."
	}
	return "It runs until `/manage off`, and pauses after 24 hours with no word from you (`/manage until never` opts out)."
}
