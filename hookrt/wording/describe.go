package wording

import (
	"fmt"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/config"
	"github.com/hookmgr/hookmgr/policy/meter"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/settings"
)

// Describe is the detailed status of one session, as plain lines.
func (v View) Describe(c config.Config, now time.Time) string {
	var b strings.Builder
	line := func(label, format string, args ...any) {
		fmt.Fprintf(&b, "%-10s %s\n", label, fmt.Sprintf(format, args...))
	}
	line("Session", "%s (#%s)", redact.Line(v.Name, 60), plain.ShortID(v.SessionID))
	if v.Objective == "" {
		line("Objective", "none. `/manage <objective>` starts a goal; `/manage help` lists the commands.")
	} else {
		line("Objective", "%s", redact.Line(v.Objective, 1000))
		line("State", "%s", strings.TrimSuffix(fmt.Sprintf("%s for %s: %s", v.State, clock.Length(max(now.Sub(v.Since), 0)), v.Reason), ": "))
		if v.NextDue != nil {
			line("Next due", "%s", clock.Show(*v.NextDue, now))
		}
		if v.Until != nil {
			line("Until", "%s", clock.Show(*v.Until, now))
		}
		line("Context", "%s", v.contextText(now))
		line("Spent", "%s", settings.Spent{Tokens: v.Tokens, Cycles: v.Cycles})
		if cost := Cost(v.CostUSD, v.Quota); cost != "" {
			line("Cost", "%s", cost)
		}
	}
	if v.Handover != nil {
		line("Handover", "%s, at %s", v.Handover.Path, clock.Show(v.Handover.At, now))
	}
	if v.Pending > 0 {
		line("Pending", "%s", plain.Count(v.Pending, "message"))
	}
	if rules := c.Rules; rules != (config.Rules{}) {
		line("Rules", "%s", redact.Line(rules.From+rules.Text, 200))
	}
	for _, setting := range v.Settings {
		line("Setting", "%s", setting)
	}
	for _, need := range v.Attention {
		line("Needs you", "%s", need)
	}
	return strings.TrimSuffix(b.String(), "\n")
}

// Cost gives the money and the quota used, as far as they are known.
func Cost(usd *float64, quota *meter.Quota) string {
	var parts []string
	if usd != nil {
		parts = append(parts, fmt.Sprintf("$%.2f", *usd))
	}
	if quota != nil && quota.FiveHour != nil {
		parts = append(parts, fmt.Sprintf("5h %.0f%%", quota.FiveHour.UsedPercent))
	}
	if quota != nil && quota.SevenDay != nil {
		parts = append(parts, fmt.Sprintf("week %.0f%%", quota.SevenDay.UsedPercent))
	}
	return strings.Join(parts, ", ")
}

func (v View) contextText(now time.Time) string {
	if v.ContextTokens == nil {
		return "unknown"
	}
	text := clock.Tokens(*v.ContextTokens)
	if v.TriggerTokens != nil {
		text += " of " + clock.Tokens(*v.TriggerTokens)
	}
	if v.FillRate != nil {
		text += ", filling " + clock.Tokens(*v.FillRate) + " a minute"
	}
	if v.CompactsAt != nil {
		text += ", compaction at about " + clock.Show(*v.CompactsAt, now)
	}
	return text
}

// DigestEvery is the time between two digests.
const DigestEvery = 30*time.Minute - clock.TickSlack

// DigestAlert sums up the goals that are neither paused nor ended, with a shift in place of its workers. It reports false if there are none.
func DigestAlert(views []View, now time.Time) (alert.Notice, bool) {
	var lines []string
	told := map[*Shift]bool{}
	for _, v := range views {
		switch {
		case v.Objective == "" || v.State == policy.Paused || v.State == policy.Ended || told[v.Shift]:
		case v.Shift != nil:
			told[v.Shift], lines = true, append(lines, redact.Line(v.Shift.Name, 40)+": "+redact.Line(v.Shift.Line(), 300))
		default:
			lines = append(lines, fmt.Sprintf("%s: %s, %s, context %s. %s",
				redact.Line(v.Name, 40), v.State, plain.Count(v.Cycles, "cycle"), v.contextText(now), redact.Line(v.Objective, 60)))
		}
	}
	return alert.Notice{At: now, Topic: alert.Digest, Title: "hookmgr: digest", Text: strings.Join(lines, "\n")}, len(lines) > 0
}
