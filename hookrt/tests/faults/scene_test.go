package faults

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/hookrt/tests/rig/puppet"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/statefile"
)

var full = flag.Bool("full", false, "run the full counts, and not a quick sample")

func count(quick, all int) int {
	if *full {
		return all
	}
	return quick
}

const objective = "Make the test suite pass"

// A scene is one session that works on a goal.
type scene struct {
	*puppet.Session
	t     *testing.T
	w     *rig.World
	store statefile.Store
}

func newScene(t *testing.T) scene { return sceneIn(t, rig.New(t), objective) }

func sceneIn(t *testing.T, w *rig.World, goal string) scene {
	s := scene{puppet.Start(w, w.Project("shop")), t, w, statefile.Store{Dir: w.StateDir()}}
	s.holds(s.Type("manage", goal), "Goal started")
	return s
}

// eachSize runs a test on a state that fits one page of the disk, and on one that does not.
func eachSize(t *testing.T, test func(t *testing.T, goal string)) {
	t.Run("under a page", func(t *testing.T) { test(t, objective) })
	t.Run("over a page", func(t *testing.T) { test(t, objective+strings.Repeat(", and then the next", 400)) })
}

func (s scene) cmd(args ...string) *rig.Cmd { return s.w.HookmgrCmd(s.Dir, args...) }

func (s scene) manage(words ...string) *rig.Cmd {
	return s.cmd(append([]string{"manage", s.ID}, words...)...)
}

func (s scene) stop() *rig.Cmd { return s.Hook("Stop", `{"last_assistant_message":"Done."}`) }

// said is what an answer says to the model, and told what it shows the operator.
func said(answer string) string { return gjson.Get(answer, "hookSpecificOutput.additionalContext").Str }

func told(answer string) string {
	return gjson.Get(answer, "systemMessage").Str + gjson.Get(answer, "reason").Str
}

func (s scene) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s scene) holds(text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.t.Errorf("want %q in: %.1500s", part, text)
		}
	}
}

// refused checks that a command fails, acknowledges nothing, and names the cause.
func (s scene) refused(c *rig.Cmd, cause ...string) {
	s.t.Helper()
	got := c.Run()
	if got.Code != 1 || got.Stdout != "" {
		s.t.Errorf("want a refusal, got %.1500s", got)
	}
	s.holds(got.Stderr, cause...)
}

// letsGo checks that a hook that cannot do its work lets the session go on, and tells the operator why.
func (s scene) letsGo(c *rig.Cmd, cause ...string) {
	s.t.Helper()
	got := c.Run()
	if got.Code != 0 || said(got.Stdout) != "" || gjson.Get(got.Stdout, "decision").Exists() {
		s.t.Errorf("want the session let go, got %.1500s", got)
	}
	s.holds(told(got.Stdout), cause...)
}

// goesOn checks that a cycle with progress is followed by another, and returns the answers of its hooks.
func (s scene) goesOn() string {
	s.t.Helper()
	batch, stop := s.Work(), s.stop().Must()
	if said(stop) == "" {
		s.t.Errorf("the goal is not continued: %q", stop)
	}
	return batch + stop
}

// journal returns the texts of a journal's entries of one kind.
func (s scene) journal(name string, kind policy.EntryKind) (texts []string) {
	s.must(s.store.ReadJournal(name, func(e policy.Entry) {
		if e.Kind == kind {
			texts = append(texts, e.Text)
		}
	}))
	return texts
}

// sound checks that no file is torn or open to others.
func (s scene) sound() {
	s.t.Helper()
	s.State()
	if damaged := s.store.Damaged(); len(damaged) > 0 {
		s.t.Errorf("set aside as damaged: %v", damaged)
	}
	s.must(filepath.WalkDir(s.store.Dir, func(path string, entry fs.DirEntry, _ error) error {
		info, err := os.Lstat(path)
		if err != nil || entry.Type() == fs.ModeSymlink {
			return err
		}
		if mode := info.Mode(); mode != 0o600 && mode != fs.ModeDir|0o700 {
			s.t.Errorf("%s has the mode %v", path, mode)
		}
		if ext := filepath.Ext(path); ext == ".json" || ext == ".bak" {
			if text := s.w.ReadFile(path); text != "" && !gjson.Valid(text) {
				s.t.Errorf("%s is torn: %.200q", path, text)
			}
		}
		return nil
	}))
}
