package fake

import (
	"errors"
	"time"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/statefile"
)

// Machine runs passes as the hook runtime does, up to the commit. The answer and the effects are the caller's.
type Machine struct {
	Facts
	Store Store
}

// New returns a machine with one project and no sessions.
func New(store Store) *Machine {
	return &Machine{Store: store, Facts: Facts{
		Files: map[string]string{}, Dead: map[int]bool{}, Children: map[int]bool{}, Statuses: map[string]policy.Status{},
		Checkouts: []string{Project}, Receipts: map[string]policy.Receipt{},
		transcripts: map[string]*transcript{}, links: map[policy.Process]statefile.Link{},
	}}
}

// TranscriptOf is the path of a session's transcript.
func TranscriptOf(id string) string { return Home + "/.claude/projects/shop/" + id + ".jsonl" }

// From fills in what every hook from a session's own client carries.
func From(pid int, id string, h policy.Hook) policy.Hook {
	h.From.Process, h.From.Wiring = policy.Process{PID: pid}, policy.Wiring{Direct: true, Socket: true}
	h.From.ConfigDir, h.SessionID, h.Project, h.Transcript = Home+"/.claude", id, Project, TranscriptOf(id)
	if h.Cwd == "" {
		h.Cwd = Project
	}
	if h.Mode == "" {
		h.Mode = policy.ModeAcceptEdits
	}
	return h
}

// Pass loads a session, decides an event and stores the result. A refusal is in the outcome, not the error.
func (m *Machine) Pass(id string, event policy.Event, now time.Time) (policy.Outcome, error) {
	s, err := m.Store.Load(id)
	hook, isHook := event.(policy.Hook)
	if isHook && errors.Is(err, statefile.ErrUnknown) {
		s, err = &policy.Session{Version: statefile.Version, ID: id}, nil
	}
	if isHook && err == nil {
		hook.Donor, err = m.donor(s, hook)
		event = hook
	}
	if err != nil {
		return policy.Outcome{}, err
	}
	out := policy.Decide(s, event, &m.Facts, now)
	if s.Turn.Phase == "" {
		return out, nil
	}
	m.keep(s, out)
	if err = m.Store.Save(s, out); err == nil && out.Moved {
		err = m.Store.Save(hook.Donor, policy.Outcome{Durable: true, Forget: hook.Donor.Turn.Phase == policy.Exited})
	}
	return out, err
}

func (m *Machine) donor(s *policy.Session, h policy.Hook) (*policy.Session, error) {
	id := policy.DonorOf(s, h, func() string { return m.links[m.Identify(h.From.Process.PID)].Session })
	if id == "" {
		return nil, nil
	}
	donor, err := m.Store.Load(id)
	if errors.Is(err, statefile.ErrUnknown) {
		return nil, nil
	}
	return donor, err
}

// keep stores what a decision leaves beside the session.
func (m *Machine) keep(s *policy.Session, out policy.Outcome) {
	if out.Rules != nil {
		m.Configured.Rules = *out.Rules
	}
	for _, r := range out.Receipts {
		m.Receipts[r.ID] = r
	}
	if out.Compaction != nil {
		m.compactions = append(m.compactions, *out.Compaction)
	}
	switch process := s.Client.Process; {
	case out.Forget && m.links[process].Session == s.ID:
		delete(m.links, process)
	case out.Attached && !out.Forget:
		m.links[process] = statefile.Link{Session: s.ID, Wiring: s.Client.Wiring}
	}
}

// View is what `hookmgr status` shows of a session. It stores nothing.
func (m *Machine) View(id string, now time.Time) (policy.View, error) {
	s, err := m.Store.Load(id)
	if err != nil {
		return policy.View{}, err
	}
	policy.Decide(s, policy.Look{}, &m.Facts, now)
	return policy.ViewOf(s, m.Ticked, now), nil
}
