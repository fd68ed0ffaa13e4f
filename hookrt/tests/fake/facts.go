// Package fake is a machine in memory for tests of the policy: its facts, its store, and the pass
// that joins them.
package fake

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/statefile"
)

// The machine's folders.
const (
	Home    = "/home/dev"
	State   = Home + "/.local/state/hookmgr"
	Project = Home + "/shop"
)

// Facts answers the policy from its fields.
type Facts struct {
	Files map[string]string
	// Dead and Children hold the pids of clients that have ended, and of those that another client started.
	Dead, Children map[int]bool
	// Statuses is what the clients' status files say, by session.
	Statuses map[string]policy.Status
	// Checkouts are the tops of the repositories. Nothing can be written under ReadOnly.
	Checkouts, ReadOnly []string
	ClientSettings      policy.Settings
	Configured          policy.Config
	ProjectSink         policy.Sink
	// Env is the clients' environment.
	Env    []string
	Args   []string
	Ticked *time.Time
	// Receipts holds the final receipts, by id.
	Receipts map[string]policy.Receipt

	transcripts map[string]*transcript
	links       map[policy.Process]statefile.Link
	compactions []policy.Compaction
	ids         int
}

type transcript struct {
	records  []policy.Record
	modified time.Time
}

// Append adds records to a transcript.
func (f *Facts) Append(path string, at time.Time, records ...policy.Record) {
	t := f.transcripts[path]
	if t == nil {
		t = &transcript{}
		f.transcripts[path] = t
	}
	t.records, t.modified = append(t.records, records...), at
}

// Transcript counts offsets in records.
func (f *Facts) Transcript(path string, from *policy.Cursor, each func(policy.Record)) policy.Scan {
	const nearEnd = 40
	t := f.transcripts[path]
	if t == nil {
		return policy.Scan{}
	}
	start := max(len(t.records)-nearEnd, 0)
	if from != nil {
		start = int(from.Offset)
	}
	for _, r := range t.records[start:] {
		each(r)
	}
	return policy.Scan{Cursor: policy.Cursor{Inode: 1, Offset: int64(len(t.records))}, Modified: new(t.modified)}
}

// Identify never sees a pid used twice.
func (*Facts) Identify(pid int) policy.Process { return policy.Process{PID: pid, Start: "1"} }

// Alive holds for every process that is not in Dead.
func (f *Facts) Alive(p policy.Process) bool { return !f.Dead[p.PID] }

// Nested holds for the processes in Children.
func (f *Facts) Nested(p policy.Process) bool { return f.Children[p.PID] }

// WiringOf knows the clients that a pass has attached.
func (f *Facts) WiringOf(p policy.Process) *policy.Wiring {
	if link, known := f.links[p]; known {
		return &link.Wiring
	}
	return nil
}

// Activity reads Statuses.
func (f *Facts) Activity(s *policy.Session) policy.Activity {
	return policy.Activity{Status: f.Statuses[s.ID]}
}

// Arguments starts every client in the mode that a night is meant to run in.
func (f *Facts) Arguments(policy.Process) []string {
	return append([]string{"claude", "--permission-mode=acceptEdits"}, f.Args...)
}

// Settings are the same for all clients.
func (f *Facts) Settings(*policy.Session) policy.Settings { return f.ClientSettings }

// Recipe is made from Env.
func (f *Facts) Recipe(*policy.Session) (policy.Recipe, error) {
	return policy.NewRecipe("/usr/bin/claude", f.Env), nil
}

// OthersLive looks among the attached clients.
func (f *Facts) OthersLive(s *policy.Session) bool {
	for p := range f.links {
		if p != s.Client.Process && f.Alive(p) {
			return true
		}
	}
	return false
}

// Config is Configured.
func (f *Facts) Config() (policy.Config, error) { return f.Configured, nil }

// LastTick is Ticked.
func (f *Facts) LastTick() *time.Time { return f.Ticked }

// Compactions lists the last three that passes have reported for the project and window.
func (f *Facts) Compactions(root string, window int64) []int64 {
	var sizes []int64
	for _, c := range f.compactions {
		if c.Root == root && c.Window == window {
			sizes = append(sizes, c.Tokens)
		}
	}
	return sizes[max(len(sizes)-3, 0):]
}

// Places are the default ones under Home.
func (*Facts) Places() policy.Places {
	return policy.Places{Home: Home, State: State, Program: Home + "/.local/share/hookmgr"}
}

// Command finds hookmgr on the PATH.
func (*Facts) Command() string { return "hookmgr" }

// Checkout looks in Checkouts.
func (f *Facts) Checkout(dir string) string { return above(dir, f.Checkouts) }

// Sink is the same for all projects.
func (f *Facts) Sink(string) (policy.Sink, error) { return f.ProjectSink, nil }

// Real meets no links.
func (*Facts) Real(path string) string { return path }

// ReadText reads Files.
func (f *Facts) ReadText(path string, limit int) (string, error) {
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
func (f *Facts) FileDigest(path string) policy.Digest {
	if text := f.Files[path]; text != "" {
		return policy.DigestOf(text)
	}
	return 0
}

// Writable refuses what lies under ReadOnly.
func (f *Facts) Writable(path string) error {
	if above(path, f.ReadOnly) != "" {
		return &fs.PathError{Op: "open", Path: path, Err: fs.ErrPermission}
	}
	return nil
}

// Zone uses the real zone database.
func (*Facts) Zone(name string) *time.Location {
	zone, _ := time.LoadLocation(name)
	return zone
}

// Settled reads Receipts.
func (f *Facts) Settled(id string) bool {
	_, found := f.Receipts[id]
	return found
}

// NewID counts, so that a run can be repeated.
func (f *Facts) NewID() string {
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
