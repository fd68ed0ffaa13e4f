package faults

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

func TestADamagedStateIsSetAsideAndRestored(t *testing.T) {
	for name, damage := range map[string]func(string) string{
		"cut short":  func(text string) string { return text[:100] },
		"zeros":      func(text string) string { return strings.Repeat("\x00", len(text)) },
		"wrong type": func(text string) string { return strings.Replace(text, `"standing":"active"`, `"standing":1`, 1) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.manage("update the changelog").Must()
			damaged := damage(s.w.ReadFile(s.StatePath()))
			s.w.WriteFile(s.StatePath(), damaged)

			answer, kept := s.stop().Must(), s.store.Damaged()
			if len(kept) != 1 || s.w.ReadFile(kept[0]) != damaged {
				t.Fatalf("the damaged file is not kept as it was: %v", kept)
			}
			s.holds(told(answer), "damaged", kept[0], "restored")
			s.holds(said(answer), "update the changelog")
		})
	}
}

func TestDamageToBothCopiesIsReported(t *testing.T) {
	for name, meet := range map[string]func(scene) string{
		"hook":   func(s scene) string { return told(s.stop().Must()) },
		"tick":   func(s scene) string { return s.cmd("tick").Run().Stderr },
		"status": func(s scene) string { return s.cmd("status").Run().Stderr },
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.w.WriteFile(s.StatePath(), "{")
			s.w.WriteFile(strings.TrimSuffix(s.StatePath(), ".json")+".bak", "{")
			s.holds(meet(s), "damaged", "kept as "+s.store.Damaged()[0])
			s.holds(s.Type("manage", objective), "Goal started")
		})
	}
}

func TestADeletedStateComesBack(t *testing.T) {
	s := newScene(t)
	for _, next := range []*rig.Cmd{s.cmd("tick"), s.manage("now"), s.stop()} {
		s.must(os.Remove(s.StatePath()))
		if next.Must(); s.State().Goal.Objective.Text != objective {
			t.Errorf("the goal is %+v", s.State().Goal)
		}
	}
	s.manage("off").Must()
	s.must(os.Remove(s.StatePath()))
	if answer := s.stop().Must(); answer != "" || s.State().Goal != nil {
		t.Errorf("a goal that was ended came back: %s", answer)
	}
	s.sound()
}

func TestADeletedStateFolderStartsOver(t *testing.T) {
	s := newScene(t)
	s.must(os.RemoveAll(s.store.Dir))
	if got := s.stop().Run(); got != (rig.Result{}) {
		t.Error(got)
	}
	s.holds(s.Type("manage", objective), "Goal started", "no doorbell")
	s.sound()
}

func TestANewerStateIsLeftAlone(t *testing.T) {
	s := newScene(t)
	newer := fmt.Sprintf(`{"id":%q,"goal":["of another shape"],"version":3}`, s.ID)
	s.w.WriteFile(s.StatePath(), newer)
	const cause = "written by a newer hookmgr"
	s.letsGo(s.stop(), cause, s.StatePath())
	s.letsGo(s.Hook("SessionEnd", "{}"), cause)
	s.refused(s.manage("off"), cause)
	s.refused(s.cmd("tick"), cause)
	if s.w.ReadFile(s.StatePath()) != newer || len(s.store.Damaged()) > 0 {
		t.Error("the file was touched")
	}
}

func TestTheGoalGoesOnWithoutItsTranscript(t *testing.T) {
	for cause, put := range map[string]func(path string) error{
		"does not exist":        func(string) error { return nil },
		"is not a regular file": func(path string) error { return syscall.Mkfifo(path, 0o600) },
		"is a symbolic link":    func(path string) error { return os.Symlink(os.DevNull, path) },
	} {
		t.Run(cause, func(t *testing.T) {
			s := newScene(t)
			s.must(os.Remove(s.Transcript))
			s.must(put(s.Transcript))
			s.holds(s.goesOn(), s.Transcript+" "+cause)
			if again := s.goesOn(); strings.Contains(again, cause) {
				t.Errorf("told twice: %s", again)
			}
		})
	}
}

func TestBadPayloadsChangeNothing(t *testing.T) {
	s := newScene(t)
	before := s.w.ReadFile(s.StatePath())
	for cause, payload := range map[string]string{
		"is empty":                      "",
		"not a valid JSON object":       s.Payload("Stop", "{}")[:50],
		`does not handle the event "Xy`: s.Payload("Xy", "{}"),
		"no session_id":                 `{"hook_event_name":"Stop"}`,
		"not a session id":              `{"hook_event_name":"Stop","session_id":"../config"}`,
	} {
		s.letsGo(s.cmd("hook").Stdin(payload), cause)
		if got := s.cmd("hook", "--wake").Stdin(payload).Run(); got.Code != 0 || !strings.Contains(got.Stderr, cause) {
			t.Errorf("a wake entry: %s", got)
		}
	}
	s.refused(s.cmd("hook", "--wkae"), "--wkae")
	s.letsGo(s.stop().Env("HOME="), "HOME is not set")
	if s.w.ReadFile(s.StatePath()) != before {
		t.Error("the state changed")
	}
	s.sound()
}

func TestAHookFinishesWhenNobodyReadsItsAnswer(t *testing.T) {
	s := newScene(t)
	s.cmd("config", "alert-command", "cat >>alerts").Must()
	reader, writer, err := os.Pipe()
	s.must(err)
	s.must(reader.Close())
	defer func() { s.must(writer.Close()) }()
	cmd := s.hookProcess("Stop", `{"last_assistant_message":"BLOCKED: no database"}`)
	cmd.Stdout, cmd.Stderr = writer, writer
	if err := cmd.Run(); err != nil {
		t.Errorf("with a broken pipe: %v", err)
	}
	s.holds(s.w.ReadFile(s.w.Home+"/alerts"), "no database")

	s.manage("now").Must()
	s.w.Command(s.Dir, "sh", "-c", `exec "$0" hook >&- 2>&-`, s.w.Binary()).Env(s.Env()...).Stdin(s.Payload("Stop", "{}")).Must()
	s.goesOn()
	s.sound()
}

func TestFilesArePrivateWhateverTheUmask(t *testing.T) {
	w := rig.New(t)
	defer syscall.Umask(syscall.Umask(0))
	s := sceneIn(t, w, objective)
	s.cmd("config", "alert-command", "false").Must()
	s.manage("update the changelog").Must()
	s.manage("set", "something else").Must()
	s.Client.Kill()
	s.cmd("tick").Must()
	s.sound()
}
