package policy

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
)

const (
	// maxStrikes is how many cycles in a row may make no progress before the back-off.
	maxStrikes = 3
	// longestStrike is a count of strikes whose wait is past any `every`.
	longestStrike = maxStrikes + 9
	// maxCheckIns is how many check-ins on background work may do nothing new before the operator hears of it.
	maxCheckIns = 2
	recentCalls = 48
	// maxStreak stays under the client's cap of eight continuations with no tool call.
	maxStreak = 7
	// yieldEvery is the longest that a typed command waits if the transcript does not show the queue.
	yieldEvery = 10 * time.Minute
)

func (p *pass) stopped(h Hook) {
	s, g := p.s, p.s.Goal
	p.answered()
	p.endTurn()
	p.noteBackground(h)
	p.closeCycle(h.Text)
	p.reportAbsentTranscript()

	if g.live() && s.Turn.Cause != ByMail {
		g.Spent.Cycles++
	}
	if g.is(Closing) && g.Close.Asked {
		p.endGoal(g.Why)
	}
	checked := h.Checked != nil && h.Checked.Command == s.Options.DoneWhen && g.is(Active)
	if checked && h.Checked.Passed {
		s.Options.DoneWhen = ""
		p.endGoal(fmt.Sprintf("the done-when command passed: %s", excerpt(h.Checked.Command, 120)))
	}
	p.enforceLimits()
	if g.is(Active) && !g.held(HoldFloor, HoldRollover) {
		p.judgeCycle(h)
		p.rollOver()
	}
	if checked && g.is(Active) {
		g.Unmet = checkOutput(h.Checked.Output)
	}

	if why := p.reasonToYield(); why != "" && p.wanted() {
		p.log(EntryHeld, "let the turn end because %s", why)
		s.Context.Trigger = nil
		p.estimateTrigger()
		p.ring()
	} else if p.speak("the agent stopped", "") {
		s.Turn.Streak++
	}
}

func (p *pass) noteBackground(h Hook) {
	t := &p.s.Turn
	t.Background, t.Scheduled = nil, nil
	for _, task := range h.Background {
		t.Background = append(t.Background, task.ID)
	}
	for _, prompt := range h.Scheduled {
		t.Scheduled = append(t.Scheduled, scheduleDigest(prompt))
	}
	p.recountWorkers()
}

// reasonToYield says why the turn should end although there is more to say. While Stop continues a
// turn, the client runs no typed command.
func (p *pass) reasonToYield() string {
	s := p.s
	switch {
	case s.Client.Headless:
		return ""
	case s.Seen != nil && s.Seen.Queued > 0:
		return "the operator has typed something"
	case slices.ContainsFunc(s.Mail.Items, func(m Message) bool { return m.Delivery != nil && !m.Delivery.Entered }):
		return "a wake is waiting behind it"
	case s.Turn.Streak >= maxStreak:
		return "the client allows no more continuations"
	case s.Bell.Watched && s.Bell.Ring == nil && (s.Turn.Began == nil || p.passed(*s.Turn.Began, yieldEvery)):
		return "a typed command may be waiting"
	}
	return ""
}

// noteCalls counts a call as progress unless it repeats a recent one.
func (g *Goal) noteCalls(calls []Call) {
	progress := &g.Progress
	for _, call := range calls {
		if !slices.Contains(progress.Recent, call.Digest) {
			progress.Made = true
			progress.Recent = append(progress.Recent, call.Digest)
		}
	}
	progress.Recent = progress.Recent[max(0, len(progress.Recent)-recentCalls):]
}

// judgeCycle decides from the cycle that has ended whether the goal is armed now or held.
func (p *pass) judgeCycle(h Hook) {
	g, every := p.s.Goal, p.s.Options.every()
	made := g.Progress.Made
	g.Progress.Made = false
	reason, blocked := blockedLine(h.Text)
	switch {
	case blocked:
		g.Progress.Strikes = longestStrike
		p.hold(HoldBlocked, new(p.now.Add(every)), "the agent is blocked: %s", reason)
		p.alert(TopicStuck, reason, "the agent says that it is blocked: %s. Next try at %s.", reason, p.clock(*g.Hold.Due))
	case made:
		p.liftHold()
	case p.s.Turn.Cause == ByMail:
		// Answering a message is neither progress nor the lack of it.
	case p.s.Turn.Cause == ByClient && (g.held(HoldBackoff, HoldBlocked) || g.held(HoldBackground) && len(h.Background) > 0):
		// A turn that the client began does not put the next try off.
	case len(h.Background) > 0:
		if g.Progress.Waits++; g.Progress.Waits > maxCheckIns && !p.raised(TopicStuck) {
			p.alert(TopicStuck, "", "%d check-ins in a row did nothing new, while background work runs (%s).", maxCheckIns, excerpt(h.Background[0].What, 80))
		}
		p.hold(HoldBackground, new(p.now.Add(every)), "background work is running (%s)", excerpt(h.Background[0].What, 80))
	default:
		p.strike()
	}
}

func (p *pass) strike() {
	g := p.s.Goal
	g.Hold = nil
	g.Progress.Strikes = min(g.Progress.Strikes+1, longestStrike)
	if g.Progress.Strikes < maxStrikes {
		return
	}
	wait := min(time.Minute<<(g.Progress.Strikes-maxStrikes), p.s.Options.every())
	p.hold(HoldBackoff, new(p.now.Add(wait)), "the last cycles did nothing new")
	if !p.raised(TopicStuck) {
		p.alert(TopicStuck, "", "%d cycles in a row did nothing new. The goal stands, and is tried after %s, then less often.",
			maxStrikes, clock.Length(wait))
	}
}

// blockedLine finds the line by which the agent says that it cannot go on, with or without emphasis.
func blockedLine(message string) (reason string, found bool) {
	for line := range strings.Lines(message) {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(line, " \t*_#-`"), "BLOCKED"); ok {
			if rest, ok = strings.CutPrefix(strings.TrimLeft(rest, "*_`"), ":"); ok {
				// A list of status lines may well have "BLOCKED: none".
				reason = excerpt(strings.Trim(rest, " \t\r\n*_`."), 200)
				if !slices.Contains([]string{"none", "nothing", "no", "n/a", "-", "0"}, strings.ToLower(strings.Trim(reason, "()"))) {
					return reason, true
				}
			}
		}
	}
	return "", false
}

func (p *pass) hold(kind HoldKind, due *time.Time, format string, args ...any) {
	hold := &Hold{Kind: kind, Why: fmt.Sprintf(format, args...), Since: p.now, Due: due}
	p.s.Goal.Hold = hold
	switch {
	case due == nil:
		p.log(EntryHeld, "held off because %s", hold.Why)
	case due.After(p.now):
		p.log(EntryHeld, "held off because %s; next try in %s", hold.Why, clock.Length(due.Sub(p.now)))
	default:
		p.log(EntryHeld, "held off because %s; next try at the next tick", hold.Why)
	}
}

// liftHold makes the goal due at once, with a clean record. A rollover under way is left to finish.
func (p *pass) liftHold() {
	g := p.s.Goal
	if !g.held(HoldRollover) {
		g.Hold = nil
	}
	g.Progress.Strikes, g.Progress.Waits = 0, 0
	p.calm(TopicStuck, TopicFloor)
}
