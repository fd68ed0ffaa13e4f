package statefile

import (
	"os"
	"reflect"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/policy"
)

// The fixture is a state folder as version 1 wrote it. A new field is added to it. Any other change
// that it needs would strand a running goal at an upgrade, and calls for a new Version.
func TestVersion1OpensWhole(t *testing.T) {
	const id, receiptID = "ef36d4d8-aa9c-4f6e-8375-a2a9f31ccdcf", "m-1a2b3c4d"
	st := newStore(t)
	must(t, os.CopyFS(st.Dir, os.DirFS("../testdata/state/v1")))

	f := reopen(t, st, id)
	whole(t, st.path(sessionsDir, id+stateSuffix), f.Session)

	config, err := st.Config()
	must(t, err)
	whole(t, st.ConfigPath(), &configFile{1, config})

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

// whole checks that a value holds all that its file does, and that the file fills every field.
func whole[T any](t *testing.T, path string, value *T) {
	t.Helper()
	got := gjson.ParseBytes(encode(value))
	if !reflect.DeepEqual(got.Value(), gjson.Parse(read(t, path)).Value()) {
		t.Errorf("%s opens as %s", path, got)
	}
	filled(t, reflect.TypeFor[T]().Name(), reflect.ValueOf(value))
}

func filled(t *testing.T, name string, v reflect.Value) {
	switch {
	case v.IsZero():
		t.Errorf("testdata/state/v1 has no value for %s", name)
	case v.Kind() == reflect.Pointer:
		filled(t, name, v.Elem())
	case v.Kind() == reflect.Slice:
		filled(t, name, v.Index(0))
	case v.Kind() == reflect.Struct && v.Type() != reflect.TypeFor[time.Time]():
		for field, value := range v.Fields() {
			filled(t, name+"."+field.Name, value)
		}
	}
}
