package statefile

import (
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// save commits the session "s", which has nothing but a name.
func save(t *testing.T, st Store, name string, backup bool) {
	t.Helper()
	f, err := st.Open("s", true)
	must(t, err)
	defer f.Close()
	f.Session.Name, f.Session.Turn.Phase = name, turn.AtRest
	must(t, f.Save(map[bool]policy.Save{true: policy.Backup}[backup]))
}

func reopen(t *testing.T, st Store, id string) *File {
	t.Helper()
	f, err := st.Open(id, false)
	must(t, err)
	f.Close()
	return f
}

func TestAnUnchangedStateIsNotWritten(t *testing.T) {
	st := newStore(t)
	save(t, st, "shop", false)
	const file = Stamp(sessionsDir + "/s.json")
	must(t, st.SetStamp(file, noon))
	if save(t, st, "shop", false); !st.Stamped(file).Equal(noon) {
		t.Error("it was written")
	}
}

func TestDamageIsSetAsideAndTheBackupUsed(t *testing.T) {
	for text, cause := range map[string]string{
		`{"version":2,"id":"s"`:                 "not valid JSON",
		`[]`:                                    "not an object",
		`{"version":2,"id":"s","since":"noon"}`: "noon",
		`{"id":"s","turn":{"phase":"idle"}}`:    "no version",
		`{"version":2,"id":"t","turn":{"phase":"idle"}}`:   "another session's id",
		`{"version":2,"id":"s","turn":{"phase":"dozing"}}`: "no known phase",
	} {
		st := newStore(t)
		save(t, st, "backed up", true)
		save(t, st, "later", false)
		write(t, st.path(sessionsDir, "s.json"), text)
		if _, err := st.Peek("s"); err == nil || len(st.Damaged()) > 0 {
			t.Errorf("%s: a peek gave %v, and set aside %v", text, err, st.Damaged())
		}
		f := reopen(t, st, "s")
		if d := f.Damage; d == nil || !d.Restored || !strings.Contains(d.Cause, cause) || f.Session.Name != "backed up" || !f.Changed() {
			t.Fatalf("%s: got %q, damage %+v", text, f.Session.Name, d)
		}
		if !slices.Equal(st.Damaged(), []string{f.Damage.KeptAs}) || read(t, f.Damage.KeptAs) != text {
			t.Errorf("%s: kept as %v", text, st.Damaged())
		}
	}
}

func TestANewerStateIsNotTouched(t *testing.T) {
	for _, text := range []string{`{"version":3,"id":"s","turn":{"phase":"dozing"}}`, `{"id":7,"version":3}`} {
		st := newStore(t)
		write(t, st.path(sessionsDir, "s.json"), text)
		if _, err := st.Open("s", true); !errors.Is(err, ErrNewer) || read(t, st.path(sessionsDir, "s.json")) != text {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestAFailedCommitLeavesTheBackupBehindIt(t *testing.T) {
	st := newStore(t)
	save(t, st, "acknowledged", true)
	must(t, os.MkdirAll(st.path(sessionsDir, "s.json.tmp/in the way"), folderMode))
	f := reopen(t, st, "s")
	f.Session.Name = strings.Repeat("refused", pageSize)
	wantError(t, f.Save(policy.Durable), "s.json.tmp")
	must(t, os.Remove(st.path(sessionsDir, "s.json")))
	if name := reopen(t, st, "s").Session.Name; name != "acknowledged" {
		t.Errorf("restored %.20q", name)
	}
}

func TestIDs(t *testing.T) {
	st := newStore(t)
	for _, name := range []string{"a.json", "a.bak", "b.bak", "c.json", "d.json.tmp", "e.damaged-1", "._a.json", "a copy.json"} {
		write(t, st.path(sessionsDir, name), "")
	}
	if ids, err := st.IDs(); err != nil || !slices.Equal(ids, []string{"a", "b", "c"}) {
		t.Errorf("got %q, %v", ids, err)
	}
}

func TestRemoveLeavesNothingToComeBackFrom(t *testing.T) {
	st := newStore(t)
	save(t, st, "shop", true)
	f := reopen(t, st, "s")
	must(t, st.LinkClient(f.Session))
	must(t, f.Save(policy.Forget))
	_, linked := st.Client(f.Session.Client.Process)
	if _, err := st.Open("s", false); !errors.Is(err, ErrUnknown) || linked || exists(st.Bell("s")) {
		t.Errorf("open: %v, linked: %v, bell: %v", err, linked, exists(st.Bell("s")))
	}
}

func TestALockHasOneHolderWhileItsFileComesAndGoes(t *testing.T) {
	path := newStore(t).Bell("s")
	var holders, turns, shared atomic.Int32
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			for turns.Load() < 2000 {
				l, err := lock(path, false)
				if err != nil {
					continue
				}
				turns.Add(1)
				if alone := holders.Add(1) == 1; !exists(path) || !alone {
					shared.Add(1)
				}
				holders.Add(-1)
				_ = os.Remove(path)
				closeQuietly(l)
			}
		})
	}
	if all.Wait(); shared.Load() > 0 {
		t.Errorf("%d holders were not alone, or held a removed file", shared.Load())
	}
}
