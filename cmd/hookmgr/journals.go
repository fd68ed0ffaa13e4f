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

// open returns the journal of the session that was named, or all of them, and the flag's time if it was given.
func (f sinceFlag) open(r *hookrt.Runtime, session string) (journals []history.Journal, since *time.Time, err error) {
	if f.Since != "" {
		at, err := report.ParseSince(f.Since, r.Now())
		if err != nil {
			return nil, nil, fmt.Errorf("--since: %w", err)
		}
		since = &at
	}
	if session != "" {
		journal, err := history.Find(r, session)
		return []history.Journal{journal}, since, err
	}
	journals, err = history.All(r)
	warn(err)
	return journals, since, nil
}

// nothingFound completes a sentence about an empty result, and says what to do next.
func nothingFound(r *hookrt.Runtime, start string, since *time.Time) string {
	if since != nil {
		return fmt.Sprintf("%s since %s. Give an earlier --since, or none.", start, clock.Show(*since, r.Now()))
	}
	return start + " yet. " + nextStep(r)
}
