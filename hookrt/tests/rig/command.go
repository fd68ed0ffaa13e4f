package rig

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"
)

// A Result is what a finished command left.
type Result struct {
	Stdout, Stderr string
	Code           int // -1 after a signal
}

func (r Result) String() string {
	return fmt.Sprintf("exit %d\nstdout: %s\nstderr: %s", r.Code, r.Stdout, r.Stderr)
}

// A Cmd is a command in the world's environment that has not started yet.
type Cmd struct {
	w   *World
	cmd *exec.Cmd
}

// Command prepares to run a program in dir. A bare name is looked up on the world's PATH.
func (w *World) Command(dir, program string, args ...string) *Cmd {
	cmd := exec.Command(w.lookPath(program), args...)
	cmd.Dir, cmd.Env = dir, w.Env()
	// Its own session keeps the command away from the user's terminal.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// A child that it leaves behind may hold its output open.
	cmd.WaitDelay = 2 * time.Second
	return &Cmd{w, cmd}
}

// lookPath never falls back to the user's PATH: a miss gives a path that fails to start.
func (w *World) lookPath(program string) string {
	if strings.Contains(program, "/") {
		return program
	}
	for _, dir := range append([]string{w.binDir(), w.standInDir()}, filepath.SplitList(systemPath)...) {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			return path
		}
	}
	return filepath.Join(w.binDir(), program)
}

// Stdin gives the command its input.
func (c *Cmd) Stdin(input string) *Cmd {
	c.cmd.Stdin = strings.NewReader(input)
	return c
}

// Env adds or replaces variables, given as NAME=value.
func (c *Cmd) Env(pairs ...string) *Cmd {
	c.cmd.Env = append(c.cmd.Env, pairs...)
	return c
}

// Run waits for the command. A non-zero exit is a result, not a failure.
func (c *Cmd) Run() Result {
	c.w.t.Helper()
	return c.Start().Wait()
}

// Must runs the command, fails unless it exits 0, and returns its standard output.
func (c *Cmd) Must() string {
	c.w.t.Helper()
	result := c.Run()
	if result.Code != 0 {
		c.w.t.Fatalf("%s: %s", c.cmd, result)
	}
	return result.Stdout
}

// Start returns while the command runs.
func (c *Cmd) Start() *Job {
	c.w.t.Helper()
	job := &Job{}
	c.cmd.Stdout, c.cmd.Stderr = &job.stdout, &job.stderr
	c.w.must(c.cmd.Start())
	job.child = c.w.watch(c.cmd)
	return job
}

// A Job is a command that has started.
type Job struct {
	*child
	stdout, stderr output
}

// Stdout returns the standard output so far.
func (j *Job) Stdout() string { return j.stdout.String() }

// Stderr returns the standard error so far.
func (j *Job) Stderr() string { return j.stderr.String() }

// Wait waits for the command to end.
func (j *Job) Wait() Result {
	j.w.t.Helper()
	if !j.endsInTime() {
		j.w.Fatalf("%s is still running after %v\nstdout: %s\nstderr: %s", j.cmd, j.w.Patience, j.Stdout(), j.Stderr())
	}
	return Result{j.Stdout(), j.Stderr(), j.cmd.ProcessState.ExitCode()}
}

// A child is a process that the rig started itself.
type child struct {
	w    *World
	cmd  *exec.Cmd
	done chan struct{}
}

func (w *World) watch(cmd *exec.Cmd) *child {
	c := &child{w, cmd, make(chan struct{})}
	if p, alive := findProcess(c.Pid()); alive {
		w.own(p)
	}
	go func() {
		defer close(c.done)
		_ = cmd.Wait() // the outcome is in cmd.ProcessState
	}()
	return c
}

// Pid is the process id.
func (c *child) Pid() int { return c.cmd.Process.Pid }

// Running reports whether the process has yet to end.
func (c *child) Running() bool {
	select {
	case <-c.done:
		return false
	default:
		return true
	}
}

// Signal sends sig, unless the process has ended.
func (c *child) Signal(sig os.Signal) {
	c.w.t.Helper()
	c.w.ownDescendants()
	if err := c.cmd.Process.Signal(sig); !errors.Is(err, os.ErrProcessDone) {
		c.w.must(err)
	}
}

// Kill is kill -9, and returns once the process is gone. Its children live on until cleanup.
func (c *child) Kill() {
	c.w.t.Helper()
	c.Signal(syscall.SIGKILL)
	<-c.done
}

func (c *child) endsInTime() bool {
	select {
	case <-c.done:
		return true
	case <-time.After(c.w.Patience):
		return false
	}
}

// output can be read while a process writes to it.
type output struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buffer.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buffer.String()
}
