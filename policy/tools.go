package policy

import (
	"path"
	"slices"
)

func (p *pass) toolCalled(h Hook) {
	s, g := p.s, p.s.Goal
	if h.Agent == "" {
		p.answered()
		if g.live() && !s.Turn.InBatch {
			s.Turn.InBatch = true
			p.rebaseHandover()
		}
	}
	for _, call := range h.Calls {
		if p.out.Answer.Deny = p.guard(call); p.out.Answer.Deny != "" {
			p.log(EntryRefused, "refused the agent's %s call, which reached for hookmgr's controls", call.Tool)
		} else if g.stands() {
			p.out.Answer.Deny = p.bound(call)
		}
		// The next stop brings the client's own list, but the prompt can fire before one comes.
		if call.Tool == "CronCreate" || call.Tool == "ScheduleWakeup" {
			s.Turn.Scheduled = append(s.Turn.Scheduled, scheduleDigest(call.Subject))
		}
	}
}

// bound returns the reason to deny a call that the operator's settings rule out.
func (p *pass) bound(call Call) string {
	s, options := p.s, &p.s.Options
	p.revertHands()
	switch {
	case call.Tool == "AskUserQuestion" && s.Goal.live() && s.Turn.Cause != ByOperator && !options.QuestionsWait:
		p.log(EntryQuestion, "%s", call.Subject)
		return declinedText
	case call.Tool == "EnterPlanMode" && s.Goal.live() && s.Turn.Cause != ByOperator && options.PermissionsDeny:
		p.log(EntryDenied, "denied plan mode, which only the operator can leave")
		return noPlanText
	case options.Hands != nil && !options.Hands.On && p.usesScreen(call.Tool):
		p.log(EntryDenied, "denied %s: hands are off", call.Tool)
		return handsOffText
	case options.MaxWorkers != nil && !p.admitWorker(call.Tool, *options.MaxWorkers):
		p.log(EntryDenied, "denied %s: at most %s", call.Tool, count(*options.MaxWorkers, "worker"))
		return workersText(*options.MaxWorkers)
	}
	return ""
}

func (p *pass) usesScreen(tool string) bool {
	config, _ := p.facts.Config()
	return slices.ContainsFunc(config.ScreenPatterns(), func(pattern string) bool {
		matched, _ := path.Match(pattern, tool)
		return matched
	})
}

func (p *pass) batchFinished(h Hook) {
	s, g := p.s, p.s.Goal
	p.closeDialog(h.Agent)
	p.enforceLimits()
	if p.overruns() && (h.Agent != "" || g.is(Finished)) {
		p.out.Answer.Halt = true
		p.tell("hookmgr: halted, because the goal has ended: %s.", g.Why)
		p.log(EntryDenied, "halted work that ran on after the goal's end")
		if h.Agent == "" {
			p.haltTurn()
		}
		return
	}
	if h.Agent != "" {
		return
	}
	p.answered()
	s.Turn.InBatch, s.Turn.Streak = false, 0
	if !g.live() {
		p.sayReleased()
		return
	}
	g.noteCalls(h.Calls)
	p.confirmHandover()
	if g.is(Closing) {
		p.windDown()
		return
	}
	p.logReading()
	if g.held(HoldFloor, HoldRollover) {
		return
	}
	if g.Briefed == 0 {
		p.brief()
	}
	p.handOver(p.instructions(), "")
	p.askHandover()
}
