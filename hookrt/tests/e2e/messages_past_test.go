package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/hookrt/transcript"
)

func TestMessagesPastFindsTheClientsOwnFolders(t *testing.T) {
	w := newMailWorld(t)
	link := filepath.Join(w.Home, "link")
	if err := os.Symlink(w.dir, link); err != nil {
		t.Fatal(err)
	}
	long := strings.Repeat("long-é/", 35)
	// The first two names, and the last two, give the same transcript folder up to the client's hash.
	dirs := []string{w.Project("a.b größe 😀"), w.Project("a_b-gr__e___"), link, w.Project(long + "x"), w.Project(long + "y")}
	ids := make([]string, len(dirs))
	for i, dir := range dirs {
		s := w.Open(dir, rig.Args("--name", "Title of "+filepath.Base(dir)))
		w.turn(s, "a prompt with password=hunter2hunter2", "Done.")
		s.Exit()
		ids[i] = s.ID()
	}
	w.Print(w.dir, "not interactive").Must()
	empty := w.Open(w.dir)
	empty.Submit("/manage help")
	empty.WaitScreen("until")
	empty.Exit()

	for i, dir := range dirs {
		past, err := transcript.Past(filepath.Join(w.Home, ".claude"), dir)
		if err != nil || len(past) != 1 {
			t.Fatalf("%s has %+v (%v), want one session", dir, past, err)
		}
		got := past[0]
		if got.ID != ids[i] || got.Title != "Title of "+filepath.Base(dir) || got.FirstPrompt != "a prompt with password=[redacted]" ||
			got.Started.IsZero() || got.Ended.Before(got.Started) {
			t.Errorf("%s has %+v, want session %s", dir, got, ids[i])
		}
	}
}
