package policy

import (
	"cmp"
	"time"

	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/config"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/turn"
)

const (
	// hookSilence is how long a running turn goes without a sign before its hook entries are checked.
	hookSilence = 2 * time.Minute
	// tickAbsence is how old the last tick may be before cron counts as stopped.
	tickAbsence = 3 * time.Minute
)

// TicksStopped reports whether cron has stopped, or never ran.
func TicksStopped(last *time.Time, now time.Time) bool {
	return last == nil || now.Sub(*last) > tickAbsence
}

func (Look) apply(p *pass) {
	p.catchUp(true)
	if len(p.nextMail()) > 0 && !p.s.Turn.Bell.RangWithin(record.Lag, p.now) {
		p.ringIfWanted()
	}
	p.forgetIfExpired()
}

func (Tick) apply(p *pass) {
	s, t := p.s, &p.s.Turn
	p.resendAlerts()
	p.catchUp(false)
	if !s.Running() {
		if t.Exit != turn.Cleared && t.Exit != turn.Moved || clock.Passed(record.Lag, s.Since, p.now) {
			p.reportGone()
		}
		p.revive()
		p.forgetIfExpired()
		return
	}
	p.remindOfDialog()
	if s.Goal.FloorUnused(p.now) {
		p.alert(alert.Interrupted, "", note.FloorAlert.Because(s.Goal.Hold.Why).At(s.Goal.Hold.Since))
	}
	switch silent := t.Quiet(hookSilence, p.now); {
	case !s.Goal.Live():
	case t.Phase == turn.Running && t.Heard.After(p.now):
		// The clock has been set back, so the silence is timed afresh.
		t.Hear(p.now)
	case t.Phase == turn.Running:
		if quiet := p.now.Sub(t.Heard); silent && len(t.Dialogs) == 0 && !p.noticeMissingHooks() && quiet >= s.Settings.Interval() {
			p.alert(alert.Hung, "", note.HungAlert.With(s.Seen.OpenTool()).For(quiet))
		}
	case p.wanted():
		p.leaveLimitMenu()
		if !p.noticeMissingHooks() && t.IgnoresBell(p.now) {
			p.alert(alert.Doorbell, "", note.DoorbellAlert.With().At(t.Bell.Ring.First))
		}
	case silent && p.now.Minute()%5 == 0:
		// Reading the settings costs more than the rest of a tick, so a long wait checks them now and then.
		p.noticeMissingHooks()
	}
	p.ringIfWanted()
}

// catchUp takes in all that has happened with no hook. Unless it is thorough, it asks the client only
// where the answer can change a decision.
func (p *pass) catchUp(thorough bool) {
	s := p.s
	if s.Goal.Stands() {
		p.locate(s.Place.Project, s.Place.Cwd)
	}
	p.readTranscript()
	if s.Running() && !p.facts.Alive(s.Client.Process) && (p.facts.Sees(s.Client) || s.Turn.Quiet(keepManaged, p.now)) {
		p.exited(s.silentExit())
	}
	if s.Running() && (thorough || s.Turn.Uncertain(p.now) && !s.Empty()) {
		status, stopTime := p.askClient(), time.Duration(0)
		if s.Turn.ReconcileDialogs(status, p.now); s.Settings.DoneWhen != "" {
			stopTime = config.MaxDoneWhenTime
		}
		if s.Turn.EndedUnseen(status, s.Seen, stopTime, p.now) {
			p.endedUnseen()
		}
	}
	p.enforceLimits()
	p.reviewRequests()
	p.settleMail()
}

// noticeSleep keeps the time that the machine slept out of the work, and out of a silence.
func (p *pass) noticeSleep() {
	if s := p.s; s.Goal.Stands() {
		if slept := s.Goal.NoteSleep(p.facts.Slept()); slept > 0 {
			s.Turn.Sleep(slept, p.now)
			p.do(Log{Kind: EntrySession, Note: note.FellAsleep.With(), Spent: s.Goal.Spent, Asleep: slept})
			p.log(EntrySession, note.WokeUp.With().For(slept))
		}
	}
}

// askClient returns what the client says that it is doing, and takes the session's name from the answer.
func (p *pass) askClient() turn.Status {
	name, status := p.facts.Activity(p.s)
	p.s.Name = cmp.Or(redact.Line(name, 60), p.s.Name)
	return status
}

// noticeMissingHooks reports whether the entries that a managed session had have left its settings.
func (p *pass) noticeMissingHooks() bool {
	missing := p.s.Goal.InSettings && p.facts.Settings(p.s).HooksOff
	if missing {
		p.alert(alert.Hooks, "", note.HooksAlert.With(p.s.Place.Project))
	} else {
		p.s.Alerts.Clear(alert.Hooks)
	}
	return missing
}
