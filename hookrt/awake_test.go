package hookrt

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/turn"
	"github.com/hookmgr/hookmgr/statefile"
)

// A sleeper is a machine whose clients have only stand-ins on their PATH.
type sleeper struct {
	*Runtime
	t *testing.T
	s *policy.Session
}

// newSleeper has stand-ins that log their calls, and then run a script.
func newSleeper(t *testing.T, programs map[string]string) sleeper {
	home := t.TempDir()
	for name, script := range programs {
		if err := os.WriteFile(filepath.Join(home, name), []byte("#!/bin/sh\necho \"${0##*/} $*\" >>\"$HOME/calls\"\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	m := sleeper{&Runtime{Store: statefile.Store{Dir: home}, Home: home}, t, &policy.Session{ID: "first", Turn: turn.New(time.Now())}}
	m.s.Goal, m.s.Client.Process = &goal.Goal{Standing: goal.Active}, m.client()
	t.Cleanup(func() { m.s.Goal = nil; m.decide() })
	return m
}

func (m sleeper) client() caller.Process {
	client, err := proc.Command{Args: []string{"/bin/sleep", "600"}, Env: []string{"PATH=" + m.Home}}.Detach()
	if err != nil {
		m.t.Fatal(err)
	}
	m.t.Cleanup(func() { proc.End(client) })
	m.await("the client", func() bool { _, env := proc.Invocation(client.PID); return len(env) > 0 })
	return client
}

// decide returns the inhibitor after a decision.
func (m sleeper) decide() (inhibitor caller.Process) {
	m.keepAwake(m.s, []policy.Entry{{Kind: policy.EntryArmed}})
	if held := m.Store.Inhibitor(m.s.Journal()); held != nil {
		return held.Process
	}
	return inhibitor
}

func (m sleeper) calls() string {
	calls, _ := os.ReadFile(filepath.Join(m.Home, "calls"))
	return string(calls)
}

func (m sleeper) await(what string, done func() bool) {
	m.t.Helper()
	for start := time.Now(); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			m.t.Fatalf("waiting for %s, the calls are %q", what, m.calls())
		}
	}
}

func TestInhibitorFollowsTheGoalToAnotherClient(t *testing.T) {
	m := newSleeper(t, map[string]string{"caffeinate": "exec /bin/sleep 600"})
	first, want := m.decide(), fmt.Sprintln("caffeinate -i -w", m.s.Client.Process.PID)
	m.await("one call", func() bool { return m.calls() == want })
	if again := m.decide(); again != first || !proc.Alive(first) {
		t.Fatalf("the inhibitor %v has become %v", first, again)
	}
	m.s.ID, m.s.Thread, m.s.Client.Process = "second", "first", m.client()
	second := m.decide()
	want += fmt.Sprintln("caffeinate -i -w", m.s.Client.Process.PID)
	m.await("the change", func() bool { return m.calls() == want && !proc.Alive(first) && proc.Alive(second) })
}

func TestInhibitorThatFailsIsTriedOnlyNowAndThen(t *testing.T) {
	m := newSleeper(t, map[string]string{"systemd-inhibit": "exit 1", "caffeinate": "exit 1"})
	failed := m.decide()
	m.await("the failure", func() bool { return m.calls() != "" && !proc.Alive(failed) })
	held := m.Store.Inhibitor("first")
	if m.decide(); *m.Store.Inhibitor("first") != *held {
		t.Error("it was tried again at once")
	}
	held.Started = held.Started.Add(-inhibitAgain)
	if err := m.Store.SetInhibitor("first", held); err != nil {
		t.Fatal(err)
	}
	m.decide()
	m.await("a second try", func() bool { return strings.Count(m.calls(), "systemd-inhibit --what=idle ") == 2 })
}

func TestNoInhibitorWhereThereIsNoProgram(t *testing.T) {
	if m := newSleeper(t, nil); m.decide() != (caller.Process{}) {
		t.Errorf("started %v", m.decide())
	}
}
