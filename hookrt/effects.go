package hookrt

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/hookrt/notify"
	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/config"
	"github.com/hookmgr/hookmgr/policy/handover"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/statefile"
)

// drainLimit is how long a process goes on starting alert commands. The rest wait for the next tick.
const drainLimit = 5 * time.Second

// machine is the real Machine.
type machine struct{ *Runtime }

func (m machine) Open(id string, create bool) (File, error) { return m.Store.Open(id, create) }
func (m machine) Facts() policy.Facts                       { return &facts{Runtime: m.Runtime} }
func (m machine) PutReceipt(r mail.Worded) error            { return m.Store.PutReceipt(r) }

func (m machine) Do(s *policy.Session, effect policy.Effect) error {
	switch e := effect.(type) {
	case policy.SetRules:
		return m.Store.EditConfig(func(c *config.Config) error { c.Rules = config.Rules(e); return nil })
	case policy.MakeFolder:
		return within(e.Tree, makeFolder)
	case policy.WriteBrief:
		return within(e.Tree, func(root *os.Root) error { return writeBrief(root, e) })
	case policy.RegisterClient:
		return m.Store.LinkClient(s)
	case policy.LearnCompaction:
		return m.Store.AddCompaction(handover.Compaction(e))
	case policy.Ring:
		time.Sleep(e.After)
		return m.Store.Ring(s.ID)
	case policy.CopyHandover:
		return appendHandover(e, s.Place.Project, m.Now())
	case policy.Advance:
		return m.advanceLater(e.Shift)
	case policy.Launch:
		return m.launch(e)
	case policy.RecordStart:
		return m.recordStart(s)
	case policy.RecordCycle:
		return m.observe(s, policy.Entry{Kind: policy.EntryCycle, Cycle: new(policy.Cycle(e))})
	case policy.RecordEnd:
		return m.recordEnd(s, e.Since)
	}
	return fmt.Errorf("%T is not the machine's to carry out", effect)
}

func (m machine) Gather(session string, need policy.Gather) (found policy.Evidence) {
	if need.Checkout != "" {
		// Where git cannot tell in time, the calls decide alone.
		found.Content, _ = git.Content(need.Checkout, need.Aside...)
	}
	if need.Check != "" {
		limits, _ := m.Store.Config()
		output, err := proc.Command{Args: []string{"/bin/sh", "-c", need.Check}, Dir: need.Dir, Limit: limits.DoneWhenTime()}.Run()
		if err != nil {
			output = strings.TrimSpace(output) + "\n(" + err.Error() + ")"
		}
		found.Checked = &policy.Checked{Command: need.Check, Passed: err == nil, Output: output}
	}
	found.NoReading = need.Reading && !m.awaitReading(session)
	return found
}

func (m machine) Append(s *policy.Session, entries []policy.Entry) error {
	if s == nil {
		return m.Store.Append(statefile.Faults, entries)
	}
	m.keepAwake(s, entries)
	for i := range entries {
		m.complete(s, &entries[i])
	}
	return errors.Join(m.Store.Describe(s), m.Store.Append(s.Journal(), entries))
}

// Announce shows alerts on the desktop, and spools them for the operator's command.
func (m machine) Announce(notices []alert.Notice, sent func()) {
	c, err := m.Store.Config()
	m.pass().fault(nil, "the configuration", err)
	for _, n := range notices {
		if c.AlertCommand != "" && m.Store.Spool(n) != nil {
			m.pass().fault(nil, "the alert command failed", notify.Command(c, n))
		}
		if !c.NoDesktop {
			if err := notify.Desktop(n); !errors.Is(err, notify.ErrNoDesktop) {
				m.pass().fault(nil, "the desktop notification failed", err)
			}
		}
	}
	sent()
	m.drainAlerts(c)
}

// alert sends an alert that no session's state keeps.
func (r *Runtime) alert(n alert.Notice) { machine{r}.Announce([]alert.Notice{n}, func() {}) }

// alertToFault tells the operator that a failure in hookmgr itself keeps a goal from going on.
func (r *Runtime) alertToFault(s *policy.Session, err error) {
	if s != nil && s.Goal != nil {
		r.alert(wording.Voice{Session: s, Now: r.Now()}.Notice(alert.Alert{Topic: alert.Fault, At: r.Now(), Note: note.FaultAlert.With(err.Error())}))
	}
}

func (r *Runtime) drainAlerts(c config.Config) {
	if c.AlertCommand == "" {
		return
	}
	start := time.Now()
	r.pass().fault(nil, "the alert command failed, and is tried again at the next tick", r.Store.Drain(r.Now(),
		func() bool { return time.Since(start) < drainLimit },
		func(n alert.Notice) error { return notify.Command(c, n) }))
}

// Channel is the result of a test alert on one channel.
type Channel struct {
	Name string
	Err  error
}

// TestAlert sends an alert by each channel that is on and can be reached from a shell.
func (r *Runtime) TestAlert() (channels []Channel, err error) {
	c, err := r.Store.Config()
	if err != nil {
		return nil, err
	}
	n := alert.Notice{At: r.Now(), Topic: alert.Test, Title: "hookmgr: test", Text: "Alerts reach you."}
	if !c.NoDesktop {
		channels = append(channels, Channel{"desktop", notify.Desktop(n)})
	}
	if c.AlertCommand != "" {
		channels = append(channels, Channel{"alert-command", notify.Command(c, n)})
	}
	return channels, nil
}
