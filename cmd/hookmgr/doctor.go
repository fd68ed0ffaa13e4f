package main

import (
	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/hookrt/notify"
	"github.com/hookmgr/hookmgr/install"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/turn"
	"github.com/hookmgr/hookmgr/statefile"
)

type doctorCmd struct {
	JSON bool `name:"json" help:"Print an array with a row for each finding."`
}

func (doctorCmd) Help() string {
	return `Run it in the project. Each finding comes with its fix. The exit status is 1 if a session would not be kept working, and 0 otherwise, warnings or not.

Examples:

	hookmgr doctor
	hookmgr doctor --json | jq '.[] | select(.level != "ok")'`
}

func (c doctorCmd) Run(r *hookrt.Runtime) error {
	options, err := scopeFlags{}.options(r)
	if err != nil {
		return err
	}
	sessions, unread := r.Sessions()
	findings := install.Doctor(options, doctorState(r, sessions))
	if unread != nil {
		findings = append(findings, install.Finding{
			Check: "state files", Level: install.Fail, Detail: unread.Error(),
			Fix: "See that the file is yours to read, and that no older hookmgr comes first on PATH.",
		})
	}
	if c.JSON {
		err = printJSON(findings)
	} else {
		err = show(terminal(r).Findings(findings))
	}
	if err == nil && install.Failed(findings) {
		return exitError{status: 1}
	}
	return err
}

func doctorState(r *hookrt.Runtime, sessions []hookrt.Listed) install.State {
	config, configErr := r.Store.Config()
	state := install.State{
		Now: r.Now(), LastTick: r.Store.Stamped(statefile.TickStamp), Damaged: r.Store.Damaged(), ConfigError: configErr,
		AlertCommand: config.AlertCommand != "", DesktopNotifier: !config.NoDesktop && notify.HasDesktop(),
	}
	for _, s := range sessions {
		// `claude -p` is never idle, so it needs neither doorbell nor tick.
		if s.Goal == nil || s.State() == policy.Ended || !s.Address.Live || s.Client.Headless {
			continue
		}
		session := install.Session{
			Name: s.Handle(), Doorbell: s.Turn.Bell.Watched,
			HooksSilent: s.Alerts.Stands(alert.Hooks),
		}
		if ring := s.Turn.Bell.Ring; ring != nil && s.Turn.Phase == turn.AtRest {
			session.UnansweredRing = state.Now.Sub(ring.First)
		}
		state.Sessions = append(state.Sessions, session)
	}
	return state
}
