package complete

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookmgr/hookmgr/policy/address"
	"github.com/hookmgr/hookmgr/policy/grammar"
)

func TestManageWordsAreThoseOfTheUsage(t *testing.T) {
	documented := regexp.MustCompile(`[a-z-]+`).FindAllString(grammar.Usage, -1)
	first := strings.Fields(manageWords(""))
	for _, start := range append([]string{""}, first...) {
		for word := range strings.FieldsSeq(manageWords(start)) {
			if !slices.Contains(documented, word) {
				t.Errorf("%q after %q is not in the usage", word, start)
			}
		}
	}
	for _, match := range regexp.MustCompile(`(?m)^  ([a-z-]+)`).FindAllStringSubmatch(grammar.Usage, -1) {
		if !slices.Contains(first, match[1]) {
			t.Errorf("%q is not offered", match[1])
		}
	}
}

func TestIDsStandInForNamesThatWillNotDo(t *testing.T) {
	var got []string
	for _, c := range sessionChoices([]address.Candidate{
		{ID: "aaaa1111-0", Name: "api"}, {ID: "bbbb2222-0", Name: "web"}, {ID: "cccc3333-0", Name: "web"},
		{ID: "dddd4444-0", Name: "two\nlines"}, {ID: "eeee5555-0", Name: "--help"}, {ID: "ffff6666-0"},
	}) {
		got = append(got, c.word)
	}
	if want := "api web bbbb2222 cccc3333 dddd4444 eeee5555 ffff6666"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestSplitUndoesEscape(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("ab \"'\\$`!:*ö")), 1, 12, -1).Draw(t, "text")
		opening := rapid.SampledFrom([]string{"", "'", `"`}).Draw(t, "quote")
		line := opening + escape(text, (opening + "\x00")[0])
		if words, _ := split(line); len(words) != 1 || words[0] != text {
			t.Fatalf("%s is read as %q", line, words)
		}
	})
}
