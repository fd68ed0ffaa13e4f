package policy

import (
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/redact"
)

// View is a managed session as the operator sees it, and a row of `status --json`.
type View struct {
	SessionID string    `json:"session_id"`
	Name      string    `json:"name"`
	Cwd       string    `json:"cwd"`
	Objective string    `json:"objective"`
	State     State     `json:"state"`
	Since     time.Time `json:"since"`
	// Reason says why the session is in a state other than working.
	Reason  string     `json:"reason"`
	Until   *time.Time `json:"until"`
	NextDue *time.Time `json:"next_due"`

	ContextTokens *int64 `json:"context_tokens"`
	TriggerTokens *int64 `json:"trigger_tokens"`
	// FillRate is in tokens a minute, and CompactsAt when the trigger is reached at that rate.
	FillRate   *int64     `json:"fill_rate"`
	CompactsAt *time.Time `json:"compacts_at"`
	Handover   *Written   `json:"last_handover"`

	Pending int   `json:"pending"`
	Cycles  int64 `json:"cycles"`
	Tokens  int64 `json:"tokens"`
	// Settings describes the options that are set, and Attention what needs the operator.
	Settings  []string `json:"settings"`
	Attention []string `json:"attention"`
}

// ViewOf describes a session, with its times in now's zone.
func ViewOf(s *Session, lastTick *time.Time, now time.Time) View {
	local := func(t time.Time) *time.Time { return new(t.In(now.Location()).Truncate(time.Second)) }
	v := View{
		SessionID: s.ID, Name: s.Label(), Cwd: s.Cwd, State: s.State(), Since: *local(s.Since), Reason: s.reason(),
		ContextTokens: s.Context.Tokens, TriggerTokens: s.Context.Trigger, FillRate: s.Context.fillRate(now),
		Settings: append([]string{}, s.optionLines(now)...), Attention: s.attention(lastTick, now),
	}
	for _, m := range s.Mail.Items {
		if m.Delivery == nil {
			v.Pending++
		}
	}
	g := s.Goal
	if g == nil {
		return v
	}
	v.Objective, v.Cycles, v.Tokens, v.Handover = redact.Text(g.Objective), g.Spent.Cycles, g.Spent.Tokens, g.Handover.Last
	if g.Until != nil {
		v.Until = local(*g.Until)
	}
	if g.is(Active) && s.Turn.Phase == AtRest && g.Hold == nil {
		v.NextDue = local(now)
	} else if g.is(Active) && s.Turn.Phase == AtRest && g.Hold.Due != nil {
		v.NextDue = local(*g.Hold.Due)
	}
	if v.FillRate != nil && v.TriggerTokens != nil && v.State == Working {
		minutes := min(max(*v.TriggerTokens-*v.ContextTokens, 0) / *v.FillRate, 100*24*60)
		v.CompactsAt = local(now.Add(time.Duration(minutes) * time.Minute))
	}
	return v
}

func (s *Session) reason() string {
	switch state, g := s.State(), s.Goal; {
	case state == Gone:
		return s.whyGone()
	case len(s.Dialogs) > 0:
		return "waiting on " + s.Dialogs[0].What
	case g == nil:
		return ""
	case g.Why != "":
		return g.Why
	case g.Hold != nil && state != Working:
		return g.Hold.Why
	case state == Idle:
		return "the goal is about to be armed"
	}
	return ""
}

func (s *Session) attention(lastTick *time.Time, now time.Time) []string {
	notes := []string{}
	for _, n := range s.Notices {
		notes = append(notes, n.Text)
	}
	if !s.Goal.live() || s.Turn.Phase == Exited || s.Client.Headless {
		return notes
	}
	if s.unanswered(now) && !slices.ContainsFunc(s.Notices, func(n Notice) bool { return n.Topic == TopicBell }) {
		notes = append(notes, "the doorbell has been unanswered since "+clock.Show(s.Bell.Ring.First, now)+".")
	} else if !s.Bell.Watched {
		notes = append(notes, "the session has no doorbell. Restart it with `claude --continue`.")
	}
	if lastTick == nil {
		notes = append(notes, "no tick has ever run, so waits do not end. Run `hookmgr doctor`.")
	} else if ticksStopped(lastTick, now) {
		notes = append(notes, "ticks stopped at "+clock.Show(*lastTick, now)+", so waits do not end. Run `hookmgr doctor`.")
	}
	return notes
}

// Urgency orders sessions by how much they need a person, most first.
func (v View) Urgency() int {
	switch {
	case v.State == Blocked:
		return 0
	case v.State == Gone:
		return 1
	case len(v.Attention) > 0 && v.State != Ended:
		return 2
	case v.State == Paused || v.State == Ended:
		return 4
	}
	return 3
}
