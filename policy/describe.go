package policy

import (
	"fmt"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
)

// Describe is the detailed status of one session, as plain lines.
func (v View) Describe(config Config, now time.Time) string {
	var b strings.Builder
	line := func(label, format string, args ...any) {
		fmt.Fprintf(&b, "%-10s %s\n", label, fmt.Sprintf(format, args...))
	}
	line("Session", "%s (#%s)", excerpt(v.Name, 60), ShortID(v.SessionID))
	if v.Objective == "" {
		line("Objective", "none. `/manage <objective>` starts a goal; `/manage help` lists the commands.")
	} else {
		line("Objective", "%s", excerpt(v.Objective, 1000))
		line("State", "%s", strings.TrimSuffix(fmt.Sprintf("%s for %s: %s", v.State, clock.Length(max(now.Sub(v.Since), 0)), v.Reason), ": "))
		if v.NextDue != nil {
			line("Next due", "%s", clock.Show(*v.NextDue, now))
		}
		if v.Until != nil {
			line("Until", "%s", clock.Show(*v.Until, now))
		}
		line("Context", "%s", v.contextText(now))
		line("Spent", "%s", Spent{Tokens: v.Tokens, Cycles: v.Cycles})
	}
	if v.Handover != nil {
		line("Handover", "%s, at %s", v.Handover.Path, clock.Show(v.Handover.At, now))
	}
	if v.Pending > 0 {
		line("Pending", "%s", count(v.Pending, "message"))
	}
	if rules := config.Rules; rules != (Rules{}) {
		line("Rules", "%s", excerpt(rules.From+rules.Text, 200))
	}
	for _, setting := range v.Settings {
		line("Setting", "%s", setting)
	}
	for _, note := range v.Attention {
		line("Needs you", "%s", note)
	}
	return strings.TrimSuffix(b.String(), "\n")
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
const DigestEvery = 30*time.Minute - tickSlack

// DigestAlert sums up the sessions that are neither paused nor ended. It reports false if there are none.
func DigestAlert(views []View, now time.Time) (Alert, bool) {
	var lines []string
	for _, v := range views {
		if v.State != Paused && v.State != Ended {
			lines = append(lines, fmt.Sprintf("%s: %s, %s, context %s. %s",
				excerpt(v.Name, 40), v.State, count(v.Cycles, "cycle"), v.contextText(now), excerpt(v.Objective, 60)))
		}
	}
	return Alert{At: now, Topic: TopicDigest, Title: "hookmgr: digest", Text: strings.Join(lines, "\n")}, len(lines) > 0
}
