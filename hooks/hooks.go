// Package hooks is what hookmgr adds to Claude Code: hook entries and slash commands.
// The folder is also a Claude Code plugin, so the plugin and `hookmgr install` share one list.
package hooks

import (
	_ "embed"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// BinaryPath is where every entry looks for hookmgr first, relative to the home folder.
const BinaryPath = ".local/share/hookmgr/bin/hookmgr"

// UsualTimeLimit is that of most entries. The one that may wait for the operator has a longer one.
const UsualTimeLimit = 30 * time.Second

// commandMark starts the line by which a command file is known to be hookmgr's.
const commandMark = "# hookmgr updates and removes this file."

var (
	//go:embed hooks.json
	hooksJSON string
	//go:embed commands/manage.md
	manageCommand string
	//go:embed commands/send.md
	sendCommand string
	//go:embed commands/ask.md
	askCommand string
)

// Event is a hook event with hookmgr's entries for it.
type Event struct {
	Name string
	// Groups holds the JSON of each matcher group. A group has one handler.
	Groups []string
}

// Events lists the hook entries in the order of the plugin's file.
func Events() []Event {
	var events []Event
	for name, groups := range gjson.Get(hooksJSON, "hooks").ForEach {
		event := Event{Name: name.Str}
		for _, group := range groups.Array() {
			event.Groups = append(event.Groups, group.Raw)
		}
		events = append(events, event)
	}
	return events
}

// OwnsHandler reports whether a handler's command is hookmgr's, of any release.
// A hook of the user's that merely calls hookmgr is not.
func OwnsHandler(command string) bool {
	return strings.Contains(command, BinaryPath) && strings.Contains(command, "exec hookmgr hook")
}

// Command is a slash command's file.
type Command struct {
	Name string
	Text string
}

// Commands lists the slash commands.
func Commands() []Command {
	return []Command{{"manage", manageCommand}, {"send", sendCommand}, {"ask", askCommand}}
}

// OwnsCommand reports whether a command file's text is hookmgr's, of any release.
func OwnsCommand(text string) bool {
	return strings.Contains(text, "\n"+commandMark)
}

// Launcher returns the shell line that becomes hookmgr with args, or runs otherwise where hookmgr is absent.
// It names no path of one machine and starts no process besides hookmgr.
func Launcher(args, otherwise string) string {
	return `hm="$HOME/` + BinaryPath + `"; [ -x "$hm" ] && exec "$hm" ` + args +
		`; command -v hookmgr >/dev/null && exec hookmgr ` + args + "; " + otherwise
}

// JSON is the value of "hooks" in a settings file that has hookmgr's entries alone.
func JSON() string { return gjson.Get(hooksJSON, "hooks").Raw }
