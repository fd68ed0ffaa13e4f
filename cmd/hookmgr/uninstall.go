package main

import (
	"slices"

	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/install"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/shift"
)

type uninstallCmd struct{ scopeFlags }

func (uninstallCmd) Help() string {
	return `The tick (a cron line, systemd timer or launchd job) and the installed program go with the machine's last installation, unless a session or a shift relies on them. Journals stay.

Examples:

	hookmgr uninstall --user
	hookmgr uninstall --dry-run`
}

func (c uninstallCmd) Run(r *hookrt.Runtime) error {
	options, err := c.options(r)
	if err != nil {
		return err
	}
	// An agent can point this process at an empty state folder, so one whose session is unknown is refused too.
	if _, from := r.Caller(); !c.DryRun && (from == nil || anyGoal(r)) {
		if err := r.RequireOperator("type `/manage off`, or run `hookmgr uninstall` from a shell of their own"); err != nil {
			return err
		}
	}
	sessions, _ := r.Sessions()
	for _, s := range sessions {
		if s.Running() || s.Goal.Stands() {
			options.InUse = append(options.InUse, s.Place.Project)
		}
	}
	shifts, _ := r.Store.Shifts()
	shifts = slices.DeleteFunc(shifts, func(s *shift.Shift) bool { return !s.Stands() })
	for _, s := range shifts {
		options.InUse = append(options.InUse, s.Site.Project)
	}
	plan, err := install.Uninstall(options)
	if err != nil {
		return err
	}
	if err := c.apply(plan, "hookmgr is not installed in %s. --user and --local name the other places."); err != nil || len(plan.Changes) == 0 {
		return err
	}
	views, _ := r.Views()
	for _, v := range views {
		if v.Objective != "" && v.State != policy.Ended && v.Shift == nil {
			printf("Note: %s still has a goal. `hookmgr manage %s off` ends it.", v.Name, plain.ShortID(v.SessionID))
		}
	}
	for _, s := range shifts {
		printf("Note: %s still has a shift. `hookmgr manage %s off` ends it.", s.Name(), plain.ShellWord(s.Site.Branch))
	}
	return nil
}
