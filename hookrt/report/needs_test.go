package report

import (
	"reflect"
	"slices"
	"testing"

	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/note"
)

func TestNeedsOutlastTheGoal(t *testing.T) {
	held := func(n note.Note) func(*policy.Entry) {
		return func(e *policy.Entry) { e.Blockers = []policy.Blocker{{At: minute(5), Note: n}} }
	}
	cycle := func(c policy.Cycle) func(*policy.Entry) { return func(e *policy.Entry) { e.Cycle = &c } }
	blocked, crashed := held(note.BlockedAlert.With("no key").At(minute(35))), held(note.GoneAlert.Because(note.ProcessGone.With(), "id"))
	fails := cycle(policy.Cycle{DoneWhen: "make", Check: &policy.Check{}})
	type facts map[int]func(*policy.Entry)
	const noKey = "the agent was blocked since 22:05: no key"
	for name, c := range map[string]struct {
		journal string
		facts   facts
		want    []string
	}{
		"blocked, then off":           {"0 started working; 5 held blocked; 9 ended -", facts{1: blocked}, []string{noKey}},
		"blocked through a handover":  {"0 started working; 5 held blocked; 8 asked working; 9 ended ended; 9 alert ended", facts{1: blocked, 2: blocked}, []string{noKey}},
		"blocked, paused and left":    {"0 started working; 5 held blocked; 6 command paused; 7 session gone; 9 ended -", facts{1: blocked}, []string{noKey}},
		"blocked, then progress":      {"0 started working; 5 held blocked; 7 armed working; 9 ended -", facts{1: blocked}, nil},
		"blocked, then a new goal":    {"0 started working; 5 held blocked; 6 ended -; 7 started working; 9 ended -", facts{1: blocked}, nil},
		"blocked in its last word":    {"0 started working; 5 ended ended; 5 cycle -", facts{2: cycle(policy.Cycle{Blocked: "no key"})}, []string{noKey}},
		"blocked in an older release": {"0 started working; 5 alert blocked; 9 ended -", nil, []string{"at 22:05: alert"}},
		"blocked, yet done": {"0 started working; 5 held blocked; 9 ended ended; 9 cycle -",
			facts{1: blocked, 3: cycle(policy.Cycle{Check: &policy.Check{Passed: true}})}, nil},
		"at a usage limit":        {"0 started working; 5 limit limited; 9 ended ended", facts{1: held(note.LimitAlert.With())}, nil},
		"crashed":                 {"0 started working; 5 alert gone; 9 ended ended", facts{1: crashed, 2: crashed}, []string{"the session was lost at 22:05: the client's process is gone"}},
		"crashed, then revived":   {"0 started working; 5 alert gone; 6 session working; 9 ended ended", facts{1: crashed}, nil},
		"crashed, and forgotten":  {"0 started working; 5 alert gone", facts{1: crashed}, []string{"the session was lost after 22:05, with its goal standing"}},
		"crashed after the end":   {"0 started working; 4 ended ended; 9 ended -", facts{2: crashed}, nil},
		"left by the operator":    {"0 started working; 5 alert gone; 9 ended -", facts{1: held(note.GoneAlert.Because(note.OperatorLeft.With()))}, nil},
		"a check that is not run": {"0 started working; 5 cycle -; 9 ended ended; 9 cycle -", facts{1: fails, 3: cycle(policy.Cycle{DoneWhen: "make"})}, []string{"done-when failed at 22:05: make"}},
		"a check that is removed": {"0 started working; 5 cycle -; 7 cycle -; 9 ended -", facts{1: fails, 2: cycle(policy.Cycle{})}, nil},
	} {
		entries := journal(c.journal)
		for i, add := range c.facts {
			add(&entries[i])
		}
		if s, _ := Build(entries, nil, minute(0), minute(60)); !slices.Equal(s.Attention, c.want) {
			t.Errorf("%s: got %q, want %q", name, s.Attention, c.want)
		}
	}
}

func TestVerdictCountsEveryNeed(t *testing.T) {
	view := wording.View{State: policy.Blocked, Since: minute(30), Reason: "waiting on Bash", Attention: []string{"ticks stopped", "waiting for you on Bash"}}
	blocked, _ := Build(journal("0 started working; 30 alert blocked"), &Present{View: view, Live: true}, minute(0), minute(60))
	ended, _ := Build(journal("0 started working; 10 ended -"), nil, minute(0), minute(60))
	ended.Name = "shop"
	ended.SetUncommitted([]string{"a", "b", "c", "d"})
	r := Report{Sessions: []Session{ended, blocked}}
	r.Conclude(Need{Kind: "parked task", Count: 2})
	if want := "Needs you: 2 parked tasks, 1 alert, 1 blocker, 4 uncommitted files. 2 sessions, 40m of work."; r.Verdict != want {
		t.Errorf("got %q, want %q", r.Verdict, want)
	}
	if want := (Need{Kind: UncommittedFile, Count: 4, Name: "shop", Text: "uncommitted: a, b, c and 1 more"}); len(r.Needs) != 4 || !reflect.DeepEqual(r.Needs[3], want) {
		t.Errorf("the needs are %+v", r.Needs)
	}
}

func TestTimeWithNoAgentIsTheOperators(t *testing.T) {
	s, _ := Build(journal("0 started working; 10 command paused; 20 command working; 25 alert gone; 30 ended -"), nil, minute(0), minute(60))
	if last := minutes(s.LastSteered()); last != 25 {
		t.Errorf("last steered in minute %d", last)
	}
	for at, want := range map[int]bool{-1: false, 5: true, 10: true, 15: false, 20: true, 28: false, 31: false} {
		if s.Steered(minute(at)) != want {
			t.Errorf("minute %d: want %t", at, want)
		}
	}
}
