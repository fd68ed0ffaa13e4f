package wire

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// recorded returns the recorded payloads by name.
func recorded(t testing.TB) map[string]string {
	paths, _ := filepath.Glob("../../testdata/payloads/*.json")
	payloads := map[string]string{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		payloads[strings.TrimSuffix(filepath.Base(path), ".json")] = string(data)
	}
	return payloads
}

func parse(t *testing.T, event policy.HookName, fields string) policy.Hook {
	t.Helper()
	h, err := Parse(`{"session_id":"s","hook_event_name":"` + string(event) + `",` + fields + "}")
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func TestRecordedPayloads(t *testing.T) {
	// Each field is checked against its key, so that recording anew changes nothing here.
	payloads := recorded(t)
	for name, keys := range map[string]struct{ reason, text, subject string }{
		"SessionStart":            {reason: "source"},
		"SessionStart-compact":    {reason: "source"},
		"SessionEnd":              {reason: "reason"},
		"UserPromptSubmit":        {text: "prompt"},
		"UserPromptExpansion":     {text: "command_args"},
		"PreToolUse":              {subject: "tool_input.command"},
		"PostToolBatch":           {subject: "tool_calls.0.tool_input.command"},
		"PermissionRequest":       {subject: "tool_input.command"},
		"Notification":            {reason: "notification_type", text: "message"},
		"Stop":                    {text: "last_assistant_message"},
		"Stop-background-task":    {text: "last_assistant_message"},
		"StopFailure-529":         {reason: "error", text: "last_assistant_message"},
		"StopFailure-usage-limit": {reason: "error", text: "last_assistant_message"},
		"SubagentStart":           {},
		"SubagentStop":            {text: "last_assistant_message"},
		"CwdChanged":              {},
		"FileChanged":             {},
	} {
		got, err := Parse(payloads[name])
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		raw := gjson.Parse(payloads[name])
		event, _, _ := strings.Cut(name, "-")
		want := policy.Hook{
			Name: policy.HookName(event), SessionID: raw.Get("session_id").Str, Transcript: raw.Get("transcript_path").Str,
			Cwd: raw.Get("cwd").Str, Model: raw.Get("model").Str, Mode: caller.Mode(raw.Get("permission_mode").Str),
			Agent: raw.Get("agent_id").Str, AgentTranscript: raw.Get("agent_transcript_path").Str,
			Command: raw.Get("command_name").Str, Reason: raw.Get(keys.reason).Str, Text: raw.Get(keys.text).Str,
		}
		if size := raw.Get("context_window.context_window_size"); size.Exists() {
			want.Window = new(size.Int())
		}
		for _, task := range raw.Get("background_tasks").Array() {
			want.Background = append(want.Background, turn.Task{ID: task.Get("id").Str, What: task.Get("description").Str})
		}
		if keys.subject != "" && len(got.Calls) > 0 {
			want.Calls = []turn.Call{{Tool: "Bash", Subject: raw.Get(keys.subject).Str, Input: raw.Get(strings.TrimSuffix(keys.subject, ".command")).Raw, Outcome: got.Calls[0].Outcome}}
		}
		if rule := raw.Get("permission_suggestions.0.rules.0.ruleContent"); rule.Exists() {
			want.Rules = []string{"Bash(" + rule.Str + ")"}
		}
		missing := keys.reason != "" && got.Reason == "" || keys.text != "" && got.Text == "" || keys.subject != "" && got.Calls == nil
		if missing || !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, want)
		}
	}
}

func TestOnlyTopLevelKeysCount(t *testing.T) {
	h := parse(t, policy.PostToolBatch, `"tool_calls":[{"tool_name":"Read","tool_response":{"session_id":"t","tool_name":"Write","agent_id":"a"}}]`)
	if h.SessionID != "s" || h.Agent != "" || len(h.Calls) != 1 || h.Calls[0].Tool != "Read" {
		t.Errorf("got %+v", h)
	}
}

func TestFieldsThatTheRecordingsLack(t *testing.T) {
	if h := parse(t, policy.CwdChanged, `"new_cwd":"/new","cwd":"/old"`); h.Cwd != "/new" {
		t.Errorf("cwd: %q", h.Cwd)
	}
	if h := parse(t, policy.Elicitation, `"mcp_server_name":"tracker","message":"Which project?","mode":"form"`); h.Text != "Which project?" || h.Mode != "" {
		t.Errorf("elicitation: %+v", h)
	}
	if h := parse(t, policy.Stop, `"session_crons":[{"prompt":"check the build"}]`); !reflect.DeepEqual(h.Scheduled, []string{"check the build"}) {
		t.Errorf("scheduled: %q", h.Scheduled)
	}
	for _, size := range []string{"0", "-1", "1e30", "null"} {
		if h := parse(t, policy.Stop, `"context_window":{"context_window_size":`+size+"}"); h.Window != nil {
			t.Errorf("a window of %s is %d", size, *h.Window)
		}
	}
}

func TestWhatACallIsAbout(t *testing.T) {
	for _, c := range []struct{ tool, input, subject, path string }{
		{"Write", `{"content":"x","file_path":"/a"}`, "/a", "/a"},
		{"NotebookEdit", `{"notebook_path":"/a"}`, "/a", "/a"},
		{"Read", `{"file_path":"/a"}`, "/a", ""},
		{"Skill", `{"skill":"manage","args":"off"}`, "manage", ""},
		{"AskUserQuestion", `{"questions":[{"question":"Why?"},{"question":"How?"}]}`, "Why? How?", ""},
	} {
		if got := callOf(c.tool, gjson.Parse(c.input)); got.Subject != c.subject || got.Path != c.path {
			t.Errorf("%s %s: got %+v", c.tool, c.input, got)
		}
	}
}

func TestCallsThatDoTheSameHaveOneDigest(t *testing.T) {
	of := func(tool, command, rest string) digest.Digest {
		input := gjson.Parse(`{"command":"` + command + `"` + rest + "}")
		return digestOf(callOf(tool, input), input)
	}
	long := strings.Repeat("x", 3*digestSpan)
	seen := map[digest.Digest]bool{}
	for _, c := range [][2]string{{"Bash", "make"}, {"Monitor", "make"}, {"Bash", "make test"}, {"Bash", long}, {"Bash", long + "x"}, {"Bash", long + "y"}} {
		d := of(c[0], c[1], "")
		if seen[d] || d != of(c[0], c[1], `,"description":"Try again","timeout":5`) {
			t.Errorf("%s %.20s: shared with another call, or changed by its description", c[0], c[1])
		}
		seen[d] = true
	}
}

func TestBadPayloadsNameTheCause(t *testing.T) {
	for payload, cause := range map[string]string{
		" \n":                          "is empty",
		`[]`:                           "not a valid JSON object",
		`{"hook_event_name":"Stop"`:    "not a valid JSON object",
		`{"hook_event_name":"Stop"}{}`: "not a valid JSON object",
		`{"hook_event_name":7}`:        "names no event",
		`{"hook_event_name":"Stop","session_id":7}`: "no session_id",
		recorded(t)["PreCompact"]:                   `does not handle the event "PreCompact"`,
	} {
		if _, err := Parse(payload); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", payload, err, cause)
		}
	}
}

func TestReadPayload(t *testing.T) {
	text := strings.Repeat("0123456", MaxPayload/7+1)
	for _, size := range []int{0, 4<<10 - 1, 4 << 10, 4<<10 + 1, 256 << 10, 256<<10 + 1, MaxPayload} {
		if got, err := ReadPayload(iotest.HalfReader(strings.NewReader(text[:size]))); err != nil || got != text[:size] {
			t.Errorf("%d bytes: got %d, %v", size, len(got), err)
		}
	}
	if _, err := ReadPayload(strings.NewReader(text[:MaxPayload+1])); err == nil || !strings.Contains(err.Error(), "64 MiB") {
		t.Errorf("over the limit: %v", err)
	}
	if _, err := ReadPayload(iotest.ErrReader(io.ErrClosedPipe)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a failing reader: %v", err)
	}
}

// What parses is JSON with an event and a session, and its text can go back in an answer.
func FuzzParse(f *testing.F) {
	for _, payload := range recorded(f) {
		f.Add(payload)
	}
	f.Fuzz(func(t *testing.T, payload string) {
		h, err := Parse(payload)
		if err == nil && (!json.Valid([]byte(payload)) || !h.Name.Known() || h.SessionID == "") {
			t.Fatalf("accepted as %+v", h)
		}
		answer := Answer{Tell: "told " + h.Text}
		if reply := Encode(h, answer, "", ""); !json.Valid(reply.Stdout) || reply.Wake {
			t.Fatalf("the answer is %+v", reply)
		}
	})
}
