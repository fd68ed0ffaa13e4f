package goal

import (
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/turn"
)

const (
	// maxStrikes is how many cycles in a row may make no progress before the back-off.
	maxStrikes = 3
	// longestStrike is a count of strikes whose wait is past any `every`.
	longestStrike = maxStrikes + 9
	// maxCheckIns is how many check-ins on background work may do nothing new before the operator hears of it.
	maxCheckIns = 2
	recentCalls = 48
)

// Progress tells cycles that do something new from those that do not.
type Progress struct {
	Made    bool `json:"made,omitempty"`
	Strikes int  `json:"strikes,omitempty"`
	// Waits counts the cycles in a row that only waited for background work.
	Waits  int             `json:"waits,omitempty"`
	Recent []digest.Digest `json:"recent,omitempty"`
}

// Cycle is one that has ended.
type Cycle struct {
	Cause       turn.Cause
	LastMessage string
	Background  []turn.Task
}

// Stuck reports whether the latest cycles have made no progress.
func (g *Goal) Stuck() bool { return g != nil && g.Progress.Strikes+g.Progress.Waits > 0 }

// NoteCalls counts a call as progress unless it repeats a recent one.
func (g *Goal) NoteCalls(calls []turn.Call) {
	progress := &g.Progress
	for _, call := range calls {
		if !slices.Contains(progress.Recent, call.Digest) {
			progress.Made = true
			progress.Recent = append(progress.Recent, call.Digest)
		}
	}
	progress.Recent = progress.Recent[max(0, len(progress.Recent)-recentCalls):]
}

// Judge decides from a cycle whether the goal is armed now or held. An alert with no key adds nothing to one that stands.
func (g *Goal) Judge(c Cycle, every time.Duration, now time.Time) Outcome {
	made := g.Progress.Made
	g.Progress.Made = false
	reason, blocked := blockedLine(c.LastMessage)
	switch {
	case blocked:
		g.Progress.Strikes = longestStrike
		return g.hold(note.AgentBlocked.With(reason), every, now).alert("blocked "+reason, note.BlockedAlert.With(reason).At(now.Add(every)))
	case made:
		g.LiftHold()
	case c.Cause == turn.ByMail:
		// Answering a message is neither progress nor the lack of it.
	case c.Cause == turn.ByClient && (g.HeldFor(note.NoProgress, note.AgentBlocked) || g.HeldFor(note.BackgroundWork) && len(c.Background) > 0):
		// A turn that the client began does not put the next try off.
	case len(c.Background) > 0:
		return g.awaitBackground(redact.Line(c.Background[0].What, 80), every, now)
	default:
		return g.backOff(every, now)
	}
	return Outcome{}
}

func (g *Goal) awaitBackground(what string, every time.Duration, now time.Time) Outcome {
	held := g.hold(note.BackgroundWork.With(what), every, now)
	if g.Progress.Waits++; g.Progress.Waits <= maxCheckIns {
		return held
	}
	return held.alert("", note.CheckInsAlert.With(what).Of(maxCheckIns))
}

func (g *Goal) backOff(every time.Duration, now time.Time) Outcome {
	g.Hold, g.Progress.Strikes = nil, min(g.Progress.Strikes+1, longestStrike)
	if g.Progress.Strikes < maxStrikes {
		return Outcome{}
	}
	wait := min(time.Minute<<(g.Progress.Strikes-maxStrikes), every)
	return g.hold(note.NoProgress.With(), wait, now).alert("", note.NoProgressAlert.With().Of(maxStrikes).For(wait))
}

// blockedLine finds the line by which the agent says that it cannot go on, with or without emphasis.
func blockedLine(message string) (reason string, found bool) {
	for line := range strings.Lines(message) {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(line, " \t*_#-`"), "BLOCKED"); ok {
			if rest, ok = strings.CutPrefix(strings.TrimLeft(rest, "*_`"), ":"); ok {
				// A list of status lines may well have "BLOCKED: none".
				reason = redact.Line(strings.Trim(rest, " \t\r\n*_`."), 200)
				if !slices.Contains([]string{"none", "nothing", "no", "n/a", "-", "0"}, strings.ToLower(strings.Trim(reason, "()"))) {
					return reason, true
				}
			}
		}
	}
	return "", false
}
