package install

import (
	"fmt"
	"time"
)

const (
	// tickOverdue allows for two missed ticks.
	tickOverdue = 3 * time.Minute
	// ringOverdue is far above the second that an answer takes.
	ringOverdue = time.Minute
)

// State is what doctor needs from hookmgr's own state.
type State struct {
	Now time.Time
	// LastTick is nil if there has been none.
	LastTick *time.Time
	Sessions []Session
	// AlertCommand says that one is configured; DesktopNotifier, that one was found.
	AlertCommand    bool
	DesktopNotifier bool
	ConfigError     error
	// Damaged lists the state files that could not be read.
	Damaged []string
}

// Session is a running managed session.
type Session struct {
	// Name is printed as it is.
	Name string
	// Doorbell says that the client watches the session's bell file.
	Doorbell bool
	// UnansweredRing is the age of the oldest ring with no answer, or 0 if there is none.
	UnansweredRing time.Duration
	// HooksSilent says that the session works while no hook of hookmgr's fires.
	HooksSilent bool
}

func (s State) ticking() bool { return s.LastTick != nil && s.Now.Sub(*s.LastTick) <= tickOverdue }

// tickFinding is a failure only while a session depends on the tick.
func (s State) tickFinding() Finding {
	detail := "No tick has run yet"
	if s.LastTick != nil {
		detail = fmt.Sprintf("The last tick was %s ago", max(0, s.Now.Sub(*s.LastTick)).Round(time.Second))
	}
	if s.ticking() {
		return passed("tick", "%s", detail)
	}
	level := Warn
	if len(s.Sessions) > 0 && s.LastTick != nil {
		level = Fail
	}
	return Finding{"tick", level, detail,
		"The first comes within a minute of `hookmgr install`. If none does, see that the scheduler's service runs, and that `hookmgr tick` works by hand."}
}

func (s State) sessionFindings() (findings []Finding) {
	const check, restart = "doorbell", "Leave the client and start it again with `claude --resume`."
	for _, session := range s.Sessions {
		finding := passed(check, "%s can be woken", session.Name)
		switch {
		case session.HooksSilent:
			finding = Finding{check, Fail, session.Name + " has a goal, but hookmgr's hooks do not fire there",
				"Run `hookmgr doctor` in that session's folder."}
		case !session.Doorbell:
			finding = Finding{check, Warn, session.Name + " has no doorbell, so nothing can wake it when it is idle", restart}
		case session.UnansweredRing > ringOverdue:
			finding = Finding{check, Fail, fmt.Sprintf("%s has not answered a ring for %s", session.Name, session.UnansweredRing.Round(time.Second)),
				"Close any dialog in that session. If there is none, leave the client and start it again with `claude --resume`."}
		}
		findings = append(findings, finding)
	}
	return findings
}

func (s State) fileFindings() (findings []Finding) {
	if s.ConfigError != nil {
		findings = append(findings, Finding{"config", Fail, s.ConfigError.Error(), "Mend the file, or remove it to get the defaults."})
	}
	for _, path := range s.Damaged {
		findings = append(findings, Finding{"state files", Warn, path + " is damaged",
			"If its session should be managed, give it its objective again. Then remove the file."})
	}
	return findings
}

func (s State) alertFinding() Finding {
	switch {
	case s.AlertCommand:
		return passed("alerts", "Alerts go to the configured command")
	case s.DesktopNotifier:
		return passed("alerts", "Alerts go to this machine's desktop")
	}
	return Finding{"alerts", Warn, "There is no alert command and no desktop notifier, so nothing tells you when a session needs you",
		"Set an alert command with `hookmgr config`."}
}
