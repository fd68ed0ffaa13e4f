package hookrt

import (
	"errors"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/notify"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/statefile"
)

// drainLimit is how long a process goes on starting alert commands. The rest wait for the next tick.
const drainLimit = 5 * time.Second

// follow carries out a committed decision. No lock is held, so that no hook waits on a command.
func (r *Runtime) follow(res result) {
	r.ring(res)
	r.carryOut(res)
}

func (r *Runtime) ring(res result) {
	if res.Ring {
		time.Sleep(res.RingAfter)
		r.note(res.session, "the doorbell cannot be rung", r.Store.Ring(res.session.ID))
	}
}

// carryOut has the effects that can take time.
func (r *Runtime) carryOut(res result) {
	s := res.session
	if res.Copy != nil {
		if err := appendHandover(*res.Copy, r.Now()); err != nil {
			r.report(s, policy.CopyFailed{Cause: err.Error()})
		}
	}
	if len(res.Alerts) > 0 {
		config := r.announce(s, res.Alerts...)
		// The pass has no effects of its own, and a session that has been forgotten resends nothing.
		if _, err := r.pass(s.ID, policy.Alerted{Alerts: res.Alerts}); !errors.Is(err, statefile.ErrUnknown) {
			r.note(s, "an alert cannot be recorded as sent", err)
		}
		r.drainAlerts(config)
	}
	if res.Launch != nil {
		if err := r.launch(res.Launch); err != nil {
			r.report(s, policy.LaunchFailed{Cause: err.Error()})
		}
	}
	// One answer is posted at a time. Reporting it brings on the next.
	if len(s.Mail.Outgoing) > 0 {
		letter := s.Mail.Outgoing[0]
		posted, err := r.pass(r.addressee(letter), policy.Post{Message: letter.Message})
		if err == nil {
			r.ring(posted)
			err = posted.Err
		}
		if err == nil || errors.Is(err, statefile.ErrUnknown) {
			r.report(s, policy.Posted{ID: letter.Message.ID})
		} else {
			r.note(s, "an answer cannot be posted yet", err)
		}
	}
}

// report tells the policy how an effect went.
func (r *Runtime) report(s *policy.Session, event policy.Event) {
	_, _, err := r.Apply(s.ID, event)
	r.note(s, "an effect cannot be recorded", err)
}

// alert sends an alert that no session's state keeps. The session may be nil.
func (r *Runtime) alert(s *policy.Session, a policy.Alert) {
	r.drainAlerts(r.announce(s, a))
}

// announce shows alerts on the desktop, and spools them for the operator's command. It returns the
// configuration that it went by.
func (r *Runtime) announce(s *policy.Session, alerts ...policy.Alert) policy.Config {
	config, err := r.Store.Config()
	r.note(s, "the configuration", err)
	for _, a := range alerts {
		if config.AlertCommand != "" && r.Store.Spool(a) != nil {
			r.note(s, "the alert command failed", notify.Command(config, a))
		}
		if !config.NoDesktop {
			if err := notify.Desktop(a); !errors.Is(err, notify.ErrNoDesktop) {
				r.note(nil, "the desktop notification failed", err)
			}
		}
	}
	return config
}

func (r *Runtime) drainAlerts(config policy.Config) {
	if config.AlertCommand == "" {
		return
	}
	start := time.Now()
	r.note(nil, "the alert command failed, and is tried again at the next tick", r.Store.Drain(r.Now(),
		func() bool { return time.Since(start) < drainLimit },
		func(a policy.Alert) error { return notify.Command(config, a) }))
}

// Channel is the result of a test alert on one channel.
type Channel struct {
	Name string
	Err  error
}

// TestAlert sends an alert by each channel that is on and can be reached from a shell.
func (r *Runtime) TestAlert() ([]Channel, error) {
	config, err := r.Store.Config()
	if err != nil {
		return nil, err
	}
	a := policy.Alert{At: r.Now(), Topic: policy.TopicTest, Title: "hookmgr: test", Text: "Alerts reach you."}
	var channels []Channel
	if !config.NoDesktop {
		channels = append(channels, Channel{"desktop", notify.Desktop(a)})
	}
	if config.AlertCommand != "" {
		channels = append(channels, Channel{"alert-command", notify.Command(config, a)})
	}
	return channels, nil
}
