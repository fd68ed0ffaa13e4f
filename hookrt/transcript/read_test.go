package transcript

import (
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/record"
)

var fixtures = []string{"turn", "esc", "queued-command", "usage-limit", "auto-compaction"}

// sameInDeltas writes content in pieces that end at the cuts, and reads after each.
func sameInDeltas(t failer, path, content string, cuts []int) {
	t.Helper()
	var pieces []record.Record
	var cursor record.Cursor
	write(t, path, "")
	from := 0
	for _, cut := range append(slices.Sorted(slices.Values(cuts)), len(content)) {
		appendTo(t, path, content[from:cut])
		records, scan := readAll(path, &cursor)
		if scan.Fault != "" {
			t.Fatal(scan.Fault)
		}
		pieces, cursor, from = append(pieces, records...), scan.Cursor, cut
	}
	whole, scan := readAll(path, &record.Cursor{})
	if !reflect.DeepEqual(pieces, whole) || cursor != scan.Cursor {
		t.Fatal("in deltas: ", outline(pieces), cursor, "\nwhole: ", outline(whole), scan.Cursor)
	}
	if want := int64(strings.LastIndexByte(content, '\n') + 1); cursor.Offset != want {
		t.Fatal("the cursor is at ", cursor.Offset, ", and the last whole line ends at ", want)
	}
}

func TestAnySplitIntoDeltasReadsAsTheWhole(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		must(t, seed.Set("1"))
	}
	parts := []string{final(strings.Repeat("ü", chunkSize)), result(strings.Repeat("x", chunkSize-150)), "torn"}
	for _, name := range fixtures {
		parts = append(parts, fixture(t, name))
	}
	path := filepath.Join(t.TempDir(), "t.jsonl")
	rapid.Check(t, func(t *rapid.T) {
		content := strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 1, 4).Draw(t, "parts"), "")
		sameInDeltas(t, path, content, rapid.SliceOfN(rapid.IntRange(0, len(content)), 0, 12).Draw(t, "cuts"))
	})
}

func FuzzRead(f *testing.F) {
	for _, name := range fixtures {
		for line := range strings.Lines(fixture(f, name)) {
			if _, meant := parse(line, new(digest.Digest)); meant {
				f.Add(line+prompt("<task-notification>[hookmgr m-0a1b2c3d]"), uint(len(line)/2))
			}
		}
	}
	path := filepath.Join(f.TempDir(), "t.jsonl")
	f.Fuzz(func(t *testing.T, content string, cut uint) {
		sameInDeltas(t, path, content, []int{int(cut % uint(len(content)+1))})
		records, _ := readAll(path, nil)
		for _, r := range records {
			if r.Tokens < 0 || r.Context != nil && *r.Context <= 0 || slices.ContainsFunc(r.Marks, func(id string) bool { return !mail.IsID(id) }) {
				t.Errorf("got %+v", r)
			}
		}
		if s, ok := describe(path, "/"); ok && strings.ContainsAny(s.Title+s.FirstPrompt, "\n\x1b") {
			t.Errorf("got %+v", s)
		}
	})
}

func TestLongLines(t *testing.T) {
	const frame = len(`{"type":"assistant","message":{"id":"msg_1","stop_reason":"end_turn","content":[{"type":"text","text":""}]}}` + "\n")
	for size, want := range map[int]string{
		chunkSize - 1: "answer+final ", chunkSize: "answer+final ", chunkSize + 1: "answer+final ", 5 * chunkSize: "answer+final ", maxLine + 1: "",
	} {
		path := write(t, filepath.Join(t.TempDir(), "t.jsonl"), prompt("before"))
		appendTo(t, path, strings.Replace(final(""), `""`, `"`+strings.Repeat("x", size-frame)+`"`, 1))
		appendTo(t, path, result("after"))
		records, _ := readAll(path, &record.Cursor{})
		if got := outline(records); got != "prompt+typed "+want+"result" {
			t.Errorf("with a line of %d bytes, got %q", size, got)
		} else if want != "" && records[1].Text != strings.Repeat("x", min(size-frame, maxText)) {
			t.Errorf("a line of %d bytes keeps %d", size, len(records[1].Text))
		}
	}
}

func TestFirstLookReadsBackToTheLastAnswer(t *testing.T) {
	content := prompt("far away") + result(strings.Repeat("x", farEnd)) + final("near") + result(strings.Repeat("x", nearEnd))
	records, scan := readAll(write(t, filepath.Join(t.TempDir(), "t.jsonl"), content+`{"type":"us`), nil)
	if got := outline(records); got != "answer+final result" || scan.Cursor.Offset != int64(len(content)) {
		t.Errorf("got %q and offset %d of %d", got, scan.Cursor.Offset, len(content))
	}
}

func TestCursorHoldsOnlyInItsOwnFile(t *testing.T) {
	for fault, damage := range map[string]func(path string) error{
		"was replaced":          func(path string) error { return os.Rename(write(t, path+".new", prompt("one")+final("x")), path) },
		"was truncated":         func(path string) error { return os.Truncate(path, 5) },
		"was rewritten":         func(path string) error { return os.WriteFile(path, []byte(prompt("two")+final("x")), 0o600) },
		"no such file":          os.Remove,
		"is a symbolic link":    func(path string) error { must(t, os.Rename(path, path+".real")); return os.Symlink(path+".real", path) },
		"is not a regular file": func(path string) error { must(t, os.Remove(path)); return syscall.Mkfifo(path, 0o600) },
	} {
		path := write(t, filepath.Join(t.TempDir(), "t.jsonl"), prompt("one"))
		_, before := readAll(path, nil)
		must(t, damage(path))
		if records, scan := readAll(path, &before.Cursor); len(records) > 0 || !strings.Contains(scan.Fault, fault) {
			t.Errorf("got %q and the fault %q, want %q alone", outline(records), scan.Fault, fault)
		}
	}
}

func TestTranscriptThatIsNotThereYetIsReadFromItsStart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.jsonl")
	_, before := readAll(path, nil)
	records, _ := readAll(write(t, path, prompt("one")), &before.Cursor)
	if got := outline(records); before.Fault != "" || got != "prompt+typed" {
		t.Errorf("got the fault %q, and then %q", before.Fault, got)
	}
}
