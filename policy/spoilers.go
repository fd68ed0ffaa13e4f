package policy

import (
	"fmt"
	"time"
)

// spoilers lists what would leave the goal standing still while nobody watches.
func (p *pass) spoilers() []string {
	s := p.s
	var found []string
	if mode := p.mode(); mode == ModePlan {
		found = append(found, "the session is in plan mode, so nothing is changed until you approve a plan. Shift+Tab changes the mode.")
	} else if asks := askedFor(mode); asks != "" && !s.Options.PermissionsDeny && !s.Client.Headless {
		found = append(found, fmt.Sprintf("permission mode %s asks before %s, and the work then waits for you. "+
			"Allow what it needs, or use `/manage permissions deny`.", mode, asks))
	}
	if s.Client.Headless {
		return append(found, "`claude -p` cannot be woken, so it exits at the first error or wait.")
	}
	if ticksStopped(p.facts.LastTick(), p.now) {
		found = append(found, "no recent tick from cron. Without ticks, waits longer than a minute never end. `hookmgr doctor` says why.")
	}
	if !s.Bell.Watched {
		found = append(found, "this session has no doorbell, because it began before the hooks were installed. "+
			"Restart it with `claude --continue`.")
	}
	return found
}

func askedFor(mode Mode) string {
	switch mode {
	case ModeDefault:
		return "edits and commands"
	case ModeAcceptEdits:
		return "commands that are not allowed yet"
	default:
		return ""
	}
}

func ticksStopped(last *time.Time, now time.Time) bool {
	return last == nil || now.Sub(*last) > tickAbsence
}
