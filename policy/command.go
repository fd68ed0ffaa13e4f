package policy

import (
	"errors"
	"fmt"

	"github.com/hookmgr/hookmgr/policy/grammar"
)

// effect is what a command asks of the session once it is carried out.
type effect int

const (
	onlyAnswers effect = iota
	changesSettings
	startsWork
)

var errNoGoal = errors.New("this session has no goal. `/manage <objective>` starts one")

func (o Order) apply(p *pass) {
	if o.By.Operator {
		keep(&p.s.Zone, o.Zone)
	}
	p.catchUp(true)
	done, err := p.obey(o.Line, o.By, o.Dir)
	if p.out.Err = err; err != nil || done == onlyAnswers {
		return
	}
	if done == startsWork && p.s.Turn.Phase == Exited && p.s.Goal != nil {
		p.tell("The session is not running. `claude --resume %s` takes this up.", p.s.ID)
	}
	p.ringIfWanted()
}

// commandTyped answers a slash command. Only one that starts work reaches the model.
func (p *pass) commandTyped(h Hook) {
	s := p.s
	name := ownCommand(h.Command)
	if name == "" {
		return
	}
	if t := s.Token; t != nil && t.Spent && t.Words == wordsDigest(name, h.Text) && !p.passed(t.At, settleTime) {
		// A second entry for the same hook must not block the turn that the first has begun.
		return
	}
	by, err := p.spendToken(name, h.Text)
	done := onlyAnswers
	if err == nil {
		// The client runs a command only between turns. A wake may still be waiting behind it.
		if s.Turn.Stage != Woken {
			p.endedUnseen()
		}
		if name == "manage" {
			done, err = p.obey(h.Text, by, s.Cwd)
		} else {
			err = p.sendTyped(name, h.Text, by)
		}
	}
	if err != nil {
		p.tell("hookmgr: %v", err)
	}
	if done == startsWork && p.speak("the operator's command", Prompted) {
		return
	}
	p.out.Answer.Block = true
	if !s.Goal.held(HoldRetry) {
		p.ringIfWanted()
	}
}

func (p *pass) sendTyped(name, args string, by Actor) error {
	target, text := cutWord(args)
	if text == "" {
		return fmt.Errorf("usage: /%s <session> <text>. `hookmgr sessions` lists the sessions", name)
	}
	p.out.Send = &Send{Target: target, Text: text, Ask: name == "ask", By: by}
	return nil
}

// obey carries out one line of the grammar. Dir is where relative paths in it start.
func (p *pass) obey(line string, by Actor, dir string) (effect, error) {
	s := p.s
	command, err := grammar.Parse(line, grammar.Context{Now: p.now, Managed: s.Goal.stands()})
	if err != nil {
		return onlyAnswers, err
	}
	if err := p.authorize(command, by, line); err != nil {
		return onlyAnswers, err
	}
	if s.Goal == nil && NeedsGoal(command) {
		if s.MovedTo != "" {
			return onlyAnswers, fmt.Errorf("this session's goal has moved to session #%s", ShortID(s.MovedTo))
		}
		if _, off := command.(grammar.Off); !off || s.Options == (Options{}) {
			return onlyAnswers, errNoGoal
		}
	}
	if by.Operator && s.Goal.stands() {
		p.operatorSpoke()
	}
	done, err := p.carryOut(command, by, dir)
	if err == nil && done != onlyAnswers {
		p.out.Durable = true
		if len(p.out.Journal) == 0 || s.Goal != nil {
			p.log(EntryCommand, "%s: %s", by, line)
		}
	}
	return done, err
}

func (p *pass) carryOut(command grammar.Command, by Actor, dir string) (effect, error) {
	stands := p.s.Goal.stands()
	switch c := command.(type) {
	case grammar.Status:
		p.estimateTrigger()
		config, _ := p.facts.Config()
		p.tell("%s", ViewOf(p.s, p.facts.LastTick(), p.now).Describe(config, p.now))
		return onlyAnswers, nil
	case grammar.Help:
		p.tell("%s", grammar.Usage)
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
		return startsWork, p.setGoal(c.Text, c.End, by)
	case grammar.Set:
		if !stands {
			defer p.tell("`set` was read as the command. If it belongs to the objective, type it twice: `set set …`.")
		}
		return startsWork, p.setGoal(c.Text, c.End, by)
	case grammar.Supervise:
		return startsWork, p.supervise(c, by)
	case grammar.Shift:
		return startsWork, p.shift(c, by)
	case grammar.Add:
		return startsWork, p.extend(c.Text)
	case grammar.Undo:
		return startsWork, p.undo()
	case grammar.Resume, grammar.Now:
		return startsWork, p.resume()
	case grammar.Release:
		return startsWork, p.release(c.ID)
	case grammar.Drop:
		return changesSettings, p.drop(c.ID)
	case grammar.Off:
		p.off(by)
		return changesSettings, nil
	case grammar.ShiftOff:
		return changesSettings, p.shiftOff(by)
	case grammar.Pause:
		return changesSettings, p.pauseByOperator()
	}
	return changesSettings, p.setOption(command, dir)
}
