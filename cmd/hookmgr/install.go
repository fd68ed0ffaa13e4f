package main

import (
	"os/exec"
	"path"
	"slices"

	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/hooks"
	"github.com/hookmgr/hookmgr/install"
	"github.com/hookmgr/hookmgr/policy/shift"
)

// scopeFlags are the flags that install and uninstall share.
type scopeFlags struct {
	User   bool `xor:"scope" help:"Use your own settings, for every project."`
	Local  bool `xor:"scope" help:"Use this project's settings.local.json, which is not committed."`
	NoCron bool `help:"Leave the once-a-minute tick as it is."`
	DryRun bool `help:"Show the changes, and make none."`
}

type installCmd struct {
	scopeFlags
	Statusline bool `help:"Also show the goal in Claude Code's status line, beside any line that you have."`
}

func (installCmd) Help() string {
	return `Use --user, which covers every project, subfolder and worktree. Without it, the hooks go in this folder's .claude/settings.json: commit that, or git clean removes it. The tick comes from cron, or else a systemd user timer, or from launchd on macOS. Run it again after an upgrade.

Examples:

	hookmgr install --user
	hookmgr install --user --statusline
	hookmgr install --dry-run`
}

func (c installCmd) Run(r *hookrt.Runtime) error {
	options, err := c.options(r)
	if err != nil {
		return err
	}
	// Installing puts a program where every hook runs it, which is not for an agent to do under a goal.
	if !c.DryRun && anyGoal(r) {
		if err := r.RequireOperator("run `hookmgr install` from a shell of their own"); err != nil {
			return err
		}
	}
	options.StatusLine = c.Statusline
	plan, err := install.Install(options)
	if err != nil {
		return err
	}
	if err := c.apply(plan, "hookmgr is already installed in %s, and up to date."); err != nil || c.DryRun {
		return err
	}
	if _, err := exec.LookPath("hookmgr"); err != nil {
		printf("Note: the hooks will work, but your shell does not find hookmgr. For that: export PATH=\"$HOME/%s:$PATH\"", path.Dir(hooks.BinaryPath))
	}
	printf("In a project: hookmgr start <objective>, or hookmgr shift <plan>. In Claude Code: /manage <objective>")
	return nil
}

func (f scopeFlags) options(r *hookrt.Runtime) (install.Options, error) {
	o, err := install.Here(r.Home, r.Store.Dir)
	o.NoCron = f.NoCron
	if f.User {
		o.Scope = install.User
	} else if f.Local {
		o.Scope = install.Local
	}
	return o, err
}

// anyGoal reports whether some session has a goal or some shift stands, or may.
func anyGoal(r *hookrt.Runtime) bool {
	views, err := r.Views()
	shifts, unread := r.Store.Shifts()
	return slices.ContainsFunc(views, func(v wording.View) bool { return v.Objective != "" }) || slices.ContainsFunc(shifts, (*shift.Shift).Stands) ||
		err != nil || unread != nil
}

// apply carries out or shows a plan. Unchanged is the line for an empty one, and takes the settings file.
func (f scopeFlags) apply(plan *install.Plan, unchanged string) error {
	switch {
	case len(plan.Changes) == 0:
		printf(unchanged, plan.Settings)
	case f.DryRun:
		printf("%sNothing was changed (--dry-run).", plan.Diff())
	default:
		if err := plan.Apply(); err != nil {
			return err
		}
		for _, change := range plan.Changes {
			printf("%s", change)
		}
	}
	for _, note := range plan.Notes {
		printf("Note: %s", note)
	}
	return nil
}
