// Package config is the operator's options and rules for all sessions.
package config

import (
	"cmp"
	"path"
	"slices"
	"time"
)

// MaxDoneWhenTime stays under the time that the client gives the Stop hook.
const MaxDoneWhenTime = 10 * time.Minute

// MaxApprovalTime stays under the time that it gives the PermissionRequest hook.
const MaxApprovalTime = time.Hour

// Config is the operator's configuration for all sessions. The zero value is the default.
type Config struct {
	AlertCommand    string `json:"alert_command,omitempty"`
	AlertSeconds    *int   `json:"alert_timeout_seconds,omitempty"`
	NoDesktop       bool   `json:"no_desktop,omitempty"`
	NoTerminal      bool   `json:"no_terminal,omitempty"`
	Digest          bool   `json:"digest,omitempty"`
	DoneWhenSeconds *int   `json:"done_when_timeout_seconds,omitempty"`
	ApprovalSeconds *int   `json:"approval_wait_seconds,omitempty"`
	// ScreenTools are patterns for the names of the tools that `hands off` denies.
	ScreenTools []string `json:"screen_tools,omitempty"`
	MaxHops     *int     `json:"max_hops,omitempty"`
	Rules       Rules    `json:"rules,omitzero"`
}

// Rules say how to work. They are a text, or come from a file.
type Rules struct {
	Text string `json:"text,omitempty"`
	From string `json:"from,omitempty"`
}

// AlertTime is how long the alert command may run.
func (c Config) AlertTime() time.Duration {
	return time.Duration(*cmp.Or(c.AlertSeconds, new(10))) * time.Second
}

// DoneWhenTime is how long a done-when command may run.
func (c Config) DoneWhenTime() time.Duration {
	return time.Duration(*cmp.Or(c.DoneWhenSeconds, new(120))) * time.Second
}

// ApprovalTime is how long a request for permission waits before it is parked.
func (c Config) ApprovalTime() time.Duration {
	return time.Duration(*cmp.Or(c.ApprovalSeconds, new(300))) * time.Second
}

// HopLimit is the longest chain of messages between agents.
func (c Config) HopLimit() int { return *cmp.Or(c.MaxHops, new(8)) }

// ScreenPatterns returns the configured patterns, or the built-in ones.
func (c Config) ScreenPatterns() []string {
	if len(c.ScreenTools) > 0 {
		return c.ScreenTools
	}
	return []string{"computer", "mcp__*computer*", "mcp__*chrome*", "mcp__*browser*", "mcp__*playwright*", "mcp__*puppeteer*"}
}

// UsesScreen reports whether `hands off` denies a tool.
func (c Config) UsesScreen(tool string) bool {
	return slices.ContainsFunc(c.ScreenPatterns(), func(pattern string) bool {
		matched, _ := path.Match(pattern, tool)
		return matched
	})
}
