package policy

import (
	"time"

	"github.com/hookmgr/hookmgr/policy/meter"
	"github.com/hookmgr/hookmgr/policy/note"
)

func (p *pass) readMeter() {
	if p.s.Goal != nil {
		p.s.TakeReading(p.facts.Reading(p.s.ID), p.now)
	}
}

// TakeReading gives the goal what the status line has been told. Its last requests are billed after its end.
func (s *Session) TakeReading(r *meter.Reading, now time.Time) {
	if spent := s.Meter.Take(r, s.Goal.Live(), now); s.Goal.Live() || s.StandDown != nil {
		s.Goal.SpendMoney(spent)
	}
}

// readingBehind reports whether a limit that is set needs a newer reading.
func (p *pass) readingBehind() bool {
	s := p.s
	return s.Goal.Live() && s.Settings.Metered() && s.Meter.Behind(s.Settings.Budget.MoneyLeft(s.Goal.Spent))
}

// checkMetered refuses a limit that could not be enforced.
func (p *pass) checkMetered(needsQuota bool) error {
	switch r := p.facts.Reading(p.s.ID); {
	case p.s.Client.Headless:
		return note.ScriptHasNoReadings.With()
	case r == nil:
		return note.NeedsStatusLine.With()
	case needsQuota && r.Quota == nil && r.Cost > 0:
		return note.NeedsSubscription.With()
	}
	return nil
}
