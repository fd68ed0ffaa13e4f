// Package install adds hookmgr to Claude Code's settings, takes it out again, and checks that it will work.
package install

import (
	"fmt"
	"os"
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
	// InTmux says that this shell runs in tmux.
	InTmux bool

	// These let a test stand in for the system, and for places outside the home folder.
	GOOS          string
	ManagedDir    string
	findClient    func(home string, more ...string) (string, error)
	powerSupplies string
}

// Here returns the options for the project in the current folder. Their paths are absolute, because the
// scheduler starts in another one.
func Here(home, stateDir string) (o Options, err error) {
	o = Options{
		Scope: Project, Home: home, StateDir: stateDir, ConfigDir: os.Getenv("CLAUDE_CONFIG_DIR"), InTmux: os.Getenv("TMUX") != "",
		GOOS: runtime.GOOS, ManagedDir: client.ManagedDir(), findClient: client.Find, powerSupplies: "/sys/class/power_supply",
	}
	if o.ProjectDir, err = os.Getwd(); err != nil {
		return o, err
	}
	if o.ConfigDir != "" {
		o.ConfigDir, _ = filepath.Abs(o.ConfigDir) // Only Getwd can make it fail.
	}
	o.Executable, err = os.Executable()
	return o, err
}

func (o Options) checkHome() error {
	if !filepath.IsAbs(o.Home) {
		return fmt.Errorf("HOME must be an absolute path, but is %q", o.Home)
	}
	return nil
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
