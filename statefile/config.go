package statefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/statefile/codec"
)

type configFile struct {
	Version int           `json:"version"`
	Config  policy.Config `json:"config"`
}

// readJSON fills a value from a file. One that is missing or empty leaves it as it is.
func readJSON[T any](path string, value *T) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	text := strings.TrimSpace(strings.TrimPrefix(string(data), "\uFEFF"))
	if text == "" {
		return nil
	}
	if err = codec.Decode(text, value); errors.Is(err, codec.ErrSyntax) {
		if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
			err = fmt.Errorf("line %d: %w", 1+strings.Count(text[:syntax.Offset], "\n"), syntax)
		}
	}
	if err != nil {
		return fmt.Errorf("%s cannot be read: %w", path, err)
	}
	return nil
}

// editJSON changes a file that all sessions share, under a lock of its own.
func editJSON[T any](path string, edit func(*T) error) error {
	l, err := lock(path+".lock", true)
	if err != nil {
		return err
	}
	defer closeQuietly(l)
	var value T
	if err := readJSON(path, &value); err != nil {
		return err
	}
	if err := edit(&value); err != nil {
		return err
	}
	var text bytes.Buffer
	if err := json.Indent(&text, append(codec.Append(nil, &value), '\n'), "", "  "); err != nil {
		return err
	}
	return replace(path, text.Bytes(), true)
}

// ConfigPath is the file that holds the configuration.
func (st Store) ConfigPath() string { return st.Dir + "/config.json" }

// Config reads the configuration. With an error it returns the defaults.
func (st Store) Config() (policy.Config, error) {
	var file configFile
	if err := errors.Join(readJSON(st.ConfigPath(), &file), st.checkConfig(&file)); err != nil {
		return policy.Config{}, err
	}
	return file.Config, nil
}

func (st Store) checkConfig(file *configFile) error {
	if file.Version > Version {
		return fmt.Errorf("%s: %w", st.ConfigPath(), ErrNewer)
	}
	return nil
}

// EditConfig changes the configuration. If edit fails, nothing is written.
func (st Store) EditConfig(edit func(*policy.Config) error) error {
	return editJSON(st.ConfigPath(), func(file *configFile) error {
		if err := st.checkConfig(file); err != nil {
			return err
		}
		file.Version = Version
		return edit(&file.Config)
	})
}

// learnedCompactions is how many of a project's compactions the trigger is learned from.
const learnedCompactions = 3

type compactionsFile struct {
	Version int                 `json:"version"`
	Seen    []policy.Compaction `json:"seen"`
}

func (st Store) compactionsPath(root string, window int64) string {
	return st.path("compactions", fmt.Sprintf("%08x-%d.json", policy.DigestOf(root), window))
}

// Compactions returns the sizes at which a project's last automatic compactions came on a window of that size.
func (st Store) Compactions(root string, window int64) []int64 {
	var file compactionsFile
	var sizes []int64
	if readJSON(st.compactionsPath(root, window), &file) == nil {
		for _, c := range file.Seen {
			if c.Root == root {
				sizes = append(sizes, c.Tokens)
			}
		}
	}
	return sizes
}

// AddCompaction records an automatic compaction.
func (st Store) AddCompaction(c policy.Compaction) error {
	return editJSON(st.compactionsPath(c.Root, c.Window), func(file *compactionsFile) error {
		file.Version, file.Seen = Version, append(file.Seen, c)
		file.Seen = slices.Delete(file.Seen, 0, max(0, len(file.Seen)-learnedCompactions))
		return nil
	})
}
