package statefile

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/hookmgr/hookmgr/policy"
)

const (
	// endSize is how much of a journal counts as its end: some hundreds of entries.
	endSize = 64 << 10
	// entryStart begins every entry. No text can hold it, since JSON escapes the quotes.
	entryStart = `{"at":`
)

// Mark is how far a journal has been read. The zero Mark is its beginning.
type Mark struct {
	file   fs.FileInfo
	offset int64
}

// part is one open file of a journal, and the offset to read it from.
type part struct {
	*os.File
	Mark
}

// FollowJournal returns the entries after a mark, oldest first, and moves the mark past them. The mark
// holds over a rotation. A line that is still being written waits for the next call.
func (st Store) FollowJournal(journal string, mark *Mark) ([]policy.Entry, error) {
	return st.readParts(journal, mark, func(parts []part) {
		for i, p := range parts {
			if mark.file != nil && os.SameFile(p.file, mark.file) && p.file.Size() >= mark.offset {
				skip(parts[:i])
				parts[i].offset = mark.offset
			}
		}
	})
}

// JournalEnd returns the latest entries of a journal, at a cost that does not grow with it.
func (st Store) JournalEnd(journal string) ([]policy.Entry, error) {
	return st.readParts(journal, &Mark{}, func(parts []part) {
		wanted := int64(endSize)
		for i := len(parts) - 1; i >= 0; i-- {
			size := parts[i].file.Size()
			parts[i].offset, wanted = max(size-wanted, 0), max(wanted-size, 0)
		}
	})
}

func skip(parts []part) {
	for i := range parts {
		parts[i].offset = parts[i].file.Size()
	}
}

// readParts reads a journal's files, oldest first, from the offsets that seek gives them.
func (st Store) readParts(journal string, mark *Mark, seek func([]part)) ([]policy.Entry, error) {
	var parts []part
	// The newer file is opened first, so that a rotation in between shows one file twice, and hides none.
	for _, suffix := range [...]string{journalSuffix, olderSuffix} {
		f, err := os.Open(st.path(journalDir, journal+suffix))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		defer closeQuietly(f)
		info, err := f.Stat()
		if err != nil {
			return nil, err
		}
		if len(parts) == 0 || !os.SameFile(info, parts[0].file) {
			parts = append([]part{{f, Mark{file: info}}}, parts...)
		}
	}
	seek(parts)
	var texts []string
	var reached Mark
	for _, p := range parts {
		text, err := p.wholeLines()
		if err != nil {
			return nil, err
		}
		texts, reached = append(texts, text), Mark{p.file, p.offset + int64(len(text))}
	}
	*mark = reached
	return decodeEntries(texts), nil
}

func (p part) wholeLines() (string, error) {
	var b strings.Builder
	size := p.file.Size() - p.offset
	if size == 0 {
		return "", nil
	}
	b.Grow(int(size))
	_, err := io.Copy(&b, io.NewSectionReader(p, p.offset, size))
	return b.String()[:strings.LastIndexByte(b.String(), '\n')+1], err
}

// decodeEntries passes over an entry that is cut short, by a full disk or by where the reading began,
// but not over the one that was appended to its line.
func decodeEntries(texts []string) []policy.Entry {
	most := 0
	for _, text := range texts {
		most += strings.Count(text, entryStart)
	}
	entries := make([]policy.Entry, 0, most)
	entry := new(policy.Entry)
	decode := func(text string) bool {
		*entry = policy.Entry{}
		return json.Unmarshal([]byte(text), entry) == nil && entry.Kind != "" && !entry.At.IsZero()
	}
	for _, text := range texts {
		for line := range strings.Lines(text) {
			if decode(line) || decode(line[max(strings.LastIndex(line, entryStart), 0):]) {
				entries = append(entries, *entry)
			}
		}
	}
	return entries
}
