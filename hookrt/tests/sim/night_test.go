package sim

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sort"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/fake"
)

const (
	nightLength = 8 * time.Hour
	// morningLength outlasts the longest tool call, dialog and wait that the night can leave behind.
	// That is a usage limit whose stated reset recedes as the clock is set back.
	morningLength = 12 * time.Hour
)

// rule names an invariant.
type rule string

const (
	neverIdle    rule = "never-idle"
	staysOff     rule = "stays-off"
	operatorOnly rule = "operator-only"
	acceptedOnce rule = "accepted-once"
	bounded      rule = "bounded"
	oneSession   rule = "one-session"
	rolloverEnds rule = "rollover-ends"
	approvedOnly rule = "approved-only"
	// stateLoads is broken by a session that cannot be stored, read back or validated.
	stateLoads rule = "state-loads"
)

// breach is the first broken rule of a night, which ends it.
type breach struct {
	rule rule
	text string
}

type appointment struct {
	at time.Duration
	do func()
}

// night is one run. All of it follows from the seed.
type night struct {
	rng     *rand.Rand
	machine *fake.Machine
	agenda  []appointment
	// t is the time that the machine has been awake. Its clock is skew ahead of that, and has leapt forward by leapt in all.
	t, skew, leapt time.Duration
	dusk           time.Time

	// faultRate is the chance of each fault at each hook and ring.
	faultRate float64
	// statusFile and quotaRecords are the client's undocumented aids, which a night may lack.
	statusFile, quotaRecords bool
	morning                  bool
	serial                   int

	clients []*client
	// main is the session that the operator means.
	main        *client
	rollingOver *client
	// watchedUntil is how long the operator counts as watching what they last typed.
	watchedUntil time.Duration
	api          outage
	goal         intent
	letters      []*letter
	pace         pace
	spend        spend
	consents     []consent
	// held is the command of each request that a hook has held.
	held map[string]string

	counts  counts
	breach  *breach
	tracing bool
	trace   []string
}

func newNight(seed uint64, store fake.Store) *night {
	n := &night{rng: rand.New(rand.NewPCG(seed, 0)), machine: fake.New(store), counts: counts{}, held: map[string]string{}}
	n.machine.Fail, n.machine.Content = n.failLaunch, 1
	n.dusk = time.Date(2027, 3, 1, 22, 0, 0, 0, time.UTC).Add(n.between(0, time.Hour))
	n.faultRate = pick(n, 0, 0.003, 0.02)
	n.statusFile, n.quotaRecords = n.chance(0.6), n.chance(0.6)
	if !n.statusFile {
		n.count(noStatusFile)
	}
	return n
}

func (n *night) run() {
	n.main = n.newClient()
	n.main.boot("startup")
	if n.chance(0.05) {
		n.after(2*time.Second, n.agentStarts)
	}
	n.after(5*time.Second, n.operatorCommands)
	n.after(time.Minute, n.disturb)
	n.after(nightLength, n.dawn)
	n.cron()
	for n.breach == nil && n.t < nightLength+morningLength && (n.t < nightLength+5*time.Minute || n.lettersOpen()) {
		next := n.agenda[0]
		n.agenda, n.t = slices.Delete(n.agenda, 0, 1), next.at
		if n.checkIdle(); n.breach == nil {
			next.do()
		}
	}
	n.checkLetters()
}

func (n *night) after(d time.Duration, do func()) {
	at := n.t + d
	i := sort.Search(len(n.agenda), func(i int) bool { return n.agenda[i].at > at })
	n.agenda = slices.Insert(n.agenda, i, appointment{at, do})
}

// now is what the machine's clock shows.
func (n *night) now() time.Time { return n.dusk.Add(n.t + n.skew) }

func (n *night) chance(p float64) bool { return n.rng.Float64() < p }

func (n *night) between(least, most time.Duration) time.Duration {
	return (least + time.Duration(n.rng.Int64N(int64(most-least)))).Truncate(time.Millisecond)
}

func pick[T any](n *night, choices ...T) T { return choices[n.rng.IntN(len(choices))] }

func (n *night) next() int {
	n.serial++
	return n.serial
}

func (n *night) logf(format string, args ...any) {
	if n.tracing {
		n.trace = append(n.trace, n.now().Format("15:04:05.0 ")+fmt.Sprintf(format, args...))
	}
}

func (n *night) broke(r rule, format string, args ...any) {
	if n.breach == nil {
		n.breach = &breach{r, fmt.Sprintf(format, args...)}
		n.logf("BROKEN %s: %s", r, n.breach.text)
	}
}
