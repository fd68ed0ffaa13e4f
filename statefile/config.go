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
	if c == nil {
		return config.Config{}, err
	}
	err = errors.Join(err, st.resetBadValues(c))
	return *c, err
}

// readConfig returns nil if there is no file, or nothing in it can be used.
func (st Store) readConfig() (*config.Config, error) {
	var file configFile
	text, err := readJSON(st.ConfigPath(), &file)
	switch {
	case file.Version > sharedVersion:
		return nil, fmt.Errorf("%s: %w", st.ConfigPath(), ErrNewer)
	case err != nil || text == "":
		return nil, err
	}
	if err := checkKeys(gjson.Parse(text), reflect.TypeFor[configFile]()); err != nil {
		return &file.Config, fmt.Errorf("%s: %w", st.ConfigPath(), err)
	}
	return &file.Config, nil
}

// resetBadValues puts each value that `hookmgr config` would refuse back to its default, and names it.
func (st Store) resetBadValues(c *config.Config) error {
	var errs []error
	for _, key := range config.Keys() {
		if err := key.Set(new(config.Config), key.Get(*c)); err != nil {
			errs = append(errs, fmt.Errorf("%s: %s: %w", st.ConfigPath(), key.Name, err), key.Set(c, ""))
		}
	}
	return errors.Join(errs...)
}

// EditConfig changes the configuration. It can mend a bad value. If edit fails, or writing would drop
// something that the file holds, nothing is written.
func (st Store) EditConfig(edit func(*config.Config) error) error {
	return editJSON(st.ConfigPath(), func() (configFile, error) {
		file := configFile{Version: sharedVersion}
		c, err := st.readConfig()
		if err != nil {
			return file, err
		}
		if c != nil {
			file.Config = *c
		}
		err = edit(&file.Config)
		return file, err
	})
}
