package goal

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/redact"
)

const (
	retryGap = time.Minute
	// lastingTries is how often an error that will not pass by itself is tried at the short gap.
	lastingTries = 3
	// outageAlert is how long an outage lasts before the operator hears of it.
	outageAlert = 15 * time.Minute
)

// Outage is a run of turns that ended in an API error.
type Outage struct {
	Since time.Time `json:"since"`
	Tries int       `json:"tries"`
	// Lasting counts the latest tries whose error will not pass by itself.
	Lasting int `json:"lasting,omitempty"`
}

// Failure is the error that ended a turn, as the client gives it.
type Failure struct{ Type, Message string }

// Summary leaves out the advice for someone at the keyboard that follows an error's first sentence.
func (f Failure) Summary() string {
	first, _, _ := strings.Cut(strings.TrimPrefix(f.Message, "API Error: "), ". ")
	return redact.Line(strings.TrimSuffix(f.Type+": "+first, ": "), 160)
}

// Limit is what the error says of a usage limit. A reset that the transcript recorded is the exact one.
func (f Failure) Limit(recorded *time.Time, zone func(string) *time.Location, now time.Time) clock.Limit {
	switch {
	case recorded != nil:
		return clock.Limit{IsLimit: true, Reset: recorded}
	case f.Type == "rate_limit" || f.Type == "billing_error" || f.Type == "unknown":
		return clock.ParseLimit(f.Message, now, zone)
	}
	return clock.Limit{}
}

// transient reports whether an error passes by itself. A dropped connection or a server's fault can come under any type.
func (f Failure) transient() bool {
	message := strings.ToLower(f.Message)
	status, _ := strconv.Atoi(f.status())
	return slices.Contains([]string{"server_error", "overloaded", "rate_limit"}, f.Type) || status >= 500 || status == 408 ||
		status != 400 && slices.ContainsFunc(passingSigns, func(sign string) bool { return strings.Contains(message, sign) })
}

var passingSigns = []string{
	"connection error", "unable to connect", "econn", "socket", "timed out", "network", "overloaded", "internal server error", "malformed response",
}

// untilNextTry is the wait that keeps tries a minute apart.
func (g *Goal) untilNextTry(now time.Time) time.Duration {
	if g.LastTry == nil || g.LastTry.After(now) {
		return 0
	}
	return max(g.LastTry.Add(retryGap).Sub(now), 0)
}

// Retry holds the goal after an API error.
func (g *Goal) Retry(f Failure, every time.Duration, now time.Time) Outcome {
	why, wait := note.APIFailed.With(f.Summary()), g.untilNextTry(now)
	if g.Outage == nil {
		g.Outage = &Outage{Since: now}
	}
	outage := g.Outage
	if outage.Tries++; !f.transient() {
		if outage.Lasting++; outage.Lasting <= lastingTries {
			return g.hold(why, wait, now)
		}
		return g.hold(why.For(every), every, now).alert(f.Type, note.RefusalsAlert.With(f.Summary()).For(every))
	}
	if outage.Lasting = 0; outage.Tries == 1 {
		wait = 0
	}
	held := g.hold(why, wait, now)
	if now.Sub(outage.Since) < outageAlert {
		return held
	}
	return held.alert("outage", note.OutageAlert.With(f.Summary()).At(outage.Since))
}

// AwaitReset holds the goal until a usage limit ends. The reset is nil if it is unknown.
func (g *Goal) AwaitReset(reset *time.Time, every time.Duration, now time.Time) Outcome {
	if reset == nil {
		return g.hold(note.UsageLimit.With(), every, now).alert("limit", note.LimitAlert.With().For(every))
	}
	why, wait := note.UsageLimit.With().At(*reset), reset.Sub(now)
	if wait <= 0 {
		wait = g.untilNextTry(now)
		why = note.UsageLimit.With().For(wait)
	}
	return g.hold(why, wait, now).alert("limit"+reset.UTC().String(), note.LimitAlert.With().At(now.Add(wait)))
}

// APIAnswers ends the wait for the API, and returns the outage that is over, if there was one.
func (g *Goal) APIAnswers() (over *Outage) {
	if over, g.Outage = g.Outage, nil; g.AwaitsAPI() {
		g.Hold = nil
	}
	return over
}
