package main

import (
	"fmt"
	"time"

	"github.com/hookmgr/hookmgr/cmd/hookmgr/internal/history"
	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/policy/clock"
)

// sinceFlag is the flag that log and report share.
type sinceFlag struct {
	Since string `placeholder:"TIME" help:"Leave out what came before: 8h, 20:00, yesterday, Mon 18:00, 2026-01-09."`
}

// open returns what was named, or everything, and the flag's time if it was given.
func (f sinceFlag) open(r *hookrt.Runtime, session string) (sel history.Selection, since *time.Time, err error) {
	if f.Since != "" {
		at, err := report.ParseSince(f.Since, r.Now())
		if err != nil {
			return sel, nil, fmt.Errorf("--since: %w", err)
		}
		since = &at
	}
	if session != "" {
		sel, err = history.Select(r, session)
		return sel, since, err
	}
	sel, err = history.Everything(r)
	warn(err)
	return sel, since, nil
}

// nothingFound completes a sentence about an empty result, and says what to do next.
func nothingFound(r *hookrt.Runtime, start string, since *time.Time) string {
	if since != nil {
		return fmt.Sprintf("%s since %s. Give an earlier --since, or none.", start, clock.Show(*since, r.Now()))
	}
	return start + " yet. " + nextStep(r)
}
