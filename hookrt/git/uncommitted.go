package git

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hookmgr/hookmgr/hookrt/files"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/place"
)

// A tree is what is uncommitted in a checkout.
type tree struct {
	top string
	// files are by their names below top. They include submodules' files, and other repositories as one untracked file each.
	files map[string]file
	// staged are the index's entries that differ from the last commit. One that is deleted has no mode.
	staged []entry
	err    error
}

func (f file) untracked() bool { return f.mode == "" && f.kind != "" }

func (r *Reader) tree(top string) tree {
	t, known := r.trees[top]
	if !known {
		t = r.readTree(files.Real(top))
		r.trees[top] = t
	}
	return t
}

func (r *Reader) readTree(top string) tree {
	t := tree{top: top, files: map[string]file{}}
	raw, err := r.ask(top, "diff", "--cached", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=dirty", "-z")
	if err != nil {
		return tree{err: err}
	}
	// Each is ":old-mode mode old-object object status\0name\0".
	for pair := range slices.Chunk(strings.Split(raw, "\x00"), 2) {
		if words := strings.Fields(pair[0]); len(pair) == 2 && len(words) == 5 {
			e := entry{name: pair[1], mode: strings.TrimLeft(words[1], "0"), object: words[3]}
			if t.files[e.name] = (file{entry: e, top: top}); words[4] != "U" {
				t.staged = append(t.staged, e)
			}
		}
	}
	trustsModes, _ := r.ask(top, "config", "--type=bool", "core.fileMode")
	t.err = r.late(walk(top, r.deadline, func(e entry) bool { return e.mode == submoduleMode }, func(f file) {
		if trustsModes == "false\n" && f.kind != "" && f.kind != linkMode && (f.mode == fileMode || f.mode == programMode) {
			f.kind = f.mode
		}
		name := f.path[len(top)+1:]
		f.unstaged = !f.sparse && !f.assumed && (f.unstaged || f.kind != "" && f.kind != f.mode)
		if _, staged := t.files[name]; staged || f.unstaged {
			t.files[name] = f
		}
	}))
	return t
}

// inventory names each file with a digest of its content, on a line of its own.
func (t tree) inventory() string {
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(t.files)) {
		f, status := t.files[name], "changed"
		if f.untracked() {
			status = "untracked"
		}
		fmt.Fprintf(&lines, "%s %s %q\n", status, f.digest(), name)
	}
	return lines.String()
}

func (f file) digest() string { return fmt.Sprintf("%016x", digest.Of(f.content)) }

// An earlier file is one that was uncommitted when the goal began.
type earlier struct {
	untracked bool
	digest    string
}

// earlier reads the inventory in a snapshot's message.
func (r *Reader) earlier(start *place.Start) (map[string]earlier, error) {
	found := map[string]earlier{}
	if start == nil || start.Snapshot == "" {
		return found, nil
	}
	message, err := r.ask(start.Checkout, "cat-file", "commit", start.Snapshot)
	for line := range strings.Lines(message) {
		if words := strings.SplitN(strings.TrimSpace(line), " ", 3); len(words) == 3 {
			if name, err := strconv.Unquote(words[2]); err == nil {
				found[name] = earlier{words[0] == "untracked", words[1]}
			}
		}
	}
	return found, err
}

// Uncommitted names a checkout's files that are changed, new or deleted, in order. It leaves out those that are
// as they were at the start, which may be nil, and those that were last changed after a time.
func (r *Reader) Uncommitted(top string, start *place.Start, until time.Time) ([]string, error) {
	t := r.tree(top)
	if t.err != nil {
		return nil, t.err
	}
	// With the snapshot gone, every file counts.
	before, _ := r.earlier(start)
	names, untouched := []string{}, map[string]bool{}
	for name, f := range t.files {
		switch changed := lastChange(t.top, name); {
		case f.untracked() && f.kind == submoduleMode, before[name].digest == f.digest(), changed.After(until):
		case start != nil && changed.Before(start.Seen) && (f.untracked() || start.Failure != ""):
			untouched[name] = f.untracked()
		default:
			names = append(names, name)
		}
	}
	// An old file that is newly untracked was either ignored at the start, and is the operator's, or it was tracked.
	if len(untouched) > 0 && start.Head != "" {
		tracked, _ := r.ask(top, "ls-tree", "-r", "-z", "--name-only", start.Head)
		for name := range strings.SplitSeq(tracked, "\x00") {
			if untouched[name] {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return names, nil
}

// lastChange goes by its folder for a file that is deleted.
func lastChange(top, name string) time.Time {
	for ; ; name = filepath.Dir(name) {
		var stat unix.Stat_t
		if unix.Lstat(filepath.Join(top, name), &stat) == nil {
			return time.Unix(stat.Ctim.Unix())
		} else if name == filepath.Dir(name) {
			return time.Time{}
		}
	}
}
