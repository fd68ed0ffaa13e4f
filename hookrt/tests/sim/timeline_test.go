package sim

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sort"
	"time"
)

// breach is the first broken rule of a run, which ends it.
type breach struct {
	rule rule
	text string
}

type appointment struct {
	at time.Duration
	do func()
}

// timeline is the clock, the chance and the record of one run. All of it follows from the seed.
type timeline struct {
	rng    *rand.Rand
	agenda []appointment
	// t is the time that the machine has been awake. Its clock is skew ahead of that.
	t, skew time.Duration
	dusk    time.Time
	serial  int

	counts  counts
	breach  *breach
	tracing bool
	trace   []string
}

func newTimeline(seed uint64, tracing bool) *timeline {
	n := &timeline{rng: rand.New(rand.NewPCG(seed, 0)), counts: counts{}, tracing: tracing}
	n.dusk = time.Date(2027, 3, 1, 22, 0, 0, 0, time.UTC).Add(n.between(0, time.Hour))
	return n
}

// proceed goes to the next appointment, and keeps it unless the time until then has broken a rule.
func (n *timeline) proceed(judge func()) {
	next := n.agenda[0]
	n.agenda, n.t = slices.Delete(n.agenda, 0, 1), next.at
	if judge(); n.breach == nil {
		next.do()
	}
}

func (n *timeline) after(d time.Duration, do func()) {
	at := n.t + d
	i := sort.Search(len(n.agenda), func(i int) bool { return n.agenda[i].at > at })
	n.agenda = slices.Insert(n.agenda, i, appointment{at, do})
}

// now is what the machine's clock shows.
func (n *timeline) now() time.Time { return n.dusk.Add(n.t + n.skew) }

func (n *timeline) chance(p float64) bool { return n.rng.Float64() < p }

func (n *timeline) between(least, most time.Duration) time.Duration {
	return (least + time.Duration(n.rng.Int64N(int64(most-least)))).Truncate(time.Millisecond)
}

func (n *timeline) below(limit int) int { return n.rng.IntN(limit) }

func pick[T any](n interface{ below(int) int }, choices ...T) T {
	return choices[n.below(len(choices))]
}

func (n *timeline) next() int {
	n.serial++
	return n.serial
}

func (n *timeline) logf(format string, args ...any) {
	if n.tracing {
		n.trace = append(n.trace, n.now().Format("15:04:05.0 ")+fmt.Sprintf(format, args...))
	}
}

func (n *timeline) broke(r rule, format string, args ...any) {
	if n.breach == nil {
		n.breach = &breach{r, fmt.Sprintf(format, args...)}
		n.logf("BROKEN %s: %s", r, n.breach.text)
	}
}
