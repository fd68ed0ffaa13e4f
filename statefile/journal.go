package statefile

import (
	"os"
	"time"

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
