package history

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/policy"
)

const (
	// firstWindow is how many bytes of a journal's end are read at first. Each further try reads growth times as many, and
	// the one after lastWindow reads it all: a repeat that long may go back to the start.
	firstWindow, growth, lastWindow = 2 << 10, 8, 1 << 20
	// cutLines are at the start of a window, where a repeat may have been cut short.
	cutLines = 8
)

// Tail is the first Read of journals, for its last n lines, of which there is at least one. It reads back from their ends no further than those lines need.
func Tail(r *hookrt.Runtime, journals []Journal, since *time.Time, fold bool, n int) ([]Line, error) {
	ends, errs := make([]time.Time, len(journals)), make([]error, len(journals))
	order := make([]int, len(journals))
	inParallel(len(journals), func(i int) {
		order[i], journals[i].mark.Brief = i, fold
		errs[i] = journals[i].readBack(r, func(entries []policy.Entry) bool {
			for _, e := range entries {
				if e.At.After(ends[i]) {
					ends[i] = e.At
				}
			}
			return len(entries) > 0
		})
		journals[i].stream.Add(nil, r.Now())
	})
	slices.SortFunc(order, func(a, b int) int { return ends[b].Compare(ends[a]) })

	read := make([][]Line, len(journals))
	// latest has the times of the last n lines so far. Once there are n, the latest is first.
	var latest []time.Time
	for _, i := range order {
		if since != nil && ends[i].Before(*since) || len(latest) == n && ends[i].Before(latest[n-1]) {
			break
		}
		j := &journals[i]
		errs[i] = j.readBack(r, func(entries []policy.Entry) bool {
			early := since != nil && len(entries) > 0 && entries[0].At.Before(*since)
			j.stream = report.Stream{}
			read[i] = j.lines(entries, since, fold, r.Now())
			return early || len(read[i])-cutLines >= n
		})
		for _, line := range read[i] {
			latest = append(latest, line.At)
		}
		if len(latest) >= n {
			slices.SortFunc(latest, func(a, b time.Time) int { return b.Compare(a) })
			latest = latest[:n]
		}
	}
	lines := merge(read)
	return lines[max(len(lines)-n, 0):], errors.Join(errs...)
}

// readBack offers ever more of a journal's end, until that is enough or all of it.
func (j *Journal) readBack(r *hookrt.Runtime, enough func([]policy.Entry) bool) error {
	for size := int64(firstWindow); ; size *= growth {
		if size > lastWindow {
			size = math.MaxInt64
		}
		if entries, err := r.Store.FollowEnd(j.Journal, &j.mark, size); err != nil || enough(entries) || !j.mark.Partial() {
			return err
		}
	}
}
