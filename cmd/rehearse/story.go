package main

import (
	"fmt"
	"sync"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/statefile"
)

// story prints the steps of the night, and under each the entries that hookmgr writes to its journal.
type story struct {
	store statefile.Store
	done  chan struct{}

	mu             sync.Mutex
	steps, printed int
}

func narrate(w *rig.World) *story {
	s := &story{store: statefile.Store{Dir: w.StateDir()}, done: make(chan struct{})}
	go func() {
		for poll := time.Tick(100 * time.Millisecond); ; {
			select {
			case <-s.done:
				return
			case <-poll:
				s.catchUp()
			}
		}
	}()
	return s
}

func (s *story) step(text string) {
	s.catchUp()
	s.steps++
	fmt.Printf("\n%d. %s\n", s.steps, text)
}

func (s *story) end() {
	close(s.done)
	s.catchUp()
}

func (s *story) catchUp() {
	s.mu.Lock()
	defer s.mu.Unlock()
	journals, _ := s.store.Journals()
	seen := 0
	for _, about := range journals {
		_ = s.store.ReadJournal(about.Journal, func(e policy.Entry) {
			if seen++; seen > s.printed && !e.Kind.Observed() {
				s.printed = seen
				fmt.Printf("   %s  %-8s %.110s\n", e.At.Local().Format(time.TimeOnly), e.Kind, e.Text)
			}
		})
	}
}
