package statefile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"unsafe"

	"github.com/hookmgr/hookmgr/statefile/quick"
)

const (
	fileMode   = 0o600
	folderMode = 0o700
	// pageSize is the most that one write changes as a whole.
	pageSize = 4096
)

// makingFolder runs an operation that creates path, and makes its folder if that is missing.
func makingFolder(path string, create func() error) error {
	err := create()
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), folderMode); err != nil {
		return err
	}
	return create()
}

func writeFile(path string, flag int, data []byte, durable bool) error {
	return makingFolder(path, func() error { return quick.WriteFile(path, flag, fileMode, data, durable) })
}

// replace gives path new content in one step. The caller holds the lock that covers path.
func replace(path string, data []byte, durable bool) error {
	err := writeFile(path+".tmp", os.O_TRUNC, data, durable)
	if err == nil {
		err = os.Rename(path+".tmp", path)
	}
	if err != nil {
		_ = os.Remove(path + ".tmp")
	} else if durable {
		err = syncFolder(filepath.Dir(path))
	}
	return err
}

func syncFolder(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

// put is replace for a file that is written often and now holds size bytes. Content that fits a page
// is padded to one and overwritten by a single write, which a killed process cannot leave half done,
// needs no free space, and takes a fraction of the time of a rename.
func put(path string, size int, data []byte, durable bool) (newSize int, err error) {
	if len(data) >= pageSize {
		return len(data) + 1, replace(path, append(data, '\n'), durable)
	}
	page := slices.Grow(data, pageSize-len(data))[:pageSize]
	for i := len(data); i < pageSize; i++ {
		page[i] = ' '
	}
	page[pageSize-1] = '\n'
	if err = writeFile(path, 0, page, durable); err == nil && size > pageSize {
		// What follows the page no longer counts, and the next write tries again to cut it.
		_ = os.Truncate(path, pageSize)
	}
	return pageSize, err
}

// content is what put last wrote, without its padding. A first line of exactly one page is all of it.
func content(data []byte) string {
	if bytes.IndexByte(data, '\n') == pageSize-1 {
		data = data[:pageSize]
	}
	data = bytes.TrimRight(data, " \n")
	return unsafe.String(unsafe.SliceData(data), len(data))
}

// closeQuietly closes what was only read, where an error loses nothing.
func closeQuietly(c io.Closer) { _ = c.Close() }
