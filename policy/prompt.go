package policy

import (
	"strings"

	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/turn"
	"github.com/hookmgr/hookmgr/policy/words"
)

func (p *pass) promptSubmitted(h Hook) {
	s := p.s
	command, isCommand := caller.CommandIn(h.Text)
	scheduled, forGoal := s.Schedule.Has(h.Text)
	switch ticket := words.TicketIn(h.Text); {
	case h.Agent != "":
	case isCommand:
		s.Token = command.Token(p.now)
	case words.IsWake(h.Text):
		p.wakeArrived(h.Text)
	case ticket != nil:
		p.launchArrived(*ticket, h.Previous)
	case strings.HasPrefix(h.Text, "Your claude.ai usage limit has reset"):
		p.usageLimitOver()
	case forGoal && !p.goalRuns():
		p.block(note.ScheduleDropped.With())
	case !words.IsNotification(h.Text) && !scheduled:
		s.Schedule.Expect(h.Text)
		p.operatorPrompted()
	case s.Turn.Phase == turn.Running:
	case !forGoal && !words.IsTaskNews(h.Text), s.StandDown != nil && s.Turn.Cause.Foreign():
		p.beginTurn(turn.ByPeer, turn.Prompted)
	default:
		if why := p.reasonToHalt(h); why.Kind != "" {
			p.block(note.NotificationDropped.Because(why))
		} else {
			p.beginTurn(turn.ByClient, turn.Prompted)
		}
	}
}

// goalRuns reports whether work on the goal may spend now.
func (p *pass) goalRuns() bool {
	p.enforceLimits()
	return p.s.Goal.Is(goal.Active) && (p.s.Hold() == nil || p.s.Hold().Why.Kind == note.BackgroundWork)
}

func (p *pass) operatorPrompted() {
	s, g := p.s, p.s.Goal
	p.enforceLimits()
	p.endIfWindingDown()
	remark := g.HeldFor(note.OperatorsFloor) || s.Turn.Remark && s.Turn.Phase == turn.Running
	p.beginTurn(turn.ByOperator, turn.Prompted)
	s.Turn.NoteRemark(remark)
	s.Turn.CloseDialogs()
	s.Mail.NewChain()
	s.Worker.Withdraw()
	p.operatorTookOver()
	p.introduceMail()
	p.operatorSpoke()
	if g.Is(goal.Active) {
		g.LiftHold(p.now)
		p.brief()
	}
}

// operatorTookOver makes what follows the end of a goal the operator's own work.
func (p *pass) operatorTookOver() {
	p.sayStandDown()
	p.s.StandDown = nil
}

// sayStandDown corrects the brief that is still in the model's context. It goes with a request that is made anyway.
func (p *pass) sayStandDown() {
	if p.s.StandDown.Tell() {
		p.say(words.Released)
	}
}

func (p *pass) operatorSpoke() {
	p.s.Requests.Away = false
	if s := p.s; s.Goal.Stands() {
		s.Goal.HearOperator(p.now)
		s.Alerts.Clear(alert.State, alert.Agent, alert.Ended)
	}
}

// usageLimitOver lets the client go on by itself, unless the work was stopped meanwhile.
func (p *pass) usageLimitOver() {
	p.enforceLimits()
	s, paused := p.s, p.s.Goal.Is(goal.Paused)
	stopped := paused || s.StandDown != nil
	if own := s.Turn.Cause == turn.ByOperator && (paused || !s.StandDown.Halts(p.now)); s.Obstacle() != nil || stopped && !own {
		p.block(note.StoppedMeanwhile.With())
	} else {
		p.beginTurn(turn.ByClient, turn.Prompted)
	}
}

// vouch says which parts of a wake are the operator's, by hookmgr's own record of what is on its way.
func (p *pass) vouch(prompt string, marks []string) {
	s := p.s
	briefs := words.StatesOperatorsBrief(prompt) && s.Turn.Stage == turn.Woken && s.Goal.Is(goal.Active) && !s.Goal.ByAgent
	if ids := s.Mail.OperatorsInWake(marks); briefs || len(ids) > 0 {
		p.say(words.Vouch(briefs, ids))
	}
}

// wakeArrived lets a wake through unless something has overtaken it on its way.
func (p *pass) wakeArrived(prompt string) {
	s, t, marks := p.s, &p.s.Turn, words.Marks(prompt)
	p.enforceLimits()
	stale := words.StatesGoal(prompt) && (!s.Goal.Is(goal.Active) || s.Obstacle() != nil) ||
		t.Stage == turn.Woken && t.Cause == turn.ByGoal && !s.Goal.Live() || s.Mail.Overtaken(marks, p.door())
	if !stale {
		p.vouch(prompt, marks)
	}
	s.Mail.WakeArrived(marks, stale)
	switch {
	case stale:
		if !s.Goal.Stands() {
			p.record(s.Mail.DropInstructions(note.GoalEndedFirst, p.now))
		}
		p.settleMail()
		p.block(note.WakeDropped.With())
		if t.Stage == turn.Woken {
			t.End()
		}
		s.Goal.LoseBrief()
		p.ringIfWanted()
	case t.Phase != turn.Running:
		p.beginTurn(turn.ByClient, turn.Prompted)
	default:
		t.Reach(turn.Woken, turn.Prompted)
	}
}
