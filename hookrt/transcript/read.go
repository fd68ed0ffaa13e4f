// Package transcript reads the client's transcripts: only what was appended, and only whole lines.
package transcript

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"syscall"

	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/record"
)

const (
	// sealSize is how many bytes before a cursor vouch for it.
	sealSize = 64
	// A first look reads the last nearEnd bytes, and farEnd if those hold no answer.
	nearEnd = 128 << 10
	farEnd  = 2 << 20
	// openFlags neither follow a link nor wait on a pipe.
	openFlags = os.O_RDONLY | syscall.O_NOFOLLOW | syscall.O_NONBLOCK
)

// Read reports the records after a cursor. With no cursor it reports those near the end of the file.
// The zero cursor is the start of a file that need not exist yet.
func Read(path string, from *record.Cursor, each func(record.Record)) record.Scan {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) && (from == nil || from.Inode == 0) {
		return record.Scan{}
	}
	var cursor record.Cursor
	if err == nil {
		cursor, err = read(path, info, from, each)
	}
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = fmt.Errorf("cannot be read: %w", pathErr.Err)
		}
		return record.Scan{Fault: fmt.Sprintf("the transcript %s %v", path, err)}
	}
	return record.Scan{Cursor: cursor, Modified: new(info.ModTime())}
}

func read(path string, info fs.FileInfo, from *record.Cursor, each func(record.Record)) (record.Cursor, error) {
	cursor, err := identify(info)
	if err != nil {
		return cursor, err
	}
	if from != nil && from.Inode != 0 {
		switch {
		// Device numbers can change at a restart, so the inode and the seal decide.
		case from.Inode != cursor.Inode:
			return cursor, errors.New("was replaced by another file")
		case info.Size() < from.Offset:
			return cursor, errors.New("was truncated")
		case info.Size() == from.Offset:
			return *from, nil
		}
		cursor.Offset, cursor.Seal, cursor.Leaf = from.Offset, from.Seal, from.Leaf
	}

	f, err := open(path, info)
	if err != nil {
		return cursor, err
	}
	defer func() { _ = f.Close() }()
	if from == nil {
		err = readEnd(f, info.Size(), &cursor, each)
	} else if cursor.Offset > 0 && seal(f, cursor.Offset) != cursor.Seal {
		err = errors.New("was rewritten")
	} else {
		err = readRecords(f, info.Size(), &cursor, each)
	}
	cursor.Seal = seal(f, cursor.Offset)
	return cursor, err
}

// identify accepts only a regular file of this user.
func identify(info fs.FileInfo) (record.Cursor, error) {
	stat, _ := info.Sys().(*syscall.Stat_t)
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		return record.Cursor{}, errors.New("is a symbolic link")
	case !info.Mode().IsRegular():
		return record.Cursor{}, errors.New("is not a regular file")
	case int(stat.Uid) != os.Geteuid():
		return record.Cursor{}, errors.New("belongs to another user")
	}
	return record.Cursor{Device: uint64(stat.Dev), Inode: stat.Ino}, nil //nolint:unconvert // Dev is narrower on macOS.
}

// open opens the very file that info describes.
func open(path string, info fs.FileInfo) (*os.File, error) {
	f, err := os.OpenFile(path, openFlags, 0)
	if err != nil {
		return nil, err
	}
	if opened, err := f.Stat(); err != nil || !os.SameFile(info, opened) {
		_ = f.Close()
		return nil, errors.New("was replaced by another file")
	}
	return f, nil
}

func seal(f *os.File, offset int64) digest.Digest {
	var buf [sealSize]byte
	before := buf[:min(offset, sealSize)]
	n, _ := f.ReadAt(before, offset-int64(len(before)))
	return digest.Of(string(before[:n]))
}

func readRecords(f *os.File, size int64, cursor *record.Cursor, each func(record.Record)) (err error) {
	chunk := make([]byte, min(size-cursor.Offset, chunkSize))
	cursor.Offset, err = eachLine(f, chunk, cursor.Offset, size, func(line string) bool {
		if record, ok := parse(line, &cursor.Leaf); ok {
			each(record)
		}
		return true
	})
	return err
}

func readEnd(f *os.File, size int64, cursor *record.Cursor, each func(record.Record)) (err error) {
	var records []record.Record
	for _, span := range [...]int64{nearEnd, farEnd} {
		records, cursor.Leaf, cursor.Offset = nil, 0, 0
		if size > span {
			if cursor.Offset, err = nextLine(f, size-span, size); err != nil {
				return err
			}
		}
		if err = readRecords(f, size, cursor, func(r record.Record) { records = append(records, r) }); err != nil {
			return err
		}
		if size <= span || slices.ContainsFunc(records, func(r record.Record) bool { return r.Kind == record.Answer }) {
			break
		}
	}
	for _, record := range records {
		each(record)
	}
	return nil
}
