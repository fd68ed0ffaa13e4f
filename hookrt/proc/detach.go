package proc

import (
	"os/exec"
	"syscall"

	"github.com/hookmgr/hookmgr/policy/caller"
)

// Detach starts the command in a session of its own, with no input or output, to outlive this process.
func (c Command) Detach() (caller.Process, error) {
	cmd := exec.Command(c.Args[0], c.Args[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = c.Dir, c.Env, &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return caller.Process{}, err
	}
	started := Identify(cmd.Process.Pid)
	go func() { _ = cmd.Wait() }()
	return started, nil
}

// End asks a process that Detach started, and its children, to end. Another with the same pid is left alone.
func End(p caller.Process) {
	if p.PID > 1 && Alive(p) {
		_ = syscall.Kill(-p.PID, syscall.SIGTERM)
	}
}
