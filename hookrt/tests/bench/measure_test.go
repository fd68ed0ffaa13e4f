package bench

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

// fewestRounds keeps a median steady where a round is so slow that the benchmark's time holds only a few.
const fewestRounds = 60

// A side is one of the things that a benchmark compares. It prepares a sample, and returns the function that takes it.
type side func() (take func() time.Duration)

// interleave returns each side's samples. A round takes one of each, back to back and in an order of its own.
func interleave(b *testing.B, sides ...side) [][]time.Duration {
	round := func(samples [][]time.Duration) {
		var takes []func() time.Duration
		for _, prepare := range sides {
			takes = append(takes, prepare())
		}
		for _, i := range rand.Perm(len(sides)) {
			samples[i] = append(samples[i], takes[i]())
		}
	}
	warmUp, samples := make([][]time.Duration, len(sides)), make([][]time.Duration, len(sides))
	round(warmUp)
	for b.Loop() {
		round(samples)
	}
	for len(samples[0]) < fewestRounds {
		round(samples)
	}
	return samples
}

// compare makes a row of one side against another. A limit of zero is none.
func compare(b *testing.B, own, base side, against string, limit float64) {
	samples := interleave(b, own, base)
	r := row{name: b.Name(), against: against, limit: limit, own: samples[0], base: samples[1]}
	b.ReportMetric(float64(median(r.own)), "ns/op")
	b.ReportMetric(r.ratio(), "ratio")
	record(b, r)
}

// A call is one run of a program, and what it has to answer.
type call struct {
	args, env  []string
	dir, stdin string
	// want is in the output. If it is empty, so is the output.
	want   string
	status int
	// after checks what the answer cannot show, and tidies up.
	after func()
}

// calls is the side of the calls that next prepares.
func (m *machine) calls(next func() call) side {
	return func() func() time.Duration {
		c := next()
		return func() time.Duration { return m.time(c) }
	}
}

func (m *machine) empty() side {
	return m.calls(func() call { return call{args: []string{program(m.b, "empty")}, dir: m.project} })
}

func (m *machine) time(c call) (wall time.Duration) {
	dir := filepath.Join(m.Root, "sample")
	check(m.b, os.RemoveAll(dir))
	m.WriteFile(dir+"/in", c.stdin)
	figures := m.Command(c.dir, program(m.b, "stopwatch"), append([]string{dir}, c.args...)...).Env(c.env...).Must()

	got := rig.Result{Stdout: m.ReadFile(dir + "/out"), Stderr: m.ReadFile(dir + "/err")}
	_, err := fmt.Sscan(figures, &wall, &got.Code)
	check(m.b, err)
	if output := got.Stdout + got.Stderr; got.Code != c.status || !strings.Contains(output, c.want) || c.want == "" && output != "" {
		m.b.Fatalf("want exit %d and %q, got %.2000s", c.status, c.want, got)
	}
	m.wantNoFault()
	if c.after != nil {
		c.after()
	}
	return wall
}
