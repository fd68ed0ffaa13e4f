package bench

import (
	"os/exec"
	"testing"
)

// BenchmarkStartup has the least that a script hook can cost, and the empty program against itself,
// which shows the noise and the floor under every peak.
func BenchmarkStartup(b *testing.B) {
	alone(b, "empty", func(m *machine) { m.repeat(target{}, call{args: []string{program(m.b, "empty")}}) })
	for _, args := range [][]string{{"jq", "-n", "empty"}, {"node", "-e", ""}} {
		alone(b, args[0], func(m *machine) {
			path, err := exec.LookPath(args[0])
			if err != nil {
				m.b.Skip(err)
			}
			m.repeat(target{}, call{args: append([]string{path}, args[1:]...)})
		})
	}
}
