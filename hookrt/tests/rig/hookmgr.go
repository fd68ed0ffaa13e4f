package rig

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/google/renameio/v2"
)

// Binary returns the path of this world's own copy of hookmgr. It is built on
// first use, so a world that never asks for it has none.
func (w *World) Binary() string {
	w.t.Helper()
	path := filepath.Join(w.Root, "opt", "hookmgr")
	w.must(w.placeBinary(path))
	return path
}

func (w *World) placeBinary(path string) (err error) {
	w.placed.Do(func() {
		var program []byte
		if w.options.binary == "" {
			program, err = built()
		} else {
			program, err = os.ReadFile(w.options.binary)
		}
		if err == nil {
			err = writeProgram(path, program)
		}
	})
	return err
}

// Hookmgr runs hookmgr in dir, as the operator would from a shell.
func (w *World) Hookmgr(dir string, args ...string) Result {
	w.t.Helper()
	return w.HookmgrCmd(dir, args...).Run()
}

// HookmgrCmd prepares a run of hookmgr that needs input, variables or a start without waiting.
func (w *World) HookmgrCmd(dir string, args ...string) *Cmd {
	w.t.Helper()
	return w.Command(dir, w.Binary(), args...)
}

// StateDir is where hookmgr keeps its state in this world.
func (w *World) StateDir() string {
	return filepath.Join(w.Home, ".local", "state", "hookmgr")
}

// Skip moves hookmgr's clock forward. The client's clock stays real, and so
// does that of a binary built without the testclock tag.
func (w *World) Skip(d time.Duration) {
	w.t.Helper()
	w.advance(&w.skew, "clock-skew", d)
}

// Suspend is [World.Skip] for a machine that sleeps through that time.
func (w *World) Suspend(d time.Duration) {
	w.t.Helper()
	w.advance(&w.slept, "clock-slept", d)
	w.Skip(d)
}

// advance adds to a total, and puts it in the file where the test clock reads it.
func (w *World) advance(total *time.Duration, file string, d time.Duration) {
	w.t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	*total += d
	w.must(os.MkdirAll(w.StateDir(), 0o700))
	w.must(renameio.WriteFile(filepath.Join(w.StateDir(), file), []byte(total.String()), 0o600,
		renameio.WithTempDir(w.StateDir())))
}

// Now is the time on hookmgr's clock.
func (w *World) Now() time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	return time.Now().Add(w.skew)
}

// built holds the program in memory, because another process may rebuild the
// cached file at any time.
var built = sync.OnceValues(func() ([]byte, error) {
	root, err := moduleRoot()
	if err != nil {
		return nil, err
	}
	if err := visitSources(root); err != nil {
		return nil, err
	}
	var program []byte
	err = inCache(fmt.Sprintf("build-%.6x", sha256.Sum256([]byte(root))), func(dir string) error {
		path := filepath.Join(dir, "hookmgr")
		build := exec.Command("go", "build", "-buildvcs=false", "-tags", "testclock", "-o", path, "./cmd/hookmgr")
		build.Dir = root
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		out, err := build.CombinedOutput()
		if err != nil {
			return fmt.Errorf("building hookmgr: %w\n%s", err, out)
		}
		program, err = os.ReadFile(path)
		return err
	})
	return program, err
})

func moduleRoot() (string, error) {
	out, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("go env GOMOD: %w", err)
	}
	gomod := strings.TrimSpace(string(out))
	if filepath.Base(gomod) != "go.mod" {
		return "", errors.New("the rig builds hookmgr from source: run it inside the checkout")
	}
	return filepath.Dir(gomod), nil
}

// visitSources lists every source folder. go test sees what a test opens but
// not what its child compiles, and would otherwise reuse a stale result.
func visitSources(root string) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && path != root && entry.IsDir() && strings.HasPrefix(entry.Name(), ".") {
			return filepath.SkipDir
		}
		return err
	})
}
