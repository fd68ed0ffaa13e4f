package rig

import (
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func pidIn(w *World, path string) (pid int) {
	w.Eventually("a process id in "+path, func() bool {
		var err error
		pid, err = strconv.Atoi(strings.TrimSpace(w.ReadFile(path)))
		return err == nil
	})
	return pid
}

func expectEnded(t *testing.T, pids map[string]int) {
	t.Helper()
	for name, pid := range pids {
		if _, alive := findProcess(pid); alive {
			t.Errorf("%s (%d) is still running", name, pid)
		}
	}
}

func TestCleanupEndsItsOwnProcessesOnly(t *testing.T) {
	other := New(t)
	var bystander *Job
	pids := map[string]int{}
	err := Run(t.Context(), func(t T) {
		w := New(t, Mode("bypassPermissions"))
		dir := w.Project("shop")
		bystander = other.Command(dir, "sleep", "600").Start()
		pids["a job"] = w.Command(dir, "sleep", "600").Start().Pid()

		w.API.Script(Always(Bash(`(sh -c 'echo $$ >orphan; exec sleep 600' &); sh -c 'echo $$ >tool; exec sleep 600'`)))
		s := w.Open(dir)
		s.Submit("begin")
		pids["the tool of a killed client"] = pidIn(w, filepath.Join(dir, "tool"))
		if runtime.GOOS == "linux" {
			pids["an orphan"] = pidIn(w, filepath.Join(dir, "orphan"))
		}
		s.Kill()
	})
	if err != nil {
		t.Fatal(err)
	}
	expectEnded(t, pids)
	if _, alive := findProcess(bystander.Pid()); !alive {
		t.Error("another world's process was ended")
	}
}

func TestCleanupStopsTheBackgroundSupervisor(t *testing.T) {
	pids := map[string]int{}
	err := Run(t.Context(), func(t T) {
		w := New(t, Allow("Bash"))
		w.AddHook("Stop", "echo $PPID >"+quote(filepath.Join(w.Home, "client")))
		w.Command(w.Project("shop"), "claude", "--bg", "work alone").Must()
		w.API.WaitText(0, "work alone")
		pids["the background client"] = pidIn(w, filepath.Join(w.Home, "client"))
		supervisor := gjson.Get(w.ReadFile(filepath.Join(w.configDir(), "daemon.lock")), "pid")
		if !supervisor.Exists() {
			w.Fatalf("daemon.lock names no supervisor")
		}
		pids["the supervisor"] = int(supervisor.Int())
	})
	if err != nil {
		t.Fatal(err)
	}
	expectEnded(t, pids)
}
