package statefile

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/policy"
)

type configFile struct {
	Version int           `json:"version"`
	Config  policy.Config `json:"config"`
}

// ConfigPath is the file that holds the configuration.
func (st Store) ConfigPath() string { return st.Dir + "/config.json" }

// Config reads the configuration. With an error it returns the defaults, and those options that are
// sound, so that one mistyped key does not silence the alert about it.
func (st Store) Config() (policy.Config, error) {
	config, err := st.readConfig()
	if config == nil {
		return policy.Config{}, err
	}
	err = errors.Join(err, st.resetBadValues(config))
	return *config, err
}

// readConfig returns nil if there is no file, or nothing in it can be used.
func (st Store) readConfig() (*policy.Config, error) {
	var file configFile
	text, err := readJSON(st.ConfigPath(), &file)
	switch {
	case file.Version > Version:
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
func (st Store) resetBadValues(config *policy.Config) error {
	var errs []error
	for _, key := range policy.ConfigKeys() {
		if err := key.Set(new(policy.Config), key.Get(*config)); err != nil {
			errs = append(errs, fmt.Errorf("%s: %s: %w", st.ConfigPath(), key.Name, err), key.Set(config, ""))
		}
	}
	return errors.Join(errs...)
}

// EditConfig changes the configuration. It can mend a bad value. If edit fails, or writing would drop
// something that the file holds, nothing is written.
func (st Store) EditConfig(edit func(*policy.Config) error) error {
	return editJSON(st.ConfigPath(), func() (configFile, error) {
		file := configFile{Version: Version}
		config, err := st.readConfig()
		if err != nil {
			return file, err
		}
		if config != nil {
			file.Config = *config
		}
		err = edit(&file.Config)
		return file, err
	})
}
