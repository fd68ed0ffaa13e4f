// Package install adds hookmgr to Claude Code's settings, takes it out again, and checks that it will work.
package install

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"

	"github.com/hookmgr/hookmgr/hookrt/client"
	"github.com/hookmgr/hookmgr/hooks"
)

// The scopes that hookmgr installs into.
const (
	Project = client.Project
	User    = client.User
	Local   = client.Local
)

// Options describes the machine and what to install. Other programs are looked for on this process's PATH.
type Options struct {
	// Scope defaults to Project.
	Scope client.Scope
	// ProjectDir is the folder that sessions start in.
	ProjectDir string
	Home       string
	// ConfigDir is the value of CLAUDE_CONFIG_DIR: empty when that is not set.
	ConfigDir string
	StateDir  string
	// Executable is the running hookmgr.
	Executable string
	// InUse lists the project folders of the sessions that are running or have a goal.
	InUse []string
	// NoCron leaves the scheduler as it is.
	NoCron     bool
	StatusLine bool
	// GOOS and ManagedDir default to this system's.
	GOOS       string
	ManagedDir string

	// findClient and powerSupplies let a test stand in for places outside the home folder.
	findClient    func(home string) (string, error)
	powerSupplies string
}

// complete fills in the defaults and makes paths absolute, because the scheduler starts in another folder.
func (o Options) complete() (Options, error) {
	o.Scope = cmp.Or(o.Scope, Project)
	o.GOOS = cmp.Or(o.GOOS, runtime.GOOS)
	o.ManagedDir = cmp.Or(o.ManagedDir, client.ManagedDir())
	o.powerSupplies = cmp.Or(o.powerSupplies, "/sys/class/power_supply")
	if o.findClient == nil {
		o.findClient = client.Find
	}
	if o.Scope != Project && o.Scope != User && o.Scope != Local {
		return o, fmt.Errorf("hookmgr installs into the project, user or local scope, not %q", o.Scope)
	}
	if !filepath.IsAbs(o.Home) {
		return o, fmt.Errorf("HOME must be an absolute path, but is %q", o.Home)
	}
	for _, path := range []*string{&o.ProjectDir, &o.ConfigDir, &o.StateDir, &o.Executable} {
		if *path == "" && path != &o.ProjectDir {
			continue
		}
		var err error
		if *path, err = filepath.Abs(*path); err != nil {
			return o, err
		}
	}
	return o, nil
}

func (o Options) configDir() string { return client.ConfigDir(o.Home, o.ConfigDir) }

func (o Options) claudeDir(scope client.Scope) string {
	if scope == User {
		return o.configDir()
	}
	return filepath.Join(o.ProjectDir, ".claude")
}

func (o Options) settingsPath(scope client.Scope) string {
	if scope == Local {
		return filepath.Join(o.claudeDir(scope), "settings.local.json")
	}
	return filepath.Join(o.claudeDir(scope), "settings.json")
}

func (o Options) commandPath(scope client.Scope, name string) string {
	return filepath.Join(o.claudeDir(scope), "commands", name+".md")
}

func (o Options) settingsFiles() []client.File {
	return client.Files(o.ManagedDir, o.configDir(), o.ProjectDir)
}

func (o Options) binaryPath() string { return filepath.Join(o.Home, hooks.BinaryPath) }

func (o Options) recordPath() string {
	return filepath.Join(filepath.Dir(filepath.Dir(o.binaryPath())), "installations.json")
}

// tickEnv returns the names and values that lead the scheduler's tick to this shell's state and client configuration.
func (o Options) tickEnv() (env [][2]string) {
	for _, pair := range [][2]string{{"HOOKMGR_HOME", o.StateDir}, {"CLAUDE_CONFIG_DIR", o.ConfigDir}} {
		if pair[1] != "" {
			env = append(env, pair)
		}
	}
	return env
}
