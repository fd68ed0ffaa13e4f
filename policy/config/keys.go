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
		{
			"alert-timeout", "how long that command may run, 1s to 20s",
			func(c Config) string { return c.AlertTime().String() },
			func(c *Config, v string) error { return setSeconds(&c.AlertSeconds, v, 20*time.Second) },
		},
		{
			"desktop", "desktop notifications, on or off",
			func(c Config) string { return plain.OnOff(!c.NoDesktop) },
			func(c *Config, v string) error { return setSwitch(&c.NoDesktop, v, false) },
		},
		{
			"terminal", "the terminal's own notifications, on or off",
			func(c Config) string { return plain.OnOff(!c.NoTerminal) },
			func(c *Config, v string) error { return setSwitch(&c.NoTerminal, v, false) },
		},
		{
			"digest", "a summary of the unpaused sessions every 30 minutes, on or off",
			func(c Config) string { return plain.OnOff(c.Digest) },
			func(c *Config, v string) error { return setSwitch(&c.Digest, v, true) },
		},
		{
			"done-when-timeout", "how long a done-when command may run, 1s to 10m",
			func(c Config) string { return c.DoneWhenTime().String() },
			func(c *Config, v string) error { return setSeconds(&c.DoneWhenSeconds, v, MaxDoneWhenTime) },
		},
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

// setSwitch sets a field that is true when the option is as given.
func setSwitch(field *bool, value string, when bool) error {
	switch strings.ToLower(value) {
	case "":
		*field = false
	case "on", "true", "yes", "1":
		*field = when
	case "off", "false", "no", "0":
		*field = !when
	default:
		return fmt.Errorf("%q is neither on nor off", value)
	}
	return nil
}

func setSeconds(field **int, value string, most time.Duration) error {
	if value == "" {
		*field = nil
		return nil
	}
	d, err := time.ParseDuration(strings.ReplaceAll(value, " ", ""))
	if err != nil || d < time.Second || d > most {
		return fmt.Errorf("%q is not a length from 1s to %s, such as 15s", value, most)
	}
	*field = new(int(d / time.Second))
	return nil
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
	if value == "" {
		c.MaxHops = nil
		return nil
	}
	n, err := strconv.Atoi(value)
	if err != nil || n < 1 || n > 1000 {
		return fmt.Errorf("%q is not a number from 1 to 1000", value)
	}
	c.MaxHops = &n
	return nil
}
