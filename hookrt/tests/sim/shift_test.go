package sim

import (
	"encoding/json"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/shift"
)

// troubleLength is how long things go wrong in a shift, and the operator stays up.
const troubleLength = time.Hour

var (
	decision     = ofShifts.add("decision")
	killedBefore = ofShifts.add("process killed before a step")
	killedIn     = ofShifts.add("process killed in a step")
	killedAfter  = ofShifts.add("process killed after a step")
	failedStep   = ofShifts.add("failed step")
	cutShort     = ofShifts.add("step cut short")
	redTip       = ofShifts.add("red tip")
	otherCommit  = ofShifts.add("somebody else's commit")
	branchInUse  = ofShifts.add("branch checked out")
	clockJump    = ofShifts.add("clock jump")
)

// shiftRun is one shift: the stored state, and a model of all that is around it.
type shiftRun struct {
	*timeline
	// state is the shift's file, and shown what it reads as. Rules take from it only what the operator is told.
	state []byte
	shown *shift.Shift

	// faultRate is the chance of each fault at each part of a step.
	faultRate float64
	processes []*process
	repo      repository
	workers   map[string]*worker
	chores    []*chore
	orders    orders
	watch     watch
}

// process is one `hookmgr advance`.
type process struct {
	pid     int
	running []*step
}

func playShift(tl *timeline) {
	m := &shiftRun{timeline: tl, repo: newRepository(), workers: map[string]*worker{}, faultRate: pick(tl, 0, 0.01, 0.06)}
	defer func() {
		if cause := recover(); cause != nil {
			m.broke(noPanic, "%v\n%s", cause, debug.Stack())
		}
	}()
	m.begin()
	m.after(m.between(0, 10*time.Minute), m.disturb)
	m.after(troubleLength, m.mendRepository)
	m.cron()
	for m.breach == nil && !m.over() {
		m.proceed(m.checkIdle)
	}
	m.checkEnd()
}

func (m *shiftRun) fault() bool { return m.t < troubleLength && m.chance(m.faultRate) }

func (m *shiftRun) disturb() {
	if m.t >= troubleLength {
		return
	}
	pick(m, m.steer, m.steer, m.steer, m.instruct, m.approve, m.approve, m.runAgain, m.upsetRepository, m.upsetWorker, m.upsetMachine)()
	m.after(m.between(0, pick(m, 3*time.Second, time.Minute, 5*time.Minute, 10*time.Minute)), m.disturb)
}

func (m *shiftRun) upsetMachine() {
	if m.chance(0.5) {
		for len(m.processes) > 0 {
			m.kill(m.processes[0], killedIn)
		}
		return
	}
	d := m.between(10*time.Second, pick(m, 3*time.Minute, 2*time.Hour)) * pick[time.Duration](m, 1, -1)
	m.count(clockJump)
	m.logf("* the clock moves by %s", d)
	if m.watch.owedSince = m.t; d < 0 {
		m.watch.caughtUp = max(m.watch.caughtUp, m.t) - d
	}
	m.skew += d
}

func (m *shiftRun) load() *shift.Shift {
	s := &shift.Shift{}
	if err := json.Unmarshal(m.state, s); err != nil {
		panic(err)
	}
	return s
}

func (m *shiftRun) observed() *shift.Shift {
	s := m.load()
	s.Observe(m.report)
	return s
}

func (m *shiftRun) save(s *shift.Shift) {
	state, err := json.Marshal(s)
	if err != nil {
		panic(err)
	}
	if before := m.shown; !slices.Equal(state, m.state) {
		m.state, m.shown = state, s
		m.noteChanges(before)
	}
}

func (m *shiftRun) world(self int) shift.World {
	return shift.World{
		Now: m.now(), Self: caller.Process{PID: self}, NewID: func() string { return fmt.Sprintf("%04xabcd", m.next()) },
		Alive: func(owner caller.Process) bool {
			return slices.ContainsFunc(m.processes, func(p *process) bool { return p.pid == owner.PID })
		},
	}
}

func (m *shiftRun) cron() {
	m.tellWorkers()
	if m.shown.NeedsTicks() || len(m.dueAlerts()) > 0 {
		m.attend()
	}
	m.after(tick, m.cron)
}

// attend starts a process if a decision would change anything.
func (m *shiftRun) attend() {
	s, trial := m.observed(), m.observed()
	if len(trial.Next(m.world(0))) > 0 || trial.Standing != s.Standing || !sameJSON(trial.Tasks, s.Tasks) || len(m.dueAlerts()) > 0 {
		m.advanceLater()
	}
}

func sameJSON(a, b any) bool {
	x, _ := json.Marshal(a)
	y, _ := json.Marshal(b)
	return slices.Equal(x, y)
}

func (m *shiftRun) advanceLater() {
	m.after(m.between(0, 2*time.Second), func() {
		p := &process{pid: m.next()}
		m.processes = append(m.processes, p)
		m.decide(p, nil)
	})
}

func (m *shiftRun) alive(p *process) bool { return slices.Contains(m.processes, p) }

func (m *shiftRun) exit(p *process) {
	m.processes = slices.DeleteFunc(m.processes, func(other *process) bool { return other == p })
}

func (m *shiftRun) kill(p *process, when happening) {
	m.note(when)
	m.watch.owedSince = m.t
	m.exit(p)
}

// decide is one turn of a process's loop.
func (m *shiftRun) decide(p *process, finished *step) {
	m.count(decision)
	s := m.observed()
	if finished != nil {
		p.running = slices.DeleteFunc(p.running, func(st *step) bool { return st == finished })
		s.Finish(finished.result, m.now())
		m.noteResult(finished)
	}
	revision := s.Revision
	jobs := s.Next(m.world(p.pid))
	m.save(s)
	for _, job := range jobs {
		st := m.newStep(s, job)
		m.checkStart(st)
		p.running = append(p.running, st)
		m.carryOn(p, st)
	}
	m.checkPlaces(jobs)
	if len(jobs) > 0 && m.fault() {
		m.kill(p, killedBefore)
		return
	}
	if m.announce(); s.Revision != revision {
		m.tellWorkers()
	}
	for _, st := range p.running {
		st.cancelled = st.cancelled || s.Abandons(st.result.Job)
	}
	if len(p.running) == 0 {
		m.exit(p)
	}
}

// look stands for the look that each process takes every few seconds. Only a change makes one worth simulating.
func (m *shiftRun) look() {
	for _, p := range m.processes {
		m.after(m.between(0, 2*time.Second), func() {
			if m.alive(p) {
				m.decide(p, nil)
			}
		})
	}
}

// carryOn does the next part of a step, or hands its result in.
func (m *shiftRun) carryOn(p *process, st *step) {
	m.after(m.between(0, st.longest), func() {
		switch done := len(st.parts) == 0 || st.result.Err != nil; {
		case !m.alive(p):
		case m.fault():
			m.kill(p, map[bool]happening{false: killedIn, true: killedAfter}[done])
		case done:
			m.decide(p, st)
		default:
			m.doPart(st)
			m.carryOn(p, st)
		}
	})
}

func (m *shiftRun) dueAlerts() []alert.Alert {
	return slices.DeleteFunc(slices.Clone(m.shown.Alerts), func(a alert.Alert) bool {
		return !a.Unsent || !a.At.Equal(m.now()) && !clock.Passed(record.Lag, a.At, m.now())
	})
}

func (m *shiftRun) announce() {
	for _, a := range m.dueAlerts() {
		m.hear(a)
		s := m.load()
		s.Alerts.Sent(a)
		s.Alerts.Show()
		m.save(s)
	}
}
