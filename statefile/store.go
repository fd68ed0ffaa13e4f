// Package statefile keeps hookmgr's state on disk: a locked, versioned JSON file for each session,
// the journals, the receipts and the configuration. docs/state.md describes the files.
package statefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Store is a state folder. It is made when something is first written.
type Store struct{ Dir string }

// Locate finds the state folder from the environment.
func Locate(getenv func(string) string) (Store, error) {
	if dir := getenv("HOOKMGR_HOME"); dir != "" {
		if !filepath.IsAbs(dir) {
			return Store{}, fmt.Errorf("HOOKMGR_HOME must be an absolute path, and is %q", dir)
		}
		return Store{Dir: filepath.Clean(dir)}, nil
	}
	if dir := getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return Store{Dir: filepath.Join(dir, "hookmgr")}, nil
	}
	if home := getenv("HOME"); filepath.IsAbs(home) {
		return Store{Dir: filepath.Join(home, ".local/state/hookmgr")}, nil
	}
	return Store{}, errors.New("the state folder cannot be found, because HOME is not set")
}

// The folders of a store.
const (
	sessionsDir = "sessions"
	bellsDir    = "bells"
	clientsDir  = "clients"
	journalDir  = "journal"
	receiptsDir = "receipts"
	outboxDir   = "outbox"
)

func (st Store) path(dir, name string) string { return st.Dir + "/" + dir + "/" + name }

// ValidID reports whether an id can name a file.
func ValidID(id string) bool {
	return id != "" && len(id) <= 128 && strings.Trim(id, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_") == ""
}

// names lists, in order, the files of a folder that end in one of the suffixes, without it.
func (st Store) names(dir string, suffixes ...string) (names []string, _ error) {
	entries, err := os.ReadDir(st.Dir + "/" + dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		for _, suffix := range suffixes {
			if name, ok := strings.CutSuffix(entry.Name(), suffix); ok {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// Stamp names a file whose time says when something last happened.
type Stamp string

// The stamps.
const (
	TickStamp   Stamp = "last-tick"
	DigestStamp Stamp = "last-digest"
	SweepStamp  Stamp = "last-sweep"
)

// Stamped returns the time of a stamp, or nil if it was never set.
func (st Store) Stamped(stamp Stamp) *time.Time {
	info, err := os.Stat(st.Dir + "/" + string(stamp))
	if err != nil {
		return nil
	}
	return new(info.ModTime())
}

// SetStamp sets the time of a stamp.
func (st Store) SetStamp(stamp Stamp, at time.Time) error {
	path := st.Dir + "/" + string(stamp)
	if err := writeFile(path, 0, nil, false); err != nil {
		return err
	}
	return os.Chtimes(path, at, at)
}
