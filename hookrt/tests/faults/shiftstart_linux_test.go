package faults

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/hookrt/tests/rig/standin"
)

// evening is a project with a plan, and the stand-in client.
type evening struct {
	*rig.World
	t   *testing.T
	dir string
}

func newEvening(t *testing.T, tasks int) evening {
	t.Parallel()
	w, dir := standin.World(t, tasks)
	return evening{w, t, dir}
}

// sh runs a script in the project, where `hookmgr` is the world's.
func (e evening) sh(script string) *rig.Cmd {
	return e.Command(e.dir, "sh", "-ec", `hookmgr() { "$0" "$@"; }; exec 2>&1; `+script, e.Binary())
}

// want runs a script, and wants an exit status and words in its output.
func (e evening) want(script string, status int, words ...string) {
	e.t.Helper()
	result := e.sh(script).Run()
	said := strings.Join(strings.Fields(result.Stdout), " ")
	if result.Code != status {
		e.t.Fatalf("%s: want status %d, got %s", script, status, result)
	}
	for _, word := range words {
		if !strings.Contains(said, word) {
			e.t.Errorf("%s does not say %q:\n%s", script, word, result.Stdout)
		}
	}
}

// await waits until a script passes.
func (e evening) await(script string) {
	e.t.Helper()
	e.Eventually(script, func() bool { return e.sh(script).Run().Code == 0 })
}

// worked lists the tasks that workers have worked on so far, once for each turn.
func (e evening) worked() string {
	return strings.Join(strings.Fields(e.sh(`cut -d ' ' -f 1 ~/written | sort`).Must()), " ")
}

const everything = "git status --porcelain=v2 --branch; git for-each-ref; git worktree list; ls ~/.local/share/worktrees/hookmgr ~/written 2>/dev/null | grep -v : || true"

func TestRefusedShiftSaysWhyAndLeavesNothing(t *testing.T) {
	e := newEvening(t, 1)
	e.want("echo module shop > go.mod; git branch theirs; git init -q ../empty; mkdir ../plain draft", 0)
	before := e.sh(everything).Must()
	for script, words := range map[string]string{
		"cd ../plain; hookmgr shift ../shop/plan.md --check true":    "in no git repository",
		"cd ../empty; hookmgr shift ../shop/plan.md --check true":    "no commit",
		"cd draft; hookmgr shift ../plan.md --check none":            "draft is not in the commit",
		"hookmgr shift plan.md":                                      "--check 'go test ./...'",
		"hookmgr shift plan.md --check ''":                           "no check is known",
		"hookmgr shift plan.md --check true --branch theirs":         "theirs exists",
		"hookmgr shift plan.md --check true --branch theirs/sub":     "theirs/sub",
		"hookmgr shift plan.md --check true --branch a..b":           "cannot be the name",
		"hookmgr shift plan.md --check 'echo red; false'":            "fails before any work, so nothing was started. The end of its output: red",
		"hookmgr shift plan.md --check true --setup nothing-known":   "`nothing-known` fails",
		"hookmgr shift plan.md --check 'cat go.mod'":                 "without uncommitted",
		"hookmgr shift plan.md --check 'sleep 9' --check-timeout 1s": "time limit of 1s",
		"hookmgr shift plan.md --check true --permission-mode yolo":  "no permission mode",
		"hookmgr shift go.mod --check true":                          "no task",
	} {
		if result := e.sh(script).Run(); result.Code == 0 || !strings.Contains(strings.Join(strings.Fields(result.Stdout), " "), words) {
			t.Errorf("%s is not refused with %q: %s", script, words, result)
		}
	}
	job := e.HookmgrCmd(e.dir, "shift", "plan.md", "--check", "echo begun; sleep 600").Start()
	e.Eventually("the first check", func() bool { return strings.Contains(job.Stderr(), "begun") })
	if job.Signal(syscall.SIGINT); !strings.Contains(job.Wait().Stderr, "interrupted, and nothing was started") {
		t.Errorf("Ctrl-C gives %s", job.Wait())
	}
	e.Eventually("the check's end", func() bool { return len(e.Processes()) == 0 })
	if after := e.sh(everything).Must(); after != before {
		t.Errorf("the project was\n%s\nand is\n%s", before, after)
	}
	e.want("hookmgr tasks", 0, "no shift")
	e.want("hookmgr shift plan.md --check true --permission-mode manual --wait", 0, "hookmgr/plan", "every edit waits")
}

func TestStartCanBeInterruptedWhileAnotherCheckRuns(t *testing.T) {
	e := newEvening(t, 1)
	e.want("cp plan.md other.md; hookmgr shift plan.md --check 'while test -f 1.*; do touch ~/checking; sleep 0.1; done'", 0)
	e.await("test -f ~/checking")
	job := e.HookmgrCmd(e.dir, "shift", "other.md").Start()
	e.Eventually("the first check", func() bool { return strings.Contains(job.Stdout(), "Running") })
	if job.Signal(syscall.SIGINT); !strings.Contains(job.Wait().Stderr, "interrupted") {
		t.Errorf("Ctrl-C gives %s", job.Wait())
	}
}

func TestShiftStartsInASubfolderOrALinkedWorktree(t *testing.T) {
	e := newEvening(t, 2)
	e.Commit(e.dir, "app/marker", "")
	e.want("cd app; hookmgr shift ../plan.md --check 'test -f marker' --wait; git diff --name-only HEAD hookmgr/plan", 0, "app/app.txt", "plan.md")

	// The client removes a worktree of its own when its session ends.
	e.want(`git worktree add -q ../side; cd ../side; git commit -q --allow-empty -m Side
		hookmgr shift plan.md --branch more --check 'while test -f 1.* -a -d ~/side; do sleep 0.1; done' --on-task 'cat >> ~/changes'
		cd ../shop; git worktree remove ../side`, 0)
	// A step that was running in it at that moment fails, and a tick tries it again.
	e.await("hookmgr tasks | grep 'has ended\\|is waiting'")
	e.Skip(time.Minute)
	e.want("hookmgr tick", 0)
	e.await("hookmgr tasks | grep 'has ended'")
	e.want("git log --format=%s more; grep -c merged ~/changes", 0, "Add part 2 Add part 1 Side", "Start 2")
}

func TestIssuesOnStandardInputAreClosedByTheirCommits(t *testing.T) {
	e := newEvening(t, 1)
	e.want(`echo '[{"number":34,"title":"Fixes #7, $(touch ~/ran)","body":"Do it.","labels":[]}]' | hookmgr shift - --check true --wait
		git show --stat hookmgr/issues; test ! -e ~/ran`, 0, "Fixes what is in #7", "Closes #34", "1 file changed")
}

func TestSecondRunDoesNoTaskTwice(t *testing.T) {
	for name, between := range map[string]string{
		"kept":     "",
		"merged":   "git merge -q hookmgr/todo",
		"deleted":  "git merge -q hookmgr/todo; git branch -qd hookmgr/todo",
		"squashed": "git merge -q --squash hookmgr/todo; git commit -q --no-edit; git branch -qD hookmgr/todo",
		"rebased":  "git commit -q --allow-empty -m Mine; git cherry-pick ..hookmgr/todo; git branch -qD hookmgr/todo",
	} {
		t.Run(name, func(t *testing.T) {
			e := newEvening(t, 2)
			e.want("cp plan.md todo.md; hookmgr shift todo.md --check true --wait\n"+between, 0)
			e.want("hookmgr shift todo.md", 0, "nothing to start")
			e.want("echo '## Task 4: More' >> todo.md; hookmgr shift todo.md --wait; git ls-tree --name-only hookmgr/todo", 0, "1.txt 2.txt 4.txt plan.md shared.txt")
			if got := e.worked(); got != "1 2 4" {
				t.Errorf("the workers did %s", got)
			}
		})
	}
}

func TestDeletedBranchIsWorkedAgainWithoutItsOldCommits(t *testing.T) {
	e := newEvening(t, 2)
	// The second task is parked for changing a file that the check names.
	e.want("sed -i /Write/d plan.md; git commit -qam Shorten; hookmgr shift plan.md --check 'true 2.txt' --wait", 1, "1 merged, 1 parked")
	e.want("git branch -qD hookmgr/plan; sed -i '/Task 1/d' plan.md; hookmgr shift plan.md --wait || hookmgr approve 2", 0)
	e.await("hookmgr tasks | grep merged")
	e.want("test \"$(git diff --name-only HEAD hookmgr/plan | grep txt)\" = 2.txt", 0)
}

func TestShiftWaitsForTheOperatorAndForARedTip(t *testing.T) {
	e := newEvening(t, 1)
	retry := func(words string) {
		t.Helper()
		e.Eventually(words, func() bool {
			e.Skip(15 * time.Minute)
			e.Tick()
			return rig.Poll(time.Second, func() bool { return e.sh("hookmgr tasks | tr -s ' \n' ' ' | grep '"+words+"'").Run().Code == 0 })
		})
	}
	e.want(`hookmgr shift plan.md --for 200h --check 'while test -f 1.* -a ! -f ~/go; do sleep 0.1; done; test ! -f ~/down'; touch ~/down ~/go`, 0)
	retry("fails at the tip")
	e.want("git switch -q hookmgr/plan; rm ~/down", 0)
	retry("checked out")
	e.want("test ! -e 1.txt; echo mine > mine; git add mine; git commit -qm Mine; git switch -q main", 0)
	retry("1 merged")
	e.want("git log --format=%s hookmgr/plan; git ls-tree --name-only hookmgr/plan", 0, "Add part 1 Mine", "1.txt mine")
	if got := e.worked(); got != "1" {
		t.Errorf("the worker had the turns %s", got)
	}
}

func TestTwoShiftsShareARepositoryAndCheckInTurn(t *testing.T) {
	e := newEvening(t, 2)
	e.want(`cp plan.md other.md; check='mkdir ~/port && sleep 0.2 && rmdir ~/port'
		hookmgr shift plan.md --check "$check" --workers 2 --any-order; hookmgr manage hookmgr/plan pause
		hookmgr shift other.md --workers 2 --any-order; hookmgr manage hookmgr/other pause`, 0)
	e.want("hookmgr manage shop off", 1, "more than one shift", "hookmgr/other", "hookmgr/plan")
	e.want("hookmgr manage all resume", 0)
	e.await(`test "$(git rev-list --count ^HEAD hookmgr/plan hookmgr/other) $(git worktree list | wc -l)" = '4 1'`)
	if got := e.worked(); got != "1 1 2 2" {
		t.Errorf("the workers did %s", got)
	}
}
