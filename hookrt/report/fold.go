package report

import (
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy"
)

const (
	// longestRound is the most entries that repeat as a group. A retry is two: held, then armed.
	longestRound = 3
	// holdLimit is the longest that a live log keeps repeats back.
	holdLimit = time.Minute
)

// Line is an entry that stands for Count like it, the last of them at Last.
type Line struct {
	policy.Entry
	Count int       `json:"-"`
	Last  time.Time `json:"-"`
}

// Fold joins entries, and short rounds of entries, that repeat with nothing else between them. It leaves out those
// that record no decision.
func Fold(entries []policy.Entry) (lines []Line) {
	entries = decisions(entries)
	gists := make([]string, len(entries))
	for i, e := range entries {
		gists[i] = gist(e)
	}
	for i := 0; i < len(entries); {
		size, rounds := 1, 1
		for try := 1; try <= longestRound; try++ {
			end := i + try
			for end < len(gists) && gists[end] == gists[end-try] {
				end++
			}
			if n := (end - i) / try; n > 1 && n*try > size*rounds {
				size, rounds = try, n
			}
		}
		for j := i; j < i+size; j++ {
			lines = append(lines, Line{entries[j], rounds, entries[j+size*(rounds-1)].At})
		}
		i += size * rounds
	}
	return lines
}

func decisions(entries []policy.Entry) []policy.Entry {
	observed := func(e policy.Entry) bool { return e.Kind.Observed() }
	if !slices.ContainsFunc(entries, observed) {
		return entries
	}
	return slices.DeleteFunc(slices.Clone(entries), observed)
}

// gist is what two entries share when they say the same. In hookmgr's own wording, counts, times and
// lengths do not matter. In what a person or an agent wrote, they do.
func gist(e policy.Entry) string {
	switch e.Kind {
	case policy.EntryStarted, policy.EntryObjective, policy.EntryCommand, policy.EntryQuestion,
		policy.EntryMessage, policy.EntryDenied, policy.EntryRefused, policy.EntryApproval:
		return string(e.Kind) + " " + e.Text
	}
	inNumber := false
	return string(e.Kind) + " " + strings.Map(func(r rune) rune {
		// A unit belongs to its number, so that 40s, 2h05m and 1.2M are alike.
		if inNumber = '0' <= r && r <= '9' || inNumber && strings.ContainsRune(".:smhdkMB", r); inNumber {
			return -1
		}
		return r
	}, e.Text)
}

// Stream folds a journal that is still being written, where a line once shown cannot be changed. What was there
// at first and news come out at once. Repeats come out folded, before the next news or after a minute.
type Stream struct {
	recent    [longestRound]string
	held      []policy.Entry
	heldSince time.Time
}

// Add takes the entries that have come since the last call, if any, and returns the lines to show now.
func (s *Stream) Add(entries []policy.Entry, now time.Time) []Line {
	entries = decisions(entries)
	release, first := 0, s.heldSince.IsZero()
	for _, e := range entries {
		key := gist(e)
		if s.held = append(s.held, e); first || !slices.Contains(s.recent[:], key) {
			release = len(s.held)
		}
		copy(s.recent[1:], s.recent[:])
		s.recent[0] = key
	}
	if release > 0 || len(s.held) == len(entries) {
		s.heldSince = now
	} else if now.Sub(s.heldSince).Abs() >= holdLimit {
		release = len(s.held)
	}
	lines := Fold(s.held[:release])
	s.held = s.held[release:]
	return lines
}

// Note is a text that the journal has Count times, from At to Last.
type Note struct {
	At    time.Time `json:"at"`
	Last  time.Time `json:"last"`
	Count int       `json:"count"`
	Text  string    `json:"text"`
	// Task is set for a note of a shift's worker.
	Task string `json:"task,omitempty"`
}

// Notes gathers the entries of some kinds from since on, with one note for those that say the same.
// Their times are in since's zone.
func Notes(entries []policy.Entry, since time.Time, kinds ...policy.EntryKind) []Note {
	notes, index := []Note{}, map[string]int{}
	for _, e := range entries {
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
