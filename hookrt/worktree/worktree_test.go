package worktree_test

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/hookrt/worktree"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/shift"
)

// bench is a shift whose steps are taken by hand, and whose workers are shell scripts.
type bench struct {
	*rig.World
	worktree.Trees
	t   *testing.T
	dir string
}

// newBench commits a plan and what a script leaves in the project, and starts a shift there on the branch "night".
func newBench(t *testing.T, script string, options shift.Options) *bench {
	t.Helper()
	t.Parallel()
	w := rig.New(t, rig.UseClient("/bin/false"))
	b := &bench{World: w, t: t, dir: w.Project("shop")}
	b.sh(b.dir, "printf -- '- [ ] a\n- [ ] b\n- [ ] c\n' > plan.md; seq 20 > shared\n"+script+"\ngit add -A; git commit -qm Begin; git branch night")
	free := func() (func(), error) { return func() {}, nil }
	options.CheckLimit = time.Minute
	b.Trees = worktree.Trees{
		Repo:   git.Repo{Project: b.dir, CommonDir: b.dir + "/.git", Env: w.Env(), Lock: free, Context: t.Context()},
		Shift:  &shift.Shift{Options: options, Site: shift.Site{Project: b.dir, Trees: w.Home + "/trees", Plan: "plan.md", Branch: "night"}},
		Inputs: shift.Inputs{Env: w.Env()},
		Turn:   func(context.Context) (func(), error) { return free() },
	}
	for _, id := range []string{"a", "b", "c"} {
		b.Shift.Tasks = append(b.Shift.Tasks, shift.Task{ID: id, Title: id, Key: id, Claim: &shift.Claim{}})
	}
	return b
}

// try is the start's run of setup and the check.
func (b *bench) try() {
	b.t.Helper()
	var failure *worktree.Failure
	var err error
	b.Inputs.Included, err = b.Repo.Included()
	b.must(err)
	b.Inputs.Byproducts, failure, err = b.Try(b.git("rev-parse night"))
	if b.must(err); failure != nil {
		b.t.Fatalf("%+v", failure)
	}
}

func (b *bench) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) sh(dir, script string) string {
	b.t.Helper()
	return strings.TrimSpace(b.Command(dir, "sh", "-ec", script).Must())
}

func (b *bench) git(args string) string {
	b.t.Helper()
	return b.sh(b.dir, "git "+args)
}

func (b *bench) want(what string, got any, want string) {
	b.t.Helper()
	if list, ok := got.([]string); ok {
		got = strings.Join(list, " ")
	}
	if got != want {
		b.t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

// begin prepares a task and has its worker run a script. It returns the conflicts that the worker is told of.
func (b *bench) begin(id, script string) []string {
	b.t.Helper()
	t := b.Shift.Task(id)
	t.Attempt = &shift.Attempt{Prepared: true}
	conflicts, err := b.Prepare(t)
	b.must(err)
	b.work(id, script)
	return conflicts
}

func (b *bench) work(id, script string) string {
	b.t.Helper()
	return b.sh(b.Shift.Tree(b.Shift.Task(id)), script)
}

func (b *bench) merge(id string) (shift.Work, []string) {
	b.t.Helper()
	t := b.Shift.Task(id)
	work, conflicts, err := b.Merge(t)
	b.must(err)
	t.Candidate = &shift.Candidate{Commit: work.Commit, Tip: work.Tip, Merged: work.Merged}
	return work, conflicts
}

// land wants a task to pass, and returns the files of its commit.
func (b *bench) land(id string) (files []string) {
	b.t.Helper()
	t := b.Shift.Task(id)
	work, conflicts := b.merge(id)
	if work.Commit == "" {
		b.t.Fatalf("task %s cannot land: %+v, conflicts %q", id, work, conflicts)
	}
	failed, err := b.Check(work.Commit)
	if b.must(err); failed != nil {
		b.t.Fatalf("task %s fails: %s", id, *failed)
	}
	_, _, err = b.Land(t)
	b.must(err)
	for _, landed := range b.Shift.Landing(t) {
		landed.State = shift.Merged
		b.must(b.PutAway(landed))
	}
	for _, f := range work.Files {
		files = append(files, f.Path)
	}
	return files
}

func (b *bench) putAway(id string, state shift.State) {
	b.t.Helper()
	t := b.Shift.Task(id)
	t.State = state
	b.must(b.PutAway(t))
	t.Attempt = nil
}

// withSubmodules has lib, which holds lib/deep, and two that are not initialised. The addresses of lib and private do not answer.
const withSubmodules = `git config --global protocol.file.allow always
	for name in deep lib; do git init -q ../$name; echo $name > ../$name/file; git -C ../$name add .; git -C ../$name commit -qm First; done
	git -C ../lib submodule -q add "$HOME/deep" deep; git -C ../lib commit -qm Deep
	git submodule -q add "$HOME/lib" lib; git submodule -q update --init --recursive
	git submodule -q add "$HOME/deep" spare; git commit -qm Submodules; git submodule -q deinit spare
	git submodule -q add "$HOME/lib" private; git commit -qm Private; git submodule -q deinit private; mv ../lib ../offline`

func TestSubmodulesAreThereAndTheOperatorsStayAsTheyAre(t *testing.T) {
	b := newBench(t, withSubmodules, shift.Options{Check: "cat lib/file lib/deep/file spare/file && touch lib/built lib/deep/built"})
	const state = "cat .git/config .git/modules/lib/config; git submodule status --recursive; git status --porcelain=v2"
	before := b.sh(b.dir, state)
	b.try()
	b.begin("a", b.Shift.Check+"; echo a > a")
	b.want("the commit", b.land("a"), "a plan.md")
	b.want("the operator's checkout", b.sh(b.dir, state), before)
}

func TestCheckFindsNothingLeftInASubmodule(t *testing.T) {
	b := newBench(t, withSubmodules, shift.Options{Check: "mkdir lib/deep/built"})
	for range 2 {
		if failed, err := b.Check(b.git("rev-parse night")); failed != nil || err != nil {
			t.Fatal("the check does not pass", err)
		}
	}
}

func TestWorkInAnotherRepositoryIsKeptAndNeverLands(t *testing.T) {
	for name, c := range map[string]struct{ script, nested, file string }{
		"edited":    {"echo work > lib/file", "lib/file", "lib/file"},
		"added":     {"echo work > lib/deep/new", "lib/deep/new", "lib/deep/new"},
		"committed": {"echo work > lib/file; git -C lib commit -qam Work; git commit -qam Work", "lib", "lib/file"},
		"new":       {"git init -q new; echo work > new/file", "new", "new/file"},
		"embedded":  {"git init -q new; echo work > new/file; git -C new add .; git -C new commit -qm Work; git add new; git commit -qm Work", "new", "new/file"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, withSubmodules, shift.Options{})
			b.begin("a", c.script+"; echo a > a")
			work, _ := b.merge("a")
			b.want("what cannot land", work.Nested, c.nested)
			a := b.Shift.Task("a")
			if a.Kept = b.PutAway(a) != nil; !a.Kept {
				t.Fatal("the worktree is not kept")
			}
			b.begin("a", "")
			b.want("the work at the next attempt", b.work("a", "cat "+c.file), "work")
			b.work("a", "rm -rf new; git submodule -q update --force lib; git submodule -q foreach --recursive git clean -qf")
			b.want("the commit", b.land("a"), "a plan.md")
		})
	}
}

func TestWhatIsNoWorkStaysOutOfTheCommit(t *testing.T) {
	for name, ending := range map[string]string{"left": "", "committed": "git add -Af; git commit -qm All"} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, `printf '.env\nkeys/\nother\n' > .gitignore; printf '.env\nkeys/\n' > .worktreeinclude; mkdir keys; echo secret | tee .env keys/one other`,
				shift.Options{Setup: "echo made > made; echo locked >> shared", Check: "cat .env keys/one made && test ! -e other && date +%N > log"})
			b.try()
			b.begin("a", b.Shift.Check+"; mkdir .hookmgr; echo a | tee a .hookmgr/handover.md; sed -i.old 's/\\[ \\]/[x]/' plan.md; rm plan.md.old\n"+ending)
			b.want("the commit", b.land("a"), "a plan.md")
			b.want("the plan", b.git("show night:plan.md"), "- [x] a\n- [ ] b\n- [ ] c")
		})
	}
}

func TestPlanKeepsItsForm(t *testing.T) {
	b := newBench(t, `printf '\357\273\277- [ ] a\r\n- [ ] b\r\n' > plan.md`, shift.Options{})
	b.begin("a", "echo a > a")
	b.land("a")
	b.want("the plan", b.git("show night:plan.md"), "\uFEFF- [x] a\r\n- [ ] b")

	b.Shift.Site.Plan = "untracked.md"
	b.begin("b", "echo b > b; echo '- [x] b' > untracked.md")
	b.want("the commit", b.land("b"), "b")
}

func TestOddNamesConflictAndLand(t *testing.T) {
	names := []string{" space ", "*", "-rf", ":(top)x", "größe", "line\nbreak", "tab\t\"quote\""}
	b := newBench(t, "", shift.Options{})
	write := func(id, text string) {
		for _, name := range names {
			b.WriteFile(b.Shift.Tree(b.Shift.Task(id))+"/"+name, text)
		}
	}
	b.begin("a", "ln -s /nowhere link; chmod +x shared")
	b.begin("b", "")
	write("a", "a\n")
	write("b", "b\n")
	b.want("the first commit", b.land("a"), strings.Join(slices.Sorted(slices.Values(append(slices.Clone(names), "link", "plan.md", "shared"))), " "))
	b.sendBack("b", names...)
	work, _ := b.merge("b")
	b.want("the files with markers", work.Unresolved, strings.Join(names, " "))
	write("b", "a\nb\n")
	b.land("b")
}

// sendBack wants a task to have these conflicts, and gives them to its worker.
func (b *bench) sendBack(id string, want ...string) {
	b.t.Helper()
	_, conflicts := b.merge(id)
	b.want("the conflicts", conflicts, strings.Join(want, " "))
	t := b.Shift.Task(id)
	t.Problem = &shift.Problem{Why: note.Conflict.With(""), Conflicts: conflicts}
	b.must(b.Return(t))
}

func TestConflictsWithNoMarkersAreMendedWithNoGit(t *testing.T) {
	for name, c := range map[string]struct{ first, second, conflicts, mend, files string }{
		"deleted first":  {"rm shared", "echo b >> shared", "shared", "grep -q b shared; mv shared b", "b plan.md"},
		"deleted second": {"echo a >> shared", "rm shared", "shared", "grep -q a shared; rm shared", "plan.md shared"},
		"renamed twice":  {"mv shared one", "mv shared two", "one shared two", "rm one", "one plan.md two"},
		"binary":         {`printf 'a\0' > image`, `printf 'b\0' > image`, "image", `printf 'ab\0' > image`, "image plan.md"},
		"file or folder": {"mkdir x; echo a > x/a", "echo b > x", "x~HEAD", "mv x~HEAD x/b", "plan.md x/b"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, "", shift.Options{})
			b.begin("a", c.first)
			b.begin("b", c.second)
			b.land("a")
			b.sendBack("b", strings.Fields(c.conflicts)...)
			b.work("b", c.mend)
			b.want("the commit", b.land("b"), c.files)
		})
	}
}

func TestMarkersNeverLandAfterAKillInPrepare(t *testing.T) {
	b := newBench(t, "", shift.Options{})
	b.begin("a", "echo a >> shared")
	b.begin("b", "echo b >> shared")
	b.putAway("b", shift.Parked)
	b.land("a")
	b.want("the conflicts", b.begin("b", ""), "shared")
	b.want("the conflicts when the step is done again", b.begin("b", ""), "shared")
	work, _ := b.merge("b")
	b.want("the files with markers", work.Unresolved, "shared")
}

func TestWorkLandsWhateverTheWorkerDoesWithGit(t *testing.T) {
	const commit = "echo 1 > one; git add .; git commit -qm One; "
	for name, script := range map[string]string{
		"commits":                commit + "echo 2 > two",
		"switches branch":        "git switch -qc mine; " + commit + "echo 2 > two",
		"detaches":               "git switch -q --detach; " + commit + "echo 2 > two",
		"starts a history":       "git checkout -q --orphan mine; echo 1 > one; echo 2 > two",
		"removes its worktree":   "echo 2 > two; " + commit + "git worktree remove --force .",
		"writes after a removal": commit + `git worktree remove --force .; mkdir "$PWD"; echo 2 > "$PWD/two"`,
		"removes .git":           commit + "echo 2 > two; rm .git",
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, "", shift.Options{})
			b.begin("a", script)
			b.begin("b", "echo b > b")
			b.land("b")
			b.want("the commit", b.land("a"), "one plan.md two")
			b.must(b.Tidy())
			b.want("what is left", b.sh(b.dir, "git status --porcelain; ls .git/worktrees"), "")
		})
	}
}

func TestDroppedCommitDoesNotComeBackWithAnotherTask(t *testing.T) {
	for name, drop := range map[string]func(*bench){
		"at work": func(b *bench) { b.git("branch -f night night^") },
		"parked": func(b *bench) {
			b.putAway("b", shift.Parked)
			b.git("branch -f night night^")
			b.begin("b", "test ! -e a")
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, "", shift.Options{})
			b.begin("a", "echo a > a")
			b.land("a")
			b.begin("b", "echo b > b")
			drop(b)
			b.want("the commit", b.land("b"), "b plan.md")
			b.want("the plan", b.git("show night:plan.md"), "- [ ] a\n- [x] b\n- [ ] c")
		})
	}
}

func TestCarriedTasksLandOnceUnderTwoDependents(t *testing.T) {
	b := newBench(t, "echo '- [ ] d' >> plan.md", shift.Options{})
	b.Shift.Tasks[2].Carries = []string{"a", "b"}
	b.Shift.Tasks = append(b.Shift.Tasks, shift.Task{ID: "d", Title: "d", Key: "d", Claim: &shift.Claim{}, Carries: []string{"a", "b"}})
	for _, id := range []string{"a", "b"} {
		b.begin(id, "echo test > "+id)
		b.putAway(id, shift.Carried)
	}
	b.begin("c", "cat a b > c")
	b.begin("d", "cat a b > d")
	b.want("the first commit", b.land("c"), "a b c plan.md")
	b.want("the second commit", b.land("d"), "d plan.md")
	b.want("the tasks", strings.Fields(b.git("log --reverse --format='%(trailers:key=Task,valueonly)' night")), "a b c d")
	b.want("the plan", b.git("show night:plan.md"), "- [x] a\n- [x] b\n- [x] c\n- [x] d")
}

func TestEditDuringTheCheckIsKept(t *testing.T) {
	b := newBench(t, "", shift.Options{})
	b.begin("a", "echo a > a")
	b.merge("a")
	b.work("a", "echo late >> a")
	a := b.Shift.Task("a")
	a.State = shift.Merged
	if err := b.PutAway(a); err == nil || !strings.Contains(err.Error(), "a was changed after") {
		t.Fatalf("the error is %v", err)
	}
	b.want("the file", b.work("a", "cat a"), "a\nlate")
}

func TestRemovalThatIsCutShortDeletesNoWork(t *testing.T) {
	b := newBench(t, "", shift.Options{})
	b.begin("a", "echo a > a")
	b.merge("a")
	b.work("a", "rm .git a shared")
	b.putAway("a", shift.Parked)
	b.want("the branch", b.git("diff --name-only night night-a"), "a")
}

func TestRemovedTestsAreNamed(t *testing.T) {
	b := newBench(t, `printf 'func TestKept(t *T) {\nfunc TestGone(t *T) {\n' > x_test.go; echo 'assert 1' > test_y.py`, shift.Options{})
	b.begin("a", `rm x_test.go test_y.py; echo 'func TestKept(t *T) {' > z_test.go`)
	work, _ := b.merge("a")
	b.Shift.Finish(shift.Result{Job: shift.Job{Action: shift.Merge, Task: "a"}, Work: work}, time.Now())
	b.want("the tests", b.Shift.Task("a").Candidate.RemovedTests, "test_y.py x_test.go func TestGone(t *T)")
}

func TestCheckLeavesNothingRunning(t *testing.T) {
	// With job control, as under timeout(1), a command has a process group of its own.
	const leave = `sleep 600 & echo $! > ~/pids; bash -c 'set -m; sleep 600 & echo $! >> ~/pids'`
	for name, c := range map[string]struct{ ending, output string }{"passing": {}, "too slow": {"; sleep 600", "time limit"}} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, "", shift.Options{Check: leave + c.ending})
			b.Shift.CheckLimit = 2 * time.Second
			failed, err := b.Check(b.git("rev-parse night"))
			if b.must(err); (failed != nil) != (c.output != "") || failed != nil && !strings.Contains(*failed, c.output) {
				t.Errorf("the check's result is %v, want %q", failed, c.output)
			}
			for word := range strings.FieldsSeq(b.ReadFile(b.Home + "/pids")) {
				pid, _ := strconv.Atoi(word)
				b.Eventually("the end of process "+word, func() bool { return !proc.Alive(proc.Identify(pid)) })
			}
		})
	}
}

func TestCheckThatIsCutShortHasNotFailed(t *testing.T) {
	b := newBench(t, "", shift.Options{Check: "touch ~/begun; sleep 600"})
	ctx, cancel := context.WithCancel(t.Context())
	b.Repo.Context = ctx
	go func() {
		defer cancel()
		rig.Poll(b.Patience, func() bool { _, err := os.Stat(b.Home + "/begun"); return err == nil })
	}()
	if failed, err := b.Check(b.git("rev-parse night")); failed != nil || err == nil {
		t.Errorf("got the failure %v and the error %v, want only an error", failed, err)
	}
}
