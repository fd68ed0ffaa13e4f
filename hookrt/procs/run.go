package procs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"syscall"
	"time"
)

// outputLimit is how much of the end of a command's output is kept.
const outputLimit = 64 << 10

// Command is a program to run, with no shell unless Args names one.
type Command struct {
	Args []string
	Dir  string
	// Env is this process's environment when it is nil.
	Env   []string
	Stdin []byte
	Limit time.Duration
}

// Run runs the command in a session of its own, and returns the end of its output. At the time limit
// it ends the command and all in its process group.
func (c Command) Run() (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), c.Limit)
	defer cancel()
	var output tail
	cmd := exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.Dir, c.Env, &output, &output
	if c.Stdin != nil {
		cmd.Stdin = bytes.NewReader(c.Stdin)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	// What the command leaves running may hold its output open.
	cmd.WaitDelay = 200 * time.Millisecond
	err := cmd.Run()
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	} else if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("it was stopped at its time limit of %s", c.Limit)
	}
	return string(output), err
}

type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	if extra := len(*t) - outputLimit; extra > 0 {
		*t = (*t)[:copy(*t, (*t)[extra:])]
	}
	return len(p), nil
}
