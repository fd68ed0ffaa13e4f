package faults

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/hookrt/tests/rig/standin"
	"github.com/hookmgr/hookmgr/policy/shift"
	"github.com/hookmgr/hookmgr/statefile"
)

func TestMain(m *testing.M) {
	standin.Main()
	m.Run()
}

func latestShift(t *testing.T, w *rig.World) *shift.Shift {
	all, err := statefile.Store{Dir: w.StateDir()}.Shifts()
	if err != nil || len(all) == 0 {
		t.Fatalf("the shift cannot be read: %v", err)
	}
	return all[0]
}

// victims picks among the world's processes: one of hookmgr's, one worker, all workers as with their supervisor, or everything.
func victims(w *rig.World, chance *rand.Rand) (kind string, pids []int) {
	kind = []string{"hookmgr", "hookmgr", "hookmgr", "worker", "supervisor", "reboot"}[chance.IntN(6)]
	pids = slices.DeleteFunc(w.Processes(), func(pid int) bool {
		args, _ := proc.Invocation(pid)
		if kind == "reboot" || len(args) == 0 {
			return kind != "reboot"
		}
		return (filepath.Base(args[0]) == "hookmgr") != (kind == "hookmgr") || kind != "hookmgr" && filepath.Base(args[0]) != "claude"
	})
	if len(pids) > 0 && (kind == "hookmgr" || kind == "worker") {
		pids = []int{pids[chance.IntN(len(pids))]}
	}
	return kind, pids
}

func TestKillsLoseNoWorkAndLandNothingTwice(t *testing.T) {
	tasks, kills := 15, 20
	if *full {
		tasks, kills = 120, 200
	}
	w, dir := standin.World(t, tasks)
	w.Patience = 10 * time.Minute
	git := func(args ...string) string { return w.Command(dir, "git", args...).Must() }
	start := func() {
		w.HookmgrCmd(dir, "shift", "plan.md", "--check", standin.Check, "--workers", "4", "--any-order", "--for", "2000h").Must()
	}
	before, chance, hit := git("status", "--porcelain=v2", "--branch")+git("worktree", "list"), rand.New(rand.NewPCG(*seed, 1)), map[string]int{}
	start()
	ticked := time.Now()
	w.Eventually("every task to merge", func() bool {
		s := latestShift(t, w)
		if !s.Stands() && !s.Complete() {
			// Three kills in one task park it.
			hit["runs again"]++
			start()
		}
		if kills > 0 && chance.IntN(5) == 0 {
			kind, pids := victims(w, chance)
			for _, pid := range pids {
				_ = syscall.Kill(pid, syscall.SIGKILL) // it may just have ended
			}
			if len(pids) > 0 {
				kills, hit[kind] = kills-1, hit[kind]+1
				for _, task := range s.Where(func(task *shift.Task) bool { return task.Step != nil }) {
					hit["during "+string(task.Step.Action)]++
				}
			}
		}
		if time.Since(ticked) > 300*time.Millisecond {
			w.Skip(20 * time.Second)
			w.Tick()
			ticked = time.Now()
		}
		return !s.Stands() && s.Complete()
	})
	t.Log(hit)
	if kills > 0 {
		t.Errorf("the shift ended %d kills early", kills)
	}

	commits := strings.Fields(git("rev-list", "HEAD..hookmgr/plan"))
	landed := strings.Fields(git("log", "--format=%(trailers:key=Task,valueonly)", "HEAD..hookmgr/plan"))
	if slices.Sort(landed); len(commits) != tasks || len(slices.Compact(landed)) != tasks {
		t.Errorf("%d commits land %d of %d tasks", len(commits), len(landed), tasks)
	}
	if bugs := git("log", "--format=%s", "hookmgr/plan", "--", "*.bug") + git("log", "--format=%s", "-G", "^<<<<<<<", "hookmgr/plan"); bugs != "" {
		t.Errorf("a bug or a conflict marker landed with %s", bugs)
	}
	all := git("grep", "-h", "", "hookmgr/plan")
	for line := range strings.Lines(w.ReadFile(w.Home + "/written")) {
		if !strings.Contains(all, line) {
			t.Errorf("work is lost: %s", line)
		}
	}
	if ticks, shared := strings.Count(all, "- [x]"), strings.Count(git("show", "hookmgr/plan:shared.txt"), "\n"); ticks != tasks || shared <= tasks/3 {
		t.Errorf("the plan has %d ticks, and the shared file %d lines", ticks, shared)
	}
	if after := git("status", "--porcelain=v2", "--branch") + git("worktree", "list"); after != before || git("branch", "--list", "hookmgr/*") != "  hookmgr/plan\n" {
		t.Errorf("something is left behind:\n%s%s", after, git("branch"))
	}
	if left, _ := os.ReadDir(w.Home + "/.local/share/worktrees/hookmgr"); len(left) > 0 {
		t.Errorf("a worktree is left in %s", left[0].Name())
	}
	git("fsck", "--no-dangling")
}
