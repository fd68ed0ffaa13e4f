package rig

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
)

// A process is known by its id and its start, so a reused id is never taken for it.
type process struct {
	pid   int
	start int64
}

func (w *World) own(p process) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.started = append(w.started, p)
}

// ownDescendants returns the world's living processes, and remembers them
// because the death of a parent erases the link to its children.
func (w *World) ownDescendants() []process {
	parents := listProcesses()
	w.mu.Lock()
	defer w.mu.Unlock()
	var living []process
	for p := range parents {
		if slices.Contains(w.started, p) || w.isOrphan(p) {
			living = append(living, p)
		}
	}
	for i := 0; i < len(living); i++ {
		for p, parent := range parents {
			if parent == living[i].pid && !slices.Contains(living, p) {
				living = append(living, p)
			}
		}
	}
	for _, p := range living {
		if !slices.Contains(w.started, p) {
			w.started = append(w.started, p)
		}
	}
	return living
}

// Processes returns the ids of the world's living processes: those that it started, and those that they did.
func (w *World) Processes() (pids []int) {
	for _, p := range w.ownDescendants() {
		pids = append(pids, p.pid)
	}
	slices.Sort(pids)
	return pids
}

// close ends what the world started and removes its files.
func (w *World) close() {
	w.ownDescendants()
	w.stopSupervisor()
	var left []process
	if !Poll(defaultPatience, func() bool {
		left = w.ownDescendants()
		for _, p := range left {
			_ = syscall.Kill(p.pid, syscall.SIGKILL) // it may just have ended
		}
		return len(left) == 0
	}) {
		w.t.Errorf("rig: processes outlived their world: %v", left)
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	for _, s := range w.sessions {
		s.terminal.close()
	}
	for _, api := range w.apis {
		api.close()
	}
	if os.Getenv("HOOKMGR_RIG_KEEP") != "" {
		return
	}
	if err := os.RemoveAll(w.Root); err != nil {
		w.t.Errorf("rig: %v", err)
	}
}

// stopSupervisor stops the process that hosts this world's background
// sessions. The client keeps one for each configuration folder.
func (w *World) stopSupervisor() {
	if _, err := os.Stat(filepath.Join(w.configDir(), "daemon.lock")); err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), defaultPatience)
	defer cancel()
	stop := exec.CommandContext(ctx, w.lookPath("claude"), "daemon", "stop", "--any")
	stop.Dir, stop.Env = w.Home, w.Env()
	if out, err := stop.CombinedOutput(); err != nil {
		w.t.Errorf("rig: %s: %v\n%s", stop, err, out)
	}
}
