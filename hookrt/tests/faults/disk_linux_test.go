package faults

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/policy"
)

const inNamespace = "HOOKMGR_FAULTS_IN_NAMESPACE"

// isolate runs the test again in private user and mount namespaces, where this user has the given id:
// 0 may mount, and any other is bound by file modes as root is not. It reports whether this is that run.
func isolate(t *testing.T, id int) bool {
	if os.Getenv(inNamespace) != "" {
		return true
	}
	cmd := exec.Command("/proc/self/exe", "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), inNamespace+"=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: id, HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: id, HostID: os.Getgid(), Size: 1}},
	}
	out, err := cmd.CombinedOutput()
	switch _, failed := errors.AsType[*exec.ExitError](err); {
	case failed:
		t.Errorf("%s", out)
	case err != nil || strings.Contains(string(out), "--- SKIP"):
		t.Skipf("no private mounts here: %v\n%s", err, out)
	}
	return false
}

// smallDisk returns a world whose state folder is a disk of its own.
func smallDisk(t *testing.T) *rig.World {
	w := rig.New(t)
	if err := errors.Join(os.MkdirAll(w.StateDir(), 0o700), syscall.Mount("tmpfs", w.StateDir(), "tmpfs", 0, "size=1m,mode=700")); err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { _ = syscall.Unmount(w.StateDir(), syscall.MNT_DETACH) })
	return w
}

// fillDisk takes every free page, as a neighbour that keeps writing would.
func (s scene) fillDisk() (free func()) {
	f, err := os.CreateTemp(s.store.Dir, "filler")
	s.must(err)
	if _, err := f.Write(make([]byte, 2<<20)); !errors.Is(err, syscall.ENOSPC) {
		s.t.Fatalf("the disk is not full: %v", err)
	}
	s.must(f.Close())
	return func() { s.must(os.Remove(f.Name())) }
}

const diskFull = "no space left on device"

func TestFullDiskKeepsTheGoalGoingAndTheOperatorInCharge(t *testing.T) {
	if !isolate(t, 0) {
		return
	}
	eachSize(t, func(t *testing.T, goal string) {
		s := sceneIn(t, smallDisk(t), goal)
		s.fillDisk()
		for range 3 {
			s.goesOn()
			s.holds(s.manage("pause").Must(), "Paused")
			s.holds(s.manage("resume").Must(), "Going on")
		}
		s.holds(s.manage("off").Must(), "Goal ended")
		if answer := s.stop().Must(); answer != "" {
			t.Errorf("after off: %s", answer)
		}
		s.sound()
	})
}

func TestOffWorksOnADiskThatStaysFull(t *testing.T) {
	if !isolate(t, 0) {
		return
	}
	eachSize(t, func(t *testing.T, goal string) {
		s := sceneIn(t, smallDisk(t), goal)
		for range 3 {
			s.fillDisk()
			s.stop().Must()
		}
		s.fillDisk()
		s.holds(s.manage("off").Must(), "Goal ended")
		if goal := s.State().Goal; goal != nil {
			t.Errorf("the goal stands: %+v", goal)
		}
	})
}

func TestFullDiskRefusesWhatDoesNotFit(t *testing.T) {
	if !isolate(t, 0) {
		return
	}
	s := sceneIn(t, smallDisk(t), objective)
	free, long := s.fillDisk(), strings.Repeat("and more ", 10_000)
	s.refused(s.manage("set", long), diskFull, "nothing was changed")
	s.refused(s.cmd("send", s.ID, long), diskFull)
	s.holds(told(s.Type("manage", "add "+long)), diskFull, "not carried out")
	s.fillDisk()
	s.refused(s.cmd("config", "digest", "on"), diskFull, "unchanged")
	if state := s.State(); state.Goal.Objective.Text != objective || len(state.Mail.Items) > 0 {
		t.Errorf("a refused command left something: %+v", state)
	}
	// The journal's last page fills up in the middle of an entry.
	for range 40 {
		s.goesOn()
	}
	free()
	s.manage("add", "the docs").Must()
	s.holds(strings.Join(s.journal(s.ID, policy.EntryObjective), "\n"), "the docs")
	s.sound()
}

func TestFullDiskSparesABackupThatIsTheOnlyCopy(t *testing.T) {
	if !isolate(t, 0) {
		return
	}
	eachSize(t, func(t *testing.T, goal string) {
		s := sceneIn(t, smallDisk(t), goal)
		s.must(os.Remove(s.StatePath()))
		free := s.fillDisk()
		s.refused(s.manage("pause"), diskFull)
		free()
		s.goesOn()
	})
}

func (s scene) cannotWrite(cause string) {
	s.t.Helper()
	s.letsGo(s.stop(), cause, s.store.Dir)
	s.holds(strings.Join(s.w.Calls("notify-send")[0], " "), "the goal cannot go on", cause)
	s.letsGo(s.Hook("UserPromptSubmit", `{"prompt":"go on"}`), cause)
	s.refused(s.manage("off"), cause)
	s.refused(s.cmd("config", "digest", "on"), cause)
	s.holds(s.cmd("status").Must(), "working")
}

func TestReadOnlyDisk(t *testing.T) {
	if !isolate(t, 0) {
		return
	}
	s := sceneIn(t, smallDisk(t), objective)
	s.must(syscall.Mount("", s.store.Dir, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	s.cannotWrite("read-only file system")
	s.refused(s.cmd("tick"), "read-only file system")
	s.must(syscall.Mount("", s.store.Dir, "", syscall.MS_REMOUNT, ""))
	s.goesOn()
	s.sound()
}

func TestReadOnlyStateFolder(t *testing.T) {
	if !isolate(t, 1000) {
		return
	}
	s := newScene(t)
	s.w.Command(s.Dir, "chmod", "-R", "u-w", s.store.Dir).Must()
	s.cannotWrite("permission denied")
	s.w.Command(s.Dir, "chmod", "-R", "u+w", s.store.Dir).Must()
	s.goesOn()
	s.sound()
}
