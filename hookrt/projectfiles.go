package hookrt

import (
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

// makeFolder makes a working tree's .hookmgr folder, which ignores itself for git.
func makeFolder(tree string) error {
	if err := os.Mkdir(filepath.Join(tree, place.Folder), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return createNew(filepath.Join(tree, place.Folder, ".gitignore"), "*\n")
}

// writeBrief also removes the old ones.
func writeBrief(b policy.WriteBrief) error {
	if err := makeFolder(b.Tree); err != nil {
		return err
	}
	folder := filepath.Join(b.Tree, place.Folder)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		info, err := entry.Info()
		if entry.Name() == b.Name || err == nil && strings.HasPrefix(entry.Name(), "brief-") && time.Since(info.ModTime()) > briefLife {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
	return createNew(filepath.Join(folder, b.Name), b.Text+"\n")
}

// createNew leaves whatever is at path alone, a link that a repository planted there included.
func createNew(path, text string) error {
	if err := writeText(path, os.O_EXCL, 0o600, text); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

func writeText(path string, flag int, mode fs.FileMode, text string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|syscall.O_NONBLOCK|flag, mode)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	return errors.Join(err, f.Close())
}

// appendHandover adds to the operator's file and never replaces it: the agent has not seen what it holds.
func appendHandover(c policy.CopyHandover, now time.Time) error {
	text, err := files.ReadText(c.Path, maxHandover)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(c.CopyTo), 0o777); err != nil {
		return err
	}
	return writeText(c.CopyTo, os.O_APPEND, 0o666, fmt.Sprintf("\n## Handover, %s\n\n%s\n", now.Format("2006-01-02 15:04"), strings.TrimSpace(text)))
}
