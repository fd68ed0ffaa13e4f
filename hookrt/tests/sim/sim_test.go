package sim

import (
	"flag"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/hookmgr/hookmgr/hookrt/tests/fake"
	"github.com/hookmgr/hookmgr/statefile"
)

var (
	nights = flag.Uint64("nights", 150, "how many nights to simulate")
	seed   = flag.Uint64("seed", 0, "replay this one night, and print its whole trace")
)

func replay(seed uint64, store fake.Store) *night {
	n := newNight(seed, store)
	n.tracing = true
	n.run()
	return n
}

// simulate runs the nights with seeds from 1, and returns their counts and the seeds that broke each rule.
func simulate(nights uint64) (counts, map[rule][]uint64) {
	total, broken := counts{}, map[rule][]uint64{}
	var last atomic.Uint64
	var mu sync.Mutex
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for seed := last.Add(1); seed <= nights; seed = last.Add(1) {
				n := newNight(seed, fake.Memory{})
				n.run()
				mu.Lock()
				for h, times := range n.counts {
					total[h] += times
				}
				if n.breach != nil {
					broken[n.breach.rule] = append(broken[n.breach.rule], seed)
				}
				mu.Unlock()
			}
		})
	}
	workers.Wait()
	return total, broken
}

func verdict(r rule) string { return fmt.Sprintf("the rule %s is broken", r) }

func TestNights(t *testing.T) {
	if *seed != 0 {
		n := replay(*seed, fake.Memory{})
		t.Logf("status file %t, fault rate %v\n%s", n.statusFile, n.faultRate, strings.Join(n.trace, "\n"))
		if n.breach != nil {
			t.Error(verdict(n.breach.rule))
		}
		return
	}
	total, broken := simulate(*nights)
	for _, r := range slices.Sorted(maps.Keys(broken)) {
		seeds := slices.Sorted(slices.Values(broken[r]))
		trace := replay(seeds[0], fake.Memory{}).trace
		t.Errorf("%s in %d of %d nights, first %v. The end of -seed %d:\n%s", verdict(r), len(seeds), *nights,
			seeds[:min(len(seeds), 40)], seeds[0], strings.Join(trace[max(len(trace)-30, 0):], "\n"))
	}
	var table strings.Builder
	for _, h := range happenings {
		fmt.Fprintf(&table, "\n%10d  %s", total[h], h)
		if total[h] == 0 {
			t.Errorf("%d nights had no %s", *nights, h)
		}
	}
	t.Logf("%d nights:%s", *nights, &table)
}

// A night goes the same way through a real state folder as in memory, which also shows that a seed replays.
func TestNightsOnDisk(t *testing.T) {
	if *seed != 0 {
		t.Skip("one night is being replayed")
	}
	for seed := uint64(1); seed <= 3+*nights/200; seed++ {
		want := replay(seed, fake.Memory{}).trace
		got := replay(seed, fake.Disk{Store: statefile.Store{Dir: t.TempDir()}}).trace
		for i := range max(len(got), len(want)) {
			if i >= min(len(got), len(want)) || got[i] != want[i] {
				t.Fatalf("seed %d differs from line %d:\non disk:   %q\nin memory: %q", seed, i, got[i:min(i+1, len(got))], want[i:min(i+1, len(want))])
			}
		}
	}
}
