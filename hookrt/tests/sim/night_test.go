package sim

import (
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

// night is one run of a session.
type night struct {
	*timeline
	machine *fake.Machine
	// leapt is how far the clock has leapt forward in all.
	leapt time.Duration

	// faultRate is the chance of each fault at each hook and ring.
	faultRate float64
	// statusFile and quotaRecords are the client's undocumented aids, which a night may lack.
	statusFile, quotaRecords bool
	morning                  bool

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
}

func newNight(tl *timeline, store fake.Store) *night {
	n := &night{timeline: tl, machine: fake.New(store), held: map[string]string{}}
	n.machine.Fail, n.machine.Content = n.failLaunch, 1
	n.faultRate = pick(n, 0, 0.003, 0.02)
	n.statusFile, n.quotaRecords = n.chance(0.6), n.chance(0.6)
	n.logf("status file %t, fault rate %v", n.statusFile, n.faultRate)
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
		n.proceed(n.checkIdle)
	}
	n.checkLetters()
}
