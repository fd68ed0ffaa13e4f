package wire

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/policy"
)

// The forms are those of the client's hooks reference. It has suppressOriginalPrompt for
// UserPromptSubmit alone, and leaves open at which level, so a block carries it at both.
func TestAnswersTakeTheFormOfTheirEvent(t *testing.T) {
	const blocked = `"decision":"block","reason":"no","suppressOriginalPrompt":true`
	for _, c := range []struct {
		event       policy.HookName
		answer      Answer
		top, detail string
	}{
		{policy.Stop, Answer{Answer: policy.Answer{Say: "go"}}, "", `"additionalContext":"go"`},
		{policy.Stop, Answer{Tell: "over", Notify: "over"}, `"systemMessage":"over","terminalSequence":"over"`, ""},
		{policy.PostToolBatch, Answer{Answer: policy.Answer{Say: "go"}}, "", `"additionalContext":"go"`},
		{policy.PostToolBatch, Answer{Answer: policy.Answer{Halt: true}, Tell: "over"}, `"continue":false,"stopReason":"over"`, ""},
		{policy.SessionStart, Answer{Answer: policy.Answer{Watch: true, Say: "go"}}, "", `"additionalContext":"go","watchPaths":["/bell"]`},
		{policy.PermissionRequest, Answer{Answer: policy.Answer{Allow: true}}, "", `"decision":{"behavior":"allow"}`},
		{policy.CwdChanged, Answer{Answer: policy.Answer{Watch: true}}, "", `"watchPaths":["/bell"]`},
		{policy.UserPromptSubmit, Answer{Answer: policy.Answer{Block: true}, Tell: "no"}, blocked, `"suppressOriginalPrompt":true`},
		{policy.UserPromptExpansion, Answer{Answer: policy.Answer{Block: true}, Tell: "no"}, blocked, `"suppressOriginalPrompt":true`},
		{policy.UserPromptExpansion, Answer{Answer: policy.Answer{Say: "go"}, Tell: "started"}, `"systemMessage":"started"`, `"additionalContext":"go"`},
		{policy.PreToolUse, Answer{Answer: policy.Answer{Deny: "no"}}, "", `"permissionDecision":"deny","permissionDecisionReason":"no"`},
		{policy.PermissionRequest, Answer{Answer: policy.Answer{Deny: "no"}}, "", `"decision":{"behavior":"deny","message":"no"}`},
		{policy.Elicitation, Answer{Answer: policy.Answer{Deny: "no"}}, "", `"action":"decline"`},
	} {
		want := c.top
		if c.detail != "" {
			want += `,"hookSpecificOutput":{"hookEventName":"` + string(c.event) + `",` + c.detail + "}"
		}
		want = "{" + strings.TrimPrefix(want, ",") + "}\n"
		if got := Encode(policy.Hook{Name: c.event}, c.answer, "/bell", c.answer.Notify); string(got.Stdout) != want || got.Wake || len(got.Stderr) > 0 {
			t.Errorf("%s:\n got %s\nwant %s", c.event, got.Stdout, want)
		}
	}
}

func TestOnlyAWakeEntryWithSomethingToSayWakes(t *testing.T) {
	wake := policy.Hook{Name: policy.FileChanged, Wake: true}
	if got := Encode(wake, Answer{Answer: policy.Answer{Say: "go"}}, "", ""); !got.Wake || string(got.Stderr) != "go" || len(got.Stdout) > 0 {
		t.Errorf("got %+v", got)
	}
	for _, got := range []Reply{Encode(wake, Answer{Tell: "a fault"}, "", ""), Encode(policy.Hook{Name: policy.Stop}, Answer{}, "", "")} {
		if got.Wake || len(got.Stdout)+len(got.Stderr) > 0 {
			t.Errorf("want silence, got %+v", got)
		}
	}
}

func TestALongMessageIsCutUnderTheClientsCap(t *testing.T) {
	reply := Encode(policy.Hook{Name: policy.Stop}, Answer{Tell: strings.Repeat("語", 10_000)}, "", "")
	if got := gjson.GetBytes(reply.Stdout, "systemMessage").Str; got == "" || len(got) > 10_000 || strings.ContainsRune(got, utf8.RuneError) {
		t.Errorf("%d bytes, or a character is split", len(got))
	}
}
