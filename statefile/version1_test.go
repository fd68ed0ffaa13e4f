package statefile

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
)

var update = flag.Bool("update", false, "rewrite the session that testdata/state/v1 opens as")

// The fixture is a state folder as format 1 stored it, with a value in every field.
func TestVersion1OpensWhole(t *testing.T) {
	const id, receiptID, migrated = "ef36d4d8-aa9c-4f6e-8375-a2a9f31ccdcf", "m-1a2b3c4d", "../testdata/state/v2/session.json"
	st := newStore(t)
	must(t, os.CopyFS(st.Dir, os.DirFS("../testdata/state/v1")))

	f := reopen(t, st, id)
	if *update {
		write(t, migrated, gjson.GetBytes(encode(f.Session), "@pretty").Raw)
	}
	whole(t, migrated, f.Session)
	var current policy.Session
	must(t, decode([]byte(read(t, migrated)), &current))
	whole(t, migrated, &current)

	c, err := st.Config()
	must(t, err)
	whole(t, st.ConfigPath(), &configFile{1, c})

	receipt, _, err := st.Receipt(receiptID)
	must(t, err)
	whole(t, st.path(receiptsDir, receiptID+stateSuffix), &receipt)

	var entry policy.Entry
	must(t, st.ReadJournal(f.Session.Journal(), func(e policy.Entry) { entry = e }))
	whole(t, st.path(journalDir, f.Session.Journal()+journalSuffix), &entry)

	about, err := st.Journals()
	must(t, err)
	whole(t, st.path(journalDir, f.Session.Journal()+aboutSuffix), &about[0])
}

func TestVersion1HoldsReadAsTheyDid(t *testing.T) {
	for kind, why := range map[string]string{
		"retry":      "the API failed (server_error: 529 (Overloaded))",
		"limit":      "a usage limit lasts until 23:00",
		"backoff":    "the last cycles did nothing new",
		"blocked":    "the agent is blocked: no key",
		"background": "background work is running (make)",
		"floor":      "the turn was interrupted, so the operator has the floor",
		"rollover":   "a fresh session is taking the goal over",
	} {
		const now, due = "2026-03-01T22:55:00Z", "2026-03-01T23:00:00Z"
		line := fmt.Sprintf(`{"version":1,"id":"s","turn":{"phase":"idle"},"goal":{"objective":"x","standing":"active",`+
			`"hold":{"kind":%q,"why":%q,"since":%q,"due":%q,"stated":%t},"launch":{"kind":%[1]q,"nonce":"n","at":%[3]q}}}`, kind, why, now, due, kind == "limit")
		var s policy.Session
		must(t, migrateVersion1(fmt.Appendf(nil, "%-4095s\nthe rest of a longer line", line), &s))
		view := wording.ViewOf(&s, nil, time.Date(2026, 3, 1, 22, 55, 0, 0, time.UTC))
		if view.Reason != why || view.NextDue.Format(time.RFC3339) != due || s.Validate() != nil {
			t.Errorf("%s: got %q, due at %s", kind, view.Reason, view.NextDue)
		}
	}
}

// whole checks that a value holds all that its file does.
func whole[T any](t *testing.T, path string, value *T) {
	t.Helper()
	if got := gjson.ParseBytes(encode(value)); !reflect.DeepEqual(got.Value(), gjson.Parse(read(t, path)).Value()) {
		t.Errorf("%s differs from %s", path, got)
	}
}
