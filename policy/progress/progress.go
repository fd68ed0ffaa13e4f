// Package progress tells work that moves from work that repeats itself, by the content of the working tree
// and the results of tool calls. A content of 0 is unknown, and leaves the calls to decide.
package progress

import (
	"maps"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/digest"
)

const (
	// several is how many new results make a cycle's progress.
	several = 3
	// BrakeAfter is how many calls with nothing new an agent makes before it is told, and again before it is halted.
	BrakeAfter = 12
	// markAfter such calls, the content is read for the brake to compare with, so that earlier edits excuse no loop.
	markAfter = 4
	// batchCalls is the most that a batch counts for: one wide request is no loop.
	batchCalls = 4
	// WaitGap or more between two batches is waiting.
	WaitGap = time.Minute

	keptForGoal  = 256
	keptForAgent = 32
	keptAgents   = 32
)

// Call is a finished tool call.
type Call struct {
	// Result fingerprints what was asked together with what came back: edits, and writes to a tracker, all get one answer.
	// It is 0 for a call that is no evidence.
	Result digest.Digest
	// Failure is empty on success. Otherwise it names the call and why it failed or was denied.
	Failure string
}

// Batch is the calls of one request.
type Batch struct {
	// Agent is empty for the main agent.
	Agent string
	Calls []Call
	At    time.Time
	// Every is how long an agent may wait for something new.
	Every time.Duration
}

// Brake is what to do about an agent after a batch.
type Brake string

// An agent is told once, and halted if it goes on.
const (
	Leave Brake = ""
	Tell  Brake = "tell"
	Halt  Brake = "halt"
)

// Cycle is the evidence since the last stop.
type Cycle struct {
	Batches    int  `json:"batches,omitempty"`
	NewContent bool `json:"new_content,omitempty"`
	NewResults int  `json:"new_results,omitempty"`
	// Failure is the latest that no new result has followed.
	Failure string `json:"failure,omitempty"`
}

// Progress tells whether the cycle moved the work.
func (c Cycle) Progress() bool { return c.NewContent || c.NewResults >= several }

// State is what has been seen under one goal. The zero value has seen nothing.
type State struct {
	Contents []digest.Digest `json:"contents,omitempty"`
	// Reached counts the new contents, those no longer kept too.
	Reached int              `json:"reached,omitempty"`
	Results []digest.Digest  `json:"results,omitempty"`
	Cycle   Cycle            `json:"cycle,omitzero"`
	Agents  map[string]agent `json:"agents,omitempty"`
}

// An agent has results of its own, since what another has read is still new to it.
type agent struct {
	Results []digest.Digest `json:"results,omitempty"`
	LastAt  time.Time       `json:"last_at"`
	Run     run             `json:"run"`
}

// A run is an agent's calls with nothing new.
type run struct {
	Since time.Time `json:"since"`
	// Calls counts from the start or from being told, and Quick from the last wait as well.
	Calls int `json:"calls,omitempty"`
	Quick int `json:"quick,omitempty"`
	// Mark is State.Reached when the content was last read for this run.
	Mark *int `json:"mark,omitempty"`
	Told bool `json:"told,omitempty"`
}

// NeedsContent tells whether Record needs the working tree's content with this batch. It changes nothing.
func (s *State) NeedsContent(b Batch) bool {
	r := s.Agents[b.Agent].after(b).Run
	return r.due(b) || r.needsMark()
}

// Record takes in a batch.
func (s *State) Record(b Batch, content digest.Digest) Brake {
	s.see(content)
	s.Cycle.Batches++
	for _, call := range b.Calls {
		if call.Failure != "" {
			s.Cycle.Failure = call.Failure
		} else if call.Result != 0 && remember(&s.Results, call.Result, keptForGoal) {
			s.Cycle.NewResults++
			s.Cycle.Failure = ""
		}
	}
	a, brake := s.Agents[b.Agent].after(b), Leave
	switch r := &a.Run; {
	case !r.due(b):
		if r.needsMark() {
			r.Mark = new(s.Reached)
		}
	case r.Mark != nil && *r.Mark != s.Reached:
		*r = run{Since: b.At, Mark: new(s.Reached)}
	case r.Told:
		brake = Halt
	default:
		r.Calls, r.Quick, r.Told, brake = 0, 0, true, Tell
	}
	s.keep(b.Agent, a)
	return brake
}

// EndCycle returns the evidence of the cycle that ends with this content, and begins the next.
func (s *State) EndCycle(content digest.Digest) Cycle {
	s.see(content)
	s.EndAgent("")
	ended := s.Cycle
	s.Cycle = Cycle{}
	return ended
}

// NeedsStart tells whether the content is still to be read for the first time, before a cycle's first call.
func (s *State) NeedsStart() bool { return s.Reached == 0 && s.Cycle.Batches == 0 }

// Start takes the content that the work begins from.
func (s *State) Start(content digest.Digest) { s.see(content) }

// EndAgent forgets an agent that has stopped.
func (s *State) EndAgent(id string) { delete(s.Agents, id) }

func (s *State) see(content digest.Digest) {
	if content != 0 && remember(&s.Contents, content, keptForGoal) {
		s.Reached++
		// The first content has nothing to differ from.
		s.Cycle.NewContent = s.Reached > 1
	}
}

// keep makes room by forgetting quiet subagents. In a crowd of busy ones, the latecomers go unbraked.
func (s *State) keep(id string, a agent) {
	if s.Agents == nil {
		s.Agents = map[string]agent{}
	}
	if _, known := s.Agents[id]; !known && len(s.Agents) >= keptAgents {
		maps.DeleteFunc(s.Agents, func(id string, old agent) bool { return id != "" && a.LastAt.Sub(old.LastAt) >= WaitGap })
		if id != "" && len(s.Agents) >= keptAgents {
			return
		}
	}
	s.Agents[id] = a
}

func (a agent) after(b Batch) agent {
	a.Results = slices.Clone(a.Results)
	moved := false
	for _, call := range b.Calls {
		moved = call.Result != 0 && call.Failure == "" && remember(&a.Results, call.Result, keptForAgent) || moved
	}
	if moved || a.LastAt.IsZero() {
		a.Run = run{Since: b.At}
	} else if b.At.Sub(a.LastAt) >= WaitGap {
		a.Run.Quick = 0
	}
	if !moved {
		a.Run.Calls += min(len(b.Calls), batchCalls)
		a.Run.Quick += min(len(b.Calls), batchCalls)
	}
	a.LastAt = b.At
	return a
}

func (r run) needsMark() bool { return r.Mark == nil && r.Calls >= markAfter }

func (r run) due(b Batch) bool {
	return r.Quick >= BrakeAfter || r.Calls >= BrakeAfter && b.At.Sub(r.Since) >= b.Every
}

// remember makes d the latest of at most limit digests, and tells whether it is new among them.
func remember(seen *[]digest.Digest, d digest.Digest, limit int) bool {
	others := slices.DeleteFunc(*seen, func(old digest.Digest) bool { return old == d })
	isNew := len(others) == len(*seen)
	*seen = append(others[max(0, len(others)+1-limit):], d)
	return isNew
}
