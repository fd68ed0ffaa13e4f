package grammar

import (
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

// check holds Parse to what is true of any line.
func check(t *testing.T, line string, managed bool) {
	t.Helper()
	cmd, err := Parse(line, Context{Now: now, Managed: managed})
	ok := (cmd == nil) != (err == nil)
	switch c := cmd.(type) {
	case nil:
		ok = ok && len(err.Error()) < 2000 && !strings.ContainsFunc(err.Error(), unicode.IsControl)
	case Text:
		ok = strings.HasSuffix(trim(line), c.Text) && c.End == nil || !managed && c.End != nil && partOf(line, c.Text)
		ok = ok && c.Text != ""
	case Set:
		ok = c.Text != "" && partOf(line, c.Text)
	case Supervise:
		ok = c.Objective != "" && partOf(line, c.Objective)
	case Until:
		ok = c.End.Never || c.End.At.After(now)
	case Every:
		ok = c.Interval >= minEvery && c.Interval <= maxEvery
	case Shift:
		ok = c.End.At.After(now) && c.End.At.Sub(now) <= maxShift && (c.Workers == nil || *c.Workers >= 0 && *c.Workers <= MaxWorkers)
	case Budget:
		ok = min(c.Tokens, c.Cycles) == 0
	case HandoverAt:
		ok = c.Tokens >= minMargin && c.Tokens <= maxMargin
	case Handover:
		ok = c.Path != ""
	}
	if !ok {
		t.Errorf("Parse(%q), managed %v = %#v, %v", line, managed, cmd, err)
	}
}

// partOf reports whether text is line with some parts left out.
func partOf(line, text string) bool {
	for i := range len(line) {
		text = strings.TrimPrefix(text, line[i:i+1])
	}
	return text == ""
}

func TestAnyOrderOfKeywords(t *testing.T) {
	vocabulary := strings.Fields(`set set: also log add supervise shift hands handover handover-at budget rules workers release until for every
		on off at from clear now please stop no your controls 2 8h 30m 8pm 25:00 5M tokens cycles never fix a.md , — ( ) "`)
	lines := rapid.SliceOfN(rapid.SampledFrom(vocabulary), 1, 6)
	for seed := range 5000 {
		check(t, strings.Join(lines.Example(seed), " "), seed%2 == 0)
	}
}

func FuzzParse(f *testing.F) {
	for _, line := range []string{
		"Stop now, please.", "fix it (until 8 p.m.)", "supervise x for 1,5h every 30m", "shift 8h your controls, two workers",
		`handover "a b.md" clear`, "rules from ~/r.md", "budget 5,000k tokens", "handover-at 50k", "hands on for 2h", "drop m-1a2b3c4d", "puase",
	} {
		f.Add(line, false)
	}
	f.Fuzz(check)
}
