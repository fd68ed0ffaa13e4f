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

// Real resolves the links in a path that need not exist, one that leads to nothing included.
func Real(path string) string {
	const maxLinks = 40
	for range maxLinks {
		if resolved, err := filepath.EvalSymlinks(path); err == nil || filepath.Dir(path) == path {
			return resolved
		}
		dir := Real(filepath.Dir(path))
		target, err := os.Readlink(path)
		if err != nil {
			return filepath.Join(dir, filepath.Base(path))
		} else if _, err := os.Stat(path); errors.Is(err, syscall.ELOOP) {
			break
		}
		if path = target; !filepath.IsAbs(target) {
			path = filepath.Join(dir, target)
		}
	}
	return os.DevNull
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
