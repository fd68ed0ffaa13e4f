package faults

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/turn"
)

const lockHeld = "another hookmgr process holds the lock"

// together starts commands behind a held lock, so that they all compete for it when it is given up.
// On a loaded machine some may reach their time limit, which is a refusal and no loss.
func (s scene) together(cmds []*rig.Cmd) []rig.Result {
	held, err := s.store.Open(s.ID, false)
	s.must(err)
	jobs := start(cmds)
	held.Close()
	return await(jobs)
}

func start(cmds []*rig.Cmd) (jobs []*rig.Job) {
	for _, c := range cmds {
		jobs = append(jobs, c.Start())
	}
	return jobs
}

func await(jobs []*rig.Job) (results []rig.Result) {
	for _, job := range jobs {
		results = append(results, job.Wait())
	}
	return results
}

func timedOut(r rig.Result) bool { return strings.Contains(r.Stderr, lockHeld) }

func TestManyAtOnceLoseNothing(t *testing.T) {
	eachSize(t, func(t *testing.T, goal string) {
		s := sceneIn(t, rig.New(t), goal)
		var cmds []*rig.Cmd
		for i := range count(16, 64) {
			word := fmt.Sprintf("step-%d.", i)
			cmds = append(cmds, [...]*rig.Cmd{s.manage("add", word), s.cmd("send", s.ID, word), s.stop(), s.cmd("tick")}[i%4])
		}
		results := s.together(cmds)

		state := s.State()
		refusals := 0
		for i, got := range results {
			word, done := fmt.Sprintf("step-%d.", i), 1
			if timedOut(got) {
				refusals, done = refusals+1, 0
			} else if got.Code != 0 || got.Stderr != "" {
				t.Errorf("process %d: %s", i, got)
			}
			kept := strings.Count(state.Goal.Objective.Text, word)
			for _, m := range state.Mail.Items {
				kept += strings.Count(m.Excerpt, word)
			}
			if i%4 < 2 && kept != done {
				t.Errorf("%q is kept %d times after %s", word, kept, got)
			}
		}
		t.Logf("%d processes, of which %d gave up on the lock", len(results), refusals)
		s.sound()
	})
}

func TestEveryOneOfManyStopsIsCounted(t *testing.T) {
	s := newScene(t)
	var cmds []*rig.Cmd
	for range count(16, 64) {
		cmds = append(cmds, s.stop())
	}
	stops := len(slices.DeleteFunc(s.together(cmds), timedOut))
	if cycles := s.State().Goal.Spent.Cycles; cycles != int64(stops) {
		t.Errorf("%d cycles are counted after %d stops", cycles, stops)
	}
}

func TestNothingIsArmedAfterOff(t *testing.T) {
	s := newScene(t)
	for range count(3, 50) {
		s.Work()
		results := s.together([]*rig.Cmd{s.stop(), s.stop(), s.manage("off"), s.stop(), s.cmd("tick"), s.stop()})
		if off := results[2]; timedOut(off) {
			s.manage("off").Must()
		} else {
			s.holds(off.Stdout, "Goal ended")
		}
		if goal, answer := s.State().Goal, s.stop().Must(); goal != nil || answer != "" {
			t.Fatalf("after off the goal is %+v, and a stop answers %q", goal, answer)
		}
		s.holds(s.Type("manage", "set: "+objective), "Goal started")
	}
	ended := false
	s.must(s.store.ReadJournal(s.ID, func(e policy.Entry) {
		if ended = ended && e.Kind != policy.EntryStarted || e.Kind == policy.EntryEnded; ended && e.Kind == policy.EntryArmed {
			t.Errorf("after off: %s", e.Text)
		}
	}))
	s.sound()
}

func TestOverlappingTicksAlertOnce(t *testing.T) {
	s := newScene(t)
	alerts := s.w.Root + "/alerts"
	s.cmd("config", "alert-command", "cat >>"+alerts).Must()
	s.Client.Kill()
	var ticks []*rig.Cmd
	for range count(8, 64) {
		ticks = append(ticks, s.cmd("tick"))
	}
	for _, got := range s.together(ticks) {
		if got != (rig.Result{}) && !timedOut(got) {
			t.Error(got)
		}
	}
	s.cmd("tick").Must()
	if sent := s.w.ReadFile(alerts); strings.Count(sent, `"topic":"gone"`) != 1 || len(s.w.Calls("notify-send"))+len(s.w.Calls("osascript")) != 1 {
		t.Errorf("want one alert on each channel, got %q and %q", sent, s.w.Calls("notify-send"))
	}
	s.sound()
}

func TestATickLeavesTheWorkToOneThatIsRunning(t *testing.T) {
	s := newScene(t)
	s.Client.Kill()
	unlock, err := s.store.LockTick()
	s.must(err)
	if got := s.cmd("tick").Run(); got != (rig.Result{}) || s.State().Turn.Phase == turn.Exited {
		t.Errorf("the second tick did something: %s", got)
	}
	unlock()
	if s.cmd("tick").Must(); s.State().Turn.Phase != turn.Exited {
		t.Error("the next tick did nothing")
	}
}

func TestAStuckLockHolderHoldsUpNoHook(t *testing.T) {
	s := newScene(t)
	held, err := s.store.Open(s.ID, false)
	s.must(err)
	results := await(start([]*rig.Cmd{
		s.stop(), s.Hook("FileChanged", "{}", "--wake"), s.manage("off"),
		s.Hook("UserPromptExpansion", `{"command_name":"manage","command_args":"add the docs"}`),
	}))
	for i, want := range []int{0, 0, 1, 0} {
		if got := results[i]; got.Code != want || !timedOut(got) || said(got.Stdout) != "" {
			t.Errorf("process %d: %s", i, got)
		}
	}
	s.holds(told(results[0].Stdout), lockHeld, s.store.Bell(s.ID))
	s.holds(results[3].Stdout, `"decision":"block"`, "not carried out: /manage add the docs")
	s.holds(s.cmd("status").Must(), "working")
	s.holds(strings.Join(s.journal("faults", policy.EntryFault), "\n"), "the Stop hook failed", lockHeld)
	held.Close()
	s.goesOn()
}

func TestNoLockIsHeldWhileDoneWhenRuns(t *testing.T) {
	s := newScene(t)
	s.manage("done-when", "touch running; until [ -e release ]; do sleep 0.05; done; exit 1").Must()
	s.Work()
	stop := s.stop().Start()
	s.w.Eventually("the done-when command", func() bool {
		_, err := os.Stat(s.Dir + "/running")
		return err == nil
	})
	s.holds(s.manage("off").Must(), "Goal ended")
	s.w.WriteFile(s.Dir+"/release", "")
	if got := stop.Wait(); got != (rig.Result{}) {
		t.Errorf("the stop that was under way: %s", got)
	}
}

func TestAnAlertOutlastsAFailingCommand(t *testing.T) {
	s := newScene(t)
	s.cmd("config", "alert-command", "[ -e online ] && cat >>alerts").Must()
	s.Client.Kill()
	s.cmd("tick").Must()
	s.holds(strings.Join(s.journal("faults", policy.EntryFault), "\n"), "the alert command failed")
	s.w.WriteFile(s.w.Home+"/online", "")
	s.w.Skip(time.Minute)
	s.cmd("tick").Must()
	s.cmd("tick").Must()
	if sent := s.w.ReadFile(s.w.Home + "/alerts"); strings.Count(sent, `"topic":"gone"`) != 1 {
		t.Errorf("want the alert once, got %q", sent)
	}
}
