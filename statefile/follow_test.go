package statefile

import (
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy"
)

// followed is a journal, and a reader's mark in it.
type followed struct {
	*testing.T
	store Store
	mark  Mark
}

func (f *followed) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *followed) add(texts ...string) {
	f.Helper()
	var entries []policy.Entry
	for _, text := range texts {
		entries = append(entries, policy.Entry{At: time.Now(), Kind: policy.EntryArmed, Text: text})
	}
	f.must(f.store.Append("j", entries))
}

func (f *followed) raw(text string) {
	f.Helper()
	f.must(writeFile(f.store.path(journalDir, "j"+journalSuffix), os.O_APPEND, []byte(text), false))
}

func (f *followed) rotate() {
	f.Helper()
	path := f.store.path(journalDir, "j")
	f.must(os.Rename(path+journalSuffix, path+olderSuffix))
}

func (f *followed) expect(want string) {
	f.Helper()
	entries, err := f.store.FollowJournal("j", &f.mark)
	f.must(err)
	var texts []string
	for _, entry := range entries {
		texts = append(texts, entry.Text)
	}
	if got := strings.Join(texts, " "); got != want {
		f.Errorf("got %q, want %q", got, want)
	}
}

func TestFollowJournalReadsEachEntryOnce(t *testing.T) {
	f := followed{T: t, store: Store{Dir: t.TempDir()}}
	f.expect("")
	f.add("a", "b")
	f.expect("a b")
	f.expect("")

	f.add("c")
	f.rotate()
	f.add("d")
	f.expect("c d")
	f.rotate()
	f.expect("")
	f.add("e")
	f.expect("e")

	f.raw(`{"at":"2026-03-10T22:00:00Z","kind":"armed",`)
	f.expect("")
	f.raw(`"text":"f"}` + "\nnot JSON\n{}\n" + `{"at":"2026-03-10T22:00:00Z","ki`)
	f.add("g")
	f.expect("f g")

	f.mark = Mark{}
	f.expect("d e f g")
}

func TestJournalEndSpansARotation(t *testing.T) {
	f := followed{T: t, store: Store{Dir: t.TempDir()}}
	texts := make([]string, 5000)
	for i := range texts {
		texts[i] = strconv.Itoa(i)
	}
	f.add(texts[:4990]...)
	f.rotate()
	f.add(texts[4990:]...)
	end, err := f.store.JournalEnd("j")
	f.must(err)
	if len(end) < 100 || len(end) > 2000 {
		t.Fatalf("the end has %d of 5000 entries", len(end))
	}
	for i, entry := range end {
		if want := texts[len(texts)-len(end)+i]; entry.Text != want {
			t.Fatalf("entry %d is %s, want %s", i, entry.Text, want)
		}
	}
}
