package hookrt

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/approval"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/statefile"
)

// ErrNoRequest says that no session has a request with that id.
var ErrNoRequest = errors.New("there is no such request")

// Requests lists the requests of all sessions, oldest first: open, parked, approved, and those settled in the last
// week. The error names the sessions that could not be read, and comes with the rest.
func (r *Runtime) Requests() ([]wording.Request, error) {
	requests := []wording.Request{}
	err := r.eachWithRequests(func(s *policy.Session) { requests = append(requests, wording.RequestsOf(s, r.Now())...) })
	slices.SortStableFunc(requests, func(a, b wording.Request) int { return a.Asked.Compare(b.Asked) })
	return requests, err
}

func (r *Runtime) eachWithRequests(visit func(*policy.Session)) error {
	return r.eachID(func(id string) error {
		s, err := r.Load(id)
		if err != nil || len(s.Requests.Items) == 0 {
			return err
		}
		if s, err = r.Glance(id); err == nil {
			visit(s)
		}
		return err
	})
}

// GiveVerdict takes the caller's word to the session that has the request, and returns the answer.
func (r *Runtime) GiveVerdict(v grammar.Verdict) (string, error) {
	by, _ := r.Caller()
	dir, _ := os.Getwd()
	return r.relay(policy.Relay{Verdict: v, Order: policy.Order{Line: v.Line(), By: by, Dir: dir, Zone: os.Getenv("TZ")}})
}

func (r *Runtime) relay(e policy.Relay) (string, error) {
	if e.Word == grammar.Approve && !approval.IsID(e.ID) {
		if answer, err := r.approveTask(e.ID, e.Order.Dir, e.Order.By); !errors.Is(err, errNoTask) {
			return answer, err
		}
	}
	var unread error
	// A request that follows /clear or a rollover meanwhile is found the second time.
	for try := 0; try < 2 && approval.IsID(e.ID); try++ {
		var holder string
		unread = r.eachWithRequests(func(s *policy.Session) {
			if s.Requests.Find(e.ID) != nil {
				holder = s.ID
			}
		})
		if holder == "" {
			continue
		}
		switch res, err := r.pass().Apply(holder, e.Order); {
		case err == nil:
			return res.Session.Handle() + ": " + res.Answer.Tell, nil
		case !errors.Is(err, statefile.ErrUnknown) && (res.Session == nil || res.Session.Requests.Find(e.ID) != nil):
			return "", err
		}
	}
	return "", errors.Join(fmt.Errorf("%w: %.40q. `hookmgr approvals` lists them", ErrNoRequest, e.ID), unread)
}

// relayTyped carries out a typed verdict on another session's request, and returns the answer for the operator.
func (r *Runtime) relayTyped(e policy.Relay) string {
	answer, err := r.relay(e)
	if err != nil {
		return "hookmgr: " + err.Error()
	}
	return answer
}

// holdCall keeps a hook from answering for as long as the policy holds its call, and returns the decision that ends that.
func (r *Runtime) holdCall(h policy.Hook, res Result) (Result, error) {
	held := policy.EffectsOf[policy.HoldCall](res.Outcome)
	if len(held) == 0 {
		return res, nil
	}
	var err error
	r.pass().Follow(res)
	for began := time.Now(); time.Since(began) < h.TimeLimit && !errors.Is(err, statefile.ErrUnknown); {
		time.Sleep(pollEvery)
		// A look that fails, as on a lock, is made again: without an answer the dialog would wait for ever.
		if res, err = r.pass().Commit(h.SessionID, policy.Await(held[0])); err == nil {
			if len(policy.EffectsOf[policy.HoldCall](res.Outcome)) == 0 {
				return res, nil
			}
			r.pass().Follow(res)
		}
	}
	return Result{}, cmp.Or(err, errors.New("the hook's time ran out, so the dialog waits for you"))
}
