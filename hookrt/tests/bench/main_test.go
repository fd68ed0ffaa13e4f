package bench

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig/standin"
)

// programs is the folder of hookmgr, empty and stopwatch.
var programs string

func TestMain(m *testing.M) {
	standin.Main()
	var err error
	if programs, err = os.MkdirTemp("", "bench"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(programs) }()
	m.Run()
	printTable(os.Stdout)
}

var build = sync.OnceValue(func() error {
	cmd := exec.Command("go", "build", "-buildvcs=false", "-trimpath", "-ldflags=-s -w", "-o", programs,
		"../../../cmd/hookmgr", "./testdata/empty", "./testdata/stopwatch")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	// Users run the copy that `install` writes. What the linker leaves lies otherwise in the page cache,
	// and its start-up time differs from one build to the next.
	for _, name := range []string{"hookmgr", "empty"} {
		path := filepath.Join(programs, name)
		data, err := os.ReadFile(path)
		if err == nil {
			err = errors.Join(os.Remove(path), os.WriteFile(path, data, 0o755))
		}
		if err != nil {
			return err
		}
	}
	return nil
})

// program returns the path of a program that is built as a release is.
func program(b *testing.B, name string) string {
	check(b, build())
	return filepath.Join(programs, name)
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
