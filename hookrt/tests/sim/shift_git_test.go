package sim

import (
	"fmt"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/shift"
	"github.com/hookmgr/hookmgr/policy/words"
)

const (
	// Two edits of sharedFile conflict. The check command names checkFile.
	sharedFile, checkFile = "shared.md", "check.sh"
	mainBranch            = "hookmgr/plan"
)

var (
	conflicted = ofShifts.add("conflict")
	redCheck   = ofShifts.add("failed check")
	landed     = ofShifts.add("task landed")
	landedWith = ofShifts.add("carried task landed")
	keptTree   = ofShifts.add("worktree kept")
)

// flaw is what is wrong with an edit until another mends it.
type flaw string

const (
	bug flaw = "bug"
	// A redTest waits for a later task's code.
	redTest flaw = "red test"
	// The check does not see markers.
	markers flaw = "markers"
)

type edit struct {
	id    int
	by    *chore
	file  string
	flaw  flaw
	mends content
}

// content is a tree of files, as the edits that made it. It is never changed in place.
type content []*edit

func (c content) without(other content) content {
	return slices.DeleteFunc(slices.Clone(c), func(e *edit) bool { return slices.Contains(other, e) })
}

func (c content) with(other ...*edit) content { return slices.Concat(c, content(other).without(c)) }

func (c content) touches(file string) bool {
	return slices.ContainsFunc(c, func(e *edit) bool { return e.file == file })
}

// unmended returns the edits that still have one of the flaws.
func (c content) unmended(flaws ...flaw) content {
	var mended content
	for _, e := range c {
		mended = append(mended, e.mends...)
	}
	return slices.DeleteFunc(c.without(mended), func(e *edit) bool { return !slices.Contains(flaws, e.flaw) })
}

type commit struct {
	content content
	parent  string
	// chores are those that its message names, and passed holds once the check has.
	chores []*chore
	passed bool
}

type repository struct {
	commits map[string]*commit
	tip     string
	// branches are the tasks' own, and trees their worktrees. Both go by the task's key.
	branches, trees map[string]content
	// down fails every check, and checkedOut keeps the branch from moving.
	down, checkedOut bool
}

func newRepository() repository {
	return repository{commits: map[string]*commit{"base": {}}, tip: "base", branches: map[string]content{}, trees: map[string]content{}}
}

func (r *repository) head() content { return r.commits[r.tip].content }

func (r *repository) has(id string) bool {
	at := r.tip
	for at != "" && at != id {
		at = r.commits[at].parent
	}
	return at != ""
}

func (m *shiftRun) commit(c commit) string {
	id := fmt.Sprint("c", m.next())
	m.repo.commits[id] = &c
	return id
}

func (m *shiftRun) merge(ours, theirs content) (merged content, conflicts []string) {
	if merged = ours.with(theirs...); ours.without(theirs).touches(sharedFile) && theirs.without(ours).touches(sharedFile) {
		m.note(conflicted)
		return merged.with(&edit{id: m.next(), file: sharedFile, flaw: markers}), []string{sharedFile}
	}
	return merged, nil
}

func (m *shiftRun) upsetRepository() {
	switch r := &m.repo; m.below(5) {
	case 0:
		m.note(redTip)
		r.down = true
	case 1:
		m.note(redTip)
		m.commitToBranch(edit{flaw: bug})
	case 2:
		m.note(branchInUse)
		r.checkedOut = true
	default:
		m.note(otherCommit)
		m.commitToBranch(edit{file: pick(m, "notes.md", sharedFile)})
	}
	m.after(m.between(time.Second, pick(m, time.Minute, 40*time.Minute)), m.mendRepository)
}

func (m *shiftRun) commitToBranch(e edit) {
	e.id = m.next()
	m.repo.tip = m.commit(commit{content: m.repo.head().with(&e), parent: m.repo.tip})
}

func (m *shiftRun) mendRepository() {
	m.repo.down, m.repo.checkedOut = false, false
	if flawed := m.repo.head().unmended(bug); len(flawed) > 0 {
		m.commitToBranch(edit{mends: flawed})
	}
}

// step is a job as hookrt does it, in parts between which it can fail or be killed.
type step struct {
	s      *shift.Shift
	task   *shift.Task
	chore  *chore
	result shift.Result
	parts  []func()
	// The first so many parts are sure not to fail, and none takes over longest.
	sure      int
	longest   time.Duration
	cancelled bool
	// afterOff means that it was handed out after the operator's off.
	afterOff bool
}

func (m *shiftRun) newStep(s *shift.Shift, job shift.Job) *step {
	t := s.Task(job.Task)
	st := &step{s: s, task: t, chore: m.chore(job.Task), result: shift.Result{Job: job}, longest: 3 * time.Second}
	m.logf("%s %s begins (again: %t)", job.Action, job.Task, job.Again)
	switch job.Action {
	case shift.Prepare:
		st.parts, st.longest = []func(){func() { m.prepare(st) }, func() {}}, 20*time.Second
	case shift.Launch:
		st.parts = []func(){func() { words.Task(s, t, shift.Inputs{}, ""); m.launch(st) }, func() {}}
	case shift.Merge:
		st.parts = []func(){func() { m.saveTree(t) }, func() { m.makeCandidate(st) }}
	case shift.Check:
		st.parts, st.longest = []func(){func() { m.check(st, t.Candidate.Commit) }}, time.Minute
	case shift.CheckTip:
		st.parts, st.longest = []func(){func() { m.check(st, t.Candidate.Tip) }}, time.Minute
	case shift.Land:
		st.parts = []func(){func() { m.land(st) }, func() {}}
	case shift.Return:
		st.parts = []func(){func() { m.resetTree(t) }, func() { words.SentBack(s, t); m.sendBack(t) }}
	case shift.Close:
		st.parts, st.sure = []func(){func() { m.dismiss(st) }, func() { m.putAway(t) }}, 1
	case shift.Notify:
		st.parts, st.sure = []func(){func() { m.notify(s, s.Changes[0]) }, func() {}}, 1
	case shift.Tidy:
		st.parts = []func(){func() {}}
	}
	return st
}

func (m *shiftRun) doPart(st *step) {
	switch st.sure--; {
	case st.cancelled:
		m.count(cutShort)
	case st.sure < 0 && m.fault():
		m.count(failedStep)
	default:
		st.parts[0]()
		st.parts = st.parts[1:]
		return
	}
	m.logf("%s %s goes wrong", st.result.Action, st.result.Task)
	st.result.Err = new(note.StepFailed.With(string(st.result.Action), "exit status 1"))
}

func (m *shiftRun) prepare(st *step) {
	r, t := &m.repo, st.task
	if tree, exists := r.trees[t.Key]; exists && t.Kept {
		r.branches[t.Key] = tree
	}
	bases := []content{r.head()}
	for _, carried := range st.s.Landing(t) {
		bases = append(bases, r.branches[carried.Key])
	}
	tree := r.branches[t.Key]
	for _, base := range bases {
		tree, _ = m.merge(tree, base)
	}
	if len(tree.unmended(markers)) > 0 && len(t.Conflicts()) == 0 {
		st.result.Conflicts = []string{sharedFile}
	}
	m.checkKept(r.trees[t.Key], tree)
	r.trees[t.Key], r.branches[t.Key] = tree, tree
}

func (m *shiftRun) saveTree(t *shift.Task) {
	if tree, exists := m.repo.trees[t.Key]; exists && t.Attempt != nil {
		m.repo.branches[t.Key] = tree
	}
}

func (m *shiftRun) makeCandidate(st *step) {
	r, t, work := &m.repo, st.task, &st.result.Work
	merged := r.branches[t.Key]
	if work.Tip = r.tip; len(merged.unmended(markers)) > 0 && slices.Contains(t.Conflicts(), sharedFile) {
		work.Unresolved = []string{sharedFile}
		return
	}
	merged, st.result.Conflicts = m.merge(merged, r.head())
	if work.Merged = m.commit(commit{content: merged}); len(st.result.Conflicts) > 0 {
		return
	}
	candidate := commit{content: merged, parent: r.tip}
	for _, with := range st.s.Landing(t) {
		candidate.chores = append(candidate.chores, m.chore(with.ID))
	}
	st.s.Message(t)
	work.Commit = m.commit(candidate)
	for _, e := range merged.without(r.head()) {
		work.Files = append(work.Files, shift.File{Path: e.file, Content: fmt.Sprint(e.id), Added: 1})
	}
}

func (m *shiftRun) check(st *step, id string) {
	if c := m.repo.commits[id]; m.repo.down || len(c.content.unmended(bug, redTest)) > 0 {
		m.note(redCheck)
		st.result.Failed = new("FAIL")
	} else {
		c.passed = true
	}
}

func (m *shiftRun) land(st *step) {
	switch r, c := &m.repo, st.task.Candidate; {
	case r.tip != c.Tip || st.s.Halts(st.task):
		st.result.TipMoved = !r.has(c.Commit)
	case r.checkedOut:
		st.result.CheckedOut = "/home/dev/shop"
	default:
		m.checkLanding(st, r.commits[c.Commit])
		r.tip = c.Commit
	}
}

func (m *shiftRun) resetTree(t *shift.Task) {
	if r := &m.repo; m.awaitsAnswer(t) && (t.Candidate.Commit != "" || t.Problem.Why.Kind == note.Conflict) {
		merged := r.commits[t.Candidate.Merged].content
		m.checkKept(r.trees[t.Key], merged)
		r.trees[t.Key], r.branches[t.Key] = merged, merged
	}
}

func (m *shiftRun) putAway(t *shift.Task) {
	r := &m.repo
	if t.State == shift.Merged {
		m.checkKept(r.branches[t.Key], nil)
		delete(r.branches, t.Key)
	} else if t.Attempt != nil && t.Attempt.Prepared {
		m.saveTree(t)
	}
	m.checkKept(r.trees[t.Key], r.branches[t.Key])
	delete(r.trees, t.Key)
}
