package policy

import (
	"github.com/hookmgr/hookmgr/policy/approval"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/settings"
	"github.com/hookmgr/hookmgr/policy/shift"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// maxRevivals is how often in a row a worker is revived before its task gets a fresh one.
const maxRevivals = 3

// SendBack answers a worker's claim that did not hold, with the text for the model.
type SendBack struct {
	Claim *shift.Claim
	Text  string
}

// Dismiss drops a goal that hookmgr gave, once its session is no longer needed.
type Dismiss struct{}

// These follow the answer.
type (
	// Advance has a shift look at a worker that has changed.
	Advance struct{ Shift string }
	// StartShift is the operator's order for a shift on a plan.
	StartShift shift.Request
)

func (Advance) effect()    {}
func (StartShift) effect() {}

// followShift takes over what the operator has changed for the whole shift, and what the other workers have left of its budget.
func (p *pass) followShift() {
	s, w, g := p.s, p.s.Worker, p.s.Goal
	if w == nil || g == nil || s.AwaitsClient() {
		return
	}
	// A hook that was killed looks like an early Esc, and nobody takes the floor in a client that is gone.
	if g.FloorUnused(p.now) && g.Hold.Why.Has(note.EndedEarly) || g.HeldFor(note.OperatorsFloor) && !s.Running() {
		g.LiftHold(p.now)
	}
	whole := p.facts.Shift(w.Shift)
	if whole == nil {
		return
	}
	if s.Settings.Budget = whole.BudgetFor(s.Journal()); w.Revision == whole.Revision {
		return
	}
	w.Revision, s.Settings.Reserve = whole.Revision, whole.Limits.Reserve
	g.SetEnd(&grammar.End{At: whole.Until})
	switch held := whole.HoldsWorkers(); {
	case held && g.Is(goal.Active):
		p.pauseGoal(note.ShiftPaused.With())
	case held:
	case g.Why.Kind == note.ShiftPaused:
		p.endPause()
	case g.WindsDown() || g.Is(goal.Ended):
		if p.canGoOn() == nil {
			p.activate()
		}
	}
}

// handIn takes a worker's closing line as a claim, which its shift answers. Nothing is spent until then.
func (p *pass) handIn(h Hook) {
	s := p.s
	word, summary := goal.ClosingLine(h.Text)
	if s.Worker == nil || word == "" || !s.Goal.Is(goal.Active, goal.Closing) || s.Turn.Cause.Foreign() ||
		len(h.Background) > 0 && s.Turn.SubagentsRun() || len(s.Mail.Instructions()) > 0 {
		return
	}
	s.Worker.Claim = &shift.Claim{Word: word, Summary: summary, At: p.now}
	s.Goal.Evidence.EndCycle(h.Evidence.content())
	s.Goal.LiftHold(p.now)
	p.save(Durable, true)
	p.log(EntryHeld, note.HeldOff.Because(s.Worker.Claim.Why()))
	p.endIfWindingDown()
}

func (e SendBack) apply(p *pass) {
	s := p.s
	if s.Worker == nil || s.Goal == nil || !s.Worker.Claim.Same(e.Claim) {
		return
	}
	s.Worker.Withdraw()
	s.Goal.CheckFailed(e.Text)
	p.save(Durable, true)
	Tick{}.apply(p)
}

func (Dismiss) apply(p *pass) {
	s := p.s
	if s.Goal.Stands() && s.Running() {
		p.standDown(note.NotNeeded.With(), &p.now, false)
	}
	if s.Goal != nil {
		p.log(EntryEnded, note.GoalEnded.Because(note.Dismissed.With()))
	}
	p.record(s.Mail.Abandon(note.Dismissed.With(), p.now))
	p.record(s.Mail.DropInstructions(note.GoalEndedFirst, p.now))
	p.dropGoal()
	s.Requests = approval.List{}
	p.save(Durable, true)
	p.save(Forget, !s.Running())
}

// WorkerReport is how a session stands for its shift. It is nil for one that is no worker, or has had its goal turned off.
func (s *Session) WorkerReport() *shift.Report {
	if s == nil || s.Worker == nil || s.Goal == nil {
		return nil
	}
	g := s.Goal
	r := &shift.Report{Spent: g.Spent, Price: s.Meter.Price(), Unbilled: s.Meter.Unread, Quota: s.Meter.Quota, Claim: s.Worker.Claim, Asks: s.HasParkedRequest(), Away: s.Requests.Away}
	if s.Client.Process.PID != 0 {
		r.Session = s.ID
	}
	switch state := s.State(); {
	case state == Ended:
		r.Stopped = new(g.Why)
	case g.HeldFor(note.NoProgress):
		r.Stopped = new(g.Hold.Why)
	case state == Gone && s.Turn.Exit.ByOperator() && s.Turn.Exit != turn.Cleared:
		r.Stopped = new(s.WhyGone())
	case s.Place.Removed:
		r.Lost = new(note.TreeRemoved.With(s.Place.Tree))
	case state == Gone && s.Launch.Pending == nil && (r.Session == "" || s.Settings.Revive == nil || s.Launch.Revivals != nil && s.Launch.Revivals.Count >= maxRevivals):
		r.Lost = new(note.KeepsCrashing.With())
	case state != Working && state != Idle:
		r.Waits = new(s.Reason())
	}
	return r
}

// orderShift passes on the operator's order for a shift on a plan.
func (p *pass) orderShift(c grammar.PlanShift, dir string) {
	request := shift.Request{Dir: dir, Plan: c.Plan, AnyOrder: c.AnyOrder, Branch: c.Branch, Check: c.Check, Setup: c.Setup, Options: shift.Options{
		Workers: c.Workers, Until: c.Until, Mode: caller.Mode(c.Mode), Model: c.Model, Zone: p.s.Zone,
	}}
	for _, limit := range c.Limits {
		request.Options.Limits.Set(limit, settings.Spent{})
	}
	p.do(StartShift(request))
}

// shiftHere is the standing shift of the session's checkout, or nil.
func (p *pass) shiftHere() *shift.Shift {
	for _, s := range p.facts.Shifts() {
		if s.Stands() && s.Site.Project == p.facts.Real(p.s.Place.Checkout) {
			return s
		}
	}
	return nil
}
