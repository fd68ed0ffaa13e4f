package launch

import (
	"cmp"
	"slices"
	"strings"
	"testing"
)

func TestFlagsThatCarryOver(t *testing.T) {
	for line, want := range map[string][]string{
		"claude --model opus --resume x":                         nil,
		"claude --disallowedTools Edit Write --verbose":          {"--disallowedTools=Edit", "--disallowedTools=Write"},
		"claude --settings s.json hello --strict-mcp-config":     {"--settings=s.json", "--strict-mcp-config"},
		"claude --add-dir=../lib -- --tools is part of a prompt": {"--add-dir=../lib"},
	} {
		flags, err := carriedFlags(strings.Fields(line))
		if got := cmp.Or(flags, &Flags{}).Args; err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v, want %q", line, got, err, want)
		}
	}
	if _, err := carriedFlags([]string{"claude", "--settings", `{"env":{"DB_PASSWORD":"hunter` + `22"}}`}); err == nil {
		t.Error("a credential was kept")
	}
}
