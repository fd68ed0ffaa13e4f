package transcript

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/redact"
)

const (
	// headChunk holds the first prompt of most transcripts.
	headChunk = 4 << 10
	// tailSize holds the title, which the client repeats about every 32 KiB.
	tailSize = 40 << 10
	// shownRunes bounds a title or a first prompt.
	shownRunes = 200
)

// endReader describes transcripts by their ends, with one pair of buffers for all of them.
type endReader struct{ head, tail []byte }

func newEndReader() endReader { return endReader{make([]byte, headChunk), make([]byte, tailSize)} }

// ends is what the two ends of a transcript show.
type ends struct {
	// cwd and started are those of the first record that has them.
	cwd     string
	started time.Time
	// turn means that the conversation had one, and foreign that no person began it.
	turn, foreign bool
	prompt        string
	// named is the operator's title, and generated the client's.
	named, generated string
}

// session describes a transcript, if it is that of an interactive session of dir's.
func (r endReader) session(path, dir string) (PastSession, bool) {
	f, err := os.OpenFile(path, openFlags, 0)
	if err != nil {
		return PastSession{}, false
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err == nil {
		_, err = identify(info)
	}
	if err != nil {
		return PastSession{}, false
	}

	var e ends
	if _, err := eachLine(f, r.head, 0, info.Size(), e.opening); err != nil || !e.turn || e.foreign || !startedIn(dir, e.cwd) {
		return PastSession{}, false
	}
	ended := e.closing(f, info, r.tail)
	return PastSession{
		ID: strings.TrimSuffix(info.Name(), suffix), Dir: dir, Title: shown(cmp.Or(e.named, e.generated)),
		FirstPrompt: e.prompt, Started: cmp.Or(e.started, ended), Ended: ended,
	}, true
}

// opening takes in a line from the start of a transcript, and reports whether more are needed.
func (e *ends) opening(text string) bool {
	if bookkeeping(text) {
		e.title(text)
		return true
	}
	l := split(text)
	if e.cwd == "" && l.cwd != "" {
		e.cwd, e.foreign = l.cwd, l.sidechain || strings.HasPrefix(l.entrypoint, "sdk")
		if at := l.at(); at != nil {
			e.started = *at
		}
	}
	switch l.kind {
	case "assistant":
		e.turn = l.answer().Kind != ""
	case "user":
		r, text := l.user(), blocksOf(l.message.Get("content")).text()
		// A local command stands for the prompt if an answer follows it, as one follows /goal.
		if e.turn = r.Kind == record.Prompt; r.Typed || strings.HasPrefix(text, "<command-name>") {
			e.prompt = shown(asTyped(text))
		} else if e.turn {
			e.prompt = ""
		}
	}
	return !e.turn && !e.foreign
}

// closing takes the latest titles from the end of a transcript, and returns the time of its last record.
// The file's own time, which a copy changes, serves only where the end shows none.
// It reads as much as tail holds, and more only where that has no whole record.
func (e *ends) closing(f *os.File, info fs.FileInfo, tail []byte) time.Time {
	from := max(info.Size()-int64(len(tail)), 0)
	n, _ := f.ReadAt(tail, from)
	data := tail[:n]
	if from > 0 {
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	var last string
	for text := range strings.Lines(string(data)) {
		if bookkeeping(text) {
			e.title(text)
		} else if strings.HasSuffix(text, "\n") {
			last = text
		}
	}
	if last == "" && from > 0 && len(tail) < maxLine {
		return e.closing(f, info, make([]byte, min(4*len(tail), maxLine)))
	}
	if at, err := time.Parse(time.RFC3339Nano, gjson.Get(last, "timestamp").Str); err == nil {
		return at
	}
	return info.ModTime()
}

func (e *ends) title(text string) {
	switch {
	case strings.HasPrefix(text, `{"type":"custom-title"`):
		e.named = gjson.Get(text, "customTitle").Str
	case strings.HasPrefix(text, `{"type":"ai-title"`):
		e.generated = gjson.Get(text, "aiTitle").Str
	}
}

// asTyped turns the client's markup for a slash command back into the line that was typed.
func asTyped(prompt string) string {
	if !strings.HasPrefix(prompt, "<command-") {
		return prompt
	}
	within := func(tag string) string {
		_, rest, _ := strings.Cut(prompt, "<"+tag+">")
		inside, _, _ := strings.Cut(rest, "</"+tag+">")
		return inside
	}
	return within("command-name") + " " + within("command-args")
}

func shown(text string) string { return redact.Line(text, shownRunes) }
