package statefile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"os"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/policy"
)

const (
	// Faults is the journal of failures that belong to no session.
	Faults = "faults"
	// journalLimit is the size at which a journal is rotated. One earlier part is kept.
	journalLimit  = 32 << 20
	journalSuffix = ".jsonl"
	olderSuffix   = ".jsonl.1"
	aboutSuffix   = ".about.json"
	// endSize is how much of a journal counts as its end: some hundreds of entries.
	endSize = 64 << 10
	// entryStart begins every entry. No text can hold it, since JSON escapes the quotes.
	entryStart = `{"at":`
)

// About says whose a journal is, so that it can be found and reported on after its session is gone.
type About struct {
	Journal   string `json:"journal"`
	SessionID string `json:"session_id"`
	Name      string `json:"name"`
	Project   string `json:"project"`
}

// Append adds entries to a journal. The caller holds the lock of its session.
func (st Store) Append(journal string, entries []policy.Entry) error {
	if len(entries) == 0 {
		return nil
	}
	var lines []byte
	for _, entry := range entries {
		lines = append(lines, encode(entry)...)
	}
	path := st.path(journalDir, journal)
	if info, err := os.Stat(path + journalSuffix); err == nil && info.Size() > journalLimit {
		if err := os.Rename(path+journalSuffix, path+olderSuffix); err != nil {
			return err
		}
	}
	return writeFile(path+journalSuffix, os.O_APPEND, lines, false)
}

// Describe records whose journal a session's is.
func (st Store) Describe(s *policy.Session) error {
	about := About{Journal: s.Journal(), SessionID: s.ID, Name: s.Label(), Project: s.Place.Project}
	path, data := st.path(journalDir, about.Journal+aboutSuffix), encode(about)
	if old, _ := os.ReadFile(path); string(old) == string(data) {
		return nil
	}
	return replace(path, data, false)
}

// Journals lists the journals of sessions, present and past.
func (st Store) Journals() ([]About, error) {
	names, err := st.names(journalDir, aboutSuffix)
	var all []About
	for _, name := range names {
		var about About
		if _, err := readJSON(st.path(journalDir, name+aboutSuffix), &about); err == nil && about.Journal != "" {
			all = append(all, about)
		}
	}
	return all, err
}

// JournalWritten returns when a journal last grew, or nil if there is none.
func (st Store) JournalWritten(journal string) *time.Time {
	return st.Stamped(Stamp(journalDir + "/" + journal + journalSuffix))
}

// ReadJournal reports all of a journal's entries, oldest first.
func (st Store) ReadJournal(journal string, each func(policy.Entry)) error {
	entries, err := st.FollowJournal(journal, &Mark{})
	for _, entry := range entries {
		each(entry)
	}
	return err
}

// Mark is how far a journal has been read. The zero Mark is its beginning.
type Mark struct {
	// Brief asks for only the time, kind and text of decisions, which is several times as fast.
	Brief bool

	file    fs.FileInfo
	offset  int64
	partial bool
}

// Partial reports whether the reading that left the mark may have begun after the journal's start.
func (m Mark) Partial() bool { return m.partial }

// FollowJournal returns the entries after a mark, oldest first, and moves the mark past them. The mark
// holds over a rotation. A line that is still being written waits for the next call.
func (st Store) FollowJournal(journal string, mark *Mark) ([]policy.Entry, error) {
	return st.readBack(journal, mark, math.MaxInt64)
}

// JournalEnd returns the latest entries of a journal, at a cost that does not grow with it.
func (st Store) JournalEnd(journal string) ([]policy.Entry, error) {
	return st.readBack(journal, &Mark{}, endSize)
}

// FollowEnd returns the entries in a journal's last bytes, wherever the mark was, and moves the mark past them.
func (st Store) FollowEnd(journal string, mark *Mark, size int64) ([]policy.Entry, error) {
	*mark = Mark{Brief: mark.Brief}
	return st.readBack(journal, mark, size)
}

// readBack reads a journal from its end back to a mark, or for at most limit bytes, and moves the mark to the end.
func (st Store) readBack(journal string, mark *Mark, limit int64) (entries []policy.Entry, _ error) {
	var end Mark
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
		} else if os.SameFile(info, end.file) {
			break
		}
		start := max(info.Size()-limit, 0)
		marked := os.SameFile(info, mark.file) && info.Size() >= mark.offset
		if marked {
			start = mark.offset
		}
		data := make([]byte, info.Size()-start)
		if _, err := f.ReadAt(data, start); err != nil {
			return nil, err
		}
		whole := data[:bytes.LastIndexByte(data, '\n')+1]
		entries = append(decodeEntries(whole, mark.Brief), entries...)
		end = cmp.Or(end, Mark{file: info, offset: start + int64(len(whole))})
		if limit -= int64(len(data)); marked || limit == 0 {
			break
		}
	}
	end.Brief, end.partial = mark.Brief, limit == 0
	*mark = end
	return entries, nil
}

// decodeEntries passes over an entry that is cut short, by a full disk or by where the reading began,
// but not over the one that was appended to its line.
func decodeEntries(data []byte, brief bool) (entries []policy.Entry) {
	entries = slices.Grow(entries, bytes.Count(data, []byte("\n")))
	for line := range bytes.Lines(data) {
		if brief && gjson.ValidBytes(line) {
			kind := policy.EntryKind(gjson.GetBytes(line, "kind").Str)
			if at, err := time.Parse(time.RFC3339, gjson.GetBytes(line, "at").Str); err == nil && !at.IsZero() && kind != "" && !kind.Observed() {
				entries = append(entries, policy.Entry{At: at, Kind: kind, Text: gjson.GetBytes(line, "text").Str})
			}
			continue
		}
		for _, start := range [...]int{0, max(bytes.LastIndex(line, []byte(entryStart)), 0)} {
			var entry policy.Entry
			if json.Unmarshal(line[start:], &entry) == nil && entry.Kind != "" && !entry.At.IsZero() {
				entries = append(entries, entry)
				break
			}
		}
	}
	return entries
}
