package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/policy/shift"
)

const (
	soakWorkers = 2
	soakSteps   = 5
)

// soakedShift has more tasks than a soak lasts for. Each takes soakSteps tool calls, and every fourth begins with a false claim.
type soakedShift struct {
	*night
	began time.Time

	mu      sync.Mutex
	failure rig.Reply
	healed  time.Time
	steps   map[string]int
	// failed counts the requests that got an error, and repeated those in which a worker could only say DONE again.
	failed, repeated int
}

func startSoakedShift(n *night) *soakedShift {
	s, plan := &soakedShift{night: n, steps: map[string]int{}}, ""
	for i := range 500 {
		plan += fmt.Sprintf("- [ ] part%d\n", i)
	}
	n.Commit(n.dir, "plan.md", plan, "check.sh", noBugs)
	n.API.Script(s.play)
	n.must("shift", "plan.md", "--check", "sh check.sh", "--workers", fmt.Sprint(soakWorkers))
	s.began = time.Now()
	return s
}

func (s *soakedShift) play(r rig.Request) rig.Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	task := r.Task()
	switch step := s.steps[task]; {
	case r.At.Before(s.healed):
		s.failed++
		return s.failure
	case r.Has("FAIL: a bug"):
		return rig.Bash("rm " + task + ".txt")
	case step < soakSteps:
		s.steps[task]++
		command := fmt.Sprintf("echo %[1]s-%[2]d >> %[1]s.log; echo %[1]s-%[2]d >> ~/written; sleep %.0[3]f", task, step, soakTool.Seconds())
		if step == 0 && len(s.steps)%4 == 0 {
			command = "echo BUG > " + task + ".txt; " + command
		}
		return rig.Bash(command)
	case !r.AfterTool:
		s.repeated++
	}
	return rig.Say("result: " + task + "\nDONE: " + task)
}

// inject gives the shift the kth kind of fault, and names it.
func (s *soakedShift) inject(k int) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	kill := func(match func(args []string, pid int) bool) {
		for _, pid := range s.Processes() {
			if args, _ := proc.Invocation(pid); len(args) > 0 && match(args, pid) {
				_ = syscall.Kill(pid, syscall.SIGKILL) // it may just have ended
			}
		}
	}
	isWorker := func(_ []string, pid int) bool {
		return strings.Contains(s.ReadFile(filepath.Join(s.Home, ".claude", "sessions", fmt.Sprint(pid, ".json"))), "/worktrees/hookmgr/")
	}
	switch k % 4 {
	case 0:
		s.failure, s.healed = rig.Overloaded(), time.Now().Add(70*time.Second)
		return "the shift: an outage of 70 s"
	case 1:
		kill(isWorker)
		return "the shift: kill -9 of the workers"
	case 2:
		s.healed = time.Now().Add(time.Minute).Truncate(time.Second)
		s.failure = rig.UsageLimit(s.healed)
		return "the shift: a usage limit of 60 s"
	}
	kill(func(args []string, pid int) bool {
		return slices.Contains(args, "daemon") || slices.Contains(args, "advance") || isWorker(args, pid)
	})
	return "the shift: kill -9 of the supervisor, the workers and hookmgr"
}

// finish ends the shift once it is at work, and holds its branches against what the workers wrote.
func (s *soakedShift) finish() {
	count := func(state shift.State) int {
		return strings.Count(s.must("tasks", "--json"), `"state": "`+string(state))
	}
	merged := count(shift.Merged)
	s.Eventually("the shift to land another task", func() bool { return count(shift.Merged) > merged })
	parked, elapsed := count(shift.Parked), time.Since(s.began)
	s.must("manage", "hookmgr/plan", "off")
	s.waitShiftEnd()

	kept := s.git(append([]string{"grep", "-h", ""}, strings.Fields(s.git("branch", "--format=%(refname)"))...)...) + "\n"
	written := strings.Fields(s.ReadFile(s.Home + "/written"))
	lost := slices.DeleteFunc(slices.Clone(written), func(line string) bool { return strings.Contains(kept, line+"\n") })
	s.mu.Lock()
	defer s.mu.Unlock()
	s.t.Logf("the shift: %d merged, %d parked; %d requests, of which %d failed and %d only repeated a claim; in tool calls for %.0f%% of the workers' time; %d of %d steps lost",
		count(shift.Merged), parked, s.API.Count(), s.failed, s.repeated, 100*float64(len(written))*soakTool.Seconds()/soakWorkers/elapsed.Seconds(), len(lost), len(written))
	s.wantEqual("lost steps", strings.Join(lost, " "), "")
	s.wantEqual("parked tasks", parked, 0)
	s.wantEqual("commits", s.git("rev-list", "--count", "HEAD..hookmgr/plan"), fmt.Sprint(count(shift.Merged)))
	s.wantEqual("false claims that landed", s.git("log", "--oneline", "-G", "^BUG", "HEAD..hookmgr/plan"), "")
}
