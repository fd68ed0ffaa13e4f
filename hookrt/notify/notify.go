// Package notify carries alerts to the operator: by the terminal, the desktop, and a command of
// their own. An alert's text is always data, and never part of a script.
package notify

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/config"
	"github.com/hookmgr/hookmgr/policy/plain"
)

const desktopLimit = 3 * time.Second

// Sequence returns the escape sequence for a notification on the terminal that the environment names.
// Inside tmux the client wraps it for passthrough, and would refuse one that came wrapped.
func Sequence(text string, getenv func(string) string) string {
	if text == "" {
		return ""
	}
	text = strings.ReplaceAll(plain.Line(text, 240), ";", ",")
	// Tmux may drop the notification, but passes a bell on and marks the window. It also puts its own name in TERM_PROGRAM.
	bell := ""
	if getenv("TMUX") != "" {
		bell = "\a"
	}
	switch program := getenv("TERM_PROGRAM"); {
	case getenv("KITTY_WINDOW_ID") != "":
		return "\x1b]99;;hookmgr: " + text + "\x1b\\" + bell
	case program == "iTerm.app", program == "WezTerm", getenv("WT_SESSION") != "", getenv("LC_TERMINAL") == "iTerm2":
		return "\x1b]9;hookmgr: " + text + "\a" + bell
	}
	// The second bell is for terminals that know no notifications.
	return "\x1b]777;notify;hookmgr;" + text + "\a\a"
}

// ErrNoDesktop says that this machine has no program for desktop notifications.
var ErrNoDesktop = errors.New("no desktop notifier (notify-send, or osascript on macOS) is on PATH")

// HasDesktop reports whether there is a program for desktop notifications.
func HasDesktop() bool {
	_, err := exec.LookPath(desktopArgs(runtime.GOOS, alert.Notice{})[0])
	return err == nil
}

// Desktop shows an alert on the desktop.
func Desktop(a alert.Notice) error {
	if !HasDesktop() {
		return ErrNoDesktop
	}
	return run(proc.Command{Args: desktopArgs(runtime.GOOS, a), Env: withBus(os.Environ()), Limit: desktopLimit})
}

func desktopArgs(goos string, a alert.Notice) []string {
	if goos == "darwin" {
		return []string{
			"osascript", "-e", "on run argv", "-e", "display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run",
			"--", a.Title, a.Text,
		}
	}
	// Notification servers read the body as markup, and notify-send reads backslashes in it.
	body := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `\`, `\\`).Replace(a.Text)
	return []string{"notify-send", "--app-name=hookmgr", "--", a.Title, body}
}

// withBus adds the address of the user's session bus, which cron's environment lacks.
func withBus(env []string) []string {
	if proc.Lookup(env, "DBUS_SESSION_BUS_ADDRESS") != "" {
		return env
	}
	dir := cmp.Or(proc.Lookup(env, "XDG_RUNTIME_DIR"), "/run/user/"+strconv.Itoa(os.Getuid()))
	return append(env, "DBUS_SESSION_BUS_ADDRESS=unix:path="+dir+"/bus")
}

// Command gives an alert to the operator's command, as one line of JSON on its standard input.
func Command(config config.Config, a alert.Notice) error {
	line, err := json.Marshal(a)
	if err != nil {
		return err
	}
	return run(proc.Command{
		Args: []string{"/bin/sh", "-c", config.AlertCommand}, Stdin: append(line, '\n'),
		Dir: os.Getenv("HOME"), Limit: config.AlertTime(),
	})
}

func run(c proc.Command) error {
	_, err := c.Output()
	return err
}
