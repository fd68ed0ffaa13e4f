package hookrt

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/files"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/place"
)

const (
	maxHandover = 16 << 20
	briefLife   = 7 * 24 * time.Hour
	// mayWrite is W_OK, for access(2).
	mayWrite = 2
)

func (*facts) ReadText(path string, limit int) (string, error) { return files.ReadText(path, limit) }

func (*facts) FileDigest(path string) digest.Digest {
	data, err := files.Read(path, maxHandover)
	if err != nil || len(data) == 0 {
		return 0
	}
	return digest.Of(string(data))
}

func (*facts) Real(path string) string { return files.Real(path) }

// Writable checks the file, or else the nearest folder above it that exists.
func (*facts) Writable(path string) error {
	for at := path; ; at = filepath.Dir(at) {
		info, err := os.Stat(at)
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
			continue
		case err != nil:
			return err
		case at == path && !info.Mode().IsRegular():
			return fmt.Errorf("%s is not a regular file", at)
		case at != path && !info.IsDir():
			return fmt.Errorf("%s is not a folder", at)
		}
		if err := syscall.Access(at, mayWrite); err != nil {
			return fmt.Errorf("%s cannot be written: %w", at, err)
		}
		return nil
	}
}

// within runs an operation that no link can lead out of a folder.
func within(dir string, do func(*os.Root) error) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	return errors.Join(do(root), root.Close())
}

// makeFolder makes a working tree's .hookmgr folder, which ignores itself for git. A link there is not it.
func makeFolder(root *os.Root) error {
	_ = root.Mkdir(place.Folder, 0o700)
	if info, err := root.Lstat(place.Folder); err != nil {
		return err
	} else if !info.IsDir() {
		return fmt.Errorf("%s/%s is a link or a file", root.Name(), place.Folder)
	}
	if err := writeText(root, place.Folder+"/.gitignore", os.O_EXCL, 0o600, "*\n"); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// writeBrief also removes the old ones.
func writeBrief(root *os.Root, b policy.WriteBrief) error {
	if err := makeFolder(root); err != nil {
		return err
	}
	old, _ := fs.Glob(root.FS(), place.Folder+"/brief-*-????????.md")
	for _, path := range old {
		if info, err := root.Lstat(path); err == nil && (info.Name() == b.Name || time.Since(info.ModTime()) > briefLife) {
			_ = root.Remove(path)
		}
	}
	return writeText(root, place.Folder+"/"+b.Name, os.O_EXCL, 0o600, b.Text+"\n")
}

func writeText(root *os.Root, name string, flag int, mode fs.FileMode, text string) error {
	f, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|syscall.O_NONBLOCK|flag, mode)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	return errors.Join(err, f.Close())
}

// appendHandover adds to the operator's file and never replaces it: the agent has not seen what it holds.
// A path in the project stays in it.
func appendHandover(c policy.CopyHandover, project string, now time.Time) error {
	text, err := files.ReadText(c.Path, maxHandover)
	if err != nil {
		return err
	}
	name, inside := strings.CutPrefix(c.CopyTo, project+"/")
	if !inside {
		project, name = filepath.Split(files.Real(c.CopyTo))
		err = os.MkdirAll(project, 0o777)
	}
	return cmp.Or(err, within(project, func(root *os.Root) error {
		if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		return writeText(root, name, os.O_APPEND, 0o666, fmt.Sprintf("\n## Handover, %s\n\n%s\n", now.Format("2006-01-02 15:04"), strings.TrimSpace(text)))
	}))
}
