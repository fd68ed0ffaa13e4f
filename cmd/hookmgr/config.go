package main

import (
	"fmt"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/policy/config"
)

type configCmd struct {
	Key   string  `arg:"" optional:"" predictor:"option" help:"The option to show or set."`
	Value *string `arg:"" optional:"" help:"Its new value. Quote a command."`
	Unset bool    `help:"Put the option back to its default."`
	Test  bool    `help:"Send a test alert."`
	JSON  bool    `name:"json" help:"Print the options as JSON."`
}

func (configCmd) Help() string {
	return `Examples:

	hookmgr config
	hookmgr config alert-command 't=$(jq -r .text) && curl -fsS --data-raw "$t" https://ntfy.sh/your-topic'
	hookmgr config --test
	hookmgr config digest on
	hookmgr config --unset alert-command`
}

func (c configCmd) Run(r *hookrt.Runtime) error {
	// The alert command often holds a secret address, so an agent does not read the options either.
	if err := r.RequireOperator("run `hookmgr config` from a shell of their own"); err != nil {
		return err
	}
	keys, err := c.keys()
	if err != nil {
		return err
	}
	if c.Value != nil || c.Unset {
		var value string
		if c.Value != nil && !c.Unset {
			value = strings.TrimSpace(*c.Value)
		}
		if err := r.Store.EditConfig(func(config *config.Config) error { return keys[0].Set(config, value) }); err != nil {
			return fmt.Errorf("%s is unchanged: %w", keys[0].Name, err)
		}
	}
	if c.Test {
		return testAlert(r)
	}
	config, err := r.Store.Config()
	if err != nil {
		return err
	}
	return c.print(keys, config)
}

// keys returns the option that was named, or all of them.
func (c configCmd) keys() ([]config.Key, error) {
	if c.Key == "" && !c.Unset {
		return config.Keys(), nil
	}
	var names []string
	for _, key := range config.Keys() {
		if key.Name == strings.NewReplacer("_", "-", ".", "-").Replace(strings.ToLower(c.Key)) {
			return []config.Key{key}, nil
		}
		names = append(names, key.Name)
	}
	return nil, fmt.Errorf("%q is not an option. They are: %s", c.Key, strings.Join(names, ", "))
}

func (c configCmd) print(keys []config.Key, config config.Config) error {
	values := map[string]string{}
	for _, key := range keys {
		values[key.Name] = key.Get(config)
	}
	if c.JSON {
		return printJSON(values)
	}
	for _, key := range keys {
		switch {
		case c.Key == "":
			printf("# %s\n%s = %s", key.Help, key.Name, values[key.Name])
		case c.Value != nil || c.Unset:
			printf("%s = %s", key.Name, values[key.Name])
		default:
			printf("%s", values[key.Name])
		}
	}
	return nil
}

func testAlert(r *hookrt.Runtime) error {
	channels, err := r.TestAlert()
	if err != nil {
		return err
	}
	reached := false
	for _, channel := range channels {
		if channel.Err != nil {
			printf("%s: failed: %v", channel.Name, channel.Err)
		} else {
			printf("%s: sent", channel.Name)
		}
		reached = channel.Err == nil
	}
	if !reached {
		return exitError{1, "the alert did not get through. `hookmgr config alert-command <command>` sets a way to reach you"}
	}
	return nil
}
