package rig

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	pollInterval    = 20 * time.Millisecond
	defaultPatience = 45 * time.Second
)

// Poll reports whether cond came true within limit.
func Poll(limit time.Duration, cond func() bool) bool {
	deadline := time.Now().Add(limit)
	for !cond() {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(pollInterval)
	}
	return true
}

// Eventually waits for cond. What completes "waiting for …" in the failure.
func (w *World) Eventually(what string, cond func() bool) {
	w.t.Helper()
	if !Poll(w.Patience, cond) {
		w.Fatalf("gave up after %v waiting for %s", w.Patience, what)
	}
}

// Never watches cond for the whole of d and fails if it comes true. It is for
// an absence that no later event can prove.
func (w *World) Never(what string, d time.Duration, cond func() bool) {
	w.t.Helper()
	if Poll(d, cond) {
		w.Fatalf("did not expect %s", what)
	}
}

// Fatalf fails with the message, every screen and the latest requests.
func (w *World) Fatalf(format string, args ...any) {
	w.t.Helper()
	w.t.Fatalf("%s\n%s", fmt.Sprintf(format, args...), w.Dump())
}

// Dump describes every screen and the latest requests.
func (w *World) Dump() string {
	w.mu.Lock()
	sessions, apis := slices.Clone(w.sessions), slices.Clone(w.apis)
	w.mu.Unlock()

	var dump []string
	for _, s := range sessions {
		dump = append(dump, fmt.Sprintf("--- screen of process %d in %s (running: %t)", s.Pid(), s.Dir, s.Running()), s.Screen())
	}
	for _, api := range apis {
		requests := api.Requests()
		dump = append(dump, fmt.Sprintf("--- %d requests to %s", len(requests), api.URL))
		for _, r := range requests[max(0, len(requests)-6):] {
			dump = append(dump, r.String())
		}
	}
	return strings.Join(dump, "\n")
}
