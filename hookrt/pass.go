package hookrt

import (
	"errors"
	"fmt"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/statefile"
)

// result is a pass that has been committed, with its effects still to come.
type result struct {
	session *policy.Session
	policy.Outcome
}

// Apply runs an event through a known session, effects included. The error is a refusal or a failure.
func (r *Runtime) Apply(id string, event policy.Event) (*policy.Session, policy.Outcome, error) {
	res, err := r.pass(id, event)
	if err != nil {
		return nil, policy.Outcome{}, err
	}
	r.follow(res)
	return res.session, res.Outcome, res.Err
}

// pass decides an event under the session's lock, and commits the decision.
func (r *Runtime) pass(id string, event policy.Event) (result, error) {
	hook, isHook := event.(policy.Hook)
	file, err := r.Store.Open(id, isHook)
	if err != nil {
		return result{}, err
	}
	defer file.Close()

	var donor *statefile.File
	if isHook {
		if donor, err = r.openDonor(file.Session, hook); err != nil {
			return result{}, err
		}
		if donor != nil {
			defer donor.Close()
			hook.Donor = donor.Session
			event = hook
		}
	}
	res := r.decide(file, event)
	if err := r.commit(file, &res.Outcome); err != nil {
		return res, fmt.Errorf("the state cannot be saved, so nothing was changed: %w", err)
	}
	if res.Moved {
		return res, r.commit(donor, &policy.Outcome{Durable: true, Forget: donor.Session.Turn.Phase == policy.Exited})
	}
	return res, nil
}

// openDonor locks the session whose goal may pass to s. A donor never locks its heir, so the two cannot deadlock.
func (r *Runtime) openDonor(s *policy.Session, hook policy.Hook) (*statefile.File, error) {
	id := policy.DonorOf(s, hook, func() string {
		if hook.Reason == "fork" {
			return r.movedTo(s.ID)
		}
		link, _ := r.Store.Client(proc.Identify(hook.From.Process.PID))
		return link.Session
	})
	if !statefile.ValidID(id) {
		return nil, nil
	}
	donor, err := r.Store.Open(id, false)
	if errors.Is(err, statefile.ErrUnknown) {
		return nil, nil
	}
	return donor, err
}

// movedTo finds the session whose conversation the client moved to the one with this id.
func (r *Runtime) movedTo(id string) string {
	ids, _ := r.Store.IDs()
	for _, other := range ids {
		if file, err := r.Store.Peek(other); err == nil && !file.Session.Plain() && r.decide(file, policy.Look{}).session.ContinuesAs() == id {
			return other
		}
	}
	return ""
}

func (r *Runtime) decide(file *statefile.File, event policy.Event) result {
	s, now := file.Session, r.timeFor(file.Session, event)
	if file.Damage != nil {
		file.Damage.Then = event
		event = *file.Damage
	}
	return result{s, policy.Decide(s, event, &facts{Runtime: r}, now)}
}

// timeFor is the time in the operator's zone. That is this process's own, except under cron.
func (r *Runtime) timeFor(s *policy.Session, event policy.Event) time.Time {
	if _, tick := event.(policy.Tick); tick {
		if location := zone(s.Zone); location != nil {
			return r.Now().In(location)
		}
	}
	return r.Now()
}

// commit stores a decision. What the state relies on comes before it, and what only records it, after.
func (r *Runtime) commit(file *statefile.File, out *policy.Outcome) error {
	s := file.Session
	if s.Turn.Phase == "" {
		// A caller that was turned away leaves no record of a session that was never seen.
		return file.Remove()
	}
	if out.Rules != nil {
		if err := r.Store.EditConfig(func(c *policy.Config) error { c.Rules = *out.Rules; return nil }); err != nil {
			return err
		}
	}
	for _, receipt := range out.Receipts {
		// A receipt that cannot be stored must not stand in the way of the command that settled it.
		r.note(s, "a receipt cannot be stored", r.Store.PutReceipt(receipt))
	}
	r.prepareFolder(s, out)

	var err error
	if out.Forget {
		err = file.Remove()
	} else {
		err = file.Commit(out.Backup, out.Durable)
	}
	if err != nil {
		return err
	}

	if out.Attached && !out.Forget {
		r.note(s, "the client cannot be registered", r.Store.LinkClient(s))
	}
	if out.Compaction != nil {
		r.note(s, "a compaction cannot be recorded", r.Store.AddCompaction(*out.Compaction))
	}
	if len(out.Journal) > 0 {
		if out.Durable {
			r.note(s, "the journal cannot be labelled", r.Store.Describe(s))
		}
		r.note(s, "the journal cannot be written", r.Store.Append(s.Journal(), out.Journal))
	}
	return nil
}

// note records a failure that does not stop the pass. The session may be nil.
func (r *Runtime) note(s *policy.Session, what string, err error) {
	if err == nil {
		return
	}
	journal, entry := statefile.Faults, policy.FaultEntry(what, err, r.Now())
	if s != nil && s.Goal != nil {
		journal, entry.State, entry.Spent = s.Journal(), s.State(), s.Goal.Spent
	}
	if r.Store.Append(journal, []policy.Entry{entry}) != nil {
		complain("hookmgr: " + entry.Text)
	}
}
