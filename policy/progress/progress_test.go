package progress

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy/digest"
)

const every = 45 * time.Minute

var start = time.Date(2026, 3, 1, 22, 0, 0, 0, time.UTC)

func of(parts ...any) digest.Digest { return digest.Of(fmt.Sprint(parts...)) }
func ok(parts ...any) Call          { return Call{Result: of(parts...)} }
func denied(n int) Call             { return Call{Failure: fmt.Sprint("denied ", n)} }

// stored passes the state through its file format, and returns the size.
func stored(t *testing.T, s *State) int {
	t.Helper()
	data, err := json.Marshal(s)
	if *s = (State{}); err != nil || json.Unmarshal(data, s) != nil {
		t.Fatalf("%s: %v", data, err)
	}
	return len(data)
}

func TestBrake(t *testing.T) {
	same := func(int) []Call { return []Call{ok("go test")} }
	for _, c := range []struct {
		name    string
		calls   func(n int) []Call
		content func(n int) digest.Digest
		gap     func(n int) time.Duration
		// These count batches, and are 0 for never.
		told, halted, mostAsks int
	}{
		{name: "one call", calls: same, told: 13, halted: 25, mostAsks: 3},
		{name: "one call with no repository", calls: same, content: func(int) digest.Digest { return 0 }, told: 13, halted: 25, mostAsks: 3},
		{name: "the same few", calls: func(n int) []Call { return []Call{ok(n % 3)} }, told: 15, halted: 27, mostAsks: 3},
		{name: "the same few at once", calls: func(int) []Call { return []Call{ok(1), ok(2), ok(3)} }, told: 5, halted: 9, mostAsks: 3},
		{name: "a loop after an edit", calls: same, content: func(n int) digest.Digest { return of(n > 0) }, told: 13, halted: 25, mostAsks: 3},
		{name: "every call denied", calls: func(n int) []Call { return []Call{denied(n)} }, told: 12, halted: 24, mostAsks: 3},
		{name: "a command that flips a file", calls: same, content: func(n int) digest.Digest { return of(n % 2) }, told: 13, halted: 25, mostAsks: 3},
		{name: "a command that commits new work", calls: same, content: func(n int) digest.Digest { return of(n) }, mostAsks: 42},
		{name: "reading many files", calls: func(n int) []Call { return []Call{ok("read", n)} }},
		{name: "an edit and the same failing test", calls: func(n int) []Call { return [][]Call{{ok("edit", n)}, {denied(0)}}[n%2] }},
		{name: "one wide batch that fails", mostAsks: 1, calls: func(n int) []Call {
			if n == 5 {
				return slices.Repeat([]Call{denied(0)}, 30)
			}
			return []Call{ok(n)}
		}},
		{name: "told, and heeds it", calls: func(n int) []Call { return []Call{ok(max(n, 15))} }, told: 13, mostAsks: 2},
		{name: "polling", calls: same, gap: func(int) time.Duration { return time.Minute }, told: 46, halted: 58, mostAsks: 3},
		{name: "sleeping, then polling", calls: func(n int) []Call { return []Call{ok(n % 2)} },
			gap: func(n int) time.Duration { return time.Duration(n%2) * time.Minute }, told: 91, halted: 103, mostAsks: 3},
		{name: "one wait, then a loop", calls: same, told: 14, halted: 26, mostAsks: 3,
			gap: func(n int) time.Duration { return map[int]time.Duration{3: time.Minute}[n] }},
	} {
		if c.content == nil {
			c.content = func(int) digest.Digest { return 1 }
		}
		if c.gap == nil {
			c.gap = func(int) time.Duration { return time.Second }
		}
		var s State
		s.EndCycle(c.content(0))
		at, asks, brakes := start, 0, map[Brake][]int{}
		for n := 1; n <= 500 && brakes[Halt] == nil; n++ {
			at = at.Add(c.gap(n))
			b, content := Batch{Calls: c.calls(n), At: at, Every: every}, digest.Digest(0)
			if s.NeedsContent(b) {
				content = c.content(n)
				asks++
			}
			brake := s.Record(b, content)
			brakes[brake] = append(brakes[brake], n)
			stored(t, &s)
		}
		if !slices.Equal(brakes[Tell], []int{c.told}[:min(c.told, 1)]) || !slices.Equal(brakes[Halt], []int{c.halted}[:min(c.halted, 1)]) || asks > c.mostAsks {
			t.Errorf("%s: told at %v, halted at %v, git asked %d times", c.name, brakes[Tell], brakes[Halt], asks)
		}
	}
}

func TestEachAgentHasItsOwnBrake(t *testing.T) {
	var s State
	got := map[string]Brake{}
	for n := range 25 {
		for id, call := range map[string]Call{"": ok(n), "rereads": ok(n - 1), "loops": ok("go test")} {
			got[id] += s.Record(Batch{Agent: id, Calls: []Call{call}, At: start, Every: every}, 0)
		}
	}
	if got[""] != Leave || got["rereads"] != Leave || got["loops"] != Tell+Halt {
		t.Errorf("got %q", got)
	}
}

func TestCycles(t *testing.T) {
	for _, c := range []struct {
		name    string
		calls   func(n int) []Call
		content func(n int) digest.Digest
		want    string
		failure string
	}{
		{"a different trivial call", func(n int) []Call { return []Call{ok(n), ok("git status")} }, func(int) digest.Digest { return 1 }, "------", ""},
		{"a file flipped", func(n int) []Call { return []Call{ok(n % 2), ok("commit", n)} }, func(n int) digest.Digest { return of(n % 2) }, "+-----", ""},
		{"every call denied", func(n int) []Call { return []Call{denied(n), denied(n + 10), denied(n + 20)} }, func(int) digest.Digest { return 1 }, "------", "denied 26"},
		{"one command that commits", func(int) []Call { return []Call{ok("next")} }, func(n int) digest.Digest { return of(n) }, "++++++", ""},
		{"a tracker", func(n int) []Call { return []Call{denied(0), ok("get", n), ok("note", n), ok("close", n)} }, func(int) digest.Digest { return 0 }, "++++++", ""},
		{"the same reading", func(int) []Call { return []Call{ok(1), ok(2), ok(3)} }, func(n int) digest.Digest { return digest.Digest(1 - n%2) }, "+-----", ""},
	} {
		var s State
		s.EndCycle(c.content(0))
		var got string
		var last Cycle
		for n := 1; n <= 6; n++ {
			s.Record(Batch{Calls: c.calls(n), At: start, Every: every}, 0)
			stored(t, &s)
			last = s.EndCycle(c.content(n))
			got += map[bool]string{true: "+", false: "-"}[last.Progress()]
		}
		if got != c.want || last.Failure != c.failure {
			t.Errorf("%s: %s, with the failure %q", c.name, got, last.Failure)
		}
	}
}

func TestStateIsBounded(t *testing.T) {
	var s State
	for n := range 5000 {
		s.Record(Batch{Agent: fmt.Sprint("agent", n/50), Calls: []Call{ok(n)}, At: start, Every: every}, of(n))
	}
	if size := stored(t, &s); size > 24<<10 {
		t.Errorf("the state has %d bytes", size)
	}
	s.Record(Batch{Agent: "late", Calls: []Call{ok(0)}, At: start.Add(time.Hour), Every: every}, 0)
	if _, kept := s.Agents["late"]; !kept || len(s.Agents) != 1 {
		t.Errorf("%d agents are kept after an hour's quiet", len(s.Agents))
	}
}
