package statefile

import (
	"fmt"
	"testing"
)

func TestBriefReadingHasTheDecisions(t *testing.T) {
	const at = `{"at":"2026-03-10T22:00:00.5+01:00",`
	lines := at + `"kind":"armed","text":"a \"b\" \u003c","state":"working"}` + "\n" + at + `"kind":"cycle","text":""}` + "\n" +
		at + `"kind":"cycle","cyc` + at + `"kind":"held","text":"after a cut"}` + "\n" + `{"kind":"held"}` + "\n7\n"
	var got []string
	for _, e := range decodeEntries([]byte(lines), true) {
		got = append(got, fmt.Sprint(e.At.UTC().Format("15:04:05.0"), " ", e.Kind, " ", e.Text))
	}
	if want := `[21:00:00.5 armed a "b" < 21:00:00.5 held after a cut]`; fmt.Sprint(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
