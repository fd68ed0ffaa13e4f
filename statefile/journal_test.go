package statefile

import (
	"os"
	"slices"
	"testing"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/place"
)

func appendText(t *testing.T, st Store, text string) {
	t.Helper()
	must(t, st.Append("j", []policy.Entry{{At: noon, Kind: policy.EntryArmed, Text: text}}))
}

func wantJournal(t *testing.T, st Store, want ...string) {
	t.Helper()
	var got []string
	must(t, st.ReadJournal("j", func(e policy.Entry) { got = append(got, e.Text) }))
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func TestAJournalRotatesAndKeepsOneEarlierPart(t *testing.T) {
	st := newStore(t)
	fill := func() { must(t, os.Truncate(st.path(journalDir, "j"+journalSuffix), journalLimit+1)) }
	wantJournal(t, st)
	appendText(t, st, "first")
	fill()
	appendText(t, st, "second")
	appendText(t, st, "third")
	wantJournal(t, st, "first", "second", "third")
	fill()
	appendText(t, st, "fourth")
	wantJournal(t, st, "second", "third", "fourth")
}

func TestAnEntryCutShortCostsOnlyItself(t *testing.T) {
	st := newStore(t)
	const quoting = `it said {"at":"noon"}`
	path := st.path(journalDir, "j"+journalSuffix)
	appendText(t, st, quoting)
	whole := read(t, path)
	for cut := range len(whole) - 1 {
		write(t, path, whole+whole[:cut])
		wantJournal(t, st, quoting)
		appendText(t, st, quoting+" again")
		wantJournal(t, st, quoting, quoting+" again")
	}
}

func TestAJournalIsDescribedByItsLatestSession(t *testing.T) {
	st := newStore(t)
	must(t, st.Describe(&policy.Session{ID: "one", Place: place.Place{Project: "/shop"}}))
	must(t, st.Describe(&policy.Session{ID: "two", Thread: "one", Place: place.Place{Project: "/shop"}}))
	if got, err := st.Journals(); err != nil || !slices.Equal(got, []About{{Journal: "one", SessionID: "two", Name: "shop", Project: "/shop"}}) {
		t.Errorf("got %+v, %v", got, err)
	}
}
