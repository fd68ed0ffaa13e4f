package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hookmgr/hookmgr/policy"
)

func said(kind policy.EntryKind, texts string) (entries []policy.Entry) {
	for i, text := range strings.Fields(texts) {
		entries = append(entries, policy.Entry{At: minute(i), Kind: kind, Text: text})
	}
	return entries
}

func folded(lines []Line) string {
	var parts []string
	for _, line := range lines {
		if parts = append(parts, line.Text); line.Count > 1 {
			parts[len(parts)-1] += fmt.Sprintf("*%d@%d", line.Count, minutes(line.Last))
		}
	}
	return strings.Join(parts, " ")
}

func TestFold(t *testing.T) {
	for texts, want := range map[string]string{
		"":                                "",
		"a b c":                           "a b c",
		"a a a b a":                       "a*3@2 b a",
		"a b a":                           "a b a",
		"x a b a b a b a":                 "x a*3@5 b*3@6 a",
		"a b c a b c":                     "a*2@3 b*2@4 c*2@5",
		"a a a a":                         "a*4@3",
		"for-40s for-2m for-2h05m at-42k": "for-40s*3@2 at-42k",
	} {
		if got := folded(Fold(said(policy.EntryHeld, texts))); got != want {
			t.Errorf("%s: got %s, want %s", texts, got, want)
		}
	}
	if got := folded(Fold(said(policy.EntryCommand, "until-8 until-9 until-9"))); got != "until-8 until-9*2@2" {
		t.Errorf("the numbers that a person typed are folded away: %s", got)
	}
}

func TestStream(t *testing.T) {
	var stream Stream
	for i, step := range []struct {
		minute      int
		texts, want string
	}{
		{0, "a", "a"}, {0, "a a", ""}, {0, "", ""}, {0, "b a", "a*2@1 b"}, {0, "b", ""}, {1, "", "a b"}, {9, "a", ""}, {10, "a", "a*2@0"},
	} {
		if got := folded(stream.Add(said(policy.EntryHeld, step.texts), minute(step.minute))); got != step.want {
			t.Errorf("step %d: got %q, want %q", i, got, step.want)
		}
	}
}
