package transcript

import (
	"bytes"
	"io"
	"strings"
)

const (
	chunkSize = 64 << 10
	// maxLine is the longest line that is read. A longer one is skipped.
	maxLine = 64 << 20
)

// eachLine reports the whole lines between two offsets for as long as each returns true, and returns the
// offset after the last. It reads a chunk at a time.
func eachLine(f io.ReaderAt, chunk []byte, offset, end int64, each func(line string) bool) (int64, error) {
	var long []byte
	for offset < end {
		data := chunk[:min(end-offset, int64(len(chunk)))]
		if _, err := f.ReadAt(data, offset); err != nil {
			return offset, err
		}
		if last := bytes.LastIndexByte(data, '\n'); last >= 0 {
			data = data[:last+1]
		} else {
			next, found, err := findLineEnd(f, chunk, offset+int64(len(data)), end)
			if !found {
				return offset, err
			}
			if next-offset > maxLine {
				offset = next
				continue
			}
			if int64(cap(long)) < next-offset {
				long = make([]byte, next-offset)
			}
			data = long[:next-offset]
			if _, err := f.ReadAt(data, offset); err != nil {
				return offset, err
			}
		}
		for line := range strings.Lines(string(data)) {
			if offset += int64(len(line)); !each(line) {
				return offset, nil
			}
		}
	}
	return offset, nil
}

// findLineEnd returns the offset after the next line end.
func findLineEnd(f io.ReaderAt, chunk []byte, offset, end int64) (next int64, found bool, err error) {
	for offset < end {
		data := chunk[:min(end-offset, int64(len(chunk)))]
		if _, err := f.ReadAt(data, offset); err != nil {
			return end, false, err
		}
		if i := bytes.IndexByte(data, '\n'); i >= 0 {
			return offset + int64(i) + 1, true, nil
		}
		offset += int64(len(data))
	}
	return end, false, nil
}

// nextLine returns the start of the first line after offset, or end if there is none.
func nextLine(f io.ReaderAt, offset, end int64) (int64, error) {
	next, _, err := findLineEnd(f, make([]byte, 16<<10), offset, end)
	return next, err
}
