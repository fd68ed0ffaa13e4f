package policy

import (
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
)

const (
	retryGap = time.Minute
	// lastingTries is how often an error that will not pass by itself is tried at the short gap.
	lastingTries = 3
	// outageAlert is how long an outage lasts before the operator hears of it.
	outageAlert = 15 * time.Minute
)

func (p *pass) turnFailed(h Hook) {
	s, g := p.s, p.s.Goal
	if h.Agent != "" {
		p.workerStopped(h)
		return
	}
	p.endTurn()
	// The client follows an error's first sentence with advice for someone at the keyboard.
	first, _, _ := strings.Cut(strings.TrimPrefix(h.Text, "API Error: "), ". ")
	what := excerpt(strings.TrimSuffix(h.Reason+": "+first, ": "), 160)
	if g.is(Closing) {
		p.endGoal(g.Why)
	}
	if !g.is(Active) {
		p.failOpenMail("the turn ended in an error (" + what + ")")
		return
	}
	if g.held(HoldFloor, HoldRollover) {
		return
	}

	limit := clock.Limit{}
	if h.Reason == "rate_limit" || h.Reason == "billing_error" || h.Reason == "unknown" {
		limit = clock.ParseLimit(h.Text, p.now, p.facts.Zone)
	}
	if s.Seen != nil && s.Seen.Reset != nil {
		limit = clock.Limit{IsLimit: true, Reset: s.Seen.Reset}
	}
	if limit.IsLimit {
		p.usageLimited(limit.Reset)
		return
	}

	if g.Outage == nil {
		g.Outage = &Outage{Since: p.now}
		p.log(EntryOutage, "the API failed: %s", what)
	}
	g.Outage.Tries++
	if transient(h.Reason, h.Text) {
		p.retryTransient(what)
	} else {
		p.retryLasting(h.Reason, what)
	}
}

// transient reports whether an error passes by itself. A dropped connection can come under any type.
func transient(kind, message string) bool {
	switch kind {
	case "server_error", "overloaded", "rate_limit", "max_output_tokens":
		return true
	}
	message = strings.ToLower(message)
	for _, sign := range [...]string{"connection error", "unable to connect", "econn", "socket", "timed out", "network"} {
		if strings.Contains(message, sign) {
			return true
		}
	}
	return false
}

// nextTry is the earliest time that keeps tries a minute apart.
func (p *pass) nextTry() time.Time {
	if last := p.s.Goal.LastTry; last != nil && !last.After(p.now) && !p.passed(*last, retryGap) {
		return last.Add(retryGap)
	}
	return p.now
}

func (p *pass) retryTransient(what string) {
	outage, due := p.s.Goal.Outage, p.now
	if outage.Lasting = 0; outage.Tries > 1 {
		due = p.nextTry()
	}
	p.hold(HoldRetry, &due, "the API failed (%s)", what)
	if p.now.Sub(outage.Since) >= outageAlert {
		p.alert(TopicAPI, "outage", "the API has been failing since %s (%s). It is tried once a minute.", p.clock(outage.Since), what)
	}
}

func (p *pass) retryLasting(kind, what string) {
	outage := p.s.Goal.Outage
	if outage.Lasting++; outage.Lasting <= lastingTries {
		p.hold(HoldRetry, new(p.nextTry()), "the API refused (%s)", what)
		return
	}
	every := p.s.Options.every()
	p.hold(HoldRetry, new(p.now.Add(every)), "the API keeps refusing (%s)", what)
	p.alert(TopicAPI, kind, "the API keeps refusing, and that needs you (%s). It is tried every %s.", what, clock.Length(every))
}

func (p *pass) usageLimited(reset *time.Time) {
	if !p.s.Goal.held(HoldLimit) {
		p.log(EntryLimit, "a usage limit was reached")
	}
	if reset == nil {
		every := p.s.Options.every()
		p.hold(HoldLimit, new(p.now.Add(every)), "a usage limit was reached, with no reset time")
		p.alert(TopicAPI, "limit", "a usage limit was reached, with no reset time. It is tried every %s.", clock.Length(every))
		return
	}
	due := *reset
	if !due.After(p.now) {
		due = p.nextTry()
	}
	p.hold(HoldLimit, &due, "a usage limit lasts until %s", p.clock(*reset))
	p.s.Goal.Hold.Stated = reset.After(p.now)
	p.alert(TopicAPI, "limit", "a usage limit was reached. Work goes on at %s.", p.clock(due))
}

// resetRecorded takes the exact reset time from the transcript, which can come after the hook.
func (p *pass) resetRecorded(reset time.Time) {
	p.s.Seen.Reset = &reset
	if g := p.s.Goal; g.is(Active) && g.held(HoldRetry, HoldLimit) && p.s.Turn.Phase != Running && !g.Hold.Due.Equal(reset) {
		p.usageLimited(&reset)
	}
}

func (p *pass) outageOver() {
	g := p.s.Goal
	if g.Outage != nil {
		p.log(EntrySession, "the API answers again after %s", clock.Length(p.now.Sub(g.Outage.Since)))
	}
	if g.Outage = nil; g.held(HoldRetry, HoldLimit) {
		g.Hold = nil
	}
	p.calm(TopicAPI)
}
