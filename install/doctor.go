package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/client"
)

// Level says how much a finding matters.
type Level string

// The levels.
const (
	OK Level = "ok"
	// Warn means that hookmgr works, but a night may go worse than it need.
	Warn Level = "warn"
	// Fail means that a session will not be kept working.
	Fail Level = "fail"
)

// A Finding is one result of a check. Detail has no full stop; Fix is a sentence, and empty when all is well.
type Finding struct {
	Check  string `json:"check"`
	Level  Level  `json:"level"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Doctor checks whether a session started in o.ProjectDir will be kept working. It leaves nothing behind, and ignores o.Scope.
func Doctor(o Options, state State) []Finding {
	if err := o.checkHome(); err != nil {
		return []Finding{{"environment", Fail, err.Error(), "Run doctor from an existing folder, with HOME set."}}
	}
	p := &planner{Options: o}
	// The client reads managed files by other rules, and a copy cannot pose as one.
	settings := p.settingsProblems(func(file client.File) bool { return file.Scope != client.Managed })
	if len(settings) == 0 {
		settings = []Finding{passed("settings", "No setting keeps hooks from running")}
	}
	return slices.Concat(
		[]Finding{p.clientFinding()},
		p.entryFindings(),
		settings,
		p.otherHookFindings(),
		[]Finding{p.binaryFinding(), p.schedulerFinding(state), state.tickFinding()},
		p.consentFindings(),
		state.sessionFindings(),
		[]Finding{p.stateDirFinding()},
		state.fileFindings(),
		[]Finding{state.alertFinding()},
		p.tmuxFindings(),
		[]Finding{p.sleepFinding()},
	)
}

// Failed reports whether any finding is a failure.
func Failed(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Level == Fail })
}

func passed(check, format string, args ...any) Finding {
	return Finding{Check: check, Level: OK, Detail: fmt.Sprintf(format, args...)}
}

func (o Options) stateDirFinding() Finding {
	const check = "state folder"
	if _, err := missingFolders(filepath.Join(o.StateDir, "any file")); err != nil {
		return Finding{check, Fail, err.Error(), "Make it a folder that you can write to, or set HOOKMGR_HOME to another."}
	}
	info, err := os.Stat(o.StateDir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return passed(check, "%s will be created on first use", o.StateDir)
	case err != nil:
		return Finding{check, Fail, err.Error(), "Set HOOKMGR_HOME to another folder."}
	case info.Mode().Perm()&0o077 != 0:
		return Finding{check, Warn, fmt.Sprintf("%s has mode %04o, which lets other users in", o.StateDir, info.Mode().Perm()),
			"Run `chmod -R go-rwx " + shellQuote(o.StateDir) + "`."}
	}
	return passed(check, "%s is private and writable", o.StateDir)
}

func (o Options) sleepFinding() Finding {
	if o.GOOS == "darwin" {
		return macSleepFinding()
	}
	supplies, _ := os.ReadDir(o.powerSupplies)
	for _, supply := range supplies {
		attribute := func(name string) string {
			text, _ := os.ReadFile(filepath.Join(o.powerSupplies, supply.Name(), name))
			return strings.TrimSpace(string(text))
		}
		// A mouse's battery has the scope Device.
		if attribute("type") == "Battery" && attribute("scope") != "Device" {
			return Finding{"sleep", Warn, "This machine has a battery, so it may sleep during the night",
				"Plug it in and start the client with `systemd-inhibit --what=sleep:handle-lid-switch claude`."}
		}
	}
	return passed("sleep", "This machine has no battery")
}

func macSleepFinding() Finding {
	const fix = "Plug it in, leave the lid open and start the client with `caffeinate -is claude`."
	settings, err := run("", "pmset", "-g")
	for line := range strings.Lines(settings) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == "sleep" {
			if words[1] == "0" {
				return passed("sleep", "This Mac does not sleep when idle")
			}
			return Finding{"sleep", Warn, "This Mac sleeps when idle for " + words[1] + " min", fix}
		}
	}
	if err == nil {
		err = errors.New("`pmset -g` does not say")
	}
	return Finding{"sleep", Warn, "This Mac may sleep: " + err.Error(), fix}
}
