package statefile

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/policy/config"
)

type configFile struct {
	Version int           `json:"version"`
	Config  config.Config `json:"config"`
}

// ConfigPath is the file that holds the configuration.
func (st Store) ConfigPath() string { return st.Dir + "/config.json" }

// Config reads the configuration. With an error it returns the defaults, and those options that are
// sound, so that one mistyped key does not silence the alert about it.
func (st Store) Config() (config.Config, error) {
	c, err := st.readConfig()
	for _, key := range config.Keys() {
		// Each value that `hookmgr config` would refuse is named, and goes back to its default.
		if bad := key.Set(new(config.Config), key.Get(c)); bad != nil {
			err = errors.Join(err, fmt.Errorf("%s: %s: %w", st.ConfigPath(), key.Name, bad), key.Set(&c, ""))
		}
	}
	return c, err
}

func (st Store) readConfig() (config.Config, error) {
	var file configFile
	text, err := readJSON(st.ConfigPath(), &file)
	if err != nil {
		return config.Config{}, err
	}
	if err := checkKeys(gjson.Parse(text), reflect.TypeFor[configFile]()); err != nil {
		return file.Config, fmt.Errorf("%s: %w", st.ConfigPath(), err)
	}
	return file.Config, nil
}

// EditConfig changes the configuration. It can mend a bad value. If edit fails, or writing would drop
// something that the file holds, nothing is written.
func (st Store) EditConfig(edit func(*config.Config) error) error {
	return editJSON(st.ConfigPath(), func() (configFile, error) {
		c, err := st.readConfig()
		if err == nil {
			err = edit(&c)
		}
		return configFile{sharedVersion, c}, err
	})
}
