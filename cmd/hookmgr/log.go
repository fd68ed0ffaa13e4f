package main

import (
	"errors"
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
	Session string `arg:"" optional:"" predictor:"session" help:"Show only this session, running or past, or this shift's workers."`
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
	sel, since, err := c.open(r, c.Session)
	if err != nil {
		return err
	}
	if c.Lines != nil && *c.Lines < 0 {
		return errors.New("--lines takes a count of 0 or more")
	} else if c.Lines == nil && c.Follow && since == nil {
		c.Lines = new(followLines)
	}
	if c.Session == "" {
		sel.Journals = append(sel.Journals, history.Faults())
	}
	var lines []history.Line
	if c.Lines == nil {
		lines, err = history.Read(r, sel.Journals, since, !c.JSON)
	} else {
		// One line tells whether the log has any.
		lines, err = history.Tail(r, sel.Journals, since, !c.JSON, max(*c.Lines, 1))
	}
	warn(err)
	if len(lines) == 0 && !c.JSON {
		printf("%s", nothingFound(r, "The log has nothing", since))
	}
	if c.Lines != nil {
		lines = lines[max(len(lines)-*c.Lines, 0):]
	}
	log := &screen.Log{Screen: terminal(r), Named: sel.Several()}
	for {
		if err := c.print(log, lines); err != nil || !c.Follow {
			return err
		}
		time.Sleep(followEvery)
		sel.Refresh(r)
		if lines, err = history.Read(r, sel.Journals, since, !c.JSON); err != nil {
			return err
		}
	}
}

func (c logCmd) print(log *screen.Log, lines []history.Line) error {
	var text strings.Builder
	for _, line := range lines {
		if c.JSON {
			text.WriteString(encodeJSON(line, ""))
		} else {
			text.WriteString(log.Line(line.Name, line.Line))
		}
	}
	return show(text.String())
}
