// Package rig runs the real Claude Code client in a pseudo-terminal against a
// scripted Messages API on loopback. It needs no account, and leaves the
// user's own home, crontab and client configuration alone.
//
//	w := rig.New(t, rig.Allow("Bash"))
//	w.API.Script(rig.Work("make test", "All green."))
//	s := w.Open(w.Project("shop"))
//	s.Submit("run the tests")
//	s.WaitScreen("All green.")
//
// Whatever goes wrong is reported through [T], so calls return no errors and
// belong on the goroutine that owns the T. Scripts run on other goroutines.
package rig

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
)

// T is the part of testing.TB that the rig uses.
type T interface {
	Helper()
	Cleanup(func())
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// Run gives a plain program a T. When play returns, fails or is interrupted
// by ctx, Run cleans up and returns the failures.
func Run(ctx context.Context, play func(T)) error {
	var r runner
	select {
	case <-detach(func() { play(&r) }):
	case <-ctx.Done():
		r.Errorf("%w", context.Cause(ctx))
	}
	for cleanup := r.nextCleanup(); cleanup != nil; cleanup = r.nextCleanup() {
		<-detach(cleanup)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return errors.Join(r.failures...)
}

// detach gives f a goroutine of its own, which Fatalf is free to end.
func detach(f func()) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		f()
	}()
	return done
}

type runner struct {
	mu       sync.Mutex
	cleanups []func()
	failures []error
}

func (r *runner) Helper() {}

func (r *runner) Cleanup(f func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cleanups = append(r.cleanups, f)
}

func (r *runner) Errorf(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.failures = append(r.failures, fmt.Errorf(format, args...))
}

func (r *runner) Fatalf(format string, args ...any) {
	r.Errorf(format, args...)
	runtime.Goexit()
}

func (r *runner) nextCleanup() func() {
	r.mu.Lock()
	defer r.mu.Unlock()
	last := len(r.cleanups) - 1
	if last < 0 {
		return nil
	}
	f := r.cleanups[last]
	r.cleanups = r.cleanups[:last]
	return f
}
