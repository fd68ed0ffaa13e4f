// Package fake is a machine in memory, on which tests run the real pass.
package fake

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/config"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/handover"
	"github.com/hookmgr/hookmgr/policy/launch"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/meter"
	"github.com/hookmgr/hookmgr/policy/place"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/shift"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// The machine's folders.
const (
	Home    = "/home/dev"
	State   = Home + "/.local/state/hookmgr"
	Project = Home + "/shop"
)

// World answers the policy from its fields.
type World struct {
	Shifted []*shift.Shift
	Store   Store
	Files   map[string]string
	// Dead and Children hold the pids of clients that have ended, and of those that another client started.
	Dead, Children map[int]bool
	// Statuses is what the clients' status files say, by session.
	Statuses map[string]turn.Status
	// Checkouts are the tops of the repositories. Nothing can be written under ReadOnly.
	Checkouts, ReadOnly []string
	ClientSettings      caller.Settings
	Configured          config.Config
	ProjectSink         handover.Sink
	Compaction          handover.Compacting
	Earlier             *int64
	Asleep              time.Duration
	// Readings are by session.
	Readings map[string]*meter.Reading
	// Env is the clients' environment.
	Env    []string
	Args   []string
	Ticked *time.Time
	// Unreadable is why no transcript can be read, if that is so.
	Unreadable string
	// Receipts holds the final receipts, by id.
	Receipts map[string]mail.Worded

	transcripts map[string]*transcript
	links       map[caller.Process]caller.Link
	compactions []handover.Compaction
	ids         int
}

type transcript struct {
	records  []record.Record
	modified time.Time
}

// Transcribe adds records to a transcript.
func (f *World) Transcribe(path string, at time.Time, records ...record.Record) {
	t := f.transcripts[path]
	if t == nil {
		t = &transcript{}
		f.transcripts[path] = t
	}
	t.records, t.modified = append(t.records, records...), at
}

// Transcript counts offsets in records.
func (f *World) Transcript(path string, from *record.Cursor, each func(record.Record)) record.Scan {
	const nearEnd = 40
	t := f.transcripts[path]
	if t == nil || f.Unreadable != "" {
		return record.Scan{Fault: f.Unreadable}
	}
	start := max(len(t.records)-nearEnd, 0)
	if from != nil {
		start = int(from.Offset)
	}
	for _, r := range t.records[start:] {
		each(r)
	}
	return record.Scan{Cursor: record.Cursor{Inode: 1, Offset: int64(len(t.records))}, Modified: new(t.modified)}
}

// Identify never sees a pid used twice.
func (*World) Identify(pid int) caller.Process { return caller.Process{PID: pid, Start: "1"} }

// Alive holds for every process that is not in Dead.
func (f *World) Alive(p caller.Process) bool { return !f.Dead[p.PID] }

// Sees every client.
func (*World) Sees(caller.Client) bool { return true }

// Nested holds for the processes in Children.
func (f *World) Nested(p caller.Process) bool { return f.Children[p.PID] }

// Registered knows the clients that a pass has attached.
func (f *World) Registered(p caller.Process) (caller.Link, bool) {
	link, known := f.links[p]
	return link, known
}

// Activity reads Statuses.
func (f *World) Activity(s *policy.Session) (string, turn.Status) { return "", f.Statuses[s.ID] }

// IDs lists the store's sessions.
func (f *World) IDs() []string {
	ids, _ := f.Store.IDs()
	return ids
}

// Peek reads the store.
func (f *World) Peek(id string) *policy.Session {
	s, _ := f.Store.Load(id)
	return s
}

// Locate looks in Checkouts, where one below the project is a worktree that the client made.
func (f *World) Locate(project, cwd string) place.Place {
	at := place.Place{Project: project, Cwd: cwd, Tree: project}
	if top := above(cwd, f.Checkouts); strings.HasPrefix(top, project+"/.claude/worktrees/") {
		at.Tree = top
	}
	at.Checkout = above(at.Tree, f.Checkouts)
	return at
}

// Arguments starts every client in the mode that a night is meant to run in.
func (f *World) Arguments(caller.Client) []string {
	return append([]string{"claude", "--permission-mode=acceptEdits"}, f.Args...)
}

// Settings are the same for all clients.
func (f *World) Settings(*policy.Session) caller.Settings { return f.ClientSettings }

// Recipe is made from Env.
func (f *World) Recipe(*policy.Session) (launch.Recipe, error) {
	return launch.NewRecipe("/usr/bin/claude", f.Env), nil
}

// OthersLive looks among the attached clients.
func (f *World) OthersLive(s *policy.Session) bool {
	for p := range f.links {
		if p != s.Client.Process && f.Alive(p) {
			return true
		}
	}
	return false
}

// Config is Configured.
func (f *World) Config() (config.Config, error) { return f.Configured, nil }

// LastTick is Ticked.
func (f *World) LastTick() *time.Time { return f.Ticked }

// Compactions lists the last three that passes have reported for the project and window.
func (f *World) Compactions(root string, window int64) []int64 {
	var sizes []int64
	for _, c := range f.compactions {
		if c.Root == root && c.Window == window {
			sizes = append(sizes, c.Tokens)
		}
	}
	return sizes[max(len(sizes)-3, 0):]
}

// Compacting is Compaction.
func (f *World) Compacting(*policy.Session) handover.Compacting { return f.Compaction }

// EarlierCompaction is Earlier.
func (f *World) EarlierCompaction(*policy.Session) *int64 { return f.Earlier }

// Reading reads Readings.
func (f *World) Reading(id string) *meter.Reading { return f.Readings[id] }

// Slept is Asleep.
func (f *World) Slept() time.Duration { return f.Asleep }

// Own folders are the default ones under Home.
func (*World) Own() place.Own {
	return place.Own{Home: Home, State: State, Program: Home + "/.local/share/hookmgr"}
}

// Command finds hookmgr on the PATH.
func (*World) Command() string { return "hookmgr" }

// Sink is the same for all projects.
func (f *World) Sink(string) (handover.Sink, error) { return f.ProjectSink, nil }

// Real meets no links.
func (*World) Real(path string) string { return path }

// ReadText reads Files.
func (f *World) ReadText(path string, limit int) (string, error) {
	text, found := f.Files[path]
	switch {
	case !found:
		return "", &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	case len(text) > limit:
		return "", fmt.Errorf("%s is over %d bytes", path, limit)
	}
	return text, nil
}

// FileDigest reads Files.
func (f *World) FileDigest(path string) digest.Digest {
	if text := f.Files[path]; text != "" {
		return digest.Of(text)
	}
	return 0
}

// Writable refuses what lies under ReadOnly.
func (f *World) Writable(path string) error {
	if above(path, f.ReadOnly) != "" {
		return &fs.PathError{Op: "open", Path: path, Err: fs.ErrPermission}
	}
	return nil
}

// Zone uses the real zone database.
func (*World) Zone(name string) *time.Location {
	zone, _ := time.LoadLocation(name)
	return zone
}

// Settled reads Receipts.
func (f *World) Settled(id string) bool {
	_, found := f.Receipts[id]
	return found
}

// NewID counts, so that a run can be repeated.
func (f *World) NewID() string {
	f.ids++
	return fmt.Sprintf("%08x", f.ids)
}

// above returns the first of the folders that holds path, or "".
func above(path string, dirs []string) string {
	if i := slices.IndexFunc(dirs, func(dir string) bool { return strings.HasPrefix(path+"/", dir+"/") }); i >= 0 {
		return dirs[i]
	}
	return ""
}
