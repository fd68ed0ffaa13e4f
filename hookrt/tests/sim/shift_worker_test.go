package sim

import (
	"maps"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/meter"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/settings"
	"github.com/hookmgr/hookmgr/policy/shift"
)

// price is that of every request.
const price = 10 * meter.Cent

var (
	workerStarted = ofShifts.add("worker")
	falseClaim    = ofShifts.add("false claim")
	blockedWorker = ofShifts.add("blocked worker")
	askingWorker  = ofShifts.add("worker that asks")
	checkEdited   = ofShifts.add("edit of the check")
	diedWorker    = ofShifts.add("worker that dies, stalls or is turned off")
	timeUp        = ofShifts.add("worker stopped by the end time")
	moneyUp       = ofShifts.add("worker stopped by the budget")
)

// worker is a session, which follows its shift as policy/worker.go does.
type worker struct {
	shift.Report
	chore *chore
	key   string
	// left counts the requests to its next closing line, and lastRequests those of its last handover.
	left, lastRequests      int
	closing                 *note.Note
	revision                int
	paused, busy, conflicts bool
}

func (w *worker) atWork() bool {
	return w.Claim == nil && w.Stopped == nil && w.Lost == nil && !w.paused
}

func (m *shiftRun) report(journal string) *shift.Report {
	if w := m.workers[journal]; w != nil {
		return new(w.Report)
	}
	return nil
}

func (m *shiftRun) launch(st *step) {
	if journal := st.task.Attempt.Journal; m.workers[journal] == nil {
		m.checkLaunch(st)
		m.count(workerStarted)
		st.chore.worker = &worker{Report: shift.Report{Session: journal}, chore: st.chore, key: st.task.Key, left: 1 + m.below(pick(m, 6, 6, 6, 40))}
		st.chore.worker.conflicts = len(st.task.Conflicts()) > 0
		m.workers[journal] = st.chore.worker
		m.wake(st.chore.worker)
	}
}

func (m *shiftRun) dismiss(st *step) {
	if a := st.task.Attempt; a != nil && m.workers[a.Journal] != nil {
		st.result.Spent = new(m.workers[a.Journal].Spent)
		delete(m.workers, a.Journal)
	}
}

func (m *shiftRun) awaitsAnswer(t *shift.Task) bool {
	w := m.workers[t.Attempt.Journal]
	return w != nil && w.Claim.Same(t.Claim)
}

func (m *shiftRun) sendBack(t *shift.Task) {
	if m.awaitsAnswer(t) {
		m.checkTries(m.chore(t.ID), t.Problem.Why.Kind != note.Conflict)
		w := m.workers[t.Attempt.Journal]
		w.conflicts = len(t.Conflicts()) > 0
		m.withdraw(w)
	}
}

func (m *shiftRun) withdraw(w *worker) {
	w.Claim, w.Asks, w.left = nil, false, 1+m.below(3)
	m.wake(w)
	m.changed()
}

// changed has the shift look at a worker. The process for that may never come to be.
func (m *shiftRun) changed() {
	if m.look(); !m.fault() {
		m.advanceLater()
	}
}

func (m *shiftRun) tellWorkers() {
	for _, journal := range slices.Sorted(maps.Keys(m.workers)) {
		m.wake(m.workers[journal])
	}
}

// wake is a pass of a worker's session, after which it makes its next request if it may.
func (m *shiftRun) wake(w *worker) {
	s := m.shown
	if s.Limits.Budget != nil {
		s = m.observed()
	}
	why, reached := (&goal.Goal{Until: &s.Until, Spent: w.Spent}).LimitReached(s.BudgetFor(w.Session), w.Price, m.now())
	if w.revision != s.Revision {
		w.revision, w.paused = s.Revision, s.HoldsWorkers() && w.closing == nil
		if !s.HoldsWorkers() && !reached && w.closing != nil {
			w.closing, w.Stopped = nil, nil
		}
	}
	if reached && w.closing == nil && w.Stopped == nil {
		m.count(map[note.Kind]happening{note.EndTime: timeUp, note.BudgetSpent: moneyUp}[why.Kind])
		w.closing, w.lastRequests = &why, settings.HandoverRequests
	}
	if w.closing != nil && w.Stopped == nil && (w.lastRequests == 0 || !w.atWork()) {
		m.logf("the worker of %s stops: %s", w.chore.id, w.closing.Kind)
		w.Stopped, w.paused = w.closing, false
		m.changed()
	}
	if !w.atWork() || w.busy {
		return
	}
	m.spend(w)
	w.busy = true
	m.after(m.between(5*time.Second, 3*time.Minute), func() {
		if w.busy = false; m.workers[w.Session] == w && w.atWork() {
			m.work(w)
			m.wake(w)
		}
	})
}

// work is what one request does. Each task brings out one habit in its workers, which they do not always keep to.
func (m *shiftRun) work(w *worker) {
	tree, habit := m.repo.trees[w.key], w.chore.habit
	if w.lastRequests--; m.chance(0.25) {
		habit = honest
	}
	e := &edit{id: m.next(), by: w.chore, file: w.chore.id + ".go"}
	if habit == conflicting || m.chance(0.1) {
		e.file = sharedFile
	}
	claim := shift.Claim{Word: goal.Done, Summary: "it works", At: m.now()}
	switch w.left--; {
	case w.left > 0:
	case habit == lying:
		m.count(falseClaim)
		e.flaw = bug
	case habit == testsFirst:
		e.flaw, claim.Word = redTest, goal.TestsFirst
	case habit == blocked:
		m.count(blockedWorker)
		claim.Word = goal.Blocked
	case habit == asking:
		m.count(askingWorker)
		claim.Word, w.Asks = goal.Blocked, true
	case habit == checkEditing:
		m.count(checkEdited)
		e.file = checkFile
	default:
		// It mends only the markers that it has been told of.
		if e.mends = tree.unmended(bug, redTest).without(m.repo.head()); w.conflicts {
			e.mends = e.mends.with(tree.unmended(markers)...)
		}
	}
	if habit != lazy {
		m.repo.trees[w.key] = tree.with(e)
	}
	if w.left == 0 {
		m.logf("the worker of %s, being %s, says %s", w.chore.id, habit, claim.Word)
		w.Claim, w.chore.word = &claim, claim.Word
		w.chore.excused = w.chore.excused || claim.Word == goal.Blocked
		m.changed()
	} else if habit == dying {
		m.end(w)
	}
}

func (m *shiftRun) upsetWorker() {
	if w := pick(m, m.chores...).worker; w != nil && m.workers[w.Session] == w && w.Stopped == nil {
		m.end(w)
	}
}

func (m *shiftRun) end(w *worker) {
	m.count(diedWorker)
	way := pick(m, note.KeepsCrashing, note.KeepsCrashing, note.NoProgress, note.WorkerGone)
	m.logf("the worker of %s ends: %s", w.chore.id, way)
	switch w.closing = nil; way {
	case note.KeepsCrashing:
		w.Lost = new(way.With())
		w.chore.faults++
	case note.NoProgress:
		w.Stopped, w.chore.excused = new(way.With()), true
	default:
		delete(m.workers, w.Session)
		// What it has spent since its last report goes with its goal.
		m.orders.spent -= min(w.Spent.Money, m.orders.spent)
		m.orders.forgiven += w.Spent.Money
		w.Stopped, w.chore.excused = new(way.With()), true
	}
	m.changed()
}
