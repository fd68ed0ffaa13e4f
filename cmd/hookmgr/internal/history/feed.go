package history

import (
	"errors"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/statefile"
)

// Line is a line of a log, and whose journal it is from.
type Line struct {
	report.Line
	*statefile.About
}

// Row is a line of `log --json`.
type Row struct {
	SessionID string `json:"session_id"`
	Name      string `json:"name"`
	policy.Entry
}

// Row returns the line's JSON form, with its time in this process's zone.
func (l Line) Row() Row {
	l.At = l.At.Local()
	return Row{l.SessionID, l.Name, l.Entry}
}

// Feed reads journals as they grow.
type Feed struct {
	r       *hookrt.Runtime
	since   *time.Time
	fold    bool
	sources map[string]*source
}

type source struct {
	mark   statefile.Mark
	stream report.Stream
}

// NewFeed returns a feed that has read nothing yet. Since may be nil.
func NewFeed(r *hookrt.Runtime, since *time.Time, fold bool) *Feed {
	return &Feed{r, since, fold, map[string]*source{}}
}

// Read returns what the journals have gained since the last call, merged by time. The error comes with the rest.
func (f *Feed) Read(journals []Journal) ([]Line, error) {
	var lines []Line
	var errs []error
	for _, j := range journals {
		from, known := f.sources[j.Journal]
		if !known {
			from = &source{}
			f.sources[j.Journal] = from
		}
		entries, err := f.r.Store.FollowJournal(j.Journal, &from.mark)
		errs = append(errs, err)
		if f.since != nil {
			entries = slices.DeleteFunc(entries, func(e policy.Entry) bool { return e.At.Before(*f.since) })
		}
		for _, line := range f.linesOf(entries, from, known) {
			lines = append(lines, Line{line, &j.About})
		}
	}
	if len(journals) > 1 {
		slices.SortStableFunc(lines, func(a, b Line) int { return a.At.Compare(b.At) })
	}
	return lines, errors.Join(errs...)
}

func (f *Feed) linesOf(entries []policy.Entry, from *source, following bool) (lines []report.Line) {
	switch {
	case f.fold && following:
		return from.stream.Add(entries, f.r.Now())
	case f.fold:
		return report.Fold(entries)
	}
	for _, entry := range entries {
		lines = append(lines, report.Line{Entry: entry, Count: 1, Last: entry.At})
	}
	return lines
}

// WithNew adds the journals that have been started since a list was made.
func WithNew(r *hookrt.Runtime, journals []Journal) []Journal {
	abouts, _ := r.Store.Journals()
	for _, about := range abouts {
		if !slices.ContainsFunc(journals, func(j Journal) bool { return j.Journal == about.Journal }) {
			journals = append(journals, Journal{About: about})
		}
	}
	return journals
}
