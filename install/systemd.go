package install

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	serviceName = "hookmgr-tick.service"
	timerName   = "hookmgr-tick.timer"
)

// serviceTemplate detaches the tick, since a timer starts no service that is still running and one tick may be slow.
// KillMode lets the tick, and a session that it revives, outlive the service.
const serviceTemplate = `[Unit]
Description=hookmgr's tick

[Service]
Type=oneshot
%sExecStart=/usr/bin/env setsid --fork %s tick
KillMode=process
IgnoreSIGPIPE=no
StandardOutput=null
LogLevelMax=notice
`

// timerText sets the accuracy, which is otherwise a minute.
const timerText = `[Unit]
Description=hookmgr's tick, each minute

[Timer]
OnCalendar=minutely
AccuracySec=1s

[Install]
WantedBy=timers.target
`

const withoutLinger = "The timer runs only while you are logged in, and a session that it revives ends when you log out"

const fixLinger = "Run `loginctl enable-linger`."

// unitPath ignores XDG_CONFIG_HOME: systemd starts before the shell that sets it.
func (o Options) unitPath(name string) string {
	return filepath.Join(o.Home, ".config", "systemd", "user", name)
}

// unitQuote makes text one word of a unit file. Systemd knows all of Go's escapes.
func unitQuote(text string) string { return strings.ReplaceAll(strconv.Quote(text), "%", "%%") }

func (o Options) serviceText() string {
	var env string
	for _, pair := range o.tickEnv() {
		env += "Environment=" + unitQuote(pair[0]+"="+pair[1]) + "\n"
	}
	// Only a command line expands variables.
	return fmt.Sprintf(serviceTemplate, env, strings.ReplaceAll(unitQuote(o.binaryPath()), "$", "$$"))
}

func systemctl(args ...string) error {
	_, err := run("", "systemctl", append([]string{"--user"}, args...)...)
	return err
}

// systemdAnswers is false in most containers, and under sudo.
func systemdAnswers() bool { return systemctl("show", "--property=Version") == nil }

func timerRuns() bool {
	return systemctl("is-enabled", timerName) == nil && systemctl("is-active", timerName) == nil
}

// stopsAtLogout is false where that is not known.
func stopsAtLogout() bool {
	answer, _ := run("", "loginctl", "show-user", strconv.Itoa(os.Getuid()), "--property=Linger")
	return strings.TrimSpace(answer) == "Linger=no"
}

func (o Options) hasTimer() bool {
	return newDraft(o.unitPath(timerName)).before.exists || newDraft(o.unitPath(serviceName)).before.exists
}

// timerLink is the link by which systemctl enables the timer.
func (o Options) timerLink() string {
	return filepath.Join(resolve(o.unitPath("timers.target.wants")), timerName)
}

func (p *planner) addTimer() {
	service, timer := p.edit(p.unitPath(serviceName)), p.edit(p.unitPath(timerName))
	service.after, timer.after = content{p.serviceText(), true}, content{timerText, true}
	if stopsAtLogout() {
		p.note("%s. %s", withoutLinger, fixLinger)
	}
	if service.after == service.before && timer.after == timer.before && timerRuns() {
		return
	}
	p.willWrite(p.timerLink())
	p.last = append(p.last, Change{Action: Create, Path: "systemd", Detail: timerName, apply: func() error {
		if err := systemctl("daemon-reload"); err != nil {
			return err
		}
		return systemctl("enable", "--now", timerName)
	}})
}

// removeTimer does not let a systemd that is out of reach stand in the way of uninstalling.
func (p *planner) removeTimer() {
	p.edit(p.unitPath(serviceName)).after, p.edit(p.unitPath(timerName)).after = content{}, content{}
	p.first = append(p.first, Change{Action: Remove, Path: "systemd", Detail: timerName, apply: func() error {
		if err := systemctl("stop", timerName); err != nil {
			p.note("The timer may run until systemd next starts, because %v.", err)
		}
		return nil
	}})
	link := p.timerLink()
	if _, err := os.Lstat(link); err == nil {
		p.first = append(p.first, Change{Action: Remove, Path: link, apply: func() error { return os.Remove(link) }})
	}
	p.last = append(p.last, Change{Action: Update, Path: "systemd", Detail: "reload", apply: func() error {
		_ = systemctl("daemon-reload") // Failing to stop has been said.
		return nil
	}})
}

func (o Options) timerProblem() string {
	for _, unit := range [...][2]string{{serviceName, o.serviceText()}, {timerName, timerText}} {
		if path := o.unitPath(unit[0]); newDraft(path).before.text != unit[1] {
			return path + " is missing or edited, or names other folders"
		}
	}
	if !timerRuns() {
		return "systemd does not have " + timerName + " enabled and active"
	}
	return ""
}
