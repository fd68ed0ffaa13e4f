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

// line holds the top-level fields that matter. Nothing nested is ever taken for one of them, so a
// tool result that quotes a record means nothing.
type line struct {
	kind, subtype, operation, uuid, parent, timestamp, errorType string
	cwd, entrypoint                                              string
	sidechain, meta, apiError                                    bool
	message, attachment, content, compaction, quota              gjson.Result
}

func split(text string) (l line) {
	gjson.Parse(text).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			l.kind = value.Str
		case "subtype":
			l.subtype = value.Str
		case "operation":
			l.operation = value.Str
		case "uuid":
			l.uuid = value.Str
		case "parentUuid":
			l.parent = value.Str
		case "timestamp":
			l.timestamp = value.Str
		case "cwd":
			l.cwd = value.Str
		case "entrypoint":
			l.entrypoint = value.Str
		case "error":
			l.errorType = value.Str
		case "isSidechain":
			l.sidechain = value.Bool()
		case "isMeta", "isCompactSummary":
			l.meta = l.meta || value.Bool()
		case "isApiErrorMessage":
			l.apiError = value.Bool()
		case "message":
			l.message = value
		case "attachment":
			l.attachment = value
		case "content":
			l.content = value
		case "compactMetadata":
			l.compaction = value
		case "quotaLimits":
			l.quota = value
		}
		return true
	})
	return l
}

// at is the line's time, or nil.
func (l line) at() *time.Time {
	at, err := time.Parse(time.RFC3339Nano, l.timestamp)
	if err != nil {
		return nil
	}
	return &at
}

// bookkeeping reports whether a line begins with a type that means nothing here. Such lines are most
// of a transcript's bytes, and are passed over unread.
func bookkeeping(text string) bool {
	rest, typed := strings.CutPrefix(text, `{"type":"`)
	kind, _, _ := strings.Cut(plain.Head(rest, 40), `"`)
	switch kind {
	case "user", "assistant", "attachment", "system", "progress", "queue-operation", "continued-in":
		return false
	}
	return typed
}

// parse gives a line its meaning, and moves leaf on.
func parse(text string, leaf *digest.Digest) (record.Record, bool) {
	if bookkeeping(text) {
		return record.Record{}, false
	}
	l := split(text)
	var r record.Record
	switch l.kind {
	case "assistant":
		r = l.answer()
	case "user":
		r = l.user()
		r.Rewound = r.Kind == record.Prompt && *leaf != 0 && digest.Of(l.parent) != *leaf
	case "attachment":
		r = l.hookContext()
	case "queue-operation":
		r = l.queue()
	case "continued-in":
		r = record.Record{Kind: record.Moved, Text: plain.Head(gjson.Get(text, "continuedInSessionId").Str, 128)}
	case "system":
		if l.subtype == "compact_boundary" {
			r = record.Record{Kind: record.Compaction, Automatic: l.compaction.Get("trigger").Str == "auto"}
			if tokens := l.compaction.Get("preTokens").Int(); tokens > 0 {
				r.Context = &tokens
			}
		}
	}
	if r.Sidechain = l.sidechain; l.uuid != "" && !l.sidechain {
		*leaf = digest.Of(l.uuid)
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
	content.ForEach(func(_, block gjson.Result) bool {
		switch block.Get("type").Str {
		case "text":
			b.texts = append(b.texts, block.Get("text").Str)
		case "tool_use":
			name := plain.Line(block.Get("name").Str, 80)
			b.calls = append(b.calls, record.Tool{ID: digest.Of(block.Get("id").Str), Name: name})
		case "tool_result":
			b.results = append(b.results, record.Tool{ID: digest.Of(block.Get("tool_use_id").Str)})
		}
		return true
	})
	return b
}

func (b blocks) text() string { return plain.Head(strings.Join(b.texts, "\n"), maxText) }

func (l line) answer() record.Record {
	var id, model, stop string
	var content, usage gjson.Result
	l.message.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "id":
			id = value.Str
		case "model":
			model = value.Str
		case "stop_reason":
			stop = value.Str
		case "content":
			content = value
		case "usage":
			usage = value
		}
		return true
	})
	if l.apiError {
		r := record.Record{Kind: record.Error, Error: plain.Head(l.errorType, 60)}
		if at := l.quota.Get("resetsAt").Int(); at > 0 && at < 1<<34 && l.errorType == "rate_limit" {
			r.Reset = new(time.Unix(at, 0))
		}
		return r
	}
	// The client makes up answers of its own, such as the one that closes a resumed conversation.
	if model == "<synthetic>" {
		return record.Record{}
	}

	b := blocksOf(content)
	r := record.Record{Kind: record.Answer, Tools: b.calls, At: l.at()}
	if id != "" {
		r.Message = digest.Of(id)
	}
	if r.Final = (stop == "end_turn" || stop == "stop_sequence") && len(b.calls) == 0 && len(b.texts) > 0; r.Final {
		r.Text = b.text()
	}
	var context int64
	for _, key := range [...]string{"input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"} {
		context += tokens(usage, key)
	}
	if r.Tokens = context + tokens(usage, "output_tokens"); context > 0 {
		r.Context = &context
	}
	return r
}

func tokens(usage gjson.Result, key string) int64 { return min(max(usage.Get(key).Int(), 0), 1<<40) }

func (l line) user() record.Record {
	content := l.message.Get("content")
	b := blocksOf(content)
	// The client writes an interrupt as a block. The same words as a string are a prompt that someone typed.
	if content.IsArray() && slices.ContainsFunc(b.texts, isInterrupt) {
		return record.Record{Kind: record.Interrupt, At: l.at()}
	}
	if len(b.results) > 0 {
		return record.Record{Kind: record.Result, Tools: b.results}
	}
	text := strings.Join(b.texts, "\n")
	if l.meta || localCommand(text) || !l.message.Exists() {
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
	switch l.attachment.Get("type").Str {
	case "hook_additional_context":
		marks = words.Marks(l.attachment.Get("content").Raw)
	case "queued_command":
		marks = wakeMarks(l.attachment.Get("prompt").Str)
	}
	if len(marks) == 0 {
		return record.Record{}
	}
	return record.Record{Kind: record.Context, Marks: marks}
}

func (l line) queue() record.Record {
	switch {
	case words.IsNotification(l.content.Str):
	case l.operation == "enqueue":
		return record.Record{Kind: record.Queued, Text: plain.Head(l.content.Str, 200)}
	case l.operation == "dequeue", l.operation == "remove":
		return record.Record{Kind: record.Unqueued}
	case l.operation == "popAll":
		return record.Record{Kind: record.QueueEmptied}
	}
	return record.Record{}
}
