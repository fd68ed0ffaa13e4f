package transcript

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"
)

const (
	chunkSize = 32 << 10
	// maxLine is the longest line that is read. A longer one is skipped.
	maxLine = 64 << 20
)

// file is an open transcript, as far as it reached when it was opened.
type file struct {
	*os.File
	fs.FileInfo
	stat *syscall.Stat_t
}

var errReplaced = errors.New("was replaced by another file")

// open accepts only a regular file of this user. It neither follows a link nor waits on a pipe.
func open(path string) (file, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return file{}, err
	}
	stat, _ := info.Sys().(*syscall.Stat_t)
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		return file{}, errors.New("is a symbolic link")
	case !info.Mode().IsRegular():
		return file{}, errors.New("is not a regular file")
	case int(stat.Uid) != os.Geteuid():
		return file{}, errors.New("belongs to another user")
	}
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return file{}, err
	}
	if opened, err := f.Stat(); err != nil || !os.SameFile(info, opened) {
		_ = f.Close()
		return file{}, errReplaced
	}
	return file{f, info, stat}, nil
}

// eachLine reports the whole lines from an offset for as long as each returns true, and returns the
// offset after the last.
func (f file) eachLine(offset int64, each func(line string) bool) (int64, error) {
	r := bufio.NewReaderSize(io.NewSectionReader(f, offset, f.Size()-offset), chunkSize)
	for size := 0; ; {
		data, err := r.ReadSlice('\n')
		switch size += len(data); {
		case errors.Is(err, bufio.ErrBufferFull):
			continue // a long line is measured before it takes any memory
		case errors.Is(err, io.EOF):
			return offset, nil
		case size > maxLine:
			data = nil
		case size > len(data):
			data = make([]byte, size)
			_, err = f.ReadAt(data, offset)
		}
		if err != nil {
			return offset, err
		}
		if offset, size = offset+int64(size), 0; !each(string(data)) {
			return offset, nil
		}
	}
}

// lastLines returns the whole lines in the last near bytes, and the offset after them. While none of
// them is wanted it looks further back, up to far bytes.
func (f file) lastLines(near, far int64, wanted func(line string) bool) (lines []string, end int64, err error) {
	start := max(f.Size()-near, 0)
	end, err = f.eachLine(start, func(line string) bool {
		lines = append(lines, line)
		return true
	})
	if start > 0 && len(lines) > 0 {
		lines = lines[1:] // it may have begun earlier
	}
	if err != nil || start == 0 || near == far || slices.ContainsFunc(lines, wanted) {
		return lines, end, err
	}
	return f.lastLines(min(16*near, far), far, wanted)
}
