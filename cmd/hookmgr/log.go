package main

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/cmd/hookmgr/internal/history"
	"github.com/hookmgr/hookmgr/cmd/hookmgr/internal/screen"
	"github.com/hookmgr/hookmgr/hookrt"
)

const (
	followEvery = 500 * time.Millisecond
	followLines = 20
)

type logCmd struct {
	Session string `arg:"" optional:"" predictor:"session" help:"Show only this session, running or past."`
	Follow  bool   `short:"f" help:"Go on to show new entries until Ctrl-C."`
	Lines   *int   `short:"n" placeholder:"N" help:"Start with the last N lines. The default is all, or 20 with -f."`
	sinceFlag
	JSON bool `name:"json" help:"Print one object a line, with no repeats folded."`
}

func (logCmd) Help() string {
	return `With no session it merges every journal, and hookmgr's own faults. Repeats are folded, also when only their numbers differ.

Examples:

	hookmgr log
	hookmgr log api -f
	hookmgr log --since 22:00 | grep 'held off'
	hookmgr log api --json | jq 'select(.kind == "alert")'`
}

func (c logCmd) Run(r *hookrt.Runtime) error {
	since, err := c.since(r)
	if err != nil {
		return err
	}
	if c.Lines != nil && *c.Lines < 0 {
		return errors.New("--lines takes a count of 0 or more")
	} else if c.Lines == nil && c.Follow && since == nil {
		c.Lines = new(followLines)
	}
	journals, err := journalsOf(r, c.Session)
	if err != nil {
		return err
	}
	if c.Session == "" {
		journals = append(journals, history.Faults())
	}
	feed := history.NewFeed(r, since, !c.JSON)
	lines, err := feed.Read(journals)
	warn(err)
	if len(lines) == 0 && !c.JSON {
		printf("%s", nothingFound(r, "The log has nothing", since))
	}
	if c.Lines != nil {
		lines = lines[max(len(lines)-*c.Lines, 0):]
	}
	log := &screen.Log{Screen: terminal(r), Named: c.Session == ""}
	for {
		if err := c.print(log, lines); err != nil || !c.Follow {
			return err
		}
		time.Sleep(followEvery)
		if c.Session == "" {
			journals = history.WithNew(r, journals)
		}
		if lines, err = feed.Read(journals); err != nil {
			return err
		}
	}
}

func (c logCmd) print(log *screen.Log, lines []history.Line) error {
	for batch := range slices.Chunk(lines, 1000) {
		var text strings.Builder
		for _, line := range batch {
			if c.JSON {
				text.WriteString(encodeJSON(line.Row(), ""))
			} else {
				text.WriteString(log.Line(line.Name, line.Line))
			}
		}
		if err := show(text.String()); err != nil {
			return err
		}
	}
	return nil
}
