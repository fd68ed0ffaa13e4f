package sim

import (
	"fmt"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/meter"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plan"
	"github.com/hookmgr/hookmgr/policy/settings"
	"github.com/hookmgr/hookmgr/policy/shift"
)

const maxChores = 10

var (
	shiftOff      = ofShifts.add("off")
	shiftPaused   = ofShifts.add("pause")
	shiftResumed  = ofShifts.add("resume")
	limitChanged  = ofShifts.add("until, budget or workers")
	instructed    = ofShifts.add("instruction")
	checkApproved = ofShifts.add("approval")
	secondRun     = ofShifts.add("second run")
)

type habit string

const (
	honest       habit = "honest"
	lying        habit = "lying"
	lazy         habit = "lazy"
	conflicting  habit = "conflicting"
	testsFirst   habit = "tests-first"
	blocked      habit = "blocked"
	asking       habit = "asking"
	checkEditing habit = "check-editing"
	dying        habit = "dying"
)

// chore is a task as the operator wrote it, and what has become of it in the model.
type chore struct {
	id, title        string
	after            []*chore
	habit            habit
	skipped, dropped bool

	// seated holds from the start of its worktree to the end of its closing. It needs those that came first when it last began.
	seated, closing, begun, landed bool
	needs                          []*chore
	worker                         *worker
	word                           goal.Word
	// These are since the operator last took it up. Excused means that it has given a reason to be parked.
	tries, failures, faults int
	excused                 bool
	// failedLandings are in a row. Each leaves it unknown whether the branch has moved. Carrier is the task that it landed with.
	failedLandings int
	carrier        *chore
	// untold is what the on-task command has yet to get.
	untold   []shift.State
	lastTold shift.State
}

func (c *chore) wanted() bool { return !c.skipped && !c.dropped }

// inDoubt holds for a task that has landed, if git has failed too often to say so.
func (c *chore) inDoubt() bool { return c.landed && c.carrier.failedLandings >= patience }

func (c *chore) takeUp() { c.tries, c.failures, c.faults, c.excused = 0, 0, 0, false }

// orders are what the operator has asked for, kept apart from the shift's own record of it.
type orders struct {
	check, onTask string
	workers       int
	until         time.Time
	// spent is since the budget was set, if there is one.
	budget, spent, forgiven meter.Money
	off, paused             bool
	resumes                 *time.Time
	// limited holds once a limit has been in sight, and resumed once a pause's end has, even if the clock is set back later.
	limited, resumed bool
	approved         content
	// late are the tasks that were approved after off.
	late []*chore
}

func (m *shiftRun) chore(id string) *chore {
	if i := slices.IndexFunc(m.chores, func(c *chore) bool { return c.id == id }); i >= 0 {
		return m.chores[i]
	}
	return nil
}

func (m *shiftRun) addChore() {
	c := &chore{id: fmt.Sprint("t", len(m.chores)+1), title: fmt.Sprint("Build part ", m.next()), skipped: m.chance(0.1)}
	c.habit = pick(m, honest, honest, honest, lying, lazy, conflicting, conflicting, conflicting, testsFirst, testsFirst, blocked, asking, checkEditing, dying)
	for _, before := range m.chores {
		if m.chance(0.15) || before.habit == testsFirst && m.chance(0.4) {
			c.after = append(c.after, before)
		}
	}
	m.chores = append(m.chores, c)
}

func (m *shiftRun) plan() (p plan.Plan) {
	for _, c := range m.chores {
		t := plan.Task{ID: c.id, Title: c.title}
		for _, before := range c.after {
			if before.wanted() {
				t.After = append(t.After, before.id)
			}
		}
		if c.skipped {
			t.Skipped = new(note.Verbatim.With("done"))
		}
		if !c.dropped {
			p.Tasks = append(p.Tasks, t)
			m.logf("plan: %s, %s, after %v, skipped %t", c.id, c.habit, t.After, c.skipped)
		}
	}
	return p
}

func (m *shiftRun) chooseEnd() time.Time {
	return m.now().Add(m.between(2*time.Minute, pick(m, 30*time.Minute, 2*time.Hour)))
}

func (m *shiftRun) chooseBudget() meter.Money {
	return price * meter.Money(pick(m, 0, 0, 0, 20, 40, 100))
}

func (m *shiftRun) begin() {
	for range 2 + m.below(7) {
		m.addChore()
	}
	m.orders.check, m.orders.onTask = pick(m, "./"+checkFile, "./"+checkFile, "sh "+checkFile, ""), pick(m, "", "./on-task")
	m.shown = &shift.Shift{ID: "shop"}
	s := &shift.Shift{ID: "shop"}
	s.Claim(shift.Site{Project: "/home/dev/shop", Plan: "plan.md", Branch: mainBranch}, m.now())
	m.adopt(s)
}

// runAgain edits the plan, and gives the same command.
func (m *shiftRun) runAgain() {
	m.note(secondRun)
	c := pick(m, m.chores...)
	switch t := m.shown.Task(c.id); m.below(6) {
	case 0:
		c.dropped = true
	case 1:
		c.skipped = !c.skipped || c.begun
	case 2:
		// Another task comes to have the number of one that is over.
		if t != nil && !c.seated && t.Step == nil && len(m.shown.Changes) == 0 && (t.State == shift.Merged || t.State == shift.Parked) {
			fresh := &chore{id: c.id, title: fmt.Sprint("Build part ", m.next()), after: c.after, habit: honest, skipped: c.skipped, dropped: c.dropped}
			for _, other := range m.chores {
				if i := slices.Index(other.after, c); i >= 0 {
					other.after[i] = fresh
				}
			}
			m.chores[slices.Index(m.chores, c)], c.dropped = fresh, true
		}
	case 3, 4:
		if len(m.chores) < maxChores {
			m.addChore()
		}
	}
	m.adopt(m.observed())
}

func (m *shiftRun) adopt(s *shift.Shift) {
	o := &m.orders
	o.workers, o.until, o.budget, o.spent, o.forgiven = 1+m.below(4), m.chooseEnd(), m.chooseBudget(), 0, 0
	options := shift.Options{Check: o.check, OnTask: o.onTask, Workers: o.workers, Until: o.until}
	options.Limits.Set(grammar.Budget{Cents: int64(o.budget / meter.Cent)}, settings.Spent{})
	m.logf("shift: check %q, %d workers, until %s, budget %s", o.check, o.workers, o.until.Format(time.TimeOnly), o.budget)
	for _, c := range m.chores {
		if !c.seated && m.shows(c, shift.Parked) && m.shown.Task(c.id).Reason.Kind != note.ChangesCheck {
			c.takeUp()
		}
	}
	m.goOn()
	s.Adopt(m.plan(), options, m.repo.has, m.now())
	m.ordered(s)
}

func (m *shiftRun) goOn() {
	o := &m.orders
	o.off, o.paused, o.limited, o.late = false, false, false, nil
}

// ordered stores what a command has done, and has it taken up, unless the command is killed first.
func (m *shiftRun) ordered(s *shift.Shift) {
	m.save(s)
	m.watch.owedSince = m.t
	for _, c := range m.chores {
		c.tries = 0
	}
	if m.look(); !m.fault() {
		m.tellWorkers()
		m.attend()
	}
}

// steer gives a command for the whole shift. It binds unless it is refused.
func (m *shiftRun) steer() {
	o := &m.orders
	end, budget, workers, resumes := m.chooseEnd(), m.chooseBudget(), 1+m.below(4), pick(m, nil, new(m.now().Add(m.between(time.Minute, 20*time.Minute))))
	commands := []grammar.Command{
		grammar.Off{}, grammar.Pause{Until: resumes}, grammar.Until{End: grammar.End{At: end}},
		grammar.Budget{Cents: int64(budget / meter.Cent)}, grammar.Workers{Max: &workers}, grammar.Resume{},
	}
	if o.off || o.paused {
		commands = append(commands, grammar.Resume{}, grammar.Resume{}, grammar.Resume{})
	}
	command, s := pick(m, commands...), m.observed()
	err := s.Steer(command, m.now())
	if m.logf("the operator: %T %v → %v", command, command, err); err != nil {
		return
	}
	switch command.(type) {
	case grammar.Off:
		m.count(shiftOff)
		o.off, o.paused, o.late = true, false, nil
		if m.chance(0.3) {
			m.after(m.between(0, 5*time.Second), m.approve)
		}
	case grammar.Pause:
		m.count(shiftPaused)
		o.paused, o.resumes, o.resumed = true, resumes, false
	case grammar.Resume:
		m.count(shiftResumed)
		m.goOn()
	case grammar.Workers:
		m.count(limitChanged)
		o.workers = workers
	case grammar.Until:
		o.until = end
		m.liftLimit(s)
	case grammar.Budget:
		o.budget, o.spent, o.forgiven = budget, 0, 0
		m.liftLimit(s)
	}
	m.ordered(s)
}

// liftLimit notes a new limit. A pause does not outlast the end that the old one brought.
func (m *shiftRun) liftLimit(s *shift.Shift) {
	m.count(limitChanged)
	o := &m.orders
	o.paused, o.limited = o.paused && (!o.limited || s.Standing != goal.Active), false
}

// instruct goes to a task's worker while it has one.
func (m *shiftRun) instruct() {
	c, s := pick(m, m.chores...), m.observed()
	if t := s.Task(c.id); t != nil && t.HasWorker() && m.workers[t.Attempt.Journal] != nil {
		m.count(instructed)
		m.logf("the operator instructs the worker of %s", c.id)
		c.tries = 0
		m.withdraw(c.worker)
	} else if _, err := s.Instruct(c.id, "Try the other way.", m.now()); err == nil {
		m.count(instructed)
		m.logf("the operator instructs %s", c.id)
		c.takeUp()
		m.ordered(s)
	}
}

// approve lets through what a task's branch has of the check.
func (m *shiftRun) approve() {
	s, o := m.observed(), &m.orders
	for _, c := range m.chores {
		if _, err := s.Approve(c.id, m.now()); err == nil {
			m.count(checkApproved)
			m.logf("the operator approves %s", c.id)
			if o.approved = o.approved.with(m.repo.branches[s.Task(c.id).Key]...); o.off {
				o.late = append(o.late, c)
			}
			m.ordered(s)
			return
		}
	}
}
