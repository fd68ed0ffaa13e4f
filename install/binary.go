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
func (p *planner) addBinary() {
	path := p.binaryEntry()
	change := Change{Action: Create, Path: path}
	info, err := os.Lstat(path)
	if err == nil {
		change.Action = Update
	}
	switch onPath, lookErr := exec.LookPath("hookmgr"); {
	case sameFile(path, p.Executable): // This also keeps a link on PATH that leads here from becoming a loop.
		return
	case lookErr == nil && sameFile(onPath, p.Executable):
		change.Detail = "a link to " + onPath
		change.apply = inFolder(path, func() error { return renameio.Symlink(onPath, path) })
	case err == nil && info.Mode().IsRegular() && isExecutable(path) && sameBytes(path, p.Executable):
		return
	default:
		program, err := os.ReadFile(p.Executable)
		p.fail(err)
		change.Detail = "a copy of " + p.Executable
		change.apply = inFolder(path, func() error {
			return renameio.WriteFile(path, program, 0o755, renameio.WithStaticPermissions(0o755), renameio.WithTempDir(filepath.Dir(path)))
		})
	}
	p.first = append(p.first, change)
	p.willWrite(path)
}

func (p *planner) removeBinary() {
	path := p.binaryEntry()
	if _, err := os.Lstat(path); err == nil {
		p.last = append(p.last, Change{Action: Remove, Path: path, apply: func() error { return os.Remove(path) }})
		p.willWrite(path)
	}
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

// binaryFinding looks for hookmgr the way that the entries do.
func (o Options) binaryFinding() Finding {
	path, fix := o.binaryPath(), "Run "+o.reinstall()+"."
	if !isExecutable(path) {
		detail := path + " is missing or cannot be run"
		if onPath, err := exec.LookPath("hookmgr"); err == nil {
			return Finding{"binary", Warn, detail + ", so hooks work only where the client's PATH finds " + onPath, fix}
		}
		return Finding{"binary", Fail, detail, fix}
	}
	if !sameBytes(path, o.Executable) {
		return Finding{"binary", Warn, "Hooks run " + path + ", which differs from " + o.Executable, fix}
	}
	return passed("binary", "Hooks run %s", path)
}
