package wording

import (
	"cmp"
	"time"

	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/meter"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/handover"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// View is a managed session as the operator sees it, and a row of `status --json`.
type View struct {
	SessionID string       `json:"session_id"`
	Name      string       `json:"name"`
	Cwd       string       `json:"cwd"`
	Branch    string       `json:"branch"`
	Objective string       `json:"objective"`
	State     policy.State `json:"state"`
	Since     time.Time    `json:"since"`
	// Reason says why the session is in a state other than working.
	Reason  string     `json:"reason"`
	Until   *time.Time `json:"until"`
	NextDue *time.Time `json:"next_due"`

	ContextTokens *int64 `json:"context_tokens"`
	TriggerTokens *int64 `json:"trigger_tokens"`
	// FillRate is in tokens a minute, and CompactsAt when the trigger is reached at that rate.
	FillRate   *int64            `json:"fill_rate"`
	CompactsAt *time.Time        `json:"compacts_at"`
	Handover   *handover.Written `json:"last_handover"`

	Pending int   `json:"pending"`
	Cycles  int64 `json:"cycles"`
	Tokens  int64 `json:"tokens"`
	// CostUSD is the client's own figure for the goal, and Quota the subscription's use.
	CostUSD *float64     `json:"cost_usd"`
	Quota   *meter.Quota `json:"quota"`
	// Settings describes the options that are set, and Attention what needs the operator.
	Settings  []string `json:"settings"`
	Attention []string `json:"attention"`
	// Asks are the lines of Attention that are about requests, which outlast the goal.
	Asks []string `json:"-"`
	// Shift is set on a worker in a list of sessions.
	Shift *Shift `json:"-"`
}

// ViewOf describes a session, with its times in now's zone.
func ViewOf(s *policy.Session, lastTick *time.Time, now time.Time) View {
	local := func(t time.Time) *time.Time { return new(t.In(now.Location()).Truncate(time.Second)) }
	voice := Voice{Session: s, Now: now}
	v := View{
		SessionID: s.ID, Name: s.Label(), Cwd: s.Place.Cwd, Branch: s.Place.Branch, State: s.State(), Since: *local(s.Since), Reason: voice.Text(s.Reason()),
		ContextTokens: s.Context.Tokens, TriggerTokens: s.Context.Trigger, FillRate: s.Context.FillRate(now),
		Pending: len(s.Mail.Where((*mail.Message).Pending)), Settings: voice.settings(), Attention: voice.attention(lastTick), Asks: voice.requestNeeds(),
	}
	g := s.Goal
	if g == nil {
		return v
	}
	v.Objective, v.Cycles, v.Tokens, v.Handover = redact.Text(g.Objective.Text), g.Spent.Cycles, g.Spent.Tokens, s.Handovers.Last
	if v.Quota = s.Meter.Quota; s.Meter.Read != nil || g.Spent.Money > 0 {
		v.CostUSD = new(g.Spent.Money.Dollars())
	}
	if g.Until != nil {
		v.Until = local(*g.Until)
	}
	if due := cmp.Or(s.Hold(), &goal.Hold{Due: &now}).Due; due != nil && (g.Is(goal.Active) && s.Turn.Phase == turn.AtRest || g.PauseEnd() != nil) {
		v.NextDue = local(*due)
	}
	if v.FillRate != nil && v.TriggerTokens != nil && v.State == policy.Working {
		minutes := min(max(*v.TriggerTokens-*v.ContextTokens, 0) / *v.FillRate, 100*24*60)
		v.CompactsAt = local(now.Add(time.Duration(minutes) * time.Minute))
	}
	return v
}

func (v Voice) attention(lastTick *time.Time) []string {
	s, needs := v.Session, append([]string{}, v.requestNeeds()...)
	for _, a := range s.Alerts {
		if a.Stands && a.Topic != alert.Parked && a.Note.Kind != note.RequestAlert {
			needs = append(needs, v.Line(a.Note))
		}
	}
	if !s.Goal.Live() || !s.Running() || s.Client.Headless {
		return needs
	}
	if s.Turn.IgnoresBell(v.Now) && !s.Alerts.Stands(alert.Doorbell) {
		needs = append(needs, "the doorbell has been unanswered since "+clock.Show(s.Turn.Bell.Ring.First, v.Now)+".")
	} else if !s.Turn.Bell.Watched {
		needs = append(needs, "the session has no doorbell. Restart it with `claude --continue`.")
	}
	if lastTick == nil {
		needs = append(needs, "no tick has ever run, so waits do not end. Run `hookmgr doctor`.")
	} else if policy.TicksStopped(lastTick, v.Now) {
		needs = append(needs, "ticks stopped at "+clock.Show(*lastTick, v.Now)+", so waits do not end. Run `hookmgr doctor`.")
	}
	return needs
}

// Urgency orders sessions by how much they need a person, most first.
func (v View) Urgency() int {
	switch {
	case v.State == policy.Blocked:
		return 0
	case v.State == policy.Gone:
		return 1
	case len(v.Attention) > 0 && v.State != policy.Ended:
		return 2
	case v.State == policy.Paused:
		return 4
	case v.State == policy.Ended:
		return 5
	}
	return 3
}
