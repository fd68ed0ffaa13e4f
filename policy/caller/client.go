// Package caller says who is calling: which client, and whether a command is the operator's or an agent's.
package caller

import (
	"slices"
	"strings"
)

// Process identifies a process. Start tells it from a later one with the same pid.
type Process struct {
	PID   int    `json:"pid"`
	Start string `json:"start,omitempty"`
}

// Wiring is how a hook process is connected to its client. An agent's shell is connected differently.
type Wiring struct {
	// Direct means that the client is the hook's parent.
	Direct bool `json:"direct,omitempty"`
	// Socket means that the payload came through a socket.
	Socket bool `json:"socket,omitempty"`
}

// Weaker reports whether a call lacks something that the client's own hooks have.
func (w Wiring) Weaker(than Wiring) bool { return than.Direct && !w.Direct || than.Socket && !w.Socket }

// Link is what is known of a client process: the session that it runs, and how its hooks are wired.
type Link struct {
	Session string
	Wiring  Wiring
}

// Client is the Claude Code process that runs a session.
type Client struct {
	Process Process `json:"process"`
	Wiring  Wiring  `json:"wiring,omitzero"`
	// Namespace is the one that the process's id holds in, where the system has such.
	Namespace string `json:"namespace,omitempty"`
	// Headless is a script's run, such as `claude -p`. It exits when a turn ends, unless it Streams its input.
	Headless bool `json:"headless,omitempty"`
	Streams  bool `json:"streams,omitempty"`
	// JobDir is set for a session in the background.
	JobDir string `json:"job_dir,omitempty"`
	// PluginDir is set when the hooks are the plugin's.
	PluginDir string `json:"plugin_dir,omitempty"`
	ConfigDir string `json:"config_dir,omitempty"`
	// CompactWindow, CompactPercent and CompactOff are the environment's overrides, where it has them.
	CompactWindow  *int64 `json:"compact_window,omitempty"`
	CompactPercent *int64 `json:"compact_percent,omitempty"`
	CompactOff     bool   `json:"compact_off,omitempty"`
}

// Wakeable reports whether the client stays after a turn.
func (c Client) Wakeable() bool { return !c.Headless || c.Streams }

// Settings are the client's settings that bear on hookmgr.
type Settings struct {
	// DefaultMode is the permission mode that a client starts in.
	DefaultMode Mode
	// Inbound is crossSessionInbound.
	Inbound string
	// HooksOff means that the settings hold no entries of hookmgr's, or disable them.
	HooksOff bool
}

// Mode is the client's permission mode. It is empty until a hook reports it.
type Mode string

// The permission modes that decisions depend on.
const (
	ModeDefault     Mode = "default"
	ModePlan        Mode = "plan"
	ModeAcceptEdits Mode = "acceptEdits"
	ModeDontAsk     Mode = "dontAsk"
	ModeBypass      Mode = "bypassPermissions"
)

// FlagValue is the last value that a command line gives a flag.
func FlagValue(args []string, flag string) (value string, given bool) {
	for i, arg := range args {
		if joined, ok := strings.CutPrefix(arg, flag+"="); ok {
			value, given = joined, true
		} else if arg == flag && i+1 < len(args) {
			value, given = args[i+1], true
		}
	}
	return value, given
}

// ModeIn is the permission mode that a client's command line gives, if any.
func ModeIn(args []string) Mode {
	if slices.Contains(args, "--dangerously-skip-permissions") {
		return ModeBypass
	}
	mode, _ := FlagValue(args, "--permission-mode")
	return Mode(mode)
}
