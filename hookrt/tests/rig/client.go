package rig

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"sync"

	"github.com/gofrs/flock"
)

// PinnedClient is the client version that tests run on and fixtures come from.
const PinnedClient = "2.1.358"

// ClientVersion is the version in use: $HOOKMGR_RIG_CLIENT, else the pinned one.
func ClientVersion() string {
	return cmp.Or(os.Getenv("HOOKMGR_RIG_CLIENT"), PinnedClient)
}

// Client returns the path of the client's binary, installing it from npm on first use.
func Client() (string, error) { return client() }

var client = sync.OnceValues(func() (string, error) {
	version := ClientVersion()
	// A tag such as "latest" would go stale in the cache.
	if !regexp.MustCompile(`^\d+\.\d+\.\d+$`).MatchString(version) {
		return "", fmt.Errorf("HOOKMGR_RIG_CLIENT is %q; it takes a version such as %s", version, PinnedClient)
	}
	var binary string
	err := inCache(version, func(dir string) error {
		binary = filepath.Join(dir, "claude")
		if _, err := os.Stat(binary); err == nil {
			return nil
		}
		return installClient(version, binary)
	})
	return binary, err
})

// installClient moves the binary into place only after npm has succeeded, so
// an interrupted install is never taken for a finished one.
func installClient(version, binary string) (err error) {
	staging := filepath.Join(filepath.Dir(binary), "staging")
	if err := os.RemoveAll(staging); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(staging)) }()

	name := "@anthropic-ai/claude-code@" + version
	npm := exec.Command("npm", "install", "--prefix", staging, "--ignore-scripts",
		"--include=optional", "--engine-strict=false", "--no-audit", "--no-fund", name)
	if out, err := npm.CombinedOutput(); err != nil {
		return fmt.Errorf("npm install %s: %w\n%s", name, err, out)
	}
	packages := filepath.Join(staging, "node_modules", "@anthropic-ai")
	entries, err := os.ReadDir(packages)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		found := filepath.Join(packages, entry.Name(), "claude")
		if _, err := os.Stat(found); err == nil {
			return os.Rename(found, binary)
		}
	}
	return fmt.Errorf("%s has no binary for %s/%s", name, runtime.GOOS, runtime.GOARCH)
}

// inCache gives use one folder of the rig's cache, locked against other processes.
func inCache(name string, use func(dir string) error) error {
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	dir := filepath.Join(cache, "hookmgr-rig", name)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	return errors.Join(use(dir), lock.Unlock())
}
