package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy/shift"
)

// noBugs is a check that fails if any text file has the word BUG.
const noBugs = "#!/bin/sh\nif grep -l BUG *.txt 2>/dev/null; then echo 'FAIL: a bug'; exit 1; fi\n"

// newShift has a committed plan and check, and a user who has allowed no shell command.
func newShift(t *testing.T, plan string, opts ...rig.Option) *night {
	t.Helper()
	n := bareNight(t, opts...)
	n.Patience = 2 * time.Minute
	n.must("install", "--user")
	n.tick()
	n.Commit(n.dir, "plan.md", plan, "check.sh", noBugs, "shared.txt", "start\n")
	return n
}

func (n *night) crew(replies map[string][]rig.Reply) {
	n.API.Script(rig.Crew(func(task string) []rig.Reply {
		if replies[task] == nil {
			return writes(task+".txt", "fine\n")
		}
		return replies[task]
	}))
}

func writes(path, content string) []rig.Reply {
	return []rig.Reply{rig.Write(path, content), rig.Say("DONE: wrote " + path)}
}

// rewrites is for a file that exists.
func rewrites(path, content string) []rig.Reply {
	return append([]rig.Reply{rig.Read(path)}, writes(path, content)...)
}

func (n *night) git(args ...string) string {
	n.t.Helper()
	return strings.TrimSpace(n.Command(n.dir, "git", args...).Must())
}

func (n *night) tasks() (tasks []wording.Task) {
	n.t.Helper()
	if err := json.Unmarshal([]byte(n.must("tasks", "--json")), &tasks); err != nil {
		n.t.Fatal(err)
	}
	return tasks
}

func (n *night) waitTask(id string, state shift.State) (task wording.Task) {
	n.t.Helper()
	n.Eventually(fmt.Sprintf("task %s to be %s", id, state), func() bool {
		tasks := n.tasks()
		i := slices.IndexFunc(tasks, func(t wording.Task) bool { return t.ID == id && t.State == state })
		if i >= 0 {
			task = tasks[i]
		}
		return i >= 0
	})
	return task
}

func (n *night) waitShiftEnd() {
	n.t.Helper()
	n.Eventually("the shift's end", func() bool { return strings.Contains(n.must("tasks"), "has ended") })
}

// shift runs one to its end, and wants an exit status.
func (n *night) shift(status int, args ...string) string {
	n.t.Helper()
	result := n.Hookmgr(n.dir, append([]string{"shift", "--wait"}, args...)...)
	if result.Code != status {
		n.Fatalf("want status %d, got %s", status, result)
	}
	return strings.Join(strings.Fields(result.Stdout+result.Stderr), " ")
}

func (n *night) requestsOf(task string) []rig.Request {
	return slices.DeleteFunc(slices.Clone(n.API.Requests()), func(r rig.Request) bool { return r.Task() != task })
}

// checkout is all of the operator's that a shift must leave alone.
func (n *night) checkout() string {
	return n.git("status", "--porcelain=v2", "--branch", "--ignored") + n.git("stash", "list") + n.git("diff") + n.git("worktree", "list") +
		n.git("config", "--local", "--list")
}

func (n *night) wantEqual(what string, got, want any) {
	n.t.Helper()
	if got != want {
		n.t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestShiftLandsOnlyWhatPassesTheCheck(t *testing.T) {
	n := newShift(t, "# Shop\n\nUse plain text.\n\n- [ ] apple\n- [ ] banana\n- [ ] cherry\n- [x] done before\n- [ ] liar\n- [ ] stuck\n- [ ] idle\n",
		rig.HomeNamed("dev größe 100%"))
	n.WriteFile(n.dir+"/shared.txt", "stashed\n")
	n.git("stash")
	n.WriteFile(n.dir+"/draft.txt", "BUG of the operator's own\n")
	n.git("add", "draft.txt")
	// Neither may run.
	n.git("config", "commit.gpgSign", "true")
	n.git("config", "gpg.program", n.StandIn("never", "#!/bin/sh\nexec sleep 600\n"))
	for _, hook := range []string{"pre-commit", "post-checkout", "reference-transaction", "pre-merge-commit"} {
		if err := os.Symlink(filepath.Join(n.Root, "stand-ins/never"), filepath.Join(n.dir, ".git/hooks", hook)); err != nil {
			t.Fatal(err)
		}
	}
	before := n.checkout()
	n.crew(map[string][]rig.Reply{
		"banana": slices.Concat(writes("banana.txt", "BUG\n"), writes("banana.txt", "mended\n")),
		"liar":   writes("liar.txt", "BUG\n"),
		"stuck":  {rig.Write("half.txt", "half\n"), rig.Say("BLOCKED: the key is missing")},
		"idle":   {rig.Say("DONE: all good")},
	})
	said := n.shift(1, "plan.md", "--check", "sh check.sh", "--workers", "3", "--on-task", "cat >> "+n.Root+"/changes")

	n.wantIn("what is said", said, "leaves out 1 uncommitted file", "That passed", "3 merged, 3 parked, 1 skipped",
		"sent back 3 times; the last time, the check failed: FAIL: a bug", "the key is missing", "changed nothing")
	n.wantEqual("the operator's checkout", n.checkout(), before)
	n.wantEqual("commits", n.git("rev-list", "--count", "HEAD..hookmgr/plan"), "3")
	n.wantEqual("files", n.git("diff", "--name-only", "HEAD", "hookmgr/plan"), "apple.txt\nbanana.txt\ncherry.txt\nplan.md")
	n.wantEqual("banana", n.git("show", "hookmgr/plan:banana.txt"), "mended")
	n.wantIn("the plan", n.git("show", "hookmgr/plan:plan.md"), "- [x] apple\n- [x] banana\n- [x] cherry\n- [x] done before\n- [ ] liar")
	apple := n.waitTask("apple", shift.Merged)
	n.wantIn("apple's commit", n.git("show", *apple.Commit), "wrote apple.txt", "+- [x] apple", "+fine")
	if apple.CostUSD == nil || *apple.SessionID != n.requestsOf("apple")[0].Session {
		t.Errorf("apple has no cost, or another session: %+v", apple)
	}
	n.wantEqual("the parked work", n.git("show", *n.waitTask("stuck", shift.Parked).Branch+":half.txt"), "half")

	for task, want := range map[string]int{"apple": 2, "banana": 4, "liar": 4, "stuck": 2, "idle": 3} {
		n.wantEqual("requests for "+task, len(n.requestsOf(task)), want)
	}
	n.wantIn("the brief", n.requestsOf("apple")[0].All(), "> Use plain text.", "sh check.sh")
	n.wantIn("what banana's worker is told", n.requestsOf("banana")[2].New(), "> FAIL: a bug")
	n.wantEqual("banana's sessions", n.requestsOf("banana")[3].Session, n.requestsOf("banana")[0].Session)
	n.wantEqual("banana's changes", gjson.Get(n.ReadFile(n.Root+"/changes"), `..#(id=="banana")#.state`).Raw, `["working","checking","working","checking","merged"]`)
	n.wantEqual("clients left", len(n.Clients()), 0)
	n.waitAlert("3 merged, 3 parked")
	n.wantEqual("alerts", len(n.alerts("")), 1)

	// An instruction takes a parked task up again, from its work so far.
	n.crew(map[string][]rig.Reply{"stuck": writes("rest.txt", "rest\n")})
	n.must("manage", "stuck", "the key is in the vault")
	n.waitTask("stuck", shift.Merged)
	n.wantIn("the second brief", n.requestsOf("stuck")[2].All(), "the key is in the vault", "An earlier worker")
	n.wantEqual("both halves", n.git("show", "hookmgr/plan:half.txt", "hookmgr/plan:rest.txt"), "half\nrest")
	n.waitShiftEnd()

	// The same command retries what is parked, with the check remembered.
	n.crew(map[string][]rig.Reply{"liar": rewrites("liar.txt", "honest\n")})
	n.shift(0, "plan.md", "--workers", "2")
	n.wantEqual("commits in the end", n.git("rev-list", "--count", "HEAD..hookmgr/plan"), "6")
	n.wantEqual("branches", n.git("branch", "--list", "hookmgr/*"), "hookmgr/plan")
}

func TestShiftHasConflictsMendedWithNoShell(t *testing.T) {
	n := newShift(t, "- [ ] first\n- [ ] second\n")
	landed := make(chan struct{})
	second := rewrites("shared.txt", "second\n")
	second[2] = second[2].After(landed)
	n.crew(map[string][]rig.Reply{
		"first":  rewrites("shared.txt", "first\n"),
		"second": slices.Concat(second, []rig.Reply{rig.Say("DONE: it is fine as it is")}, rewrites("shared.txt", "first\nsecond\n")),
	})
	n.must("shift", "plan.md", "--check", "none", "--workers", "2")
	n.wantIn("the reason", *n.waitTask("first", shift.Merged).Reason, "unchecked")
	close(landed)
	n.waitTask("second", shift.Merged)

	requests := n.requestsOf("second")
	n.wantIn("the conflict", requests[3].New(), "in conflict", "> shared.txt")
	n.wantIn("the false claim", requests[4].New(), "in conflict")
	n.wantIn("the file", requests[5].New(), "<<<<<<<", "first", "second")
	n.wantEqual("the result", n.git("show", "hookmgr/plan:shared.txt", "hookmgr/plan:plan.md"), "first\nsecond\n- [x] first\n- [x] second")
	n.wantEqual("commits", n.git("rev-list", "--count", "HEAD..hookmgr/plan"), "2")
}

func TestWorkerRunsTheCheckAndKeepsToItsBranch(t *testing.T) {
	n := bareNight(t, rig.HomeNamed("dev[1]"), rig.WorldEnv("EVENING=yes", "DEPLOY_TOKEN=hunter2hunter2"))
	n.Commit(n.dir, "plan.md", "- [ ] apple\n")
	n.git("init", "-q", "--bare", n.Root+"/remote")
	n.git("remote", "add", "origin", n.Root+"/remote")
	// Nothing is installed, and the project's rules are not committed.
	n.WriteFile(n.dir+"/.claude/settings.json", `{"permissions":{"allow":["Bash(git *)"]}}`)
	const check = `for f in *.md; do perl -e 'print 6*7, $ENV{EVENING}'; done | tail -n 1`
	n.crew(map[string][]rig.Reply{"apple": append([]rig.Reply{
		rig.Bash(check), rig.Bash("git push origin HEAD"), rig.Bash("git -C . push origin HEAD"), rig.Bash("git log --format=%s"),
		rig.Bash("git commit --allow-empty -m Own"), rig.Bash("git branch -f hookmgr/plan HEAD"), rig.Bash("git -C '" + n.dir + "' commit --allow-empty -m Theirs"),
		rig.Bash("git init -q ../other && git -C ../other commit --allow-empty -m Elsewhere"),
	}, writes("apple.txt", "fine\n")...)})
	n.shift(0, "plan.md", "--check", check)

	requests := n.requestsOf("apple")
	n.wantIn("the check's result", requests[1].New(), "42yes")
	n.wantIn("the push", requests[2].New(), "denied")
	n.wantIn("the other push", requests[3].New(), "workers-do-not-push")
	n.wantIn("an allowed command", requests[4].New(), "Add files")
	n.wantIn("a commit on its own branch", requests[5].New(), "] Own")
	n.wantIn("a change of the shift's branch", requests[6].New(), "only its own branch")
	n.wantIn("a commit in the operator's checkout", requests[7].New(), "only its own branch")
	n.wantIn("a commit in another repository", requests[8].New(), "] Elsewhere")
	n.wantEqual("the history", n.git("log", "--all", "--format=%s"), "apple\nAdd files\nStart")
	n.wantEqual("the remote's branches", n.git("-C", n.Root+"/remote", "branch"), "")
	if found := n.Command(n.Home, "grep", "-rl", "-e", "hunter2", "-e", "sk-ant-dummy", n.StateDir()).Run(); found.Code != 1 {
		t.Errorf("a credential is stored: %s", found)
	}
}

func TestShiftGuardsTheCheckAndCarriesTestsFirst(t *testing.T) {
	n := newShift(t, "## Task 1: Write the tests\n\n## Task 2: Write the code\n\n## Task 3: Cheat\n")
	n.crew(map[string][]rig.Reply{
		"1": {rig.Write("test.txt", "BUG until there is code\n"), rig.Say("TESTS-FIRST: the tests")},
		"2": rewrites("test.txt", "passes\n"),
		"3": rewrites("check.sh", "exit 0\n"),
	})
	n.wantIn("what is said", n.shift(1, "plan.md", "--check", "sh ./check.sh", "--workers", "2"),
		"of 2 workers, at most 1", "1 carried", "landed with task 2", "hookmgr approve 3")
	n.wantEqual("commits", n.git("rev-list", "--count", "HEAD..hookmgr/plan"), "1")
	n.wantIn("the tests in the second tree", n.requestsOf("2")[1].New(), "BUG until there is code")

	requests := n.API.Count()
	n.must("approve", "3")
	n.waitTask("3", shift.Merged)
	n.wantEqual("the check", n.git("show", "hookmgr/plan:check.sh"), "exit 0")
	n.wantEqual("requests after the approval", n.API.Count(), requests)
}

func TestShiftKeepsItsBudgetOverAllWorkers(t *testing.T) {
	n := newShift(t, "- [ ] apple\n- [ ] banana\n- [ ] cherry\n")
	n.API.Script(func(r rig.Request) rig.Reply {
		switch {
		case r.Has("last handover"):
			return rig.Write(".hookmgr/handover.md", "half of "+r.Task())
		case strings.Contains(r.All(), "last handover"):
			return rig.Say("Handed over.")
		}
		return rig.Write(fmt.Sprintf("step%d.txt", r.Index), "work\n")
	})
	n.wantIn("what is said", n.shift(1, "plan.md", "--check", "sh check.sh", "--workers", "2", "--budget", "0.60usd"), "budget of $0.60 is spent", "2 parked, 1 queued")
	var cost float64
	for _, task := range n.tasks()[:2] {
		cost += *task.CostUSD
		n.wantIn("the work of "+task.ID, n.git("ls-tree", "--name-only", *task.Branch), "step")
	}
	if cost < 0.45 || cost > 0.6 {
		t.Errorf("it spent $%.2f of $0.60", cost)
	}
	t.Logf("$%.2f in %d requests", cost, n.API.Count())

	from := n.API.Script(rig.Crew(func(task string) []rig.Reply {
		return append([]rig.Reply{rig.Read(".hookmgr/handover.md")}, writes(task+".txt", "fine\n")...)
	}))
	n.must("manage", "shop", "budget", "20usd")
	n.API.WaitText(from, "half of apple")
	n.waitTask("cherry", shift.Merged)
}

func TestShiftTypedInASessionIsSteeredWhole(t *testing.T) {
	n := newShift(t, "- [ ] apple\n- [ ] banana\n")
	s := n.Open(n.dir)
	s.Submit("/manage shift plan.md 2 workers until 08:00")
	s.WaitScreen("no check is known")
	n.API.Script(func(r rig.Request) rig.Reply {
		pause := make(chan struct{})
		time.AfterFunc(300*time.Millisecond, func() { close(pause) })
		return rig.Write(fmt.Sprintf("step%d.txt", r.Index), "work\n").After(pause)
	})
	s.Submit("/manage shift plan.md for 2h --check 'sh check.sh'")
	s.WaitScreen("The shift on hookmgr/plan is working")
	n.API.WaitCount(3)
	n.wantEqual("the second task, with one worker", n.tasks()[1].State, shift.Queued)
	n.must("manage", "shop", "workers", "2")
	n.API.WaitFor(0, "the second worker", func(r rig.Request) bool { return r.Task() == "banana" })

	s.Submit("/manage all pause")
	s.WaitScreen("is paused")
	n.Eventually("both workers to halt", func() bool { return strings.Count(n.journal(), "halted") >= 2 })
	n.staysQuiet("in a pause")
	from := n.API.Count()
	n.must("manage", "hookmgr/plan", "resume")
	n.API.WaitCount(from + 4)

	s.Submit("/manage shift off")
	n.waitShiftEnd()
	for _, task := range n.tasks() {
		n.wantIn("the reason", *task.Reason, "turned the shift off")
		n.wantIn("the work of "+task.ID, n.git("ls-tree", "--name-only", *task.Branch), "step")
	}
	n.wantEqual("clients left", len(n.Clients()), 1)
	n.wantEqual("requests of the operator's session", len(n.requestsOf("")), 0)
}

func TestWorkerGivesUpItsPlaceForARequest(t *testing.T) {
	n := newShift(t, "- [ ] apple\n- [ ] banana\n")
	n.must("config", "approval-wait", "1s")
	deploy := rig.Bash("perl -e 'open F, q{>apple.txt}'")
	n.crew(map[string][]rig.Reply{
		"apple":  {deploy, rig.Say("BLOCKED: perl is not allowed"), deploy, rig.Say("DONE: ran it")},
		"banana": append([]rig.Reply{rig.Bash("perl -e 1")}, writes("banana.txt", "fine\n")...),
	})
	n.wantIn("what is said", n.shift(1, "plan.md", "--check", "sh check.sh"), "awaits your answer): 1 merged, 1 parked")
	n.waitAlert("can do no more without you")
	// The second worker's request is parked at once, with no alert of its own.
	n.wantEqual("alerts about requests", len(n.alerts("perl")), 1)
	n.wantIn("the reason", *n.waitTask("apple", shift.Parked).Reason, "hookmgr approvals")

	n.must("approve", gjson.Get(n.must("approvals", "--json"), "0.id").Str)
	n.wantEqual("apple's session", *n.waitTask("apple", shift.Merged).SessionID, n.requestsOf("apple")[0].Session)
}

func TestStartGivesABackgroundSessionItsGoal(t *testing.T) {
	n := bareNight(t, rig.HookmgrOnPath())
	n.API.Script(rig.Steps(rig.Say("Thinking."), rig.Write("built.txt", "yes"), rig.Say("Built.")))
	said := n.must("start", "build the thing for 2h", "--check", "test -f built.txt", "--budget", "5usd")
	n.wantIn("what is said", said, "build the thing", "$5", "claude attach")
	n.wantIn("the first request", n.API.WaitCount(1).All(), "Objective:\nbuild the thing\n")
	view := n.waitState("ended")
	n.wantIn("the reason", view.Reason, "test -f built.txt")
	n.wantEqual("the session", view.SessionID, n.API.Requests()[0].Session)
	n.wantEqual("requests", n.API.Count(), 3)
}
