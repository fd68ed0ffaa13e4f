package transcript

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/redact"
)

const (
	// maxFolderName is where the client cuts the name of a transcript folder, and adds a hash of its own.
	maxFolderName = 200
	suffix        = ".jsonl"
	// tailSize holds the title, which the client repeats about every 32 KiB.
	tailSize = 40 << 10
	// shownRunes bounds a title or a first prompt.
	shownRunes = 200
)

// PastSession is a conversation that can be resumed.
type PastSession struct {
	ID string
	// Dir is the folder to resume it in, with links resolved.
	Dir string
	// Title and FirstPrompt are one redacted line each. Either can be empty.
	Title, FirstPrompt string
	Started, Ended     time.Time
}

// Past lists the top-level interactive sessions that were started in dir and had a turn, the latest to
// end first. Those that still run are among them. It reads only each file's ends, and passes over a file
// that cannot be read.
func Past(configDir, dir string) ([]PastSession, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	// The client goes by the real path. A folder that has been removed still has its transcripts.
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	projects, name := filepath.Join(configDir, "projects"), folderName(dir)
	folders := []string{name}
	if len(name) > maxFolderName {
		// The client does not promise its hash, so every folder with the same start will do.
		folders, _ = fs.Glob(os.DirFS(projects), name[:maxFolderName]+"-*")
	}
	sessions := []PastSession{}
	for _, folder := range folders {
		entries, err := os.ReadDir(filepath.Join(projects, folder))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, entry := range entries {
			if id, ok := strings.CutSuffix(entry.Name(), suffix); ok && isSessionID(id) {
				if s, ok := describe(filepath.Join(projects, folder, entry.Name()), dir); ok {
					sessions = append(sessions, s)
				}
			}
		}
	}
	slices.SortFunc(sessions, func(a, b PastSession) int { return cmp.Or(b.Ended.Compare(a.Ended), cmp.Compare(a.ID, b.ID)) })
	return sessions, nil
}

// describe reads the two ends of a transcript, and reports whether it is that of an interactive
// session of dir's.
func describe(path, dir string) (PastSession, bool) {
	f, err := open(path)
	if err != nil {
		return PastSession{}, false
	}
	defer func() { _ = f.Close() }()
	var e ends
	if _, err := f.eachLine(0, e.opening); err != nil || !e.turn || e.foreign || !startedIn(dir, e.cwd) {
		return PastSession{}, false
	}
	lines, _, _ := f.lastLines(tailSize, maxLine, func(text string) bool { return !bookkeeping(text) })
	var last string
	for _, text := range lines {
		if e.title(text); !bookkeeping(text) {
			last = text
		}
	}
	// The file's own time, which a copy changes, serves only where the last record has none.
	ended := cmp.Or(line{"timestamp": gjson.Get(last, "timestamp")}.at(), new(f.ModTime()))
	return PastSession{
		ID: strings.TrimSuffix(filepath.Base(path), suffix), Dir: dir, Title: redact.Line(cmp.Or(e.named, e.generated), shownRunes),
		FirstPrompt: redact.Line(e.prompt, shownRunes), Started: *cmp.Or(e.started, ended), Ended: *ended,
	}, true
}

// ends is what the two ends of a transcript show.
type ends struct {
	// cwd and started are those of the first record that has them.
	cwd     string
	started *time.Time
	// turn means that the conversation had one, and foreign that no person began it.
	turn, foreign bool
	prompt        string
	// named is the operator's title, and generated the client's.
	named, generated string
}

// opening takes in a line from the start of a transcript, and reports whether more are needed.
func (e *ends) opening(text string) bool {
	if bookkeeping(text) {
		e.title(text)
		return true
	}
	l := line(gjson.Parse(text).Map())
	if e.cwd == "" && l["cwd"].Str != "" {
		e.cwd, e.started = l["cwd"].Str, l.at()
		e.foreign = l["isSidechain"].Bool() || strings.HasPrefix(l["entrypoint"].Str, "sdk")
	}
	switch l["type"].Str {
	case "assistant":
		e.turn = l.answer().Kind != ""
	case "user":
		r, text := l.user(), blocksOf(l["message"].Get("content")).text()
		// A local command stands for the prompt if an answer follows it, as one follows /goal.
		if e.turn = r.Kind == record.Prompt; r.Typed || strings.HasPrefix(text, "<command-name>") {
			e.prompt = asTyped(text)
		} else if e.turn {
			e.prompt = ""
		}
	}
	return !e.turn && !e.foreign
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

// folderName is the client's name for a folder's transcripts, before any cut: each UTF-16 unit that is
// not an ASCII letter or digit becomes a dash.
func folderName(dir string) string {
	var name strings.Builder
	for _, r := range dir {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			name.WriteRune(r)
		} else {
			name.WriteString("--"[:utf16.RuneLen(r)])
		}
	}
	return name.String()
}

// startedIn reports whether a transcript among dir's is its own, given the first folder that it names.
// That is another folder if /clear came after a cd, so it counts against dir only where it, or a folder
// above it, could have put the transcript there.
func startedIn(dir, cwd string) bool {
	name := folderName(dir)
	if cwd == dir || len(name) > maxFolderName {
		return cwd == dir
	}
	for ; cwd != filepath.Dir(cwd); cwd = filepath.Dir(cwd) {
		if folderName(cwd) == name {
			return cwd == dir
		}
	}
	return true
}

// isSessionID leaves out the files of subagents, and names that would be unsafe in a command line.
func isSessionID(name string) bool {
	return len(name) == 36 && name[0] != '-' && strings.Trim(name, "0123456789abcdefABCDEF-") == ""
}
