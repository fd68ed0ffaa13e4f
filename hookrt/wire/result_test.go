package wire_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hookrt/wire"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/progress"
)

func resultOf(tool, input, response string) progress.Call {
	return wire.FinishedCall(gjson.Parse(fmt.Sprintf(`{"tool_name":%q,"tool_input":%s,"tool_response":%s}`, tool, input, response))).Outcome
}

func TestResultsDifferByCallAndByAnswer(t *testing.T) {
	seen := map[digest.Digest]bool{0: true}
	for _, c := range [][3]string{
		{"Edit", `{"file_path":"a","new_string":"1"}`, `"The file a has been updated."`},
		{"Edit", `{"file_path":"a","new_string":"2"}`, `"The file a has been updated."`},
		{"Bash", `{"command":"make"}`, `"3 passed"`},
		{"Bash", `{"command":"make"}`, `"4 passed\nExit code 0"`},
		{"Bash", `{"command":"make"}`, `"<persisted-output>\nFull output saved to: /a.txt\n\nPreview:\n1"`},
		{"Bash", `{"command":"make"}`, `"<persisted-output>\nFull output saved to: /a.txt\n\nPreview:\n2"`},
		{"mcp__t__next", `{}`, `[{"type":"text","text":"issue 7"},{"type":"text","text":"open"}]`},
		{"mcp__t__next", `{}`, `[{"type":"text","text":"issue 8"},{"type":"text","text":"open"}]`},
		{"mcp__t__next", `{}`, `[{"type":"image","source":{"data":"iVBORw0KGgoA"}}]`},
		{"mcp__t__next", `{}`, `[{"type":"image","source":{"data":"iVBORw0KGgoB"}}]`},
		{"mcp__t__next", `{}`, `null`},
	} {
		got := resultOf(c[0], c[1], c[2])
		if seen[got.Result] || got.Failure != "" {
			t.Errorf("%s gives %+v", c, got)
		}
		seen[got.Result] = true
	}
}

func TestAFailureIsOneShortLineWithoutSecrets(t *testing.T) {
	got := resultOf("Bash", `{"command":"PASSWORD=correct-horse make"}`, `"Exit code 2\nno rule`+strings.Repeat(" and more", 9000)+`"`).Failure
	if !strings.Contains(got, "make: Exit code 2 no rule") || strings.Contains(got, "horse") || len(got) > 250 {
		t.Errorf("got %q", got)
	}
}
