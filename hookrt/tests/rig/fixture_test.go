package rig_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

const testdata = "../../../testdata"

// A recording is a world that saves what its client writes as fixtures.
type recording struct {
	*rig.World
	t     *testing.T
	hooks *rig.HookLog
}

func newRecording(t *testing.T, opts ...rig.Option) recording {
	w := rig.New(t, opts...)
	return recording{w, t, w.LogHooks(
		"SessionStart", "UserPromptSubmit", "UserPromptExpansion", "PreToolUse", "PostToolBatch",
		"PermissionRequest", "Notification", "Stop", "StopFailure", "SubagentStart", "SubagentStop",
		"PreCompact", "PostCompact", "CwdChanged", "FileChanged", "SessionEnd")}
}

// begin opens a session and starts its first turn.
func (r recording) begin(script rig.Script, opts ...rig.ClientOption) *rig.Session {
	r.API.Script(script)
	s := r.Open(r.Project("shop"), opts...)
	s.Submit("run the tests")
	return s
}

// payload saves the event's first payload.
func (r recording) payload(event, name string) { r.savePayload(name, r.hooks.Wait(event, 1)) }

func (r recording) savePayload(name string, payload gjson.Result) {
	r.WriteFile(filepath.Join(testdata, "payloads", name+".json"), r.relocate(payload.Get("@pretty").Raw))
}

// transcript saves the session's transcript once it contains last.
func (r recording) transcript(s *rig.Session, name, last string) {
	s.WaitTranscript(last)
	var kept strings.Builder
	for line := range strings.Lines(r.ReadFile(s.Transcript())) {
		if strings.HasSuffix(line, "\n") {
			kept.WriteString(r.trim(line))
		}
	}
	r.WriteFile(filepath.Join(testdata, "transcripts", name+".jsonl"), r.relocate(kept.String()))
}

var (
	jsonString      = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	notAlphanumeric = regexp.MustCompile(`[^A-Za-z0-9]`)
)

// trim keeps a record's kind and place, and cuts the client's prompts, tool
// descriptions and notes on the machine.
func (r recording) trim(record string) string {
	record = r.replace(record, "shape", "{}")
	record = r.replace(record, "rendered", "[]")
	if kind := gjson.Get(record, "attachment.type"); !strings.HasPrefix(kind.Str, "hook_") {
		record = r.replace(record, "attachment", `{"type":`+kind.Raw+`}`)
	}
	return jsonString.ReplaceAllStringFunc(record, func(text string) string {
		if len(text) > 300 || strings.Contains(text, "<system-reminder>") {
			return `"[cut]"`
		}
		return text
	})
}

// replace changes a field only where the record has it.
func (r recording) replace(record, field, value string) string {
	if !gjson.Get(record, field).Exists() {
		return record
	}
	record, err := sjson.SetRaw(record, field, value)
	if err != nil {
		r.t.Fatal(err)
	}
	return record
}

// relocate moves the world to /home/dev, also in the folder names that the client makes from paths.
func (r recording) relocate(text string) string {
	return strings.NewReplacer(
		r.Home, "/home/dev",
		r.Root, "/home/dev/.rig",
		notAlphanumeric.ReplaceAllString(r.Home, "-"), "-home-dev",
	).Replace(text)
}
