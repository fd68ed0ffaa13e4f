package policy

import (
	"fmt"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
)

const (
	// closeLimit is how long a turn may run on after its goal's end.
	closeLimit = 10 * time.Minute
	// silenceLimit is how long a goal with no end runs with no word from the operator.
	silenceLimit = 24 * time.Hour
)

// limitReached names the end time or budget that the goal has reached, if any.
func (p *pass) limitReached() string {
	g := p.s.Goal
	if g.Until != nil && !p.now.Before(*g.Until) {
		return fmt.Sprintf("its end time, %s, has come", p.clock(*g.Until))
	}
	if b := p.s.Options.Budget; b != nil {
		used := b.used(g)
		if b.Limit.Tokens > 0 && used.Tokens >= b.Limit.Tokens || b.Limit.Cycles > 0 && used.Cycles >= b.Limit.Cycles {
			return fmt.Sprintf("its budget of %s is spent", b.Limit)
		}
	}
	return ""
}

func (b *Budget) used(g *Goal) Spent {
	return Spent{Tokens: g.Spent.Tokens - b.From.Tokens, Cycles: g.Spent.Cycles - b.From.Cycles}
}

// String names the measures that are not zero.
func (s Spent) String() string {
	tokens, cycles := clock.Tokens(s.Tokens)+" tokens", count(s.Cycles, "cycle")
	switch {
	case s.Cycles == 0:
		return tokens
	case s.Tokens == 0:
		return cycles
	}
	return cycles + " and " + tokens
}

func count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func (p *pass) enforceLimits() {
	s, g := p.s, p.s.Goal
	if !g.stands() {
		return
	}
	if g.is(Closing) {
		if s.Turn.Phase != Running && p.passed(g.Close.Since, closeLimit) {
			p.endGoal(g.Why)
		}
		return
	}
	if why := p.limitReached(); why != "" {
		if p.canHandOver() {
			g.Standing, g.Why, g.Close, g.Hold = Closing, why, &Close{Since: p.now}, nil
			p.out.Durable = true
			p.log(EntrySession, "closing the goal: %s", why)
		} else {
			p.endGoal(why)
		}
	} else if g.is(Active) && !s.bounded() && p.now.Sub(g.LastWord) >= silenceLimit {
		p.pause("there has been no word from the operator for 24 hours")
		p.alert(TopicEnded, "silence", "paused: %s. `/manage resume` goes on, and `/manage until never` opts out.", g.Why)
	}
}

func (s *Session) bounded() bool {
	return s.Goal.Until != nil || s.Goal.Endless || s.Options.Budget != nil
}

// canHandOver reports whether asking for a last handover is worth a request: the session is there
// and able to answer, and the end has not long gone by.
func (p *pass) canHandOver() bool {
	s, g := p.s, p.s.Goal
	late := g.Until != nil && p.now.Sub(*g.Until) > closeLimit && p.now.Sub(s.Turn.Heard) > closeLimit ||
		s.Turn.Phase != Running && s.Turn.Cause == ""
	return g.is(Active) && s.Turn.Phase != Exited && !late && !g.held(HoldRetry, HoldLimit, HoldFloor, HoldRollover)
}

// windDown asks a running turn for its last handover, and halts one that runs on too long.
func (p *pass) windDown() {
	g := p.s.Goal
	switch {
	case !g.Close.Asked:
		p.askLastHandover()
	case p.passed(g.Close.Since, closeLimit):
		p.haltTurn()
		p.endGoal(g.Why + ", and the turn was halted " + clock.Length(closeLimit) + " later")
	}
}

func (p *pass) haltTurn() {
	p.out.Answer.Halt = true
	p.endTurn()
	p.failOpenMail("the turn was halted")
}

// overruns reports whether work has run on too long after the goal's end: a subagent's, or a turn that the client began.
func (p *pass) overruns() bool {
	g := p.s.Goal
	return g.is(Closing) && p.passed(g.Close.Since, closeLimit) || g.is(Finished) && g.HaltAt != nil && !p.now.Before(*g.HaltAt)
}

func (p *pass) pause(why string) {
	g := p.s.Goal
	g.Standing, g.Why, g.Hold, g.Close, g.Launch = Suspended, why, nil, nil, nil
	p.out.Durable = true
	p.s.Notices = nil
}

// endGoal ends a goal by one of the operator's limits. The record stays, so that status can say so.
func (p *pass) endGoal(why string) {
	g := p.s.Goal
	switch closing := valueOr(g.Close, Close{Since: p.now}); {
	case g.is(Suspended) && p.s.Turn.Cause == ByOperator:
		// What runs since the pause is the operator's own work.
	case closing.Asked:
		p.s.Release, g.HaltAt = ReleaseTold, new(closing.Since.Add(closeLimit))
	default:
		p.s.Release, g.HaltAt = ReleaseUntold, new(closing.Since.Add(closeLimit))
	}
	p.pause(why)
	g.Standing = Finished
	p.dropInstructions("the goal ended first")
	p.log(EntryEnded, "the goal ended: %s", why)
	handover := "No handover was written."
	if last := g.Handover.Last; last != nil {
		handover = fmt.Sprintf("Last handover: %s, at %s.", last.Path, p.clock(last.At))
	}
	p.alert(TopicEnded, "ended", "the goal ended after %s: %s. %s", g.Spent, why, handover)
}

// revertHands turns a timed grant or ban of the screen into its opposite.
func (p *pass) revertHands() {
	if h := p.s.Options.Hands; h != nil && h.Until != nil && !p.now.Before(*h.Until) {
		p.s.Options.Hands = &Hands{On: !h.On}
		p.log(EntrySession, "hands %s: the time is up", onOff(!h.On))
	}
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}
