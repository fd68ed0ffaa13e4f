package proc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hookmgr/hookmgr/policy/plain"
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
	// With a Limit the command runs in a session of its own, all of which is ended at that time.
	// With none it shares this process's terminal and signals.
	Limit time.Duration
	// Tied leaves nothing of a command with a Limit running, once it has ended or this process has, even by kill -9.
	Tied bool
	// Context may end the command early.
	Context context.Context
	// Echo also gets all that Run's command prints.
	Echo io.Writer
}

// tether runs its arguments beside a watcher, which ends their process group when descriptor 3 is closed. Git removes
// its locks at the first signal.
const tether = `(trap '' TERM; read -r _ <&3; kill -TERM 0; sleep 1; kill -KILL 0) </dev/null >/dev/null 2>&1 & exec "$@" 3<&-`

// Run returns the end of all that the command printed.
func (c Command) Run() (string, error) {
	var output tail
	both := io.MultiWriter(&output, cmp.Or(c.Echo, io.Discard))
	err := c.run(both, both)
	return string(output), err
}

// Output returns the command's standard output. An error ends with the command's own words.
func (c Command) Output() (string, error) {
	var stdout strings.Builder
	var stderr tail
	err := c.run(&stdout, &stderr)
	if words := plain.Line(plain.Tail(string(stderr), 300), 300); err != nil && words != "" {
		err = fmt.Errorf("%w: %s", err, words)
	}
	return stdout.String(), err
}

func (c Command) run(stdout, stderr io.Writer) error {
	ctx, cancel := context.WithCancel(cmp.Or(c.Context, context.Background()))
	defer cancel()
	if c.Tied {
		c.Args = append([]string{"/bin/sh", "-c", tether, "sh"}, c.Args...)
	}
	cmd := exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	if c.Tied {
		theirs, ours, err := os.Pipe()
		if err != nil {
			return err
		}
		cmd.ExtraFiles = []*os.File{theirs}
		defer func() {
			if cmd.Process != nil {
				_ = cmd.Cancel()
			}
			_, _ = theirs.Close(), ours.Close()
		}()
	}
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.Dir, c.Env, stdout, stderr
	if c.Stdin != nil {
		cmd.Stdin = bytes.NewReader(c.Stdin)
	}
	if c.Limit != 0 {
		defer time.AfterFunc(c.Limit, cancel).Stop()
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		cmd.Cancel = func() error { return endSession(cmd.Process.Pid) }
	}
	// What the command leaves running may hold its output open.
	cmd.WaitDelay = 200 * time.Millisecond
	switch err := cmd.Run(); {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return nil
	case c.Context != nil && c.Context.Err() != nil:
		return errors.New("it was interrupted")
	case ctx.Err() != nil:
		return fmt.Errorf("it was stopped at its time limit of %s", c.Limit)
	default:
		return err
	}
}

// endSession kills a leader's process group, and the groups that job control or timeout(1) has made in its session.
func endSession(leader int) error {
	// While its own group lives, the leader's id is no other process's.
	for _, pid := range pids() {
		if session, _ := unix.Getsid(pid); session == leader {
			if group, _ := unix.Getpgid(pid); group > 1 && group != leader {
				_ = syscall.Kill(-group, syscall.SIGKILL)
			}
		}
	}
	return syscall.Kill(-leader, syscall.SIGKILL)
}

type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	if extra := len(*t) - outputLimit; extra > 0 {
		*t = (*t)[:copy(*t, (*t)[extra:])]
	}
	return len(p), nil
}
