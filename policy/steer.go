package policy

import (
	"errors"
	"fmt"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/grammar"
)

const (
	// An agent's own goal gets the first of these as its length, and at most the second.
	agentGoalLength = 8 * time.Hour
	agentGoalLimit  = 24 * time.Hour
	// tickAbsence is how old the last tick may be before cron counts as stopped.
	tickAbsence = 3 * time.Minute
)

// setGoal starts a goal, or replaces the objective of the one that stands.
func (p *pass) setGoal(objective string, end *grammar.End, by Actor) error {
	if g := p.s.Goal; g.stands() {
		was := g.Objective
		p.setEnd(end)
		dropped := p.dropInstructions("the objective was replaced")
		p.changeObjective(objective)
		p.tell("Objective set: %s\nIt was: %s\n`undo` brings that back.", preview(objective), preview(was))
		if dropped > 0 {
			p.tell("Dropped %s.", count(dropped, "pending instruction"))
		}
		p.tell("%s", p.s.endText(p.now))
		return nil
	}
	if !by.Operator {
		if p.s.Release != "" {
			return OperatorOnly("start a goal again, having just ended one")
		}
		if why := p.holdReason(Message{Kind: KindInstruction, From: by}); why != "" {
			return OperatorOnly("start it themselves (" + why + ")")
		}
		if end == nil || end.Never {
			end = &grammar.End{At: p.now.Add(agentGoalLength)}
		} else if limit := p.now.Add(agentGoalLimit); end.At.After(limit) {
			end = &grammar.End{At: limit}
		}
	}
	p.start(objective, end, by)
	return nil
}

func (p *pass) start(objective string, end *grammar.End, by Actor) {
	s := p.s
	s.Goal = &Goal{
		Objective: objective, Standing: Active, ByAgent: !by.Operator, Started: p.now, LastWord: p.now,
		Root: s.Project, Checkout: p.facts.Checkout(s.Project),
	}
	s.Goal.InSettings = s.Client.PluginDir == "" && !p.facts.Settings(s).HooksOff
	s.MovedTo, s.Release, s.Notices, s.Context.Trigger = "", "", nil, nil
	if b := s.Options.Budget; b != nil {
		s.Options.Budget = &Budget{Limit: b.Limit}
	}
	p.setEnd(end)
	p.observe()
	p.log(EntryStarted, "%s", objective)

	p.tell("Goal started: %s\n%s", preview(objective), s.endText(p.now))
	for _, line := range s.optionLines(p.now) {
		p.tell("%s.", line)
	}
	for _, spoiler := range p.spoilers() {
		p.tell("Warning: %s", spoiler)
	}
	if !by.Operator {
		p.alert(TopicAgent, objective, "%s started a goal, until %s: %s. `/manage off` ends it.", by, p.clock(*s.Goal.Until), excerpt(objective, 120))
	}
}

func (p *pass) setEnd(end *grammar.End) {
	if end == nil {
		return
	}
	g := p.s.Goal
	if g.Until, g.Endless = nil, end.Never; !end.Never {
		g.Until = new(end.At)
	}
}

// changeObjective keeps the old objective for undo, and arms at once.
func (p *pass) changeObjective(objective string) {
	g := p.s.Goal
	g.Previous, g.Objective, g.Briefed, g.Unmet = g.Objective, objective, 0, ""
	p.log(EntryObjective, "%s", objective)
	p.activate()
}

// activate makes a goal active and due, unless it has reached a limit.
func (p *pass) activate() bool {
	if p.limitReached() != "" {
		return false
	}
	g := p.s.Goal
	if !g.is(Active) {
		g.Briefed = 0
	}
	g.Standing, g.Why, g.Close, g.HaltAt, g.Outage, g.LastWord, p.s.Release = Active, "", nil, nil, nil, p.now, ""
	p.liftHold()
	p.calm(TopicEnded, TopicAPI)
	return true
}

func (p *pass) extend(text string) error {
	g := p.s.Goal
	if len(g.Objective)+len(text) >= grammar.MaxText {
		return errors.New("the objective would be over the limit of 256 KiB, so nothing was added")
	}
	p.tell("Added: %s\nTo: %s\n`undo` takes it back.", preview(text), preview(g.Objective))
	p.changeObjective(g.Objective + "\n" + text)
	return nil
}

func (p *pass) undo() error {
	g := p.s.Goal
	if g.Previous == "" {
		return errors.New("the objective has not been changed, so there is nothing to undo")
	}
	p.tell("Objective restored: %s\nIt was: %s", preview(g.Previous), preview(g.Objective))
	p.changeObjective(g.Previous)
	return nil
}

func (p *pass) resume() error {
	if !p.activate() {
		return fmt.Errorf("the goal cannot go on: %s. A new `until` or `budget` lifts that", p.limitReached())
	}
	p.tell("Going on with: %s\n%s", preview(p.s.Goal.Objective), p.s.endText(p.now))
	return nil
}

func (p *pass) pauseByOperator() error {
	if g := p.s.Goal; !g.stands() {
		return fmt.Errorf("the goal has already ended: %s", g.Why)
	}
	p.pause("the operator paused it")
	p.tell("Paused: %s\n`resume` goes on.", preview(p.s.Goal.Objective))
	p.tellOfRunningTurn()
	return nil
}

func (p *pass) off(by Actor) {
	s := p.s
	if g := s.Goal; g != nil {
		p.dropInstructions("the goal was turned off")
		if g.stands() {
			s.Release = ReleaseUntold
		}
		p.log(EntryEnded, "the goal was ended by %s", by)
		p.tell("Goal ended after %s, %s: %s", clock.Length(p.now.Sub(g.Started)), g.Spent, preview(g.Objective))
		p.tellOfRunningTurn()
	} else {
		p.tell("This session had no goal. Its settings are cleared.")
	}
	s.Goal, s.Options, s.Notices, s.Unshown, s.Workers, s.Context = nil, Options{}, nil, nil, nil, Context{Window: s.Context.Window}
	p.out.Forget = s.Turn.Phase == Exited && s.Plain()
}

func (p *pass) tellOfRunningTurn() {
	if p.s.Turn.Phase == Running {
		p.tell("The turn that is running goes on to its next stop. Esc in the session ends it at once.")
	}
}

// sayReleased corrects the brief that is still in the model's context. It goes with a request that is made anyway.
func (p *pass) sayReleased() {
	if p.s.Release == ReleaseUntold {
		p.s.Release = ReleaseTold
		p.say(releasedText)
	}
}

func (p *pass) supervise(c grammar.Supervise, by Actor) error {
	if c.Every != nil && by.Operator {
		p.s.Options.Every = c.Every
	}
	return p.setGoal(c.Objective, c.End, by)
}

func (p *pass) shift(c grammar.Shift, by Actor) error {
	options, replacing := &p.s.Options, p.s.Goal.stands()
	if options.Hands = (&Hands{On: c.Screen}); c.Screen {
		options.Hands.Until = new(c.End.At)
	}
	if c.Workers != nil {
		options.MaxWorkers = c.Workers
	}
	if err := p.setGoal(shiftObjective, &c.End, by); err != nil || !replacing {
		return err
	}
	for _, line := range p.s.optionLines(p.now) {
		p.tell("%s.", line)
	}
	return nil
}

func (p *pass) shiftOff(by Actor) error {
	if !isShift(p.s.Goal.Objective) {
		return errors.New("this goal is not a shift. `off` ends it")
	}
	p.off(by)
	p.tell("The shift stands down at its next stop.")
	return nil
}

func preview(text string) string { return excerpt(text, 300) }
