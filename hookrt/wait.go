package hookrt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/procs"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/statefile"
)

// pollEvery keeps a wait far below a hundredth of a core.
const pollEvery = 250 * time.Millisecond

// BeginWait records that the caller's session waits for another, and refuses if that one is, directly
// or through others, waiting for the caller. Each records before it checks, so of two that begin
// together at least one sees the other.
func (r *Runtime) BeginWait(self, target string) (end func(), err error) {
	if self == "" {
		return func() {}, nil
	}
	if self == target {
		return nil, errors.New("a session cannot wait for itself")
	}
	if _, _, err := r.Apply(self, policy.Waits{On: &policy.Wait{Session: target, Process: procs.Identify(os.Getpid())}}); err != nil {
		return nil, err
	}
	end = func() { _, _, _ = r.Apply(self, policy.Waits{}) }
	for at, seen := target, []string{}; !slices.Contains(seen, at); {
		s, err := r.Load(at)
		if err != nil || s.Mail.Waiting == nil || !procs.Alive(s.Mail.Waiting.Process) {
			break
		}
		if seen, at = append(seen, at), s.Mail.Waiting.Session; at == self {
			end()
			return nil, fmt.Errorf("%s is waiting for this session, so waiting for it would be a deadlock. "+
				"End this turn so that it gets its answer, or send without waiting", s.Handle())
		}
	}
	return end, nil
}

// Holder returns the session that a message went to.
func (r *Runtime) Holder(id string) (string, error) {
	all, _ := r.Sessions()
	for _, s := range all {
		if stored, err := r.Load(s.ID); err == nil {
			if _, open := stored.OpenReceipt(id); open {
				return s.ID, nil
			}
		}
	}
	receipt, found, err := r.Store.Receipt(id)
	if err == nil && !found {
		err = fmt.Errorf("there is no receipt %s. Final receipts are kept for 14 days", id)
	}
	return receipt.Session, err
}

// Await follows a receipt until there is nothing more to wait for, or the context ends. It returns the last progress.
func (r *Runtime) Await(ctx context.Context, session, id string, report func(policy.Progression)) (policy.Progression, error) {
	var last policy.Progression
	poll := time.NewTicker(pollEvery)
	defer poll.Stop()
	for {
		now, err := r.progress(session, id)
		if errors.Is(err, statefile.ErrUnknown) {
			// The message has followed its session through /clear or a rollover.
			if session, err = r.Holder(id); err == nil {
				now, err = r.progress(session, id)
			}
		}
		if err == nil {
			if last = now; now.Result != "" {
				return now, nil
			}
			report(now)
		} else if !errors.Is(err, statefile.ErrLocked) {
			return last, err
		}
		select {
		case <-ctx.Done():
			last.Result = policy.ResultTimedOut
			return last, nil
		case <-poll.C:
		}
	}
}

func (r *Runtime) progress(session, id string) (policy.Progression, error) {
	s, _, err := r.Apply(session, policy.Look{})
	if err == nil {
		if open, ok := s.OpenReceipt(id); ok {
			return policy.ProgressOf(open, s, r.Now()), nil
		}
		err = statefile.ErrUnknown
	}
	if receipt, found, _ := r.Store.Receipt(id); found {
		return policy.ProgressOf(receipt, nil, r.Now()), nil
	}
	return policy.Progression{}, err
}
