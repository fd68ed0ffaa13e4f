package statefile

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
)

const (
	fileMode   = 0o600
	folderMode = 0o700
	// pageSize is the step by which a file takes room on the disk.
	pageSize = 4096
)

// makeFolder makes the folder that path lies in, if it is missing.
func makeFolder(path string) error { return os.MkdirAll(filepath.Dir(path), folderMode) }

func writeFile(path string, flag int, data []byte, durable bool) error {
	if err := makeFolder(path); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|syscall.O_NONBLOCK|flag, fileMode)
	if err != nil {
		return err
	}
	if _, err = f.Write(data); err == nil && durable {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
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

func diskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

// overwrite writes over a file of some size in the room that it has, which a full disk still allows. It
// reports false if the data needs more.
func overwrite(path string, size int, data []byte) bool {
	padded := append(data, bytes.Repeat([]byte(" "), max(size-len(data), 0))...)
	return len(data) <= (size+pageSize-1)/pageSize*pageSize && writeFile(path, 0, padded, true) == nil
}

// closeQuietly closes what was only read, where an error loses nothing.
func closeQuietly(c io.Closer) { _ = c.Close() }
