package transcript

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/words"
)

// maxText bounds the text that a record keeps of its line.
const maxText = 128 << 10

// line holds a record's top-level fields. Nothing nested is ever taken for one of them, so a tool
// result that quotes a record means nothing.
type line map[string]gjson.Result

// at is the line's time, or nil.
func (l line) at() *time.Time {
	at, err := time.Parse(time.RFC3339Nano, l["timestamp"].Str)
	if err != nil {
		return nil
	}
	return &at
}

// bookkeeping reports whether a line begins with a type that means nothing here. Such lines are most
// of a transcript's bytes, and are passed over unread.
func bookkeeping(text string) bool {
	rest, typed := strings.CutPrefix(text, `{"type":"`)
	kind, _, _ := strings.Cut(rest, `"`)
	return typed && !slices.Contains([]string{"user", "assistant", "attachment", "system", "progress", "queue-operation", "continued-in"}, kind)
}

var queueKinds = map[string]record.Kind{"enqueue": record.Queued, "dequeue": record.Unqueued, "remove": record.Unqueued, "popAll": record.QueueEmptied}

// parse gives a line its meaning, and moves leaf on.
func parse(text string, leaf *digest.Digest) (record.Record, bool) {
	if bookkeeping(text) {
		return record.Record{}, false
	}
	l := line(gjson.Parse(text).Map())
	var r record.Record
	switch l["type"].Str {
	case "assistant":
		r = l.answer()
	case "user":
		r = l.user()
		r.Rewound = r.Kind == record.Prompt && *leaf != 0 && digest.Of(l["parentUuid"].Str) != *leaf
	case "attachment":
		r = l.hookContext()
	case "queue-operation":
		if !words.IsNotification(l["content"].Str) {
			r.Kind, r.Text = queueKinds[l["operation"].Str], plain.Head(l["content"].Str, 200)
		}
	case "continued-in":
		r = record.Record{Kind: record.Moved, Text: plain.Head(l["continuedInSessionId"].Str, 128)}
	case "system":
		if l["subtype"].Str == "compact_boundary" {
			r = record.Record{Kind: record.Compaction, Automatic: l["compactMetadata"].Get("trigger").Str == "auto"}
			if tokens := l["compactMetadata"].Get("preTokens").Int(); tokens > 0 {
				r.Context = &tokens
			}
		}
	}
	if r.Sidechain = l["isSidechain"].Bool(); l["uuid"].Str != "" && !r.Sidechain {
		*leaf = digest.Of(l["uuid"].Str)
	}
	return r, r.Kind != ""
}

// blocks is a message's content, by kind.
type blocks struct {
	texts          []string
	calls, results []record.Tool
}

func blocksOf(content gjson.Result) (b blocks) {
	if content.Type == gjson.String {
		return blocks{texts: []string{content.Str}}
	}
	for _, block := range content.ForEach {
		switch block.Get("type").Str {
		case "text":
			b.texts = append(b.texts, block.Get("text").Str)
		case "tool_use":
			name := plain.Line(block.Get("name").Str, 80)
			b.calls = append(b.calls, record.Tool{ID: digest.Of(block.Get("id").Str), Name: name})
		case "tool_result":
			b.results = append(b.results, record.Tool{ID: digest.Of(block.Get("tool_use_id").Str)})
		}
	}
	return b
}

func (b blocks) text() string { return plain.Head(strings.Join(b.texts, "\n"), maxText) }

func (l line) answer() record.Record {
	message := l["message"].Map()
	if l["isApiErrorMessage"].Bool() {
		r := record.Record{Kind: record.Error, Error: plain.Head(l["error"].Str, 60)}
		if at := l["quotaLimits"].Get("resetsAt").Int(); at > 0 && at < 1<<34 && l["error"].Str == "rate_limit" {
			r.Reset = new(time.Unix(at, 0))
		}
		return r
	}
	// The client makes up answers of its own, such as the one that closes a resumed conversation.
	if message["model"].Str == "<synthetic>" {
		return record.Record{}
	}

	b, stop, usage := blocksOf(message["content"]), message["stop_reason"].Str, message["usage"]
	r := record.Record{Kind: record.Answer, Tools: b.calls, At: l.at()}
	if id := message["id"].Str; id != "" {
		r.Message = digest.Of(id)
	}
	if r.Final = (stop == "end_turn" || stop == "stop_sequence") && len(b.calls) == 0 && len(b.texts) > 0; r.Final {
		r.Text = b.text()
	}
	tokens := func(kind string) int64 { return min(max(usage.Get(kind+"_tokens").Int(), 0), 1<<40) }
	context := tokens("input") + tokens("cache_creation_input") + tokens("cache_read_input")
	if r.Tokens = context + tokens("output"); context > 0 {
		r.Context = &context
	}
	return r
}

func (l line) user() record.Record {
	content := l["message"].Get("content")
	b := blocksOf(content)
	// The client writes an interrupt as a block. The same words as a string are a prompt that someone typed.
	if content.IsArray() && slices.ContainsFunc(b.texts, isInterrupt) {
		return record.Record{Kind: record.Interrupt, At: l.at()}
	}
	if len(b.results) > 0 {
		return record.Record{Kind: record.Result, Tools: b.results}
	}
	text := strings.Join(b.texts, "\n")
	if l["isMeta"].Bool() || l["isCompactSummary"].Bool() || localCommand(text) || !l["message"].Exists() {
		return record.Record{}
	}
	return record.Record{Kind: record.Prompt, Typed: !words.IsNotification(text), Marks: wakeMarks(text)}
}

func isInterrupt(text string) bool {
	rest, ok := strings.CutPrefix(text, "[Request interrupted by user")
	return ok && strings.HasSuffix(rest, "]") && strings.Count(rest, "]") == 1
}

// localCommand reports whether a user record belongs to a command that starts no turn.
func localCommand(text string) bool {
	return strings.HasPrefix(text, "<command-name>") || strings.HasPrefix(text, "<local-command-") || strings.HasPrefix(text, "<bash-")
}

// wakeMarks finds messages only in hookmgr's own wakes: a prompt that quotes a label accepts nothing.
func wakeMarks(prompt string) []string {
	if !words.IsWake(prompt) {
		return nil
	}
	return words.Marks(prompt)
}

func (l line) hookContext() record.Record {
	var marks []string
	switch l["attachment"].Get("type").Str {
	case "hook_additional_context":
		marks = words.Marks(l["attachment"].Get("content").Raw)
	case "queued_command":
		marks = wakeMarks(l["attachment"].Get("prompt").Str)
	}
	if len(marks) == 0 {
		return record.Record{}
	}
	return record.Record{Kind: record.Context, Marks: marks}
}
