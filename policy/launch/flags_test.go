package launch

import (
	"cmp"
	"slices"
	"strings"
	"testing"
)

func TestFlagsThatCarryOver(t *testing.T) {
	for line, want := range map[string][]string{
		"claude --resume x --permission-mode plan -n shop hello":    nil,
		"claude --restricted hello --model opus --new-flag --new=1": {"--restricted", "--model=opus", "--new-flag", "--new=1"},
		"claude --disallowedTools Edit Write --verbose":             {"--disallowedTools=Edit", "--disallowedTools=Write"},
		"claude --settings s.json hello --strict-mcp-config":        {"--settings=s.json", "--strict-mcp-config"},
		"claude --add-dir=../lib -- --tools is part of a prompt":    {"--add-dir=../lib"},
	} {
		flags, err := FlagsOf(strings.Fields(line))
		if got := cmp.Or(flags, &Flags{}).Args; err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v, want %q", line, got, err, want)
		}
	}
	for _, line := range []string{`--settings {"env":{"DB_PASSWORD":"hunter` + `22"}}`, "--max-turns=5", "--new-flag word"} {
		if flags, err := FlagsOf(strings.Fields(line)); err == nil {
			t.Errorf("%s was carried as %v", line, flags)
		}
	}
}
