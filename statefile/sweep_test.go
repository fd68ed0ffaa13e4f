package statefile

import (
	"slices"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/caller"
)

func TestSweep(t *testing.T) {
	const day = 24 * time.Hour
	files := []struct {
		name Stamp
		age  time.Duration
		kept bool
	}{
		{"receipts/m-00000001.json", 13 * day, true},
		{"receipts/m-00000002.json", 15 * day, false},
		{"journal/busy.jsonl", day, true},
		{"journal/busy.jsonl.1", 200 * day, true},
		{"journal/busy.about.json", 200 * day, true},
		{"journal/old.jsonl", 91 * day, false},
		{"journal/old.jsonl.1", 200 * day, false},
		{"journal/old.about.json", 200 * day, false},
		{"sessions/known.json", 200 * day, true},
		{"sessions/known.bak", 200 * day, true},
		{"sessions/known.damaged-1", 200 * day, true},
		{"sessions/known.json.tmp", 2 * time.Hour, false},
		{"sessions/writing.json.tmp", time.Minute, true},
		{"outbox/1.json", 2 * time.Hour, true},
		{"outbox/2.json.tmp", 2 * time.Hour, false},
		{"bells/known", 200 * day, true},
		{"bells/starting", time.Minute, true},
		{"bells/stray", 2 * time.Hour, false},
	}
	st := newStore(t)
	for _, f := range files {
		must(t, st.SetStamp(f.name, noon.Add(-f.age)))
	}
	living := caller.Process{PID: 1, Start: "a"}
	for pid := range 40 {
		must(t, st.LinkClient(&policy.Session{ID: "known", Client: caller.Client{Process: caller.Process{PID: pid, Start: "a"}}}))
	}

	st.Sweep(noon, func(p caller.Process) bool { return p == living })
	for _, f := range files {
		if kept := st.Stamped(f.name) != nil; kept != f.kept {
			t.Errorf("%s: kept is %v", f.name, kept)
		}
	}
	if got := slices.Collect(st.Clients); !slices.Equal(got, []caller.Process{living}) {
		t.Errorf("clients: %v", got)
	}
}
