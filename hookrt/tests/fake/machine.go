package fake

import (
	"cmp"
	"time"

	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/config"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/handover"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/meter"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// Machine is a hookrt.Machine that keeps a list of its effects in place of having them.
type Machine struct {
	World
	// Fail says which effects fail, and Checked is the result of any done-when command.
	Fail    func(policy.Effect) error
	Checked policy.Checked
	// Content is that of every working tree.
	Content digest.Digest

	now time.Time
	out Outcome
	// savesLeft is how many more files a process that is to be killed will save.
	savesLeft *int
}

// Outcome is a pass's result, and all that it had the machine do.
type Outcome struct {
	hookrt.Result
	Ring    bool
	Alerts  []alert.Notice
	Journal []policy.Entry
	Gather  *policy.Gather
	Spill   *policy.WriteBrief
	Copy    *policy.CopyHandover
	Launch  *policy.Launch
}

// New returns a machine with one project and no sessions.
func New(store Store) *Machine {
	return &Machine{Fail: func(policy.Effect) error { return nil }, World: World{
		Store: store, Files: map[string]string{}, Dead: map[int]bool{}, Children: map[int]bool{}, Statuses: map[string]turn.Status{},
		Checkouts: []string{Project}, Receipts: map[string]mail.Worded{}, Readings: map[string]*meter.Reading{},
		transcripts: map[string]*transcript{}, links: map[caller.Process]caller.Link{},
	}}
}

// TranscriptOf is the path of a session's transcript.
func TranscriptOf(id string) string { return Home + "/.claude/projects/shop/" + id + ".jsonl" }

// From fills in what every hook from a session's own client carries.
func From(pid int, id string, h policy.Hook) policy.Hook {
	h.From.Process, h.From.Wiring = caller.Process{PID: pid}, caller.Wiring{Direct: true, Socket: true}
	h.From.ConfigDir, h.SessionID, h.Project, h.Transcript = Home+"/.claude", id, Project, TranscriptOf(id)
	h.TimeLimit = cmp.Or(h.TimeLimit, time.Hour+time.Minute)
	h.Cwd, h.Mode = cmp.Or(h.Cwd, Project), cmp.Or(h.Mode, caller.ModeAcceptEdits)
	return h
}

// Pass runs the real pass, effects included. A refusal is in the outcome, not the error.
func (m *Machine) Pass(id string, event policy.Event, now time.Time) (out Outcome, err error) {
	m.now, m.out = now, Outcome{}
	pass := hookrt.Pass{Machine: m}
	if m.out.Result, err = pass.Commit(id, event); err == nil {
		pass.Follow(m.out.Result)
	}
	return m.out, err
}

type killed struct{}

// Kill runs a pass whose process dies before it answers, or earlier if it has more than so many files to save.
// It reports whether it saved them all.
func (m *Machine) Kill(id string, event policy.Event, now time.Time, saves int) (out Outcome, committed bool) {
	m.now, m.out, m.savesLeft = now, Outcome{}, &saves
	defer func() {
		m.savesLeft = nil
		if cause := recover(); cause != nil && cause != (killed{}) {
			panic(cause)
		}
	}()
	m.out.Result, _ = hookrt.Pass{Machine: m}.Commit(id, event)
	return m.out, true
}

type file struct {
	hookrt.File
	m *Machine
}

func (f file) Save(way policy.Save) error {
	if left := f.m.savesLeft; left != nil {
		if *left--; *left < 0 {
			panic(killed{})
		}
	}
	if s, _ := f.Read(); way == policy.Forget && f.m.links[s.Client.Process].Session == s.ID {
		delete(f.m.links, s.Client.Process)
	}
	return f.File.Save(way)
}

// Open opens a session in the store.
func (m *Machine) Open(id string, create bool) (hookrt.File, error) {
	f, err := m.Store.Open(id, create)
	return file{f, m}, err
}

// Facts are the world's.
func (m *Machine) Facts() policy.Facts { return &m.World }

// Now is the time that the pass was given.
func (m *Machine) Now() time.Time { return m.now }

// Do keeps what later passes can ask about, and lists the rest.
func (m *Machine) Do(s *policy.Session, effect policy.Effect) error {
	if err := m.Fail(effect); err != nil {
		return err
	}
	switch e := effect.(type) {
	case policy.SetRules:
		m.Configured.Rules = config.Rules(e)
	case policy.RegisterClient:
		m.links[s.Client.Process] = caller.Link{Session: s.ID, Wiring: s.Client.Wiring}
	case policy.LearnCompaction:
		m.compactions = append(m.compactions, handover.Compaction(e))
	case policy.Ring:
		m.out.Ring = true
	case policy.WriteBrief:
		m.out.Spill = &e
	case policy.CopyHandover:
		m.out.Copy = &e
	case policy.Launch:
		m.out.Launch = &e
	}
	return nil
}

// Gather gives Content and Checked, if they are asked for. No reading comes while it waits.
func (m *Machine) Gather(_ string, need policy.Gather) (found policy.Evidence) {
	if m.out.Gather, m.Checked.Command = &need, need.Check; need.Check != "" {
		found.Checked = &m.Checked
	}
	if need.Checkout != "" {
		found.Content = m.Content
	}
	found.NoReading = need.Reading
	return found
}

// PutReceipt adds to Receipts.
func (m *Machine) PutReceipt(r mail.Worded) error {
	m.Receipts[r.ID] = r
	return nil
}

// Append lists the entries.
func (m *Machine) Append(_ *policy.Session, entries []policy.Entry) error {
	m.out.Journal = append(m.out.Journal, entries...)
	return nil
}

// Announce lists the alerts.
func (m *Machine) Announce(notices []alert.Notice, sent func()) {
	m.out.Alerts = append(m.out.Alerts, notices...)
	sent()
}

// View is what `hookmgr status` shows of a session. It stores nothing.
func (m *Machine) View(id string, now time.Time) (wording.View, error) {
	s, err := m.Store.Load(id)
	if err != nil {
		return wording.View{}, err
	}
	policy.Decide(s, policy.Look{}, &m.World, now)
	return wording.ViewOf(s, m.Ticked, now), nil
}
