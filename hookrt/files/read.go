// Package files reads and writes at paths that someone else chose: the client, a repository, the operator.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/hookmgr/hookmgr/policy/plain"
)

// Read returns a regular file of at most limit bytes. It never waits on a pipe.
func Read(path string, limit int) ([]byte, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		err = errors.New("not a regular file")
	case info.Size() <= int64(limit):
		return io.ReadAll(io.LimitReader(f, int64(limit)))
	case limit >= 1<<20:
		err = fmt.Errorf("larger than the limit of %d MiB", limit>>20)
	default:
		err = fmt.Errorf("larger than the limit of %d KiB", limit>>10)
	}
	return nil, &fs.PathError{Op: "read", Path: path, Err: err}
}

// Real resolves the links in a path that need not exist.
func Real(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil && filepath.Dir(path) != path {
		return filepath.Join(Real(filepath.Dir(path)), filepath.Base(path))
	}
	return resolved
}

// ReadText is Read for a file that a person saved.
func ReadText(path string, limit int) (string, error) {
	data, err := Read(path, limit)
	if err != nil {
		return "", err
	}
	text, err := plain.Decode(data)
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return text, err
}
