package rig

import (
	"fmt"
	"net/http"
	"strings"
	"time"
	"unique"

	"github.com/tidwall/gjson"
)

// A Request is one call of the agent loop to the model.
type Request struct {
	At         time.Time
	Index      int    // counted from 0 for each API
	Session    string // the session's id
	Subagent   string // the subagent's id; empty for the main agent
	Model      string
	AfterTool  bool // the model's last answer called a tool
	Compacting bool // the client asks for a summary to replace the conversation

	// Each request repeats the conversation, so messages are interned: a long
	// loop costs a pointer per message and request.
	messages []unique.Handle[string]
	firstNew int
}

// New returns what the model is told since its last answer.
func (r Request) New() string { return join(r.messages[r.firstNew:]) }

// All returns the whole conversation, without the system prompt.
func (r Request) All() string { return join(r.messages) }

// Has reports whether [Request.New] contains text.
func (r Request) Has(text string) bool { return strings.Contains(r.New(), text) }

func (r Request) String() string {
	const edge = 300
	told := []rune(r.New())
	if len(told) > 2*edge {
		told = []rune(string(told[:edge]) + " … " + string(told[len(told)-edge:]))
	}
	return fmt.Sprintf("#%d %s %.8s %q", r.Index, r.At.Format("15:04:05.000"), r.Session, string(told))
}

func join(messages []unique.Handle[string]) string {
	texts := make([]string, len(messages))
	for i, message := range messages {
		texts[i] = message.Value()
	}
	return strings.Join(texts, "\n")
}

func parseRequest(at time.Time, header http.Header, body gjson.Result) Request {
	r := Request{
		At:       at,
		Session:  header.Get("X-Claude-Code-Session-Id"),
		Subagent: header.Get("X-Claude-Code-Agent-Id"),
		Model:    strings.Clone(body.Get("model").Str), // a substring would keep the body alive
	}
	for _, message := range body.Get("messages").Array() {
		content := message.Get("content")
		r.messages = append(r.messages, unique.Make(plainText(content)))
		if message.Get("role").Str == "assistant" {
			r.firstNew = len(r.messages)
			r.AfterTool = content.Get(`#(type=="tool_use")`).Exists()
		}
	}
	r.Compacting = r.Has("create a detailed summary of")
	return r
}

// plainText reads content that is a string or a list of blocks, where a tool's result nests more.
func plainText(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var texts []string
	for _, block := range content.Array() {
		if text := block.Get("text").Str + plainText(block.Get("content")); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

// fromAgent tells the agent loop from side requests such as titles, which offer no tools to work with.
func fromAgent(header http.Header, body gjson.Result) bool {
	return header.Get("X-Claude-Code-Agent-Id") != "" ||
		body.Get(`tools.#(name=="Bash")`).Exists() || body.Get(`tools.#(name=="Read")`).Exists()
}
