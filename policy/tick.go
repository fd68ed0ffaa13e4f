package policy

import (
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
)

// hookSilence is how long a running turn goes without a sign before its hook entries are checked.
const hookSilence = 2 * time.Minute

func (Look) apply(p *pass) {
	p.catchUp(true)
	if ring := p.s.Bell.Ring; len(p.deliverable()) > 0 && (ring == nil || p.passed(ring.Last, settleTime)) {
		p.ringIfWanted()
	}
	p.out.Forget = p.expired()
}

func (Tick) apply(p *pass) {
	s := p.s
	p.resendAlerts()
	p.catchUp(false)
	if s.Turn.Phase == Exited {
		if s.Turn.Exit != "clear" && s.Turn.Exit != exitMoved || p.passed(s.Since, settleTime) {
			p.reportGone()
		}
		p.revive()
		p.out.Forget = p.expired()
		return
	}
	if s.Goal.live() {
		p.remindOfDialog()
		p.remindOfFloor()
		p.noticeHang()
	}
	if !p.wanted() {
		// Reading the settings costs more than the rest of a tick, so a long wait checks them now and then.
		if s.Goal.is(Active) && s.Turn.Phase == AtRest && p.passed(s.Turn.Heard, hookSilence) && p.now.Minute()%5 == 0 {
			p.noticeMissingHooks()
		}
		return
	}
	if s.Goal.live() && !p.noticeMissingHooks() && s.unanswered(p.now) {
		p.alert(TopicBell, "", "the session has not answered its doorbell since %s. Type anything in it; `hookmgr doctor` looks for the cause.",
			p.clock(s.Bell.Ring.First))
	}
	p.ringIfWanted()
}

// catchUp takes in all that has happened with no hook. Unless it is thorough, it asks the client only
// where the answer can change a decision.
func (p *pass) catchUp(thorough bool) {
	s := p.s
	p.observe()
	p.noticeDeath()
	uncertain := (s.Turn.Phase == Running || len(s.Workers) > 0) && p.passed(s.Turn.Heard, settleTime) || len(s.Dialogs) > 0
	if s.Turn.Phase != Exited && (thorough || uncertain && !s.Plain()) {
		status := p.activity()
		p.reconcileDialogs(status)
		p.noticeSilentEnd(status)
	}
	p.enforceLimits()
	p.settleMail()
}

// activity asks the client what it is doing, and takes the session's name from the answer.
func (p *pass) activity() Status {
	activity := p.facts.Activity(p.s)
	keep(&p.s.Name, excerpt(activity.Name, 60))
	return activity.Status
}

func (p *pass) noticeHang() {
	s := p.s
	if s.Turn.Phase != Running || len(s.Dialogs) > 0 || !p.passed(s.Turn.Heard, hookSilence) {
		return
	}
	if p.noticeMissingHooks() || p.now.Sub(s.Turn.Heard).Abs() < s.Options.every() {
		return
	}
	what := "The model has not answered"
	if s.Seen != nil && len(s.Seen.Open) > 0 {
		what = "The " + s.Seen.Open[0].Name + " tool hangs"
	}
	p.alert(TopicHung, "", "no sign of work for %s. %s, or a dialog holds it.", clock.Length(p.now.Sub(s.Turn.Heard).Abs()), what)
}

// noticeMissingHooks reports whether the entries that a managed session had have left its settings.
func (p *pass) noticeMissingHooks() bool {
	if !p.s.Goal.InSettings || !p.facts.Settings(p.s).HooksOff {
		p.calm(TopicHooks)
		return false
	}
	p.alert(TopicHooks, "", "hookmgr's hooks were removed or disabled, so nothing keeps the goal going. Run `hookmgr doctor` in %s.", p.s.Project)
	return true
}
