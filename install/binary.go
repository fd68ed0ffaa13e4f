package install

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// addBinary puts hookmgr where the entries look first. A link to the one on PATH follows its upgrades;
// any other is copied, because `go run` and unpacked archives do not last.
func (p *planner) addBinary() error {
	path := p.binaryEntry()
	// This also keeps a link on PATH that leads here from becoming a loop.
	if sameFile(path, p.Executable) {
		return nil
	}
	change := Change{Action: Create, Path: path}
	info, err := os.Lstat(path)
	if err == nil {
		change.Action = Update
	}
	if onPath, lookErr := exec.LookPath("hookmgr"); lookErr == nil && sameFile(onPath, p.Executable) {
		change.Detail = "a link to " + onPath
		change.apply = func() error {
			if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
				return err
			}
			return renameio.Symlink(onPath, path)
		}
	} else {
		if err == nil && info.Mode().IsRegular() && isExecutable(path) && sameBytes(path, p.Executable) {
			return nil
		}
		program, err := os.ReadFile(p.Executable)
		if err != nil {
			return err
		}
		change.Detail = "a copy of " + p.Executable
		change.apply = func() error {
			if err := writeFile(path, program, 0o755); err != nil {
				return err
			}
			return os.Chmod(path, 0o755)
		}
	}
	p.first = append(p.first, change)
	return p.willWrite(path)
}

func (p *planner) removeBinary() error {
	path := p.binaryEntry()
	if _, err := os.Lstat(path); err != nil {
		return nil
	}
	p.last = append(p.last, Change{Action: Remove, Path: path, apply: func() error { return os.Remove(path) }})
	return p.willWrite(path)
}

// binaryEntry is the binary's path with links resolved in its folder only: the last part may be hookmgr's own link.
func (o Options) binaryEntry() string {
	dir, name := filepath.Split(o.binaryPath())
	return filepath.Join(resolve(filepath.Clean(dir)), name)
}

func isExecutable(path string) bool {
	_, err := exec.LookPath(path)
	return err == nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func sameBytes(a, b string) bool {
	dataA, errA := os.ReadFile(a)
	dataB, errB := os.ReadFile(b)
	return errA == nil && errB == nil && bytes.Equal(dataA, dataB)
}
