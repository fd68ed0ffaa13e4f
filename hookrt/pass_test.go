package hookrt_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/fake"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/caller"
)

var evening = time.Date(2027, 3, 1, 22, 0, 0, 0, time.UTC)

// started returns a machine whose session "first" has a goal with this objective, and the answer to that.
func started(t *testing.T, objective string, failing policy.Effect) (*fake.Machine, fake.Outcome) {
	t.Helper()
	m := fake.New(fake.Memory{})
	m.Fail = func(e policy.Effect) error {
		if reflect.TypeOf(e) == reflect.TypeOf(failing) {
			return errors.New("no room")
		}
		return nil
	}
	var out fake.Outcome
	for _, h := range []policy.Hook{
		{Name: policy.SessionStart, Reason: "startup"},
		{Name: policy.UserPromptSubmit, Text: "/manage " + objective},
		{Name: policy.UserPromptExpansion, Command: "manage", Text: objective},
	} {
		var err error
		if out, err = m.Pass("first", fake.From(100, "first", h), evening); err != nil {
			t.Fatal(err)
		}
	}
	return m, out
}

func TestGoalIsWithOneSessionWhereverItsMoveIsKilled(t *testing.T) {
	for saves, want := range []string{"first", "first", "second", "second"} {
		m, _ := started(t, "ship the parser", nil)
		m.Kill("second", fake.From(100, "second", policy.Hook{Name: policy.SessionStart, Reason: "clear"}), evening, saves)
		var holders []string
		for _, id := range m.IDs() {
			if _, _ = m.Pass(id, policy.Tick{}, evening); m.Peek(id) != nil && m.Peek(id).Goal != nil {
				holders = append(holders, id)
			}
		}
		if !slices.Equal(holders, []string{want}) {
			t.Errorf("killed after %d saves, the goal is with %v, want %s", saves, holders, want)
		}
	}
}

func TestBriefThatCannotBeWrittenGoesWhole(t *testing.T) {
	long := strings.Repeat("one more step, ", 1000) + "and the last"
	_, out := started(t, long, policy.WriteBrief{})
	faulted := slices.ContainsFunc(out.Journal, func(e policy.Entry) bool { return e.Kind == policy.EntryFault })
	if !strings.Contains(out.Answer.Say, long) || !faulted {
		t.Errorf("%d bytes were said, and the journal has %d entries", len(out.Answer.Say), len(out.Journal))
	}
}

func TestCommandWhoseEffectFailsChangesNothing(t *testing.T) {
	m, _ := started(t, "ship the parser", policy.SetRules{})
	before := fmt.Sprint(m.Store)
	_, err := m.Pass("first", policy.Order{Line: "rules set Be brief.", By: caller.Actor{Operator: true}}, evening.Add(time.Second))
	if err == nil || !strings.Contains(err.Error(), "nothing was changed: no room") || fmt.Sprint(m.Store) != before {
		t.Errorf("got %v, or the state changed", err)
	}
}
