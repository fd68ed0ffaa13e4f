package hookrt

import (
	"cmp"
	"errors"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/words"
	"github.com/hookmgr/hookmgr/statefile"
)

// Follow carries out the effects that come after the answer. No lock is held, so that no hook waits on a command.
func (p Pass) Follow(res Result) {
	// The snapshot comes before the ring that sets the agent to work.
	for _, start := range policy.EffectsOf[policy.RecordStart](res.Outcome) {
		p.record(res.Session, start)
	}
	p.ring(res)
	p.slowEffects(res)
}

func (p Pass) record(s *policy.Session, effect policy.Effect) {
	p.fault(s, "the journal cannot be written", p.Do(s, effect))
}

func (p Pass) ring(res Result) {
	for _, ring := range policy.EffectsOf[policy.Ring](res.Outcome) {
		p.fault(res.Session, "the doorbell cannot be rung", p.Do(res.Session, ring))
	}
}

func (p Pass) slowEffects(res Result) {
	p.recordOutcome(res)
	p.sendAlerts(res)
	for _, effect := range res.Effects {
		switch e := effect.(type) {
		case policy.CopyHandover, policy.Launch:
			if err := p.Do(res.Session, e); err != nil {
				p.report(res.Session, policy.Done{Effect: e, Err: err})
			}
		case policy.Advance:
			p.fault(res.Session, "the shift cannot be advanced", p.Do(res.Session, e))
		case policy.PostReply:
			p.postReply(res, e)
		}
	}
}

// recordOutcome comes before the alerts, which may bring the operator to the report.
func (p Pass) recordOutcome(res Result) {
	s := res.Session
	for _, cycle := range policy.EffectsOf[policy.RecordCycle](res.Outcome) {
		p.record(s, cycle)
	}
	for _, entry := range policy.EffectsOf[policy.Log](res.Outcome) {
		if g := cmp.Or(s.Goal, cmp.Or(s.TurnedOff, &policy.TurnedOff{}).Goal); entry.Kind == policy.EntryEnded && g != nil {
			p.record(s, policy.RecordEnd{Since: g.Started})
		}
	}
}

func (p Pass) sendAlerts(res Result) {
	alerts := policy.EffectsOf[policy.SendAlert](res.Outcome)
	if len(alerts) == 0 {
		return
	}
	notices := make([]alert.Notice, len(alerts))
	for i, a := range alerts {
		notices[i] = res.voice.Notice(alert.Alert(a))
	}
	p.Announce(notices, func() {
		for _, a := range alerts {
			// A session that has been forgotten resends nothing.
			if _, err := p.Commit(res.Session.ID, policy.Done{Effect: a}); !errors.Is(err, statefile.ErrUnknown) {
				p.fault(res.Session, "an alert cannot be recorded as sent", err)
			}
		}
	})
}

// postReply takes a reply to the session that its asker's client runs now.
func (p Pass) postReply(res Result, e policy.PostReply) {
	s, facts, to := res.Session, res.voice.Facts, e.To
	if link, known := facts.Registered(e.Client); known && facts.Alive(e.Client) {
		to = link.Session
	}
	message := mail.Reply(e).Message(words.Reply(res.voice.Receipt(e.Receipt)), s.Agent())
	posted, err := p.Commit(to, policy.Post{Message: message})
	if err == nil {
		p.ring(posted)
		err = posted.Err
	}
	if err == nil || errors.Is(err, statefile.ErrUnknown) {
		p.report(s, policy.Done{Effect: e})
	} else {
		p.fault(s, "an answer cannot be posted yet", err)
	}
}

// report tells the policy how an effect went.
func (p Pass) report(s *policy.Session, done policy.Done) {
	_, err := p.Apply(s.ID, done)
	p.fault(s, "an effect cannot be recorded", err)
}
