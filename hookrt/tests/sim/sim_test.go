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
	nights = flag.Uint64("nights", 150, "how many nights, and as many shifts, to simulate")
	seed   = flag.Uint64("seed", 0, "replay this one night and shift, and print the whole trace")
)

// model plays one night or one shift.
type model func(*timeline)

func nightIn(store fake.Store) model { return func(tl *timeline) { newNight(tl, store).run() } }

func (play model) replay(seed uint64) *timeline {
	tl := newTimeline(seed, true)
	play(tl)
	return tl
}

// simulate runs the nights with seeds from 1, and returns their counts and the seeds that broke each rule.
func (play model) simulate(nights uint64) (counts, map[rule][]uint64) {
	total, broken := counts{}, map[rule][]uint64{}
	var last atomic.Uint64
	var mu sync.Mutex
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for seed := last.Add(1); seed <= nights; seed = last.Add(1) {
				n := newTimeline(seed, false)
				play(n)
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
	model(func(tl *timeline) { nightIn(fake.Memory{})(tl) }).test(t, ofNights)
}

func TestShifts(t *testing.T) { model(playShift).test(t, ofShifts) }

func (play model) test(t *testing.T, expected happenings) {
	if *seed != 0 {
		n := play.replay(*seed)
		t.Log(strings.Join(n.trace, "\n"))
		if n.breach != nil {
			t.Error(verdict(n.breach.rule))
		}
		return
	}
	total, broken := play.simulate(*nights)
	for _, r := range slices.Sorted(maps.Keys(broken)) {
		seeds := slices.Sorted(slices.Values(broken[r]))
		trace := play.replay(seeds[0]).trace
		t.Errorf("%s in %d of %d runs, first %v. The end of -seed %d:\n%s", verdict(r), len(seeds), *nights,
			seeds[:min(len(seeds), 40)], seeds[0], strings.Join(trace[max(len(trace)-30, 0):], "\n"))
	}
	var table strings.Builder
	for _, h := range expected {
		fmt.Fprintf(&table, "\n%10d  %s", total[h], h)
		if total[h] == 0 {
			t.Errorf("%d runs had no %s", *nights, h)
		}
	}
	t.Logf("%d runs:%s", *nights, &table)
}

// A night goes the same way through a real state folder as in memory, which also shows that a seed replays.
func TestNightsOnDisk(t *testing.T) {
	if *seed != 0 {
		t.Skip("one night is being replayed")
	}
	for seed := uint64(1); seed <= 3+*nights/200; seed++ {
		want := nightIn(fake.Memory{}).replay(seed).trace
		got := nightIn(fake.Disk{Store: statefile.Store{Dir: t.TempDir()}}).replay(seed).trace
		for i := range max(len(got), len(want)) {
			if i >= min(len(got), len(want)) || got[i] != want[i] {
				t.Fatalf("seed %d differs from line %d:\non disk:   %q\nin memory: %q", seed, i, got[i:min(i+1, len(got))], want[i:min(i+1, len(want))])
			}
		}
	}
}
