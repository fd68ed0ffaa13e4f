package faults

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/grammar"
)

// Inputs here are endless, or far larger than the cap on memory, so only a refusal that comes before
// the input is taken in can pass.
const (
	memoryCap = 200 << 20
	vast      = 8 << 30
)

// capped runs hookmgr with a cap on its memory. Input is a shell command that feeds it.
func (s scene) capped(input string, args ...string) *rig.Cmd {
	script := fmt.Sprintf(`%s | (ulimit -d %d && exec "$@")`, input, memoryCap>>10)
	return s.w.Command(s.Dir, "sh", append([]string{"-c", script, "sh", s.w.Binary()}, args...)...)
}

func (s scene) cappedHook(input string) *rig.Cmd { return s.capped(input, "hook").Env(s.Env()...) }

// grow makes a file longer without using the disk.
func (s scene) grow(path string, size int64) { s.must(os.Truncate(path, size)) }

func TestTextLimit(t *testing.T) {
	s := newScene(t)
	for _, args := range [][]string{{"manage", s.ID, "set", "-"}, {"manage", s.ID, "rules", "set", "-"}, {"manage", s.ID, "-"}, {"send", s.ID}, {"ask", s.ID}} {
		s.refused(s.capped("yes", args...), "limit of 256 KiB")
	}
	s.w.WriteFile(s.Dir+"/rules.md", "")
	s.grow(s.Dir+"/rules.md", vast)
	s.refused(s.capped("true", "manage", s.ID, "rules from rules.md"), "rules.md", "limit of 256 KiB")
	s.holds(told(s.Type("manage", strings.Repeat("x", grammar.MaxText+1))), "limit of 256 KiB")

	s.capped("cat", "send", s.ID).Stdin(strings.Repeat("x", grammar.MaxText)).Must()
	s.manage("set", "-").Stdin(strings.Repeat("x", grammar.MaxText-100)).Must()
	s.refused(s.manage("add", strings.Repeat("y", 100)), "limit of 256 KiB")
}

func TestPendingLimit(t *testing.T) {
	s := newScene(t)
	s.cmd("send", s.ID, "the first").Must()
	file, err := s.store.Open(s.ID, false)
	s.must(err)
	for mail := &file.Session.Mail; len(mail.Items) < 999; {
		m := mail.Items[0]
		m.ID = fmt.Sprintf("m-%08x", len(mail.Items))
		mail.Items = append(mail.Items, m)
	}
	s.must(file.Save(policy.Backup))
	file.Close()

	s.capped("true", "send", s.ID, "the last that fits").Must()
	s.refused(s.capped("true", "send", s.ID, "one more"), "full", "1000 items")
	s.refused(s.capped("true", "manage", s.ID, "do one more thing"), "full", "1000 items")
	if items := s.State().Mail.Items; len(items) != 1000 || items[999].Text != "the last that fits" {
		t.Errorf("%d items are pending", len(items))
	}
	s.holds(s.capped("true", "manage", s.ID, "off").Must(), "Goal ended")
}

func TestPayloadLimit(t *testing.T) {
	s := newScene(t)
	s.letsGo(s.cappedHook("yes"), "limit of 64 MiB")

	large := s.Payload("PostToolBatch", `{"tool_calls":[{"tool_name":"Bash","tool_response":"`+strings.Repeat("x", 63<<20)+`"}]}`)
	if got := s.cappedHook("cat").Stdin(large).Run(); got != (rig.Result{}) || s.State().Goal.Evidence.Cycle.NewResults != 1 {
		t.Errorf("a payload under the limit: %.500s", got)
	}
	if got := s.cappedHook("cat").Stdin(`{"a":` + strings.Repeat("[", 100_000)).Run(); got.Code != 0 || told(got.Stdout) == "" {
		t.Errorf("a payload that nests deeply and never closes: %.500s", got)
	}
}

func TestAnOverlongTranscriptLineIsSkipped(t *testing.T) {
	s := newScene(t)
	s.grow(s.Transcript, 2*memoryCap)
	s.Append("", `{"type":"assistant","message":{"usage":{"input_tokens":1234}}}`)
	s.holds(s.cappedHook("cat").Stdin(s.Payload("Stop", "{}")).Must(), "additionalContext")
	if tokens := s.State().Context.Tokens; tokens == nil || *tokens != 1234 {
		t.Errorf("the line after it is not read: %v", s.journal(s.ID, policy.EntryFault))
	}
}

func TestSettingsLimit(t *testing.T) {
	s := newScene(t)
	s.grow(s.w.UserSettings(), vast)
	s.refused(s.capped("true", "install", "--user"), "settings.json", "limit of 16 MiB")
	s.holds(s.cappedHook("cat").Stdin(s.Payload("Stop", "{}")).Must(), "additionalContext")
}
