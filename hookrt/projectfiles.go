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
)

const (
	maxHandover = 16 << 20
	briefLife   = 7 * 24 * time.Hour
	// mayWrite is W_OK, for access(2).
	mayWrite = 2
)

func (*facts) ReadText(path string, limit int) (string, error) { return files.ReadText(path, limit) }

func (*facts) FileDigest(path string) policy.Digest {
	data, err := files.Read(path, maxHandover)
	if err != nil || len(data) == 0 {
		return 0
	}
	return policy.DigestOf(string(data))
}

func (f *facts) Real(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil && filepath.Dir(path) != path {
		return filepath.Join(f.Real(filepath.Dir(path)), filepath.Base(path))
	}
	return resolved
}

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

// prepareFolder makes the project's .hookmgr folder, which ignores itself for git, and writes a long
// text into it. Where that fails the text goes whole, and the client finds a file for it.
func (r *Runtime) prepareFolder(s *policy.Session, out *policy.Outcome) {
	if out.Folder == "" {
		return
	}
	err := os.Mkdir(out.Folder, 0o700)
	if err == nil || errors.Is(err, fs.ErrExist) {
		err = createNew(filepath.Join(out.Folder, ".gitignore"), "*\n")
	}
	if spill := out.Answer.Spill; spill != nil {
		if err == nil {
			removeOldBriefs(out.Folder)
			_ = os.Remove(spill.Path)
			err = createNew(spill.Path, spill.Text+"\n")
		}
		if err != nil {
			out.Answer.Say = spill.Text
		}
	}
	r.note(s, "the project's .hookmgr folder cannot be written", err)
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

func removeOldBriefs(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), "brief-") && time.Since(info.ModTime()) > briefLife {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

// appendHandover adds to the operator's file and never replaces it: the agent has not seen what it holds.
func appendHandover(c policy.Copy, now time.Time) error {
	text, err := files.ReadText(c.From, maxHandover)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(c.To), 0o777); err != nil {
		return err
	}
	return writeText(c.To, os.O_APPEND, 0o666, fmt.Sprintf("\n## Handover, %s\n\n%s\n", now.Format("2006-01-02 15:04"), strings.TrimSpace(text)))
}
