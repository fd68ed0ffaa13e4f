package statefile

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy/alert"
)

// spooled returns a store with alerts that are that many hours old.
func spooled(t *testing.T, hours map[string]time.Duration) Store {
	st := newStore(t)
	for text, age := range hours {
		must(t, st.Spool(alert.Notice{At: noon.Add(-age * time.Hour), Text: text}))
	}
	return st
}

func always() bool { return true }

func wantDrained(t *testing.T, st Store, want ...string) {
	t.Helper()
	var sent []string
	must(t, st.Drain(noon, always, func(a alert.Notice) error {
		sent = append(sent, a.Text)
		return nil
	}))
	if !slices.Equal(sent, want) {
		t.Errorf("sent %q, want %q", sent, want)
	}
}

func TestAlertsGoOutOnceAndOldestFirst(t *testing.T) {
	st := spooled(t, map[string]time.Duration{"expired": 13, "first": 11, "second": 2, "third": 0})
	write(t, st.path(outboxDir, "0-damaged.json"), "{")
	wantDrained(t, st, "first", "second", "third")
	wantDrained(t, st)
}

func TestAnAlertWaitsUntilItIsTaken(t *testing.T) {
	st, offline := spooled(t, map[string]time.Duration{"first": 2, "second": 1}), errors.New("offline")
	fail := func(alert.Notice) error { return offline }
	if err := st.Drain(noon, always, fail); !errors.Is(err, offline) {
		t.Errorf("got %v", err)
	}
	must(t, st.Drain(noon, func() bool { return false }, fail))
	wantDrained(t, st, "first", "second")
}

func TestASecondDrainLeavesItsAlertToTheFirst(t *testing.T) {
	st := spooled(t, map[string]time.Duration{"first": 1})
	var sent []string
	must(t, st.Drain(noon, always, func(a alert.Notice) error {
		if sent = append(sent, a.Text); a.Text == "first" {
			must(t, st.Spool(alert.Notice{At: noon, Text: "second"}))
			wantDrained(t, st)
		}
		return nil
	}))
	if !slices.Equal(sent, []string{"first", "second"}) {
		t.Errorf("sent %q", sent)
	}
}
