package hookrt

import (
	"errors"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/statefile"
)

const sweepEvery = time.Hour

// Tick looks at every session, and rings for whatever has come due.
func (r *Runtime) Tick() error {
	unlock, err := r.Store.LockTick()
	if errors.Is(err, statefile.ErrLocked) {
		return nil
	} else if err != nil {
		return err
	}
	stampErr := r.Store.SetStamp(statefile.TickStamp, r.Now())
	var decided []Result
	err = r.eachID(func(id string) error {
		if r.nothingDue(id) {
			return nil
		}
		res, err := r.pass().Commit(id, policy.Tick{})
		if err != nil {
			if !errors.Is(err, statefile.ErrUnknown) {
				r.tickFailed(res.Session, err)
			}
			return err
		}
		r.pass().ring(res)
		decided = append(decided, res)
		return nil
	})
	config, _ := r.Store.Config()
	digest := config.Digest && r.comesDue(statefile.DigestStamp, wording.DigestEvery)
	if r.comesDue(statefile.SweepStamp, sweepEvery) {
		r.Store.Sweep(r.Now(), r.mayBeAlive)
		r.Store.SweepReadings(r.Now())
		r.Store.SweepShifts(r.Now())
	}
	unlock()

	for _, res := range decided {
		r.pass().slowEffects(res)
	}
	err = errors.Join(err, r.tickShifts())
	if digest {
		views, _ := r.Views()
		if notice, any := wording.DigestAlert(views, r.Now()); any {
			r.alert(notice)
		}
	}
	r.drainAlerts(config)
	return errors.Join(stampErr, err)
}

// mayBeAlive also holds for a client that this process cannot see.
func (r *Runtime) mayBeAlive(p caller.Process) bool {
	f := facts{Runtime: r}
	link, _ := f.Registered(p)
	s := f.Peek(link.Session)
	return proc.Alive(p) || s != nil && s.Running() && s.Client.Process == p && !f.Sees(s.Client)
}

// nothingDue tries the tick on a copy read without the lock, which is all that most sessions need.
func (r *Runtime) nothingDue(id string) bool {
	file, err := r.Store.Peek(id)
	if err != nil {
		return false
	}
	res := r.pass().decide(file, policy.Tick{})
	return res.Save == policy.Usual && len(res.Effects) == 0 && !file.Changed()
}

// tickFailed alerts by the clock, twice an hour, since a state that cannot be saved cannot remember an alert.
func (r *Runtime) tickFailed(s *policy.Session, err error) {
	r.pass().fault(s, "a tick failed", err)
	if r.Now().Minute()%30 == 0 {
		r.alertToFault(s, err)
	}
}

// comesDue reports whether a stamp is older than every, and if so renews it.
func (r *Runtime) comesDue(stamp statefile.Stamp, every time.Duration) bool {
	now := r.Now()
	if last := r.Store.Stamped(stamp); last != nil && now.Sub(*last).Abs() < every {
		return false
	}
	return r.Store.SetStamp(stamp, now) == nil
}
