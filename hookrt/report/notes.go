package report

import (
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy"
)

// Note is a text that the journal has Count times, from At to Last.
type Note struct {
	At    time.Time `json:"at"`
	Last  time.Time `json:"last"`
	Count int       `json:"count"`
	Text  string    `json:"text"`
}

// Notes gathers the entries of some kinds from since on, with one note for those that say the same.
// Their times are in since's zone.
func Notes(entries []policy.Entry, since time.Time, kinds ...policy.EntryKind) []Note {
	notes, index := []Note{}, map[string]int{}
	for i := range entries {
		e := &entries[i]
		if !slices.Contains(kinds, e.Kind) || e.At.Before(since) {
			continue
		}
		at, key := e.At.In(since.Location()), gist(e)
		if known, ok := index[key]; ok {
			notes[known].Last = at
			notes[known].Count++
		} else {
			index[key] = len(notes)
			notes = append(notes, Note{At: at, Last: at, Count: 1, Text: e.Text})
		}
	}
	return notes
}

// Total counts the entries behind some notes.
func Total(notes []Note) (total int) {
	for _, note := range notes {
		total += note.Count
	}
	return total
}
