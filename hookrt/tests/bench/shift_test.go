package bench

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/hookrt/tests/rig/standin"
)

// The scripted model takes requestsEach requests of requestTime for a task.
const (
	requestsEach = 6
	requestTime  = 2 * time.Second
	timedCheck   = "sleep 0.5; ! grep -rs BUG --include=*.txt ."
)

// BenchmarkShift times a whole shift on the real client, from the command to its exit, against the model's own time.
func BenchmarkShift(b *testing.B) {
	b.Run("12 tasks, 4 workers", func(b *testing.B) { timeShift(b, 12, 4, 1.35, false) })
	b.Run("6 tasks, 1 worker", func(b *testing.B) { timeShift(b, 6, 1, 1.2, false) })
	b.Run("4 false claims, 4 workers", func(b *testing.B) { timeShift(b, 4, 4, 0, true) })
}

func timeShift(b *testing.B, tasks, workers int, limit float64, lies bool) {
	var own, model []time.Duration
	for b.Loop() {
		m, plan := newMachine(b), ""
		m.Patience = 5 * time.Minute
		for i := range tasks {
			plan += fmt.Sprintf("- [ ] part%d\n", i)
		}
		m.Commit(m.project, "plan.md", plan)
		requests := requestsEach
		if lies {
			requests += 2
		}
		crew := rig.Crew(func(task string) (replies []rig.Reply) {
			for i := range requestsEach - 1 {
				replies = append(replies, rig.Write(fmt.Sprintf("%s/%d.txt", task, i), "fine\n"))
			}
			if lies {
				replies = slices.Concat(replies[:requestsEach-2], []rig.Reply{rig.Write(task+".txt", "BUG\n"), rig.Say("DONE: it works"), rig.Write(task+".txt", "fine\n")})
			}
			return append(replies, rig.Say("DONE: it works"))
		})
		m.API.Script(func(r rig.Request) rig.Reply {
			thought := make(chan struct{})
			time.AfterFunc(requestTime, func() { close(thought) })
			reply := crew(r)
			if reply.Text != "" && strings.Contains(r.All(), "`result: ") {
				// The model closes as its brief says.
				reply.Text = "result: it works\n" + reply.Text
			}
			return reply.After(thought)
		})
		start := time.Now()
		m.must("shift", "plan.md", "--check", timedCheck, "--workers", strconv.Itoa(workers), "--wait")
		own, model = append(own, time.Since(start)), append(model, time.Duration(tasks/workers*requests)*requestTime)

		m.wantNoFault()
		git := func(args ...string) string { return m.Command(m.project, "git", args...).Must() }
		commits, bugs := strings.Count(git("rev-list", "HEAD..hookmgr/plan"), "\n"), git("log", "--oneline", "-G", "BUG", "hookmgr/plan")
		if extra := m.API.Count() + m.API.SideCount() - tasks*requests; extra != 0 || commits != tasks || bugs != "" {
			b.Errorf("%d requests beyond the work's own (%d on the side), %d commits, false claims that landed: %q", extra, m.API.SideCount(), commits, bugs)
		}
	}
	record(b, row{name: b.Name(), own: own, against: "the model", base: model, limit: limit})
}

// BenchmarkLongShift works 200 tasks with 8 stand-in clients, and holds the last quarter of the night against the second.
func BenchmarkLongShift(b *testing.B) {
	const tasks, quarter = 200, 50
	for b.Loop() {
		w, project := standin.World(b, tasks, rig.UseBinary(program(b, "hookmgr")))
		w.Patience = 20 * time.Minute
		job := w.HookmgrCmd(project, "shift", "plan.md", "--check", standin.Check, "--workers", "8", "--any-order", "--wait").Start()
		var took [4]time.Duration
		var memory, trees, state [4]int
		for last := time.Now(); job.Running(); time.Sleep(250 * time.Millisecond) {
			q := min(strings.Count(job.Stdout(), " merged ")/quarter, 3)
			for _, pid := range w.Processes() {
				var own int
				if status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)); bytes.HasPrefix(status, []byte("Name:\thookmgr")) {
					_, peak, _ := strings.Cut(string(status), "VmHWM:")
					_, _ = fmt.Sscan(peak, &own)
				}
				memory[q] = max(memory[q], own)
			}
			var size int
			_, _ = fmt.Sscan(w.Command(w.Home, "du", "-sk", w.StateDir()).Run().Stdout, &size)
			folders, _ := filepath.Glob(w.Home + "/.local/share/worktrees/hookmgr/*/*")
			trees[q], state[q] = max(trees[q], len(folders)), max(state[q], size)
			took[q], last = took[q]+time.Since(last), time.Now()
		}
		if result := job.Wait(); result.Code != 0 {
			b.Fatalf("%s", result)
		}
		b.Logf("by quarter: time %v; most worktrees %v; KiB of the largest hookmgr process %v, and of the state %v", took, trees, memory, state)
		record(b, row{name: b.Name() + "/a late task", own: []time.Duration{took[3] / quarter}, against: "an early one", base: []time.Duration{took[1] / quarter}, limit: 1.5})
	}
}
