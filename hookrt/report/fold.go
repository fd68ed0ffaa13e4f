package report

import (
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
	Count int
	Last  time.Time
}

// Fold joins entries, and short rounds of entries, that repeat with nothing else between them.
func Fold(entries []policy.Entry) (lines []Line) {
	gists := make([]string, len(entries))
	for i := range entries {
		gists[i] = gist(&entries[i])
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

// gist is what two entries share when they say the same. In hookmgr's own wording, counts, times and
// lengths do not matter. In what a person or an agent wrote, they do.
func gist(e *policy.Entry) string {
	var b strings.Builder
	b.Grow(len(e.Kind) + 1 + len(e.Text))
	b.WriteString(string(e.Kind))
	b.WriteByte(' ')
	switch e.Kind {
	case policy.EntryStarted, policy.EntryObjective, policy.EntryCommand, policy.EntryQuestion,
		policy.EntryMessage, policy.EntryDenied, policy.EntryRefused:
		b.WriteString(e.Text)
		return b.String()
	default:
	}
	inNumber := false
	for _, c := range []byte(e.Text) {
		// A unit belongs to its number, so that 40s, 2h05m and 1.2M are alike.
		if inNumber = '0' <= c && c <= '9' || inNumber && strings.IndexByte(".:smhdkMB", c) >= 0; !inNumber {
			b.WriteByte(c)
		}
	}
	return b.String()
}

// Stream folds a journal that is still being written, where a line once shown cannot be changed.
// News comes out at once. Repeats come out folded, before the next news or after a minute.
type Stream struct {
	recent    [longestRound]string
	held      []policy.Entry
	heldSince time.Time
}

// Add takes the entries that have come since the last call, if any, and returns the lines to show now.
func (s *Stream) Add(entries []policy.Entry, now time.Time) []Line {
	release := 0
	for i := range entries {
		key, news := gist(&entries[i]), true
		for _, recent := range s.recent {
			news = news && recent != key
		}
		copy(s.recent[1:], s.recent[:])
		s.recent[0] = key
		if s.held = append(s.held, entries[i]); news {
			release = len(s.held)
		}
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
