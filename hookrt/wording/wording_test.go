package wording

import (
	"os"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy/note"
)

func TestEveryKindOfNoteIsWorded(t *testing.T) {
	var source []byte
	for _, name := range []string{"kinds.go", "shift.go"} {
		text, err := os.ReadFile("../../policy/note/" + name)
		if err != nil {
			t.Fatal(err)
		}
		source = append(source, text...)
	}
	computed := []note.Kind{note.Help, note.Status, note.Approvals, note.RunsUntil, note.Setting, note.AllSettings}
	kinds := regexp.MustCompile(`Kind = "(.*)"`).FindAllStringSubmatch(string(source), -1)
	for _, match := range kinds {
		if kind := note.Kind(match[1]); sentences[kind] == "" && !slices.Contains(computed, kind) {
			t.Errorf("%s has no sentence", kind)
		}
	}
	if len(kinds) != len(sentences)+len(computed) {
		t.Errorf("there are %d kinds and %d wordings", len(kinds), len(sentences)+len(computed))
	}
}

func TestParticularsStayText(t *testing.T) {
	now := time.Date(2027, 3, 1, 22, 0, 0, 0, time.UTC)
	for want, n := range map[string]note.Note{
		"the agent is blocked: $1 | ${cause}":                     note.AgentBlocked.With("$1 | ${cause}"),
		"held off because a usage limit lasts until 23:00":        note.HeldOff.Because(note.UsageLimit.With().At(now.Add(time.Hour))),
		"held off because the operator paused it; next try in 5m": note.HeldOff.Because(note.OperatorPaused.With()).For(5 * time.Minute),
		"Dropped 1 pending instruction.":                          note.DroppedPending.With().Of(1),
		"a usage limit was reached, with no reset time":           note.UsageLimit.With(),
	} {
		if got := (Voice{Now: now}).Text(n); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
