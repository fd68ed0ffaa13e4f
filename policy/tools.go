package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/approval"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/guard"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/turn"
	"github.com/hookmgr/hookmgr/policy/words"
)

func (p *pass) toolCalled(h Hook) {
	s := p.s
	if h.Agent == "" {
		if p.answered(); s.Goal.Live() && s.Turn.BeginBatch() {
			s.Handovers.Rebase(p.handoverDigest)
		}
	}
	if s.Goal != nil {
		s.Goal.Evidence.Start(h.Evidence.content())
	}
	for _, call := range h.Calls {
		switch forbidden := p.guard().Forbids(call); {
		case forbidden && p.operatorDecides():
			p.out.Answer.Ask = true
			p.tell(note.GuardAsks.With())
		case forbidden:
			p.out.Answer.Deny = words.Guard
			p.log(EntryRefused, note.CallRefused.With(call.Tool))
		case s.Worker != nil && s.Goal.Live() && call.Tool == "Bash" && s.Worker.Check != "" && strings.TrimSpace(call.Subject) == s.Worker.Check:
			// No allow rule can say this: the client reads a * in one as a pattern, and matches none to a loop or a pipe.
			p.out.Answer.Allow = true
		case s.Goal.Stands():
			p.out.Answer.Deny = p.ruledOut(h, call)
		}
		if call.Schedules() {
			s.Schedule.Add(call.Subject, s.Goal.Live())
		}
	}
}

// operatorDecides reports whether the operator is watching, in a mode where they answer dialogs.
func (p *pass) operatorDecides() bool {
	s := p.s
	return s.Turn.Watched(p.now) && !s.Client.Headless && s.Mode != caller.ModeBypass && s.Mode != caller.ModeDontAsk && !p.facts.Nested(s.Client.Process)
}

func (p *pass) guard() guard.Guard {
	s := p.s
	g := guard.Guard{Own: p.facts.Own(), Place: s.Place, ConfigDir: s.Client.ConfigDir, Real: p.facts.Real}
	if g.UnderGoal = s.Goal.Stands(); g.UnderGoal {
		g.RulesFile = p.config().Rules.From
	}
	return g
}

// ruledOut returns the reason to deny a call that the operator's settings rule out.
func (p *pass) ruledOut(h Hook, call turn.Call) string {
	s, set := p.s, &p.s.Settings
	p.revertHands()
	switch away := s.Goal.Live() && !s.Turn.Watched(p.now); {
	case call.Tool == approval.QuestionTool && away && !set.QuestionsWait:
		p.log(EntryQuestion, note.Verbatim.With(call.Subject))
		p.keepQuestion(h)
		return words.Declined
	case call.Tool == "EnterPlanMode" && away && !set.PermissionsWait:
		p.log(EntryDenied, note.PlanModeDenied.With())
		return words.NoPlan
	case set.Hands != nil && !set.Hands.On && p.config().UsesScreen(call.Tool):
		p.log(EntryDenied, note.ScreenDenied.With(call.Tool))
		return words.HandsOff
	case set.MaxWorkers != nil && !s.Turn.AdmitSubagent(call.Tool, *set.MaxWorkers, p.now):
		p.log(EntryDenied, note.WorkerDenied.With(call.Tool).Of(int64(*set.MaxWorkers)))
		return words.Workers(*set.MaxWorkers)
	}
	return ""
}

func (p *pass) revertHands() {
	if set := &p.s.Settings; set.RevertHands(p.now) {
		p.log(EntrySession, note.HandsReverted.With(plain.OnOff(set.Hands.On)))
	}
}

func (p *pass) batchFinished(h Hook) {
	s, g := p.s, p.s.Goal
	s.Turn.CloseDialog(h.Agent)
	p.callsFinished(h)
	p.countRequest(h)
	if h.Agent == "" {
		p.answered()
		if s.Turn.EndBatch(); g.Live() && slices.ContainsFunc(h.Calls, turn.Call.MayWrite) {
			p.confirmHandover()
		}
	}
	p.enforceLimits()
	switch why := p.reasonToHalt(h); {
	case why.Kind != "":
		p.halt(h, why)
		if g.Is(goal.Closing) {
			p.ringIfWanted()
		}
	case g.Is(goal.Active) && p.brake(h), h.Agent != "":
	case g.WindsDown():
		p.windDown(h)
	case g.Is(goal.Active):
		p.guideTurn()
	default:
		p.sayStandDown()
	}
}

// guideTurn says what cannot wait for the next stop.
func (p *pass) guideTurn() {
	s, g := p.s, p.s.Goal
	if s.Context.NewStep() {
		p.log(EntryContext, note.ContextReading.With(clock.Tokens(*s.Context.Tokens)))
	}
	if p.steers() {
		if g.Briefed == 0 {
			p.brief()
		}
		p.deliver(s.Mail.Instructions(), turn.Answered)
		p.askHandover()
	}
}

// callDenied records a denial in auto mode, which opens no dialog.
func (p *pass) callDenied(h Hook) {
	if p.s.Goal.Stands() && len(h.Calls) > 0 {
		p.log(EntryDenied, note.ClientDenied.With(redact.Line(h.Calls[0].Tool+": "+h.Calls[0].Subject, 185), h.Reason))
	}
}

func (p *pass) dialogOpened(h Hook) {
	s := p.s
	switch what, refusable := turn.DialogFor(h.Calls, h.Text); {
	case refusable && len(h.Calls) > 0 && p.permissionAsked(h, what):
	// A request for input cannot be parked: the call that it belongs to ends with it.
	case s.Goal.Live() && refusable && !s.Turn.Watched(p.now) && (s.Settings.PermissionsDeny || s.Settings.Parks() && len(h.Calls) == 0 && !s.Client.Headless):
		p.log(EntryDenied, note.DialogDeclined.Because(what))
		p.out.Answer.Deny = words.Permission
	case !s.Client.Headless:
		// `claude -p` shows no dialog, and refuses by itself.
		s.Turn.OpenDialog(h.Agent, what, "", p.now)
		p.remindOfDialog()
	}
}

// remindOfDialog leaves out those that a hook holds, which have had their alert and end by themselves.
func (p *pass) remindOfDialog() {
	dialogs := p.s.Turn.Dialogs
	if i := slices.IndexFunc(dialogs, func(d turn.Dialog) bool { return d.Request == "" }); i >= 0 && p.s.Goal.Live() {
		reminder, due := dialogs[i].Reminder(p.now)
		p.alert(alert.Dialog, fmt.Sprint(dialogs[i].What.Error(), due.UnixNano()), reminder)
	}
}

func (p *pass) subagentStopped(h Hook) {
	if h.Agent != "" {
		p.s.Turn.StopSubagent(h.Agent, h.AgentTranscript, p.now)
		if p.meterSubagents(); p.s.Goal != nil {
			p.s.Goal.Evidence.EndAgent(h.Agent)
		}
	}
}
