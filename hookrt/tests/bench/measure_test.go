package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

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

// A target is the most that a row may cost. A zero sets no limit.
type target struct {
	ratio float64
	peak  int64
	// share is a part of one core, for a command that waits.
	share float64
	// against is the command that the ratio compares with, if it is not the empty program.
	against []string
}

// A sample is what the stopwatch says of one process.
type sample struct {
	wall, processor time.Duration
	peak            int64
	status          int
}

// measure makes a row from the calls that next prepares.
func (m *machine) measure(t target, next func() call) {
	r := row{name: strings.TrimPrefix(m.b.Name(), "Benchmark"), target: t}
	against := t.against
	if against == nil {
		against = []string{program(m.b, "empty")}
	}
	m.pair(next(), against, false)
	for m.b.Loop() {
		own, base := m.pair(next(), against, len(r.own)%2 == 1)
		r.own, r.base = append(r.own, own), append(r.base, base)
	}
	m.b.ReportMetric(float64(median(r.own)), "ns/op")
	m.b.ReportMetric(r.ratio(), "ratio")
	m.b.ReportMetric(megabytes(r.peak()), "peak-MB")
	table = append(table, r)
}

// pair times a call and its yardstick back to back.
func (m *machine) pair(c call, against []string, ownFirst bool) (own, base sample) {
	dir := filepath.Join(m.Root, "sample")
	check(m.b, os.RemoveAll(dir))
	m.WriteFile(dir+"/in", c.stdin)
	runs := [][]string{
		append([]string{dir + "/base", strconv.Itoa(len(against))}, against...),
		append([]string{dir + "/own", strconv.Itoa(len(c.args))}, c.args...),
	}
	samples := []*sample{&base, &own}
	if ownFirst {
		slices.Reverse(runs)
		slices.Reverse(samples)
	}
	figures := strings.NewReader(m.Command(c.dir, program(m.b, "stopwatch"), slices.Concat([]string{dir + "/in"}, runs[0], runs[1])...).Env(c.env...).Must())
	for _, s := range samples {
		_, err := fmt.Fscan(figures, &s.wall, &s.processor, &s.peak, &s.status)
		check(m.b, err)
	}

	got := rig.Result{Stdout: m.ReadFile(dir + "/own.out"), Stderr: m.ReadFile(dir + "/own.err"), Code: own.status}
	if output := got.Stdout + got.Stderr; got.Code != c.status || !strings.Contains(output, c.want) || c.want == "" && output != "" {
		m.b.Fatalf("want exit %d and %q, got %.2000s", c.status, c.want, got)
	}
	if base.status != 0 {
		m.b.Fatalf("%s: exit %d: %s", against[0], base.status, m.ReadFile(dir+"/base.err"))
	}
	if faults := m.ReadFile(m.StateDir() + "/journal/faults.jsonl"); faults != "" {
		m.b.Fatalf("hookmgr recorded a fault: %s", faults)
	}
	if c.after != nil {
		c.after()
	}
	return own, base
}
