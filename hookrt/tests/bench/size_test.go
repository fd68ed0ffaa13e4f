package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig/puppet"
)

func BenchmarkTranscript(b *testing.B) {
	long := func(m *machine, size int) session {
		s := m.open(m.project)
		fill(m.b, s.Transcript, turn(m.b), size)
		return s
	}
	for _, size := range []int{1, 500} {
		alone(b, fmt.Sprintf("%dMB", size), func(m *machine) {
			s := long(m, size*mB).manage(objective)
			for _, e := range cycleEvents() {
				m.row(e.name, func(m *machine) { session{s.Session, m}.measure(e) })
			}
		})
	}
	// The first look is part of starting a goal, which also waits for the disk.
	alone(b, "first-look-1GB", func(m *machine) {
		s := long(m, 1000*mB)
		m.measure(target{ratio: 5, peak: ordinaryPeak}, func() call {
			c := s.typed(objective, "Goal started")
			c.after = func() {
				s.readAll()
				if s.State().Context.Tokens == nil {
					m.b.Fatal("the first look gave no reading")
				}
				s.Type("manage", "off")
			}
			return c
		})
	})
}

// BenchmarkGrowth has each input at two sizes, the second ten times the first.
func BenchmarkGrowth(b *testing.B) {
	grow := func(name, unit string, small int, run func(m *machine, n int)) {
		for _, n := range []int{small, 10 * small} {
			alone(b, fmt.Sprintf("%s-%d%s", name, n, unit), func(m *machine) { run(m, n) })
		}
	}
	huge := func(size int) target { return target{peak: max(int64(3*size), ordinaryPeak)} }

	grow("result-in-payload", "MB", 1, func(m *machine, n int) {
		s, result := m.managed(), testOutput(n*mB)
		m.measure(huge(n*mB), func() call {
			c := s.afterCycle(s.hook("PostToolBatch", ""))
			c.stdin = set(m.b, c.stdin, "tool_calls.0.tool_response", result)
			return c
		})
	})
	grow("input-in-payload", "MB", 1, func(m *machine, n int) {
		s, content := m.managed(), testOutput(n*mB)
		m.measure(huge(n*mB), func() call {
			c := s.afterCycle(s.hook("PreToolUse", ""))
			c.stdin = set(m.b, set(m.b, c.stdin, "tool_name", "Write"), "tool_input.content", content)
			return c
		})
	})
	grow("result-in-transcript", "MB", 1, func(m *machine, n int) {
		s, result := m.managed(), puppet.Quote(testOutput(n*mB))
		m.measure(huge(n*mB), func() call {
			c := s.stop()
			s.Append(strings.Replace(cycle(m.b), `"3 passed"`, result, 1))
			return c
		})
	})
	grow("unread", "-cycles", 100, func(m *machine, n int) {
		s := m.managed()
		m.measure(rareTarget, func() call {
			c := s.stop()
			s.Append(strings.Repeat(cycle(m.b)+"\n", n-2) + cycle(m.b))
			return c
		})
	})
	grow("objective", "kB", 25, func(m *machine, n int) {
		s := m.open(m.project).manage(testOutput(n * kB))
		m.measure(rareTarget, s.stop)
	})
	grow("rules-file", "kB", 25, func(m *machine, n int) {
		m.WriteFile(m.Home+"/rules.md", testOutput(n*kB))
		s := m.open(m.project)
		s.Type("manage", "rules from ~/rules.md")
		m.measure(rareTarget, s.manage(objective).stop)
	})
	// A message waits for the next stop, so tool batches carry the whole mailbox and leave it as it is.
	grow("pending", "-messages", 100, func(m *machine, n int) {
		s := m.managed()
		for range n {
			m.HookmgrCmd(m.project, "send", s.ID, testOutput(200)).Must()
		}
		m.measure(rareTarget, func() call { return s.afterCycle(s.hook("PostToolBatch", "")) })
	})
}
