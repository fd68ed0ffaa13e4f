package transcript

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/plain"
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
func parse(text string, leaf *policy.Digest) (policy.Record, bool) {
	if bookkeeping(text) {
		return policy.Record{}, false
	}
	l := split(text)
	var r policy.Record
	switch l.kind {
	case "assistant":
		r = l.answer()
	case "user":
		r = l.user()
		r.Rewound = r.Kind == policy.RecordPrompt && *leaf != 0 && policy.DigestOf(l.parent) != *leaf
	case "attachment":
		r = l.hookContext()
	case "queue-operation":
		r = l.queue()
	case "continued-in":
		r = policy.Record{Kind: policy.RecordMoved, Text: plain.Head(gjson.Get(text, "continuedInSessionId").Str, 128)}
	case "system":
		if l.subtype == "compact_boundary" {
			r = policy.Record{Kind: policy.RecordCompaction, Automatic: l.compaction.Get("trigger").Str == "auto"}
			if tokens := l.compaction.Get("preTokens").Int(); tokens > 0 {
				r.Context = &tokens
			}
		}
	}
	if r.Sidechain = l.sidechain; l.uuid != "" && !l.sidechain {
		*leaf = policy.DigestOf(l.uuid)
	}
	return r, r.Kind != ""
}

// blocks is a message's content, by kind.
type blocks struct {
	texts          []string
	calls, results []policy.Tool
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
			b.calls = append(b.calls, policy.Tool{ID: policy.DigestOf(block.Get("id").Str), Name: name})
		case "tool_result":
			b.results = append(b.results, policy.Tool{ID: policy.DigestOf(block.Get("tool_use_id").Str)})
		}
		return true
	})
	return b
}

func (b blocks) text() string { return plain.Head(strings.Join(b.texts, "\n"), maxText) }

func (l line) answer() policy.Record {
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
		r := policy.Record{Kind: policy.RecordError, Error: plain.Head(l.errorType, 60)}
		if at := l.quota.Get("resetsAt").Int(); at > 0 && at < 1<<34 && l.errorType == "rate_limit" {
			r.Reset = new(time.Unix(at, 0))
		}
		return r
	}
	// The client makes up answers of its own, such as the one that closes a resumed conversation.
	if model == "<synthetic>" {
		return policy.Record{}
	}

	b := blocksOf(content)
	r := policy.Record{Kind: policy.RecordAnswer, Tools: b.calls, At: l.at()}
	if id != "" {
		r.Message = policy.DigestOf(id)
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

func (l line) user() policy.Record {
	content := l.message.Get("content")
	b := blocksOf(content)
	// The client writes an interrupt as a block. The same words as a string are a prompt that someone typed.
	if content.IsArray() && slices.ContainsFunc(b.texts, isInterrupt) {
		return policy.Record{Kind: policy.RecordInterrupt, At: l.at()}
	}
	if len(b.results) > 0 {
		return policy.Record{Kind: policy.RecordResult, Tools: b.results}
	}
	text := strings.Join(b.texts, "\n")
	if l.meta || localCommand(text) || !l.message.Exists() {
		return policy.Record{}
	}
	return policy.Record{Kind: policy.RecordPrompt, Typed: !policy.IsNotification(text), Marks: wakeMarks(text)}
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
	if !policy.IsWake(prompt) {
		return nil
	}
	return policy.Marks(prompt)
}

func (l line) hookContext() policy.Record {
	var marks []string
	switch l.attachment.Get("type").Str {
	case "hook_additional_context":
		marks = policy.Marks(l.attachment.Get("content").Raw)
	case "queued_command":
		marks = wakeMarks(l.attachment.Get("prompt").Str)
	}
	if len(marks) == 0 {
		return policy.Record{}
	}
	return policy.Record{Kind: policy.RecordContext, Marks: marks}
}

func (l line) queue() policy.Record {
	switch {
	case policy.IsNotification(l.content.Str):
	case l.operation == "enqueue":
		return policy.Record{Kind: policy.RecordQueued}
	case l.operation == "dequeue", l.operation == "remove":
		return policy.Record{Kind: policy.RecordUnqueued}
	case l.operation == "popAll":
		return policy.Record{Kind: policy.RecordQueueEmptied}
	}
	return policy.Record{}
}
