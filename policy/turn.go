package policy

import (
	"cmp"
	"time"

	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/launch"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/turn"
	"github.com/hookmgr/hookmgr/policy/words"
)

func (p *pass) beginTurn(cause turn.Cause, stage turn.Stage) {
	p.s.Turn.Begin(cause, stage, p.now)
	p.s.Seen.CycleBegan()
}

// answered notes a hook that only a turn with an answer from the model can send.
func (p *pass) answered() {
	s := p.s
	if s.Turn.Phase != turn.Running {
		p.beginTurn(turn.Unprompted, turn.Answered)
	}
	s.Turn.Reach(s.Turn.Stage, turn.Answered)
	if s.Goal == nil {
		return
	}
	if outage := s.Goal.APIAnswers(); outage != nil {
		p.log(EntrySession, note.OutageOver.With().For(p.now.Sub(outage.Since)))
	}
	s.Alerts.Clear(alert.API)
	if s.Launch.Is(launch.Revival) {
		p.launchAnswered()
	}
}

func (p *pass) stopped(h Hook) {
	s, g := p.s, p.s.Goal
	p.answered()
	remark := s.Turn.Remark && s.Turn.Watched(p.now)
	g.ConversationWorks()
	p.countRequest(h)
	s.Turn.Stop(h.Background, p.now)
	s.Schedule.Replace(h.Scheduled)
	changed, lookAgain := s.Mail.CycleStopped(h.Text, &s.Turn, p.now)
	if p.record(changed); lookAgain {
		// Nobody polls for a reply, so the doorbell brings the look that finds its question accepted.
		p.ring()
	}
	p.settleMail()
	p.reportAbsentTranscript()
	p.keepFlags()

	if s.Turn.Cause != turn.ByMail {
		g.SpendCycle()
	}
	check := cmp.Or(h.Evidence, &Evidence{}).Checked
	if g.Live() {
		p.recordCycle(h.Text, check)
	}
	if p.handIn(h); g.Is(goal.HandingOver) {
		p.endGoal(g.Why)
	}
	checked := check != nil && check.Command == s.Settings.DoneWhen && g.Is(goal.Active)
	if checked && check.Passed {
		s.Settings.Set(grammar.DoneWhen{}, g.Spent)
		p.endGoal(note.DoneWhenPassed.With(redact.Line(check.Command, 120)))
	}
	if p.enforceLimits(); p.steers() && remark {
		p.holdOff(g.KeepFloor(p.now), alert.Interrupted)
		p.tell(note.FloorKept.With().For(goal.RemarkFloor))
	} else if p.steers() {
		p.judge(h)
		p.rollOver()
	}
	if checked && g.Is(goal.Active) {
		g.CheckFailed(words.CheckOutput(check.Output))
	}
	p.goOnOrEnd(h)
}

// goOnOrEnd answers a stop.
func (p *pass) goOnOrEnd(h Hook) {
	s, g := p.s, p.s.Goal
	if g.Is(goal.Active) && h.Continued && s.Turn.Cause == turn.Unprompted && g.HeldFor(note.NoProgress, note.AgentBlocked, note.Finished) {
		g.Contest()
	}
	if why := s.Turn.ReasonToEnd(s.Seen, s.Mail.WakeWaiting(), s.Client.Headless, p.now); why != "" && s.Client.Wakeable() && p.wanted() {
		p.log(EntryHeld, note.LetTurnEnd.Because(why.With()))
		p.estimateTrigger()
		p.ring()
	} else if p.speak(note.AgentStopped, turn.Answered) {
		s.Turn.Continued()
	} else if s.Hold() != nil && g.Contested && s.Turn.Cause != turn.ByOperator {
		p.out.Answer.Halt = true
		p.tell(note.Notice.Because(note.Halted.Because(note.KeptGoing.With())))
	}
}

// countRequest counts one toward the readings that a limit needs.
func (p *pass) countRequest(h Hook) {
	if p.s.Goal.Live() {
		p.s.Meter.Request(h.Evidence != nil && h.Evidence.NoReading)
	}
}

// steers reports whether the goal is active, and neither the operator's floor nor an obstacle keeps hookmgr out of it.
func (p *pass) steers() bool {
	s := p.s
	return s.Goal.Is(goal.Active) && !s.Goal.HeldFor(note.OperatorsFloor) && s.Obstacle() == nil
}

func (p *pass) turnFailed(h Hook) {
	s, g, failure := p.s, p.s.Goal, goal.Failure{Type: h.Reason, Message: h.Text}
	if h.Agent != "" {
		p.subagentStopped(h)
		return
	}
	watched := s.Turn.Watched(p.now)
	s.Turn.End()
	p.endIfWindingDown()
	switch limit := failure.Limit(s.Seen.Reset, p.facts.Zone, p.now); {
	case !g.Is(goal.Active):
		p.record(s.Mail.CycleCutShort(note.EndedInError.With(failure.Summary()), p.now))
	case !p.steers():
	case limit.IsLimit:
		p.usageLimited(limit.Reset)
	case !watched && g.NoteFailure(failure):
		p.leaveBrokenConversation(failure)
	default:
		if g.Outage == nil {
			p.log(EntryOutage, note.OutageBegan.With(failure.Summary()))
		}
		p.holdOff(g.Retry(failure, s.Settings.Interval(), p.now), alert.API)
	}
}

func (p *pass) usageLimited(reset *time.Time) {
	if !p.s.Goal.HeldFor(note.UsageLimit) {
		p.log(EntryLimit, note.LimitReached.With())
	}
	p.holdOff(p.s.Goal.AwaitReset(reset, p.s.Settings.Interval(), p.now), alert.API)
}

// interrupted gives the operator the floor.
func (p *pass) interrupted(why note.Kind) {
	s, g := p.s, p.s.Goal
	s.Turn.End()
	p.record(s.Mail.CycleCutShort(why.With(), p.now))
	if p.endIfWindingDown(); g.Is(goal.Active) {
		s.Launch.End()
		p.holdOff(g.Interrupt(why.With(), p.now), alert.Interrupted)
	}
}

// endedUnseen closes a turn that the client is known to have left, although no hook said so.
func (p *pass) endedUnseen() {
	switch s, g := p.s, p.s.Goal; {
	case s.Turn.Phase != turn.Running:
	case s.Seen.Last == record.EndedInError:
		p.turnFailed(Hook{Reason: s.Seen.Error})
	case s.Turn.Stage == turn.Prompted:
		// The client drops such a prompt, and the brief with it.
		g.LoseBrief()
		p.interrupted(note.EndedEarly)
		s.Seen.CycleDropped()
	default:
		s.Turn.End()
		p.record(s.Mail.CycleEndedUnseen(note.EndedUnanswered.With(), p.now))
		if g.Is(goal.HandingOver) {
			p.endGoal(g.Why)
		} else if g.Is(goal.Active) {
			g.LoseBrief()
			p.log(EntrySession, note.EndedWithNoHook.With())
			p.judge(Hook{})
		}
	}
}
