package hookrt

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/shift"
	"github.com/hookmgr/hookmgr/statefile"
)

// lookEvery is how soon a long step is cut short once it is no longer wanted.
const lookEvery = 2 * time.Second

// Advance does a shift's steps until none is left for this process. Any number of processes may do so at once.
func (r *Runtime) Advance(id string) (err error) {
	defer func() { r.pass().fault(nil, "a shift cannot go on", err) }()
	inputs, err := statefile.GetFile[shift.Inputs](r.Store, id, statefile.InputsFile)
	if err != nil || inputs.Env == nil {
		return cmp.Or(err, errors.New("there is no shift "+id))
	}
	adopt(inputs)

	var finished []shift.Result
	running, results := map[shift.Job]context.CancelFunc{}, make(chan shift.Result)
	for {
		s, jobs, err := r.decideShift(id, finished)
		if err != nil {
			// The steps end with this process, and the next takes them up.
			return err
		}
		for _, job := range jobs {
			ctx, cancel := context.WithCancel(context.Background())
			defer cancel()
			running[job] = cancel
			go func() { results <- r.step(ctx, s, job) }()
		}
		if finished = nil; len(running) == 0 {
			return nil
		}
		for job, cancel := range running {
			if s.Abandons(job) {
				cancel()
			}
		}
		select {
		case result := <-results:
			delete(running, result.Job)
			finished = append(finished, result)
		case <-time.After(lookEvery):
		}
	}
}

// adopt gives this process the evening's environment, whoever started it, with those of its credentials that it has been given too.
func adopt(inputs shift.Inputs) {
	env := slices.Clone(inputs.Env)
	for _, name := range inputs.Withheld {
		if value, given := os.LookupEnv(name); given {
			env = append(env, name+"="+value)
		}
	}
	os.Clearenv()
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		_ = os.Setenv(name, value)
	}
}

// decideShift is a shift's pass: lock, observe the workers, decide, commit, and then alert.
func (r *Runtime) decideShift(id string, finished []shift.Result) (s *shift.Shift, jobs []shift.Job, err error) {
	var now time.Time
	var revision int
	s, err = r.Store.EditShift(id, func(s *shift.Shift) error {
		if now, revision = r.Now(), s.Revision; s.Standing == "" {
			return statefile.ErrUnknown
		}
		r.observeWorkers(s)
		for _, result := range finished {
			s.Finish(result, now)
		}
		jobs = s.Next(r.world(now))
		return nil
	})
	if due := dueAlerts(s, now); err == nil && len(due) > 0 {
		r.announceShift(s, due)
	}
	if err == nil && s.Revision != revision {
		// A timed pause is over.
		r.TickWorkers(s)
	}
	return s, jobs, err
}

func (r *Runtime) world(now time.Time) shift.World {
	return shift.World{Now: now, Self: proc.Identify(os.Getpid()), Alive: proc.Alive, NewID: (&facts{}).NewID}
}

// dueAlerts are those of this pass, and those that a process did not live to send.
func dueAlerts(s *shift.Shift, now time.Time) []alert.Alert {
	if s == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.Alerts), func(a alert.Alert) bool {
		return !a.Unsent || !a.At.Equal(now) && !clock.Passed(record.Lag, a.At, now)
	})
}

func (r *Runtime) announceShift(s *shift.Shift, due []alert.Alert) {
	voice := wording.Voice{Now: r.Now().In(cmp.Or(zone(s.Zone), time.Local))}
	var notices []alert.Notice
	for _, a := range due {
		notices = append(notices, voice.ShiftNotice(s, a))
	}
	machine{r}.Announce(notices, func() {
		_, err := r.Store.EditShift(s.ID, func(s *shift.Shift) error {
			for _, a := range due {
				s.Alerts.Sent(a)
			}
			s.Alerts.Show()
			return nil
		})
		r.pass().fault(nil, "an alert cannot be recorded as sent", err)
	})
}

// observeWorkers gives a shift its workers' reports, as the policy would find each of them now.
func (r *Runtime) observeWorkers(s *shift.Shift) {
	s.Observe(func(journal string) *shift.Report {
		worker := r.writerOf(journal)
		if worker != nil {
			policy.Decide(worker, policy.Look{}, &facts{Runtime: r}, r.Now())
		}
		return worker.WorkerReport()
	})
}

// Shift reads a shift with what its workers have spent so far, if it has a budget.
func (f *facts) Shift(id string) *shift.Shift {
	s, _ := f.Store.Shift(id)
	if s != nil && s.Limits.Budget != nil {
		s.Observe(func(journal string) *shift.Report {
			worker := f.writerOf(journal)
			if worker != nil && worker.Goal != nil {
				worker.TakeReading(f.Reading(worker.ID), f.Now())
			}
			return worker.WorkerReport()
		})
	}
	return s
}

// writerOf returns a copy of the session that a journal has followed its goal to, or nil.
func (r *Runtime) writerOf(journal string) *policy.Session {
	if !statefile.ValidID(journal) {
		return nil
	}
	f := facts{Runtime: r}
	whose := r.Store.Whose(journal)
	if s := f.Peek(cmp.Or(whose, journal)); s != nil && s.Journal() == journal && s.OfferedTo == "" {
		return s
	} else if s == nil && whose == "" {
		return nil
	}
	// The goal is on its way to another session, which has it as soon as both do.
	var found *policy.Session
	for _, id := range f.IDs() {
		if s := f.Peek(id); s != nil && s.Journal() == journal && (found == nil || found.OfferedTo != "") {
			found = s
		}
	}
	return found
}

// advanceLater starts a process that advances a shift, and does not wait for it.
func (r *Runtime) advanceLater(id string) error {
	_, err := r.detach(nil, "advance", id)
	return err
}

func (r *Runtime) detach(output io.Writer, args ...string) (caller.Process, error) {
	self, err := os.Executable()
	if err != nil {
		return caller.Process{}, err
	}
	return proc.Command{Args: append([]string{self}, args...), Dir: r.Store.Dir, Echo: output}.Detach()
}

// Attend returns a shift as it stands, and has it advanced if anything is due that no process is doing.
func (r *Runtime) Attend(id string) (*shift.Shift, error) {
	s, err := r.Store.Shift(id)
	if err != nil {
		return nil, err
	}
	r.observeWorkers(s)
	trial := *s
	trial.Tasks, trial.Alerts = slices.Clone(s.Tasks), slices.Clone(s.Alerts)
	now := r.Now()
	if len(trial.Next(r.world(now))) > 0 || trial.Standing != s.Standing || !reflect.DeepEqual(trial.Tasks, s.Tasks) || len(dueAlerts(s, now)) > 0 {
		err = r.advanceLater(id)
	}
	return s, err
}

// tickShifts makes good whatever a killed process has left undone, and ends the waits that are over.
func (r *Runtime) tickShifts() error {
	all, err := r.Store.Shifts()
	for _, s := range all {
		if s.NeedsTicks() || len(dueAlerts(s, r.Now())) > 0 {
			_, failed := r.Attend(s.ID)
			err = errors.Join(err, failed)
		}
	}
	return err
}
