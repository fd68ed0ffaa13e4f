// Package transcript reads the client's transcripts: only what was appended, and only whole lines.
package transcript

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/record"
)

const (
	// sealSize is how many bytes before a cursor vouch for it.
	sealSize = 64
	// A first look reads the last nearEnd bytes, and farEnd if those hold no answer.
	nearEnd = 128 << 10
	farEnd  = 2 << 20
)

// Read reports the records after a cursor. With no cursor it reports those near the end of the file.
// The zero cursor is the start of a file that need not exist yet.
func Read(path string, from *record.Cursor, each func(record.Record)) record.Scan {
	f, err := open(path)
	if errors.Is(err, fs.ErrNotExist) && (from == nil || from.Inode == 0) {
		return record.Scan{}
	}
	var cursor record.Cursor
	if err == nil {
		defer func() { _ = f.Close() }()
		cursor, err = f.records(from, each)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("cannot be read: %w", pathErr.Err)
	}
	if err != nil {
		return record.Scan{Fault: fmt.Sprintf("the transcript %s %v", path, err)}
	}
	return record.Scan{Cursor: cursor, Modified: new(f.ModTime())}
}

func (f file) records(from *record.Cursor, each func(record.Record)) (c record.Cursor, err error) {
	report := func(line string) bool {
		if r, ok := parse(line, &c.Leaf); ok {
			each(r)
		}
		return true
	}
	switch {
	case from == nil:
		var lines []string
		lines, c.Offset, err = f.lastLines(nearEnd, farEnd, isAnswer)
		for _, line := range lines {
			report(line)
		}
	case from.Inode == 0:
		c.Offset, err = f.eachLine(0, report)
	// Device numbers can change at a restart, so the inode and the seal decide.
	case from.Inode != f.stat.Ino:
		return c, errReplaced
	case f.Size() < from.Offset:
		return c, errors.New("was truncated")
	case f.Size() == from.Offset:
		return *from, nil
	case from.Offset > 0 && f.seal(from.Offset) != from.Seal:
		return c, errors.New("was rewritten")
	default:
		c.Leaf = from.Leaf
		c.Offset, err = f.eachLine(from.Offset, report)
	}
	c.Device, c.Inode, c.Seal = uint64(f.stat.Dev), f.stat.Ino, f.seal(c.Offset) //nolint:unconvert // Dev is narrower on macOS.
	return c, err
}

func isAnswer(line string) bool {
	r, _ := parse(line, new(digest.Digest))
	return r.Kind == record.Answer
}

func (f file) seal(offset int64) digest.Digest {
	before := make([]byte, min(offset, sealSize))
	n, _ := f.ReadAt(before, offset-int64(len(before)))
	return digest.Of(string(before[:n]))
}
