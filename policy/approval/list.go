package approval

import (
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/note"
)

// These bound what every hook of the session has to read.
const (
	maxInput   = 256 << 10
	maxBytes   = 2 << 20
	maxPending = 100
	maxSettled = 100
)

// List is a session's requests, oldest first.
type List struct {
	Items []Request `json:"items,omitempty"`
	// Away means that a request has gone unanswered since the operator was last heard from.
	Away bool `json:"away,omitempty"`
}

// Where returns the requests that match.
func (l *List) Where(match func(*Request) bool) (found []*Request) {
	for i := range l.Items {
		if match(&l.Items[i]) {
			found = append(found, &l.Items[i])
		}
	}
	return found
}

func (l *List) first(match func(*Request) bool) *Request {
	if found := l.Where(match); len(found) > 0 {
		return found[0]
	}
	return nil
}

// Find returns the request with an id, or nil.
func (l *List) Find(id string) *Request { return l.first(func(r *Request) bool { return r.ID == id }) }

// In returns the requests that are in one of the states.
func (l *List) In(states ...State) []*Request {
	return l.Where(func(r *Request) bool { return slices.Contains(states, r.State) })
}

// Pending returns the requests that are not settled.
func (l *List) Pending() []*Request { return l.In(Open, Parked, Approved) }

// For returns the request in a state that is for exactly this call and that no hook holds, or nil.
func (l *List) For(call Call, state State) *Request {
	return l.first(func(r *Request) bool { return r.State == state && r.Wait == nil && r.Same(call) })
}

// Add keeps a request in a state. One that there is no room to keep whole is declined, since nobody could see what they approved.
func (l *List) Add(r Request, state State, now time.Time) *Request {
	pending, size := l.Pending(), len(r.Input)
	for _, other := range pending {
		size += len(other.Input)
	}
	if !state.Settled() && (len(r.Input) > maxInput || size > maxBytes || len(pending) >= maxPending) {
		state = Declined
	}
	if r.Become(state, now); state.Settled() {
		l.Items = slices.DeleteFunc(l.Items, func(old Request) bool { return old.State == state && old.Summary == r.Summary })
	}
	l.Items = append(l.Items, r)
	return &l.Items[len(l.Items)-1]
}

// Refusal says why a request cannot take the operator's word, which would put it in a state, or is nil.
func (r *Request) Refusal(word State) error {
	switch {
	case r.State.Settled(), r.State == word:
		return note.RequestSettled.With(r.ID, string(r.State))
	case word == Approved && r.IsQuestion():
		return note.NeedsAnswer.With(r.ID)
	case word == Answered && !r.IsQuestion():
		return note.NeedsApproval.With(r.ID)
	}
	return nil
}

// Use spends an approval, and reports whether there was one to spend.
func (r *Request) Use(now time.Time) bool {
	if r == nil || r.State != Approved || r.Overdue(now) {
		return false
	}
	r.Become(Used, now)
	return true
}

// Prune forgets the settled requests that are too old or too many.
func (l *List) Prune(now time.Time) {
	excess := len(l.Items) - len(l.Pending()) - maxSettled
	l.Items = slices.DeleteFunc(l.Items, func(r Request) bool {
		if !r.State.Settled() || r.Wait != nil {
			return false
		}
		excess--
		return excess >= 0 || r.Overdue(now)
	})
}

// TakeOver puts the requests of the session before this one ahead of its own.
func (l *List) TakeOver(previous List) {
	l.Items, l.Away = slices.Concat(previous.Items, l.Items), previous.Away
}

// Valid reports whether every stored request has an id.
func (l *List) Valid() bool { return l.first(func(r *Request) bool { return !IsID(r.ID) }) == nil }
