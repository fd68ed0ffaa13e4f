package git

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hookmgr/hookmgr/hookrt/files"
	"github.com/hookmgr/hookmgr/policy/digest"
)

const (
	// A file of more than hugeFile bytes is known by its size and by hugeSample bytes at each end.
	hugeFile   = 16 << 20
	hugeSample = 64 << 10
)

// The modes of a tree's entries.
const fileMode, programMode, linkMode, submoduleMode = "100644", "100755", "120000", "160000"

var treeLimit = 3 * time.Second

// Content fingerprints the files of the working tree that git does not ignore, those of nested repositories too, whether or
// not they are staged or committed. It leaves out .hookmgr folders and the files at the absolute paths in ignore.
func Content(top string, ignore ...string) (digest.Digest, error) {
	top = files.Real(top)
	var aside []string
	for _, path := range ignore {
		aside = append(aside, files.Real(path), filepath.Join(files.Real(filepath.Dir(path)), filepath.Base(path)))
	}
	// A sum does not depend on the order, which staging changes.
	var sum digest.Digest
	err := walk(top, time.Now().Add(treeLimit), everyRepository, func(f file) {
		if f.content != "" && !slices.Contains(aside, f.path) {
			sum += digest.Of(f.path[len(top):], f.content)
		}
	})
	if err != nil {
		return 0, err
	}
	return max(sum, 1), nil
}

// Changed names the files that are changed, new or deleted since the last commit, in order and relative to top.
func Changed(top string) ([]string, error) {
	top = files.Real(top)
	deadline := time.Now().Add(treeLimit)
	staged, err := run(top, treeLimit, "diff", "--cached", "--name-only", "--no-renames", "--ignore-submodules=dirty", "-z")
	if err != nil {
		return nil, err
	}
	names := strings.FieldsFunc(staged, func(r rune) bool { return r == 0 })
	if err := walk(top, deadline, everyRepository, func(f file) {
		if f.unstaged {
			names = append(names, f.path[len(top)+1:])
		}
	}); err != nil {
		return nil, err
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

func everyRepository(entry) bool { return true }

type file struct {
	entry
	// top is that of the repository which lists it.
	top, path string
	// kind is the mode that git would give it now, or empty if there is no such file.
	kind string
	// content is the file's kind and object name, or empty if there is no such file.
	content  string
	unstaged bool
}

// walk visits each file below top. Git only lists them, since it runs filters when it compares: a file has the object name
// that the index holds if its times and size are those in the index, and is hashed here if not.
// A nested repository that it does not enter is visited as a file with no content.
func walk(top string, deadline time.Time, enter func(entry) bool, visit func(file)) error {
	dir := gitDir(top)
	var index unix.Stat_t
	_ = unix.Stat(dir+"/index", &index)
	args := []string{"--work-tree=.", "ls-files", "-z", "-v", "--stage", "--debug", "--others", "--exclude-standard"}
	if _, err := os.Stat(dir + "/info/sparse-checkout"); err == nil {
		// Git writes trees when it expands a sparse index. Older ones lack this option.
		args = append(args, "--sparse")
	}
	list, err := run(top, time.Until(deadline), args...)
	if err != nil {
		return err
	}
	entries := parseList(list)
	// Tracked files come last, and show which hash the repository uses.
	long := len(entries) > 0 && len(entries[len(entries)-1].object) == 2*sha256.Size
	for _, e := range entries {
		f := file{entry: e, top: top, path: top + "/" + e.name}
		var stat unix.Stat_t
		switch err := unix.Lstat(f.path, &stat); {
		case time.Now().After(deadline):
			return errors.New("the working tree was not read within its time limit")
		case strings.Contains("/"+e.name, "/.hookmgr/"):
			continue
		case err == nil && stat.Mode&unix.S_IFMT == unix.S_IFDIR:
			if _, err := os.Lstat(f.path + "/.git"); err != nil {
				// A folder has taken a file's place, unless it is a submodule that is not checked out.
				f.unstaged = e.mode != submoduleMode && !e.sparse
			} else if f.kind = submoduleMode; enter(e) {
				if err := walk(f.path, deadline, enter, visit); err != nil {
					return err
				}
			}
		case err == nil && (stat.Mode&unix.S_IFMT == unix.S_IFREG || stat.Mode&unix.S_IFMT == unix.S_IFLNK):
			// A file written in the same instant as the index may have changed again unseen.
			same, object := stat.Mtim.Nano() < index.Mtim.Nano() && e.describes(&stat), e.object
			if !same || stat.Size > hugeFile {
				object = objectName(f.path, &stat, long)
			}
			f.content, f.unstaged = strconv.Itoa(int(stat.Mode&(unix.S_IFMT|unix.S_IXUSR)))+object, !same && object != e.object
			if f.kind = fileMode; stat.Mode&unix.S_IFMT == unix.S_IFLNK {
				f.kind = linkMode
			} else if stat.Mode&unix.S_IXUSR != 0 {
				f.kind = programMode
			}
		default:
			f.unstaged = !e.sparse
		}
		visit(f)
	}
	return nil
}

// An entry is a file as ls-files lists it. An untracked one has only a name.
type entry struct {
	name, mode, object, stat string
	// Git takes a sparse or assumed file for unchanged.
	sparse, assumed bool
}

// parseList reads "? name\0", and "H mode object stage\tname\0" followed by indented lines of what the index holds of its stat.
func parseList(list string) []entry {
	entries := make([]entry, 0, strings.Count(list, "\x00"))
	for list != "" {
		line, rest, _ := strings.Cut(list, "\x00")
		for list = rest; strings.HasPrefix(list, "  "); {
			_, list, _ = strings.Cut(list, "\n")
		}
		tag, name, _ := strings.Cut(line, " ")
		e := entry{name: strings.TrimSuffix(name, "/"), stat: rest[:len(rest)-len(list)], sparse: tag == "S" || tag == "s", assumed: tag == "h"}
		if tag != "?" {
			e.mode, line, _ = strings.Cut(name, " ")
			e.object, _, _ = strings.Cut(line, " ")
			_, e.name, _ = strings.Cut(line, "\t")
		}
		// A file in conflict is listed once for each side.
		if len(entries) == 0 || entries[len(entries)-1].name != e.name {
			entries = append(entries, e)
		}
	}
	return entries
}

// describes is false of every file if git words its --debug lines otherwise, which only costs time.
func (e entry) describes(s *unix.Stat_t) bool {
	// This runs for every file, where fmt would take longer than the lstat.
	var room [128]byte
	number := func(text []byte, before string, n int64) []byte {
		return strconv.AppendInt(append(text, before...), n, 10)
	}
	times := number(number(room[:0], "  ctime: ", s.Ctim.Sec), ":", s.Ctim.Nsec)
	times = append(number(number(times, "\n  mtime: ", s.Mtim.Sec), ":", s.Mtim.Nsec), '\n')
	size := append(number(times[len(times):], "  size: ", int64(uint32(s.Size))), '\t')
	return strings.HasPrefix(e.stat, string(times)) && strings.Contains(e.stat, string(size))
}

// objectName is git's name for the file's bytes, unconverted. Of a file that cannot be read, only the size counts.
func objectName(path string, stat *unix.Stat_t, long bool) string {
	h := sha1.New()
	if long {
		h = sha256.New()
	}
	_, _ = fmt.Fprintf(h, "blob %d\x00", stat.Size)
	if target, err := os.Readlink(path); err == nil {
		_, _ = io.WriteString(h, target)
	} else if f, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0); err == nil {
		defer func() { _ = f.Close() }()
		content := io.LimitReader(f, stat.Size)
		if stat.Size > hugeFile {
			content = io.MultiReader(io.LimitReader(f, hugeSample), io.NewSectionReader(f, stat.Size-hugeSample, hugeSample))
		}
		_, _ = io.Copy(h, content)
	}
	return hex.EncodeToString(h.Sum(nil))
}
