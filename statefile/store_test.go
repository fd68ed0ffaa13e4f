package statefile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/caller"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func newStore(t *testing.T) Store { return Store{Dir: filepath.Join(t.TempDir(), "state")} }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("want an error with %q, got %v", part, err)
		}
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, writeFile(path, os.O_TRUNC, []byte(text), false))
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func TestLocate(t *testing.T) {
	for _, c := range []struct{ own, xdg, home, want, cause string }{
		{own: "/srv/state/", xdg: "/xdg", home: "/home/dev", want: "/srv/state"},
		{xdg: "/xdg", home: "/home/dev", want: "/xdg/hookmgr"},
		{xdg: "relative", home: "/home/dev", want: "/home/dev/.local/state/hookmgr"},
		{own: "~/state", home: "/home/dev", cause: "must be an absolute path"},
		{cause: "HOME is not set"},
	} {
		env := map[string]string{"HOOKMGR_HOME": c.own, "XDG_STATE_HOME": c.xdg, "HOME": c.home}
		st, err := Locate(func(name string) string { return env[name] })
		if c.cause != "" {
			wantError(t, err, c.cause)
		} else if st.Dir != c.want {
			t.Errorf("%v: got %q, %v", env, st.Dir, err)
		}
	}
}

func TestAnIDCannotLeaveItsFolder(t *testing.T) {
	st := newStore(t)
	for _, id := range []string{"", ".", "..", "../config", "a/b", "a.bak", "a\x00", "größe", strings.Repeat("a", 129)} {
		_, err := st.Open(id, true)
		wantError(t, err, "not a session id")
		if _, found, err := st.Receipt(id); found || err != nil {
			t.Errorf("receipt %q: %v, %v", id, found, err)
		}
	}
	if exists(st.Dir) {
		t.Error("the state folder was made")
	}
}

func TestStamps(t *testing.T) {
	st := newStore(t)
	if at := st.Stamped(TickStamp); at != nil {
		t.Errorf("never set, and yet %v", at)
	}
	for _, want := range []time.Time{noon, noon.Add(-time.Hour)} {
		must(t, st.SetStamp(TickStamp, want))
		if at := st.Stamped(TickStamp); at == nil || !at.Equal(want) {
			t.Errorf("got %v, want %v", at, want)
		}
	}
}

func TestAClientLinksToItsLatestSession(t *testing.T) {
	st, process := newStore(t), caller.Process{PID: 7, Start: "12.ab-cd"}
	for _, want := range []caller.Link{{Session: "one", Wiring: caller.Wiring{Direct: true, Socket: true}}, {Session: "two", Wiring: caller.Wiring{Socket: true}}, {Session: "two", Wiring: caller.Wiring{Socket: true}}} {
		must(t, st.LinkClient(&policy.Session{ID: want.Session, Client: caller.Client{Process: process, Wiring: want.Wiring}}))
		if got, known := st.Client(process); !known || got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	if _, known := st.Client(caller.Process{PID: 7, Start: "13.ab-cd"}); known {
		t.Error("a later process with the same pid is known")
	}
}
