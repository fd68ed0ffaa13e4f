package config

import (
	"fmt"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/plain"
)

// Key is an option as `hookmgr config` shows and sets it.
type Key struct {
	Name, Help string
	Get        func(Config) string
	// Set takes the empty value as the default.
	Set func(*Config, string) error
}

// Keys lists the options.
func Keys() []Key {
	return []Key{
		{
			"alert-command", "shell command that gets each alert as JSON on standard input",
			func(c Config) string { return c.AlertCommand },
			func(c *Config, v string) error { c.AlertCommand = v; return nil },
		},
		seconds("alert-timeout", "how long that command may run, 1s to 20s", 20*time.Second,
			Config.AlertTime, func(c *Config, n *int) { c.AlertSeconds = n }),
		toggle("desktop", "desktop notifications", true, func(c *Config) *bool { return &c.NoDesktop }),
		toggle("terminal", "the terminal's own notifications", true, func(c *Config) *bool { return &c.NoTerminal }),
		toggle("digest", "a summary of the unpaused sessions every 30 minutes", false, func(c *Config) *bool { return &c.Digest }),
		seconds("done-when-timeout", "how long a done-when command may run, 1s to 10m", MaxDoneWhenTime,
			Config.DoneWhenTime, func(c *Config, n *int) { c.DoneWhenSeconds = n }),
		seconds("approval-wait", "how long a permission request waits before it is parked, 1s to 1h", MaxApprovalTime,
			Config.ApprovalTime, func(c *Config, n *int) { c.ApprovalSeconds = n }),
		{
			"screen-tools", "comma-separated patterns for the tools that `hands off` denies",
			func(c Config) string { return strings.Join(c.ScreenPatterns(), ",") },
			setScreenTools,
		},
		{
			"max-hops", "longest chain of messages between agents, 1 to 1000",
			func(c Config) string { return strconv.Itoa(c.HopLimit()) },
			setMaxHops,
		},
	}
}

// toggle is an option that is on or off. Its field says whether it differs from its default.
func toggle(name, help string, byDefault bool, field func(*Config) *bool) Key {
	get := func(c Config) string { return plain.OnOff(*field(&c) != byDefault) }
	return Key{name, help + ", on or off", get, func(c *Config, value string) error {
		on, known := map[string]bool{
			"": byDefault, "on": true, "true": true, "yes": true, "1": true, "off": false, "false": false, "no": false, "0": false,
		}[strings.ToLower(value)]
		if !known {
			return fmt.Errorf("%q is neither on nor off", value)
		}
		*field(c) = on != byDefault
		return nil
	}}
}

// seconds is an option that is a length.
func seconds(name, help string, most time.Duration, get func(Config) time.Duration, set func(*Config, *int)) Key {
	return Key{name, help, func(c Config) string { return get(c).String() }, func(c *Config, value string) error {
		switch d, err := time.ParseDuration(strings.ReplaceAll(value, " ", "")); {
		case value == "":
			set(c, nil)
		case err != nil || d < time.Second || d > most:
			return fmt.Errorf("%q is not a length from 1s to %s, such as 15s", value, most)
		default:
			set(c, new(int(d/time.Second)))
		}
		return nil
	}}
}

func setScreenTools(c *Config, value string) error {
	patterns := strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' })
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("%q is not a pattern: %w", pattern, err)
		}
	}
	c.ScreenTools = patterns
	return nil
}

func setMaxHops(c *Config, value string) error {
	switch n, err := strconv.Atoi(value); {
	case value == "":
		c.MaxHops = nil
	case err != nil || n < 1 || n > 1000:
		return fmt.Errorf("%q is not a number from 1 to 1000", value)
	default:
		c.MaxHops = &n
	}
	return nil
}
