package policy

import (
	"slices"

	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// alert says something once, until its key changes or it no longer holds.
func (p *pass) alert(topic alert.Topic, key string, n note.Note) {
	if p.s.Worker != nil && slices.Contains([]alert.Topic{alert.Stuck, alert.Ended, alert.Gone, alert.Launch, alert.Parked}, topic) {
		// Its shift deals with these, and sums them up.
		return
	}
	if a, news := p.s.Alerts.Raise(topic, key, n, p.now); news && a.Unsent {
		p.log(EntryAlert, n)
		p.do(SendAlert(a))
	}
}

// alertHolds reports whether the state still calls for an alert. The other topics are cleared by an event.
func (p *pass) alertHolds(topic alert.Topic) bool {
	switch s, t := p.s, &p.s.Turn; topic {
	case alert.Dialog:
		return len(t.Dialogs) > 0
	case alert.Parked:
		return s.HasParkedRequest()
	case alert.Gone:
		return !s.Running()
	case alert.Interrupted:
		return s.Running() && s.Goal.HeldFor(note.OperatorsFloor)
	case alert.Held:
		return len(s.Mail.Held("")) > 0
	case alert.Hung:
		return t.Phase == turn.Running && t.Quiet(hookSilence, p.now)
	case alert.Doorbell:
		return t.Phase == turn.AtRest && t.Bell.Ring != nil
	case alert.Stuck:
		return s.Goal.Stuck()
	case alert.Finished:
		return s.Goal.Finished()
	case alert.Obstacle:
		return s.Obstacle() != nil
	}
	return true
}

// resendAlerts sends what a process committed and did not live to send.
func (p *pass) resendAlerts() {
	for _, a := range p.s.Alerts {
		if a.Unsent && clock.Passed(record.Lag, a.At, p.now) {
			p.do(SendAlert(a))
		}
	}
}

// showAlerts puts alerts on the session's terminal: in this answer if it can, else by the doorbell.
func (p *pass) showAlerts() {
	s := p.s
	s.Alerts.Keep(p.alertHolds)
	switch {
	case !s.Running():
		s.Alerts.Show()
	case p.onScreen:
		shown := s.Alerts.Show()
		for _, n := range shown {
			p.tell(note.Notice.Because(n))
		}
		if len(shown) > 0 && !p.config().NoTerminal {
			p.out.Notify = shown
		}
	case len(EffectsOf[SendAlert](*p.out)) > 0 && s.Turn.Bell.Watched && s.Alerts.Unshown():
		p.ring()
	}
}

func (r Recovered) apply(p *pass) {
	r.Then.apply(p)
	kind := note.LostAlert
	if r.Restored {
		kind = note.RestoredAlert
	}
	p.alert(alert.State, r.KeptAs, kind.With(r.Cause, r.KeptAs))
}
