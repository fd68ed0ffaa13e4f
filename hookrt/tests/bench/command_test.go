package bench

import (
	"fmt"
	"testing"
)

func BenchmarkCommand(b *testing.B) {
	fixed := func(name, want string, args ...string) {
		alone(b, name, func(m *machine) {
			m.managed()
			m.repeat(target{}, m.command(want, args...))
		})
	}
	fixed("help", "Usage", "--help")
	fixed("version", "hookmgr", "--version")
	fixed("completion", "hookmgr", "completion", "bash")
	fixed("doctor", "hook", "doctor")
	fixed("config", "alert-command", "config")
	fixed("install-dry-run", "Nothing was changed", "install", "--dry-run")
	fixed("uninstall-dry-run", "Nothing was changed", "uninstall", "--user", "--dry-run")
	fixed("manage-status", objective, "manage", "shop", "status")

	alone(b, "statusline", func(m *machine) {
		s, c := m.managed(), m.command("working", "statusline")
		s.send(s.stop())
		c.stdin = s.Payload("Status", payload(m.b, "Stop"))
		m.repeat(target{ratio: 2, peak: ordinaryPeak}, c)
	})

	// These change something in each sample, and so wait for the disk.
	changing := func(name string, args ...string) {
		alone(b, name, func(m *machine) {
			m.managed()
			n := 0
			m.measure(target{}, func() call {
				n++
				value := fmt.Sprint("echo ", n)
				return m.command(value, append(args, value)...)
			})
		})
	}
	changing("config-set", "config", "alert-command")
	changing("manage-set", "manage", "shop", "set")

	waiting := func(name string, args ...string) {
		alone(b, name, func(m *machine) {
			m.managed()
			c := m.command("timed out", append(args, "--timeout", "5s")...)
			c.status = 4
			m.repeat(target{share: 0.01}, c)
		})
	}
	waiting("wait", "wait", "shop")
	waiting("ask", "ask", "shop", "Which migrations are still to run?")
}
