package hookrt

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/address"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/shift"
	"github.com/hookmgr/hookmgr/statefile"
)

// Listed is a session as it is now, and its address.
type Listed struct {
	*policy.Session
	Address address.Candidate
}

// eachID runs visit on every stored session.
func (r *Runtime) eachID(visit func(id string) error) error {
	ids, err := r.Store.IDs()
	if err != nil {
		return err
	}
	var errs []error
	for _, id := range ids {
		if err := visit(id); !errors.Is(err, statefile.ErrUnknown) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// Glance returns a session as the policy would find it now, and changes nothing but to prune a dead one.
func (r *Runtime) Glance(id string) (*policy.Session, error) {
	s, err := r.Load(id)
	if err != nil {
		return nil, err
	}
	if policy.Decide(s, policy.Look{}, &facts{Runtime: r}, r.Now()).Save == policy.Forget {
		if _, err := r.pass().Apply(id, policy.Look{}); err != nil {
			return nil, err
		}
		return nil, statefile.ErrUnknown
	}
	return s, nil
}

// Sessions lists the sessions, dead ones too, by name. The error names those that could not be read,
// and comes with the rest.
func (r *Runtime) Sessions() ([]Listed, error) {
	var all []Listed
	err := r.eachID(func(id string) error {
		s, err := r.Glance(id)
		if err != nil {
			return err
		}
		if !s.Goal.Stands() {
			// Only a goal's place is kept up to date.
			s.Place = git.Locate(r.Home, s.Place.Project, s.Place.Cwd)
		}
		all = append(all, Listed{s, s.Address()})
		return nil
	})
	slices.SortFunc(all, func(a, b Listed) int {
		return cmp.Or(cmp.Compare(a.Address.Name, b.Address.Name), cmp.Compare(a.ID, b.ID))
	})
	return all, err
}

// Address goes by the folder that a session was started in, so that a cd does not change it.
func (r *Runtime) Address(id, name, project string, live bool) address.Candidate {
	at := git.Locate(r.Home, project, project)
	return address.Candidate{ID: id, Name: name, Cwd: project, Live: live, Root: at.Checkout, Repo: at.Repository, Branch: at.Branch}
}

// Views returns the managed sessions, those that need a person first. One with no objective is there for a parked request.
func (r *Runtime) Views() ([]wording.View, error) {
	all, err := r.Sessions()
	lastTick, now := r.Store.Stamped(statefile.TickStamp), r.Now()
	views := []wording.View{}
	shifts := map[string]*wording.Shift{}
	for _, s := range all {
		if s.Goal == nil && !s.HasParkedRequest() {
			continue
		}
		view := wording.ViewOf(s.Session, lastTick, now)
		if w := s.Worker; w != nil {
			if shifts[w.Shift] == nil {
				shifts[w.Shift] = r.shiftView(w.Shift)
			}
			view.Shift = shifts[w.Shift]
		}
		views = append(views, view)
	}
	slices.SortStableFunc(views, func(a, b wording.View) int { return cmp.Compare(a.Urgency(), b.Urgency()) })
	return views, err
}

// shiftView is nil for a shift that cannot be read.
func (r *Runtime) shiftView(id string) *wording.Shift {
	s, err := r.Store.Shift(id)
	if err != nil {
		return nil
	}
	r.observeWorkers(s)
	return new(wording.ShiftOf(s, r.Now()))
}

// Query names a session.
type Query struct {
	Text string
	// Self is the caller's session, which is no candidate when it is Sending.
	Self    string
	Sending bool
	// Prefer decides between sessions that match equally well. It may be nil.
	Prefer func(*policy.Session) bool
}

func isRelative(name string) bool {
	return name == "." || strings.HasPrefix(name, "./") || strings.HasPrefix(name, "..")
}

// Find returns the one session that a query names.
func (r *Runtime) Find(q Query) (*policy.Session, error) {
	if isRelative(q.Text) {
		q.Text, _ = filepath.Abs(q.Text)
	}
	all, unread := r.Sessions()
	var candidates []address.Candidate
	for _, s := range all {
		s.Address.Preferred = q.Prefer != nil && q.Prefer(s.Session)
		candidates = append(candidates, s.Address)
	}
	found, err := address.Resolve(q.Text, candidates, q.Self, q.Sending)
	if err != nil {
		return nil, errors.Join(err, unread)
	}
	return all[slices.IndexFunc(all, func(s Listed) bool { return s.ID == found.ID })].Session, nil
}

func (r *Runtime) order(q Query, order policy.Order) (string, error) {
	command, _ := grammar.Parse(order.Line, grammar.Context{Now: r.Now(), Managed: true})
	q.Prefer = func(s *policy.Session) bool { return s.Suits(command) }
	s, err := r.Find(q)
	if err != nil {
		return "", err
	}
	res, err := r.pass().Apply(s.ID, order)
	// A goal that moved since it was found is followed, so that `off` cannot miss it.
	if err != nil && s.Goal != nil {
		if link, _ := r.Store.Client(s.Client.Process); errors.Is(err, statefile.ErrUnknown) && link.Session != "" {
			res, err = r.pass().Apply(link.Session, order)
		} else if res.Session != nil && res.Session.MovedTo != "" {
			res, err = r.pass().Apply(res.Session.MovedTo, order)
		}
	}
	if err != nil && s.Goal == nil {
		err = errors.Join(err, r.goalNearby(s))
	}
	if err != nil {
		return "", err
	}
	for _, request := range policy.EffectsOf[policy.StartShift](res.Outcome) {
		return r.startTyped(shift.Request(request)), nil
	}
	if _, status := command.(grammar.Status); status {
		return res.Answer.Tell, nil
	}
	return fmt.Sprintf("%s: %s", res.Session.Handle(), res.Answer.Tell), nil
}

// goalNearby points to another session in the same folder that has a goal, if there is one.
func (r *Runtime) goalNearby(s *policy.Session) error {
	all, _ := r.Sessions()
	for _, other := range all {
		if other.Place.Project == s.Place.Project && other.Goal.Stands() {
			return fmt.Errorf("the goal in that folder is that of %s, which is %s: `hookmgr manage %s <words>`", other.Handle(), other.State(), plain.ShortID(other.ID))
		}
	}
	return nil
}
