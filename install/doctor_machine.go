package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// binaryFinding looks for hookmgr the way that the entries do.
func (o Options) binaryFinding() Finding {
	path := o.binaryPath()
	if !isExecutable(path) {
		detail := path + " is missing or cannot be run"
		if onPath, err := exec.LookPath("hookmgr"); err == nil {
			return Finding{"binary", Warn, detail + ", so hooks work only where the client's PATH finds " + onPath, fixInstall}
		}
		return Finding{"binary", Fail, detail, fixInstall}
	}
	if !sameFile(path, o.Executable) && !sameBytes(path, o.Executable) {
		return Finding{"binary", Warn, "Hooks run " + path + ", which differs from " + o.Executable, fixInstall}
	}
	return passed("binary", "Hooks run %s", path)
}

func (o Options) schedulerFinding(state State) Finding {
	check, where := o.cronProblem, "cron"
	if o.GOOS == "darwin" {
		check, where = o.agentProblem, "launchd"
	}
	switch problem := check(); {
	case problem == "":
		return passed("scheduler", "%s runs the tick each minute", where)
	case state.ticking():
		return passed("scheduler", "%s, but ticks arrive", problem)
	default:
		return Finding{"scheduler", Warn, problem + ". " + withoutTick, "With " + where + " working, run `hookmgr install`."}
	}
}

func (o Options) cronProblem() string {
	table, err := readCrontab()
	line, _ := o.cronLine()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "This machine has no crontab"
	case err != nil:
		return err.Error()
	case setLines(table, "", isOurCronLine) == table:
		return "The crontab has no line for hookmgr"
	case setLines(table, line, isOurCronLine) != table:
		return "The crontab's line for hookmgr is edited, or names other folders"
	}
	return ""
}

func (o Options) agentProblem() string {
	switch file, _ := readContent(o.agentPath()); {
	case !file.exists:
		return o.agentPath() + " is missing"
	case file.text != o.agentText():
		return o.agentPath() + " is edited, or names other folders"
	case !agentLoaded():
		return "launchd has not loaded " + agentLabel
	}
	return ""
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
