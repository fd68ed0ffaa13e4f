package rig

import (
	"maps"
	"net/http"
	"strconv"
	"time"
)

// A Reply is the model's answer to one request: text and tool calls, or an error.
type Reply struct {
	Text   string
	Tools  []ToolCall
	Tokens int  // the context in use, which drives compaction; 20,000 when unset
	CutOff bool // the answer ends at the limit on output tokens
	Error  *APIError
	Header http.Header
	Hold   <-chan struct{} // when set, nothing is sent until it is closed or sent to
}

// A ToolCall names one of the client's tools. Input is encoded as JSON.
type ToolCall struct {
	Name  string
	Input any
}

// An APIError is an HTTP failure in the Messages API's format.
type APIError struct {
	Status  int    `json:"-"`
	Type    string `json:"type"`
	Message string `json:"message"`
}

// Say ends the turn with text.
func Say(text string) Reply { return Reply{Text: text} }

// Tool calls any tool.
func Tool(name string, input any) Reply { return Reply{Tools: []ToolCall{{name, input}}} }

type bashInput struct {
	Command    string `json:"command"`
	Background bool   `json:"run_in_background,omitempty"`
}

// Bash runs a command.
func Bash(command string) Reply { return Tool("Bash", bashInput{Command: command}) }

// BackgroundBash starts a command as a background task.
func BackgroundBash(command string) Reply { return Tool("Bash", bashInput{command, true}) }

// Read reads a file, which the client demands before Write replaces one.
func Read(path string) Reply { return Tool("Read", map[string]string{"file_path": path}) }

// Write writes a file.
func Write(path, content string) Reply {
	return Tool("Write", map[string]string{"file_path": path, "content": content})
}

// Agent hands prompt to a subagent, whose requests reach the same script.
func Agent(prompt string) Reply {
	return Tool("Agent", map[string]string{"description": "Subtask", "prompt": prompt, "subagent_type": "general-purpose"})
}

// Fail answers with an HTTP error of a kind such as "authentication_error".
func Fail(status int, kind, message string) Reply {
	return Reply{Error: &APIError{status, kind, message}}
}

// Overloaded is the API's 529.
func Overloaded() Reply { return Fail(529, "overloaded_error", "Overloaded") }

// FailInStream sends the error as an event of a stream that began well. The client then
// tries once without streaming, unless CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK is set.
func FailInStream(kind, message string) Reply { return Fail(http.StatusOK, kind, message) }

const limitHeader = "Anthropic-Ratelimit-Unified-"

// UsageLimit is a subscription's five-hour limit. It needs a [Subscription] world.
func UsageLimit(resets time.Time) Reply {
	r := Fail(http.StatusTooManyRequests, "rate_limit_error", "Usage limit reached")
	r.Header = http.Header{
		limitHeader + "Status":               {"rejected"},
		limitHeader + "Representative-Claim": {"five_hour"},
		limitHeader + "Reset":                {strconv.FormatInt(resets.Unix(), 10)},
	}
	return r
}

// Quota reports how much of a [Subscription]'s window, "5h" or "7d", is used.
func (r Reply) Quota(window string, percent int, resets time.Time) Reply {
	header := http.Header{}
	maps.Copy(header, r.Header)
	header.Set(limitHeader+"Status", "allowed")
	header.Set(limitHeader+window+"-Utilization", strconv.FormatFloat(float64(percent)/100, 'f', -1, 64))
	header.Set(limitHeader+window+"-Reset", strconv.FormatInt(resets.Unix(), 10))
	r.Header = header
	return r
}

// Using reports that the conversation now fills this many tokens.
func (r Reply) Using(tokens int) Reply {
	r.Tokens = tokens
	return r
}

// After holds the reply until release is closed or sent to.
func (r Reply) After(release <-chan struct{}) Reply {
	r.Hold = release
	return r
}
