package client

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/proc"
)

const versionTimeout = 10 * time.Second

// ErrNotFound says that no Claude Code program was found.
var ErrNotFound = errors.New("claude is not on PATH or in its usual places")

// Find returns the path of `claude`. It looks past PATH because cron's is short, last of all in the folders given.
func Find(home string, more ...string) (string, error) {
	return find(home, append([]string{"/opt/homebrew/bin", "/usr/local/bin", "/home/linuxbrew/.linuxbrew/bin", "/usr/bin"}, more...)...)
}

func find(home string, systemDirs ...string) (string, error) {
	if path, err := exec.LookPath("claude"); err == nil {
		return path, nil
	}
	var dirs []string
	if home != "" {
		for _, dir := range [...]string{".local/bin", ".claude/local", ".npm-global/bin", ".volta/bin", ".bun/bin"} {
			dirs = append(dirs, filepath.Join(home, dir))
		}
	}
	for _, dir := range append(dirs, systemDirs...) {
		if path, err := exec.LookPath(filepath.Join(dir, "claude")); err == nil && filepath.IsAbs(path) {
			return path, nil
		}
	}
	return "", ErrNotFound
}

// Release is a version of the client.
type Release struct{ Major, Minor, Patch int }

// Oldest returns the oldest client that hookmgr supports. Those before it expand a typed command before they
// report its submission, so that no token can vouch for it.
func Oldest() Release { return Release{2, 1, 299} }

func (r Release) String() string { return fmt.Sprintf("%d.%d.%d", r.Major, r.Minor, r.Patch) }

// Before reports whether r is older than other.
func (r Release) Before(other Release) bool {
	return cmp.Or(cmp.Compare(r.Major, other.Major), cmp.Compare(r.Minor, other.Minor), cmp.Compare(r.Patch, other.Patch)) < 0
}

// ParseRelease reads the first version number in text, such as "2.1.358 (Claude Code)".
func ParseRelease(text string) (Release, error) {
	for word := range strings.FieldsSeq(text) {
		var r Release
		if _, err := fmt.Sscanf(word, "%d.%d.%d", &r.Major, &r.Minor, &r.Patch); err == nil {
			return r, nil
		}
	}
	return Release{}, fmt.Errorf("no version number in %.80q", text)
}

// Version asks the client at path for its version, and waits at most ten seconds.
func Version(path string) (Release, error) { return version(path, versionTimeout) }

func version(path string, limit time.Duration) (Release, error) {
	out, err := proc.Command{Args: []string{path, "--version"}, Limit: limit}.Output()
	if err != nil {
		return Release{}, fmt.Errorf("%s --version: %w", path, err)
	}
	return ParseRelease(out)
}
