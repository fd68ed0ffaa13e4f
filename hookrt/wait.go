package hookrt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/statefile"
)

// pollEvery keeps a wait far below a hundredth of a core.
const pollEvery = 250 * time.Millisecond

// Progression is a receipt as someone who waits for it sees it.
type Progression struct {
	Receipt mail.Worded   `json:"receipt"`
	Result  policy.Result `json:"result"`
	// Detail says why, or what the session is doing.
	Detail string `json:"detail,omitempty"`
}

// BeginWait records that the caller's session waits for another for as long as this process lives, and
// refuses if that one is, directly or through others, waiting for the caller. Each records before it
// checks, so of two that begin together at least one sees the other. Either session may be "".
func (r *Runtime) BeginWait(self, target string) error {
	if self == "" || target == "" {
		return nil
	}
	if self == target {
		return errors.New("a session cannot wait for itself")
	}
	if _, err := r.pass().Apply(self, policy.Wait{Session: target, Process: proc.Identify(os.Getpid())}); err != nil {
		return err
	}
	for i, reached := 0, []string{target}; i < len(reached); i++ {
		s, err := r.Load(reached[i])
		if err != nil {
			continue
		}
		for _, wait := range s.Mail.Waiting {
			switch {
			case slices.Contains(reached, wait.Session) || !proc.Alive(wait.Process):
			case wait.Session == self:
				return fmt.Errorf("%s is waiting for this session, so this wait would be a deadlock. "+
					"End this turn so that it gets its answer, or send without waiting", s.Handle())
			default:
				reached = append(reached, wait.Session)
			}
		}
	}
	return nil
}

// Watch opens a receipt for a session's running turn, or for the last one if none runs, and returns its id.
func (r *Runtime) Watch(s *policy.Session) (string, error) {
	time.Sleep(s.Lagging(r.Now()))
	out, err := r.pass().Apply(s.ID, policy.Watch{})
	return out.Receipt, err
}

// Holder returns the session whose mailbox has a message, or "" if its receipt is final.
func (r *Runtime) Holder(id string) (string, error) {
	// A message that is settled, or follows /clear, while the mailboxes are searched is found the second time.
	for range 2 {
		if _, final, err := r.Store.Receipt(id); final || err != nil {
			return "", err
		}
		sessions, err := r.Store.IDs()
		if err != nil {
			return "", err
		}
		for _, session := range sessions {
			if s, err := r.Load(session); err == nil && s.Mail.Find(id) != nil {
				return session, nil
			}
		}
	}
	return "", fmt.Errorf("there is no receipt %s. Final receipts are kept for 14 days", id)
}

// Await follows a receipt until there is nothing more to wait for, or the context ends. It returns
// the last progress. The session is the message's Holder.
func (r *Runtime) Await(ctx context.Context, session, id string, report func(Progression)) (Progression, error) {
	last := Progression{Receipt: mail.Worded{Receipt: mail.Receipt{ID: id, Session: session}}, Detail: "the session's state is locked"}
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

// progress returns ErrUnknown if the session does not hold the message and there is no final receipt.
func (r *Runtime) progress(session, id string) (Progression, error) {
	err := statefile.ErrUnknown
	if session != "" {
		if res, failed := r.pass().Apply(session, policy.Look{}); failed != nil {
			err = failed
		} else if m := res.Session.Mail.Find(id); m != nil {
			result, detail := res.Session.ResultOf(m, r.Now())
			return Progression{res.voice.Receipt(m.Receipt().In(session)), result, res.voice.Text(detail)}, nil
		}
	}
	if receipt, found, _ := r.Store.Receipt(id); found {
		return Progression{receipt, policy.Result(receipt.Status), receipt.Reason}, nil
	}
	return Progression{}, err
}
