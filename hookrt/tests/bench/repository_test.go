package bench

import (
	"fmt"
	"path/filepath"
	"testing"
)

// BenchmarkRepository holds a managed Stop, which asks git about the working tree, against the empty program.
// Each cycle has changed a tracked file and an untracked one.
func BenchmarkRepository(b *testing.B) {
	for _, size := range []struct {
		files int
		limit float64
	}{{100, 15}, {100_000, 0}} {
		b.Run(fmt.Sprint(size.files, " files"), func(b *testing.B) {
			m := newMachine(b)
			file := func(n int) string { return filepath.Join(m.project, fmt.Sprintf("package%d/file%d.go", n/100, n)) }
			for n := range size.files {
				m.WriteFile(file(n), fmt.Sprint(n%100))
			}
			m.Command(m.project, "git", "add", ".").Must()
			m.Command(m.project, "git", "commit", "-qm", "Add the files").Must()
			s, cycles := m.open(""), 0
			s.manage()
			stop := m.calls(func() call {
				cycles++
				m.WriteFile(file(0), fmt.Sprint("cycle ", cycles))
				m.WriteFile(file(size.files), fmt.Sprint("cycle ", cycles))
				// With the same call in each cycle, only what git saw keeps it from the back-off.
				s.send(s.hook("PostToolBatch", ""))
				return s.afterCycle(s.hook("Stop", continued))
			})
			compare(b, stop, m.empty(), "the empty program", size.limit)
		})
	}
}
