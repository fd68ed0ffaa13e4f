package policy

import (
	"time"

	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// How long the records of a dead session are kept.
const (
	keepEmpty   = time.Hour
	keepManaged = 90 * 24 * time.Hour
)

func (p *pass) sessionStarted(h Hook) {
	s, g := p.s, p.s.Goal
	if h.Agent != "" {
		return
	}
	p.enforceLimits()
	switch {
	case !h.Wake:
		p.out.Answer.Watch = true
		s.Turn.Bell.Start(p.now)
		if s.Mail.Introduce(s.Mail.Introduced && h.Reason == "resume"); h.Reason == "compact" {
			p.compacted()
		}
	case h.Reason == "resume" && g.Stands():
		g.Restart(false)
		p.log(EntrySession, note.Resumed.With())
		// A revival brings its own prompt.
		if !s.Launch.Awaited(p.now) {
			p.wake(note.Restarted)
		}
	case h.Reason != "compact":
		p.wake(note.Restarted)
	}
}

func (p *pass) sessionEnded(h Hook) {
	if p.s.Turn.Exit == turn.Moved {
		return
	}
	if p.exited(turn.Exit(h.Reason)); p.s.Turn.Exit != turn.Cleared {
		p.reportGone()
	}
	p.save(Forget, p.s.Empty())
}

func (p *pass) exited(exit turn.Exit) {
	s := p.s
	if s.Worker != nil && !exit.ByOperator() && exit != turn.Retired {
		// A shutdown looks like any other exit, and only its shift or the operator ends a worker.
		exit = turn.Crashed
	}
	s.Turn.Leave(exit)
	s.Alerts.Clear(alert.Hooks)
	p.endIfWindingDown()
}

func (p *pass) reportGone() {
	if s := p.s; s.Goal.Is(goal.Active) && s.Turn.Exit != turn.Retired && !s.AwaitsClient() {
		p.alert(alert.Gone, "", note.GoneAlert.Because(s.WhyGone(), s.ID))
	}
}

// forgetIfExpired removes a dead session that has been kept long enough.
func (p *pass) forgetIfExpired() {
	s, keep := p.s, keepManaged
	if s.Empty() {
		keep = keepEmpty
	}
	p.save(Forget, !s.Running() && p.now.Sub(s.Turn.Heard) > keep && p.now.Sub(s.Since) > keep)
}
