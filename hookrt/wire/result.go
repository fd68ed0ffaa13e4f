package wire

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/progress"
	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// failureOpenings begin the client's words for a call that failed or was denied. The payload has no flag for it.
var failureOpenings = []string{
	"Exit code ", "<tool_use_error>", "Command failed: ", "Request failed ", "Agent type '",
	"File does not exist", "File content (", "File has been ", "EACCES: ", "EISDIR: ", "ENOENT: ",
	"Permission to use ", "Permission for this ", "Permission denied by hook", "PreToolUse:", "[hookmgr] The operator ",
	"Auto mode could not ", `Working directory "`, "Claude requested permissions ", "This command requires approval", "This Bash command contains ",
	"The user doesn't want to ", "[Request interrupted ",
}

// mcpOpenings begin an MCP tool's successes that are not content blocks: structured, empty, or too large to show.
var mcpOpenings = []string{"{", "(mcp__", "<persisted-output>", "Error: result ("}

// FinishedCall reads one element of PostToolBatch's tool_calls.
func FinishedCall(element gjson.Result) turn.Call {
	call := callOf(element.Get("tool_name").Str, element.Get("tool_input"))
	call.Outcome = outcomeOf(call, digestOf(call, element.Get("tool_input")), element.Get("tool_response"))
	return call
}

func outcomeOf(call turn.Call, asked digest.Digest, response gjson.Result) progress.Call {
	text, result := response.Str, asked
	opens := func(opening string) bool { return strings.HasPrefix(text, opening) }
	switch {
	case response.IsArray():
		// Only a success comes as content blocks.
		response.ForEach(func(_, block gjson.Result) bool {
			result = digest.Of(fmt.Sprint(result, progress.ResultDigest(block.Get("text").Str+block.Get("source").Raw)))
			return true
		})
	case slices.ContainsFunc(failureOpenings, opens), text != "" && strings.HasPrefix(call.Tool, "mcp__") && !slices.ContainsFunc(mcpOpenings, opens):
		brief := func(s string, width int) string { return plain.Line(redact.Text(plain.Head(s, 4<<10)), width) }
		why := strings.NewReplacer("<tool_use_error>", "", "</tool_use_error>", "").Replace(plain.Head(text, 4<<10))
		return progress.Call{Failure: brief(call.Tool+" "+call.Subject, 80) + ": " + brief(why, 160)}
	case opens("<persisted-output>"):
		// The client gives a new name to each file of output, and to each background task.
		size, rest, _ := strings.Cut(text, "saved to: ")
		_, preview, _ := strings.Cut(rest, "\n")
		text = size + preview
	case call.Tool == "Bash":
		text, _, _ = strings.Cut(text, "Command running in background with ID: ")
	}
	return progress.Call{Result: digest.Of(fmt.Sprint(result, progress.ResultDigest(text)))}
}
