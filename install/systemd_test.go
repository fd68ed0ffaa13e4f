package install

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// withSystemd takes cron away, and adds a systemctl that knows only the timer. It returns the file that holds the timer's state.
func (w *world) withSystemd() (active string) {
	active = w.bin + "/active"
	w.must(os.Rename(w.bin+"/crontab", w.bin+"/no-crontab"))
	w.script(w.bin+"/systemctl", "active="+shellQuote(active)+` units="$HOME/.config/systemd/user" timer=hookmgr-tick.timer
		case $* in
		"--user show "*) ;;
		"--user daemon-reload") /bin/cat "$units"/*.service >"$active.loaded" || :;;
		"--user enable --now $timer")
			/bin/mkdir -p "$units/timers.target.wants" && /bin/ln -sf "$units/$timer" "$units/timers.target.wants" && echo yes >"$active";;
		"--user is-enabled $timer") [ -e "$units/timers.target.wants/$timer" ];;
		"--user is-active $timer") [ -s "$active" ];;
		"--user stop $timer") : >"$active";;
		*) exit 64;;
		esac`)
	return active
}

func (w *world) scheduler(level Level, detail string) {
	w.Helper()
	found := w.schedulerFinding(State{})
	w.equal(string(found.Level), string(level))
	w.contains(found.Detail, detail)
}

func TestSystemdTimer(t *testing.T) {
	w := newWorld(t)
	active := w.withSystemd()
	unchanged := w.snapshot()
	w.scheduler(Fail, "no systemd timer")
	w.do(Install)
	w.scheduler(OK, "systemd runs")
	w.equal(w.do(Install).Diff(), "")

	w.write(active, "")
	w.scheduler(Fail, "enabled and active")
	w.do(Install)
	w.scheduler(OK, "systemd runs")

	// The timer stays the one scheduler when cron arrives.
	w.must(os.Rename(w.bin+"/no-crontab", w.bin+"/crontab"))
	w.StateDir += "/moved"
	w.scheduler(Fail, "names other folders")
	w.script(w.bin+"/loginctl", "echo Linger=no")
	w.contains(notes(w.do(Install)), "enable-linger")
	w.contains(w.read(active+".loaded"), "/moved")
	w.equal(w.read(w.crontab), "")
	w.scheduler(Warn, "only while you are logged in")

	w.do(Uninstall)
	w.equal(w.read(active)+w.read(active+".loaded"), "")
	unchanged()
}

func TestSystemdOutOfReach(t *testing.T) {
	w := newWorld(t)
	w.withSystemd()
	unchanged := w.snapshot()
	w.do(Install)
	w.script(w.bin+"/systemctl", "echo 'Failed to connect to bus' >&2; exit 1")
	w.contains(notes(w.do(Uninstall)), "Failed to connect to bus")
	unchanged()
	w.contains(notes(w.do(Install)), withoutTick)
	if w.hasTimer() {
		t.Error("units were written for a systemd that does not answer")
	}
}

// systemd-analyze parses the units with no running systemd, and at the debug level prints what it read.
func TestSystemdReadsTheUnits(t *testing.T) {
	analyze, err := exec.LookPath("systemd-analyze")
	if err != nil {
		t.Skip("needs systemd-analyze")
	}
	w := newWorld(t)
	w.withSystemd()
	w.ConfigDir = w.Home + "/two\nlines %h"
	w.do(Install)
	verify := func(level string) (dump, messages string) {
		cmd := exec.CommandContext(t.Context(), analyze, "--user", "--man=no", "verify", timerName, serviceName)
		cmd.Dir = w.unitPath("")
		cmd.Env = []string{"HOME=" + w.Home, "XDG_RUNTIME_DIR=" + t.TempDir(), "TMPDIR=" + t.TempDir(), "SYSTEMD_LOG_LEVEL=" + level, "SYSTEMD_LOG_TARGET=console"}
		var stderr strings.Builder
		cmd.Stderr = &stderr
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("%v\n%s", err, &stderr)
		}
		return string(out), stderr.String()
	}
	if _, warnings := verify("warning"); strings.Contains(warnings, "hookmgr") {
		t.Error(warnings)
	}
	// It prints a command line quoted for a shell, before $$ becomes $.
	read, _ := verify("debug")
	_, line, _ := strings.Cut(read, "Command Line: /usr/bin/env setsid --fork ")
	line, _, _ = strings.Cut(line, "\n")
	w.equal(strings.ReplaceAll(w.sh(`printf '%s|' `+line), "$$", "$"), w.binaryPath()+"|tick|")
	w.contains(line, `\$\$x`)
	w.contains(read, "Environment: HOOKMGR_HOME="+w.StateDir+"\n", "Environment: CLAUDE_CONFIG_DIR="+w.ConfigDir+"\n", "OnCalendar: *-*-* *:*:00", "Accuracy: 1s")
}
