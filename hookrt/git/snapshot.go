package git

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/files"
	"github.com/hookmgr/hookmgr/policy/place"
	"github.com/hookmgr/hookmgr/policy/redact"
)

const (
	// snapshotRefs holds a ref "<journal>/<Unix milliseconds>" for each start, which keeps its commits from gc.
	snapshotRefs = "refs/hookmgr/"
	// snapshotSize is the most that a snapshot copies from the working tree.
	snapshotSize = 64 << 20
	// snapshotLife is the least that one is kept, since its journal may be in another state folder.
	snapshotLife = 90 * 24 * time.Hour
)

// Start records how a checkout stands when a goal begins, and stores what is uncommitted in its tracked files. It adds
// objects and one ref, and changes nothing else.
func (r *Reader) Start(top, journal string, now time.Time) place.Start {
	// The times of files lag by up to one of the kernel's ticks.
	start := place.Start{Checkout: top, CommonDir: Find(top).CommonDir, Seen: time.Now().Round(0).Add(-20 * time.Millisecond)}
	// A repository that keeps its refs in a table has no branch in the file HEAD.
	branch, err := r.ask(top, "branch", "--show-current")
	if start.Branch = strings.TrimSuffix(branch, "\n"); err == nil {
		start.Head, err = r.resolve(top, "HEAD")
	}
	if err == nil {
		steps, _ := r.steps(top, "HEAD", 100)
		for _, s := range steps {
			if s.at.Unix() >= now.Unix() && s.action() != moved {
				start.Earlier = append(start.Earlier, s.id)
			}
		}
		err = r.snapshot(&start, fmt.Sprintf("%s%s/%d", snapshotRefs, journal, now.UnixMilli()), now)
	}
	if err != nil {
		start.Failure = redact.Line(err.Error(), 200)
	}
	return start
}

// snapshot has fast-import write the two commits of a stash, since that takes no index and runs no filter. The files
// go in as they are on the disk. The message lists all that is uncommitted, untracked files too.
func (r *Reader) snapshot(start *place.Start, ref string, now time.Time) error {
	t := r.tree(start.Checkout)
	if t.err != nil {
		return t.err
	} else if r.hooksOnRefs(t.top) {
		return errors.New("git's configuration names a hook that would run")
	}
	var from string
	if start.Head != "" {
		from = "from " + start.Head + "\n"
	}
	if len(t.files) == 0 {
		_, err := r.feed(t.top, []byte("reset "+ref+"\n"+from+"\ndone\n"), "fast-import", "--quiet", "--done")
		return err
	}
	staged := t.stagedChanges()
	unstaged, changed, err := t.unstagedChanges()
	if err != nil {
		return err
	}
	var stream bytes.Buffer
	commit := func(mark int, message, parents string) {
		fmt.Fprintf(&stream, "commit %s\nmark :%d\ncommitter hookmgr <> %d +0000\ndata %d\n%s\n%s%s", ref, mark, now.Unix(), len(message), message, parents, staged)
	}
	commit(1, "hookmgr: the index when a goal began\n", from)
	if stream.WriteString("\n"); from != "" {
		from += "merge :1\n"
	}
	commit(2, "hookmgr: the working tree when a goal began\n\n"+t.inventory(), from)
	stream.Write(unstaged)
	stream.WriteString("\nget-mark :2\ndone\n")
	id, err := r.feed(t.top, stream.Bytes(), "fast-import", "--quiet", "--done")
	if err == nil {
		start.Snapshot, start.Changed = strings.TrimSpace(id), changed
	}
	return err
}

// hooksOnRefs reports whether a change of a ref may start a hook. Newer gits take hooks from their configuration,
// whatever core.hooksPath says.
func (r *Reader) hooksOnRefs(top string) bool {
	found, _ := r.ask(top, "config", "--get-regexp", `^hook\..*\.event$`, "reference-transaction")
	return found != ""
}

// stagedChanges puts deletions first, since a file may take the place of a folder.
func (t tree) stagedChanges() string {
	var deleted, written strings.Builder
	for _, e := range t.staged {
		if e.mode == "" {
			fmt.Fprintf(&deleted, "D %s\n", quotePath(e.name))
		} else {
			fmt.Fprintf(&written, "M %s %s %s\n", e.mode, e.object, quotePath(e.name))
		}
	}
	return deleted.String() + written.String()
}

// unstagedChanges also counts the tracked files that have changed, staged or not.
func (t tree) unstagedChanges() (changes []byte, changed int, _ error) {
	var stream bytes.Buffer
	counted := map[string]bool{}
	for _, e := range t.staged {
		counted[e.name] = true
	}
	for _, name := range slices.Sorted(maps.Keys(t.files)) {
		f := t.files[name]
		if !f.unstaged || f.untracked() || f.top != t.top || f.kind == submoduleMode {
			continue
		}
		counted[name] = true
		// To git, a file that lies behind a link is deleted.
		if dir := filepath.Dir(f.path); f.kind == "" || files.Real(dir) != dir || !filepath.IsLocal(name) {
			fmt.Fprintf(&stream, "D %s\n", quotePath(name))
			continue
		}
		data, err := f.read(max(snapshotSize-stream.Len(), 0))
		if err != nil {
			return nil, 0, err
		}
		fmt.Fprintf(&stream, "M %s inline %s\ndata %d\n%s\n", f.kind, quotePath(name), len(data), data)
	}
	return stream.Bytes(), len(counted), nil
}

func (f file) read(limit int) ([]byte, error) {
	if f.kind == linkMode {
		target, err := os.Readlink(f.path)
		return []byte(target), err
	} else if info, err := os.Lstat(f.path); err == nil && info.Size() > int64(limit) {
		return nil, fmt.Errorf("the uncommitted changes are over %d MiB", snapshotSize>>20)
	}
	return files.Read(f.path, limit)
}

func quotePath(name string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(name) + `"`
}

// DropSnapshots deletes a repository's old refs whose journals are no longer kept.
func (r *Reader) DropSnapshots(top string, now time.Time, kept func(journal string) bool) {
	refs, _ := r.ask(top, "for-each-ref", "--format=%(refname)", snapshotRefs)
	var orders string
	for ref := range strings.FieldsSeq(refs) {
		journal, stamp, _ := strings.Cut(strings.TrimPrefix(ref, snapshotRefs), "/")
		if at, err := strconv.ParseInt(stamp, 10, 64); err == nil && now.Sub(time.UnixMilli(at)) > snapshotLife && !kept(journal) {
			orders += "delete " + ref + "\n"
		}
	}
	if orders != "" && !r.hooksOnRefs(top) {
		// What fails now is tried at the next start.
		_, _ = r.feed(top, []byte(orders), "update-ref", "--no-deref", "--stdin")
	}
}
