package transcript

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/record"
)

func TestRecordedTranscripts(t *testing.T) {
	for name, want := range map[string]string{
		"turn":            "prompt+typed answer result answer+final",
		"esc":             "prompt+typed answer result interrupt",
		"queued-command":  "prompt+typed answer result queued answer+final unqueued",
		"usage-limit":     "prompt+typed answer result error+reset",
		"auto-compaction": "prompt+typed answer result answer result compaction+auto answer+final",
	} {
		records, scan := readAll(filepath.Join(recorded, name+".jsonl"), &record.Cursor{})
		if got := outline(records); got != want || scan.Fault != "" {
			t.Errorf("%s reads as %q (%s), want %q", name, got, scan.Fault, want)
		}
	}
}

func TestAnswerHasItsReadingTokensAndTools(t *testing.T) {
	records, _ := readAll(filepath.Join(recorded, "turn.jsonl"), &record.Cursor{})
	call, outcome, last := records[1], records[2], records[3]
	if *call.Context != 20000 || call.Tokens != 20020 || *last.Context != 21000 || call.Message == last.Message || last.At == nil {
		t.Errorf("the answers are %+v and %+v", call, last)
	}
	if call.Tools[0].Name != "Bash" || call.Tools[0].ID != outcome.Tools[0].ID || last.Text != "All tests pass." {
		t.Errorf("the call is %+v, its result %+v, and the answer %q", call.Tools, outcome.Tools, last.Text)
	}
}

func TestRecordsMeanOnlyWhatTheClientMeant(t *testing.T) {
	const (
		interrupt = "[Request interrupted by user]"
		label     = "[hookmgr m-0a1b2c3d]"
		wake      = "<task-notification>\n</task-notification>\nFrom hookmgr: " + label
		limit     = `{"type":"assistant","isApiErrorMessage":true,"error":"rate_limit","quotaLimits":{"resetsAt":1800000000},"message":{"model":"<synthetic>"}}` + "\n"
	)
	chain := func(line, id, parent string) string { return with(line, `"parentUuid":%q,"uuid":%q`, parent, id) }
	for _, c := range []struct{ name, lines, want string }{
		{"an interrupt", `{"type":"user","message":{"content":[{"type":"text","text":"[Request interrupted by user for tool use]"}]}}` + "\n", "interrupt"},
		{"a result that quotes an interrupt", result(interrupt), "result"},
		{"a prompt that quotes an interrupt", prompt(interrupt), "prompt+typed"},
		{"an answer that quotes an interrupt", final(interrupt), "answer+final"},
		{"a limit", limit, "error+reset"},
		{"a result that quotes a limit", result(limit + "You've hit your limit · resets 3pm (UTC)"), "result"},
		{"a result that holds a record", with(result("x"), `"toolUseResult":%s`, strings.TrimSpace(limit)), "result"},
		{"a copy of a message", `{"type":"api-request-blob","message":{"role":"user","content":` + quoted(wake) + "}}\n", ""},
		{"a wake", prompt(wake), "prompt:m-0a1b2c3d"},
		{"a wake between tool calls", `{"type":"attachment","attachment":{"type":"queued_command","prompt":` + quoted(wake) + "}}\n", "context:m-0a1b2c3d"},
		{"a stop's context", `{"type":"attachment","attachment":{"type":"hook_additional_context","content":["` + label + `"]}}` + "\n", "context:m-0a1b2c3d"},
		{"a prompt that quotes a label", prompt("what is " + label), "prompt+typed"},
		{"a task that quotes a label", prompt("<task-notification>\n<task-id>b1</task-id>" + label), "prompt"},
		{"a result that quotes a label", result(wake), "result"},
		{"a subagent's answer", with(final("x"), `"isSidechain":true`), "answer+final+side"},
		{"an answer that the client made up", `{"type":"assistant","message":{"model":"<synthetic>","stop_reason":"stop_sequence","content":[{"type":"text","text":"No response requested."}]}}` + "\n", ""},
		{"thinking, marked as the end of a turn", `{"type":"assistant","message":{"stop_reason":"end_turn","content":[{"type":"thinking","thinking":"x"}]}}` + "\n", "answer"},
		{"text with no stop reason", `{"type":"assistant","message":{"stop_reason":null,"content":[{"type":"text","text":"x"}]}}` + "\n", "answer"},
		{"a local command", prompt("<command-name>/model</command-name>") + prompt("<local-command-stdout>x</local-command-stdout>"), ""},
		{"a command that starts a turn", prompt("<command-message>review</command-message>") + with(prompt("Review it."), `"isMeta":true`), "prompt+typed"},
		{"a prompt after an unknown record", chain(final("x"), "a", "") + chain(`{"type":"system","subtype":"away_summary"}`+"\n", "b", "a") + chain(prompt("y"), "c", "b"), "answer+final prompt+typed"},
		{"a prompt that is taken back and typed again", chain(final("x"), "a", "") + chain(prompt("y"), "b", "a") + chain(prompt("z"), "c", "a"), "answer+final prompt+typed prompt+typed+rewound"},
		{"a prompt after a subagent's record", chain(final("x"), "a", "") + chain(with(final("y"), `"isSidechain":true`), "b", "") + chain(prompt("z"), "c", "a"), "answer+final answer+final+side prompt+typed"},
		{"another program's transcript", `{"timestamp":"2026-01-01T00:00:00Z","type":"response_item","payload":{"type":"message","role":"user"}}` + "\n", ""},
		{"lines that are no records", "\n[1]\nnull\n\x00\x00\n{\"type\":\"user\"\n" + prompt("x"), "prompt+typed"},
	} {
		records, _ := readAll(write(t, filepath.Join(t.TempDir(), "t.jsonl"), c.lines), &record.Cursor{})
		if got := outline(records); got != c.want {
			t.Errorf("%s reads as %q, want %q", c.name, got, c.want)
		}
	}
}

func TestInterruptHasItsTime(t *testing.T) {
	records, _ := readAll(filepath.Join(recorded, "esc.jsonl"), &record.Cursor{})
	if call, interrupt := records[1], records[3]; interrupt.At == nil || interrupt.At.Before(*call.At) {
		t.Errorf("the call is at %v, and its interrupt at %v", call.At, interrupt.At)
	}
}

func TestAnswerWithNoUsageIsNoReading(t *testing.T) {
	if r, _ := parse(final("x"), new(digest.Digest)); r.Context != nil || r.Kind != record.Answer {
		t.Errorf("got %+v", r)
	}
}
