package sim

import (
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/settings"
	"github.com/hookmgr/hookmgr/policy/shift"
)

// The rules of a shift, beside stays-off, never-idle and bounded.
const (
	onlyChecked rule = "only-checked"
	landsOnce   rule = "lands-once"
	inOrder     rule = "in-order"
	oneCheck    rule = "one-check"
	fewWorkers  rule = "few-workers"
	withinLimit rule = "within-limits"
	endsOnce    rule = "ends-once"
	keepsWork   rule = "keeps-work"
	tellsAll    rule = "tells-all"
	noPanic     rule = "no-panic"
)

const (
	// patience is how many false claims, or faults, may park a task.
	patience = 3
	// The wait between two tries may be firstWait, or longestWait once the operator has been alerted.
	firstWait, longestWait = 10 * time.Second, 15 * time.Minute
)

var (
	notified   = ofShifts.add("change given to the on-task command")
	waitAlert  = ofShifts.add("alert that the shift waits")
	endedAlert = ofShifts.add("alert that the shift has ended")
)

// watch is what the rules remember.
type watch struct {
	// owedSince is the last time that nothing was owed, a step ran, or something happened that takes a tick to notice.
	owedSince time.Duration
	// caughtUp is when a clock that was set back has made that up.
	caughtUp time.Duration
	// ends counts those that the operator has yet to hear of.
	ends    int
	endedAt time.Duration
}

func (m *shiftRun) shows(c *chore, state shift.State) bool {
	t := m.shown.Task(c.id)
	return t != nil && t.Title == c.title && t.State == state
}

// ready reports whether the tasks that follow a task may begin.
func (m *shiftRun) ready(c *chore) bool {
	return !c.wanted() || c.landed && (c.carrier.failedLandings == 0 || m.shows(c, shift.Merged)) || c.word == goal.TestsFirst && m.shows(c, shift.Carried)
}

func (m *shiftRun) steps() (all []*step) {
	for _, p := range m.processes {
		all = append(all, p.running...)
	}
	return all
}

func proves(st *step) bool {
	return slices.Contains([]shift.Action{shift.Merge, shift.Check, shift.CheckTip, shift.Land}, st.result.Action)
}

// held reports whether the operator has stopped the work.
func (o *orders) held() bool { return o.off || o.paused && !o.resumed }

// checkStart judges a step as it is handed out.
func (m *shiftRun) checkStart(st *step) {
	c, o, job := st.chore, &m.orders, st.result.Job
	for _, other := range m.steps() {
		if other.result.Task == job.Task || proves(st) && proves(other) {
			m.broke(oneCheck, "%v began during %v", job, other.result.Job)
		}
	}
	st.afterOff = o.off && !slices.Contains(o.late, c)
	switch job.Action {
	case shift.Close:
		c.seated, c.closing = true, true
	case shift.Prepare, shift.Launch:
		switch {
		case m.workers[st.task.Attempt.Journal] != nil:
		case o.held():
			m.broke(staysOff, "%v began while the shift was off or paused", job)
		case !m.now().Before(o.until) || o.budget > 0 && o.spent >= o.budget:
			m.broke(withinLimit, "%v began past a limit", job)
		}
	default:
	}
	if job.Action != shift.Prepare || job.Again {
		return
	}
	if c.landed {
		m.broke(landsOnce, "%s began again after it had landed", c.id)
	} else if !c.wanted() && !c.begun {
		m.broke(inOrder, "%s began, and is not to be done", c.id)
	}
	if c.seated, c.begun, c.worker, c.needs = true, true, nil, nil; c.wanted() {
		c.needs = slices.DeleteFunc(slices.Clone(c.after), func(before *chore) bool { return !before.wanted() })
	}
	if i := slices.IndexFunc(c.needs, func(before *chore) bool { return !m.ready(before) }); i >= 0 {
		m.broke(inOrder, "%s began before %s was done", c.id, c.needs[i].id)
	}
}

// places counts the tasks that have a worker, or are getting one. One that waits for the operator's answer has none.
func (m *shiftRun) places() (taken int) {
	for _, c := range m.chores {
		if c.seated && !c.closing && (c.worker == nil || !c.worker.Asks) {
			taken++
		}
	}
	return taken
}

func (m *shiftRun) checkPlaces(jobs []shift.Job) {
	if slices.ContainsFunc(jobs, func(j shift.Job) bool { return j.Action == shift.Prepare && !j.Again }) && m.places() > m.orders.workers {
		m.broke(fewWorkers, "a task began that makes %d at work, of %d allowed", m.places(), m.orders.workers)
	}
}

func (m *shiftRun) checkLaunch(st *step) {
	m.checkTries(st.chore, true)
	for _, before := range st.chore.needs {
		if before.wanted() && len(m.workOf(before).without(m.repo.trees[st.task.Key])) > 0 {
			m.broke(inOrder, "the worker of %s lacks the work of %s", st.chore.id, before.id)
		}
	}
}

// workOf is what a task has landed, or else what its branch holds of its own.
func (m *shiftRun) workOf(c *chore) content {
	all := m.repo.head()
	if !c.landed {
		all = m.repo.branches[m.shown.Task(c.id).Key]
	}
	return slices.DeleteFunc(slices.Clone(all), func(e *edit) bool { return e.by != c })
}

func (m *shiftRun) checkLanding(st *step, c *commit) {
	o, id := &m.orders, st.chore.id
	added := c.content.without(m.repo.head())
	switch {
	case st.afterOff:
		m.broke(staysOff, "%s landed after off", id)
	case o.check != "" && !c.passed:
		m.broke(onlyChecked, "%s landed without passing the check", id)
	case o.check != "" && added.without(o.approved).touches(checkFile):
		m.broke(onlyChecked, "%s landed an edit of the check that nobody approved", id)
	case len(c.content.unmended(markers)) > 0:
		m.broke(onlyChecked, "%s landed with conflict markers", id)
	case len(added) == 0:
		m.broke(onlyChecked, "%s landed with no change", id)
	}
	for _, with := range c.chores {
		if m.count(landed); with.landed {
			m.broke(landsOnce, "%s landed twice", with.id)
		} else if len(m.workOf(with).without(c.content)) > 0 {
			m.broke(keepsWork, "%s landed without all of its work", with.id)
		}
		if with.landed, with.carrier = true, st.chore; with != st.chore {
			m.count(landedWith)
		}
		m.logf("%s lands", with.id)
	}
	for _, before := range st.chore.needs {
		if before.wanted() && !before.landed {
			m.broke(inOrder, "%s landed before %s", id, before.id)
		}
	}
}

// checkKept judges the replacing of one content by another. What is on the shift's branch is safe.
func (m *shiftRun) checkKept(old, kept content) {
	for _, e := range old.without(kept).without(m.repo.head()) {
		if e.by != nil {
			m.broke(keepsWork, "work on %s was dropped", e.by.id)
		}
	}
}

// checkTries counts a launch, or a return for a false claim. Each but the first follows one of the failures or faults that park a task.
func (m *shiftRun) checkTries(c *chore, counts bool) {
	if counts {
		if c.tries++; c.tries >= 2*patience {
			m.broke(bounded, "%s has had %d tries with no word from the operator", c.id, c.tries)
		}
	}
}

func (m *shiftRun) spend(w *worker) {
	o := &m.orders
	w.Spent.Money, w.Price, o.spent = w.Spent.Money+price, price, o.spent+price
	switch {
	case w.closing != nil && w.closing.Kind == note.EndTime:
	case o.budget > 0 && o.spent > o.budget+settings.HandoverRequests*price:
		m.broke(bounded, "%s has been spent of a budget of %s", o.spent, o.budget)
	case w.closing == nil && (o.off || o.held() && !o.limited):
		m.broke(staysOff, "the worker of %s works while the shift is off or paused", w.chore.id)
	}
}

// noteResult keeps the reasons that a task gives for being parked.
func (m *shiftRun) noteResult(st *step) {
	switch r, c := st.result, st.chore; {
	case c == nil:
	case r.Action == shift.Close:
		if c.seated, c.closing = false, false; r.Err != nil {
			m.count(keptTree)
		}
	case r.Err != nil:
		if c.faults++; r.Action == shift.Land {
			c.failedLandings++
		}
	case r.Action == shift.Land:
		c.failedLandings = 0
	case r.Action == shift.CheckTip && r.Failed == nil, r.Action == shift.Merge && len(r.Conflicts)+len(r.Work.Files) == 0:
		c.failures++
	case slices.ContainsFunc(r.Work.Files, func(f shift.File) bool { return f.Path == checkFile }):
		c.excused = true
	}
}

// noteChanges follows what `hookmgr tasks` shows.
func (m *shiftRun) noteChanges(before *shift.Shift) {
	s := m.shown
	for _, t := range s.Tasks {
		c, old := m.chore(t.ID), before.Task(t.ID)
		if old == nil || old.Title != t.Title || old.State == t.State {
			continue
		}
		m.logf("%s is %s %v", t.ID, t.State, t.Reason)
		if m.orders.onTask != "" {
			c.untold = append(c.untold, t.State)
		}
		if t.State == shift.Merged && !c.landed {
			m.broke(landsOnce, "%s is shown as merged, and has not landed", t.ID)
		}
		// A closing shift does not wait for trouble to pass.
		if t.State == shift.Parked && (m.orders.limited || m.orders.off) && slices.Contains([]note.Kind{note.TipFails, note.BranchCheckedOut, note.StepFailed}, t.Reason.Kind) {
			c.excused = true
		}
	}
	if before.Standing != s.Standing {
		m.logf("the shift is %s: %v", s.Standing, s.Why.Kind)
		if m.watch.endedAt = m.t; !s.Stands() && (!m.orders.off || len(m.orders.late) > 0) {
			m.watch.ends++
		}
	}
}

// notify may get a change twice, and one that never showed since the next came in the same decision.
func (m *shiftRun) notify(s *shift.Shift, change shift.Change) {
	if c := m.chore(change.Task); s.Task(change.Task) != nil {
		if m.count(notified); len(c.untold) > 0 && c.untold[0] == change.State {
			c.untold = c.untold[1:]
		}
		c.lastTold = change.State
	}
}

func (m *shiftRun) hear(a alert.Alert) {
	switch m.logf("alert: %v", a.Note); a.Topic {
	case alert.Obstacle:
		m.count(waitAlert)
	case alert.Ended:
		m.count(endedAlert)
		if m.watch.ends--; m.watch.ends < 0 {
			m.broke(endsOnce, "an alert of an end that did not come, or that the operator made")
		}
	default:
	}
}

// owed names something that could be done now, if there is anything.
func (m *shiftRun) owed() (what string, c *chore) {
	o := &m.orders
	paused := o.paused && (o.resumes == nil || m.now().Before(*o.resumes))
	running := !o.off && !paused && !o.limited
	for _, c := range m.chores {
		switch w := c.worker; {
		case c.seated && (o.off || c.closing || w == nil || w.Claim == nil && (w.Stopped != nil || w.Lost != nil)):
			return "a worker to start or stop", c
		case c.seated && w.Claim != nil && !w.Asks && !paused:
			return "a claim to answer", c
		case c.seated && w.paused && running:
			return "a worker to resume", c
		case c.seated || !running || !c.wanted() || m.ready(c) || m.places() >= o.workers:
		case m.shows(c, shift.Parked) && (c.excused || c.failures >= patience || c.faults >= patience):
		case !slices.ContainsFunc(c.after, func(before *chore) bool { return !m.ready(before) || !before.wanted() && before.seated }):
			return "a task to begin", c
		}
	}
	if m.shown.Stands() && !paused && !slices.ContainsFunc(m.chores, func(c *chore) bool { return c.seated }) {
		return "the end", &chore{id: "the shift"}
	}
	return "", nil
}

func (m *shiftRun) checkIdle() {
	o := &m.orders
	o.resumed = o.resumed || o.resumes != nil && !m.now().Before(*o.resumes)
	// Each task at work, and the next, keeps the money for a last handover.
	o.limited = o.limited || !m.now().Before(o.until) || o.budget > 0 && o.budget-o.spent-o.forgiven <= settings.HandoverRequests*price*7
	what, c := m.owed()
	if what == "" || len(m.steps()) > 0 {
		m.watch.owedSince = m.t
	}
	allowed := firstWait + tick + latency
	if slices.ContainsFunc(m.shown.Alerts, func(a alert.Alert) bool { return a.Topic == alert.Obstacle && a.Stands && !a.Unsent }) {
		allowed += longestWait
	}
	if m.watch.owedSince < m.watch.caughtUp {
		// A wait that seems to begin within the next minute is waited for, and a tick can miss the time before that.
		allowed += 2 * tick
	}
	if idle := m.t - m.watch.owedSince; idle > allowed {
		m.broke(neverIdle, "nothing has been done for %s, though there is %s (%s)", idle.Round(time.Second), what, c.id)
	}
}

// over holds once all is quiet, or there has been time for the slowest end.
func (m *shiftRun) over() bool {
	if m.t < troubleLength+3*tick {
		return false
	} else if m.shown.Stands() {
		return m.now().After(m.orders.until.Add(time.Hour)) && m.t > troubleLength+time.Hour
	}
	return len(m.processes) == 0 && len(m.dueAlerts()) == 0 && m.t > m.watch.endedAt+3*tick
}

func (m *shiftRun) checkEnd() {
	switch {
	case m.shown.Stands():
		m.broke(endsOnce, "the shift stands an hour after its end time")
	case m.watch.ends > 0:
		m.broke(endsOnce, "the operator has not heard of the end")
	case len(m.workers) > 0:
		m.broke(endsOnce, "a worker has outlived the shift")
	}
	for _, c := range m.chores {
		switch t := m.shown.Task(c.id); {
		case len(c.untold) > 0:
			m.broke(tellsAll, "the on-task command never heard that %s was %s", c.id, c.untold[0])
		case t == nil:
		case c.lastTold != "" && c.lastTold != t.State:
			m.broke(tellsAll, "the on-task command last heard that %s is %s, and it is %s", c.id, c.lastTold, t.State)
		case c.landed && c.wanted() && t.State != shift.Merged && !c.inDoubt():
			m.broke(landsOnce, "%s has landed, and is shown as %s", c.id, t.State)
		}
	}
}
