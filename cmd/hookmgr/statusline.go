package main

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/cmd/hookmgr/internal/screen"
	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/statefile"
)

const (
	statusInputLimit = 16 << 20
	// clientMargin is what the client keeps free around its status line.
	clientMargin = 4
)

type statuslineCmd struct {
	With string `placeholder:"COMMAND" help:"Run your own status line's command too, on the same input, and show its output first."`
}

func (statuslineCmd) Help() string {
	return "It reads the client's JSON on standard input, keeps the cost and the quota from it, and prints nothing for a session with no goal. `hookmgr install --statusline` sets it up." + `

Examples:

	hookmgr statusline < status.json
	hookmgr statusline --with ~/.claude/statusline.sh < status.json`
}

// Run never fails for the client, which would blank the whole line.
func (c statuslineCmd) Run() error {
	if isTerminal(os.Stdin) {
		return errors.New("`hookmgr statusline` is for Claude Code to run. `hookmgr install --statusline` sets that up")
	}
	input, _ := io.ReadAll(io.LimitReader(os.Stdin, statusInputLimit))
	// The reading comes first, since the client cancels a line that is slow.
	ours, theirs := goalLine(gjson.ParseBytes(input)), c.theirs(input)
	if ours != "" && len(theirs) > 0 {
		theirs = append(bytes.TrimRight(theirs, "\r\n"), '\n')
	}
	_, _ = os.Stdout.Write(append(theirs, ours...))
	return nil
}

func (c statuslineCmd) theirs(input []byte) []byte {
	if c.With == "" {
		return nil
	}
	output, err := proc.Command{Args: []string{"/bin/sh", "-c", c.With}, Stdin: input}.Output()
	warn(err)
	return []byte(output)
}

// goalLine takes no lock, so that it never stands in a hook's way.
func goalLine(input gjson.Result) string {
	r, err := hookrt.Open()
	id := input.Get("session_id").Str
	if err != nil || !statefile.ValidID(id) {
		return ""
	}
	warn(r.RecordReading(input))
	file, err := r.Store.Peek(id)
	if err != nil || file.Session.Goal == nil {
		return ""
	}
	file.Session.TakeReading(r.Store.Reading(id), r.Now())
	line := screen.Screen{Width: 2 * defaultWidth, Now: r.Now()}
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > clientMargin {
		line.Width = min(columns-clientMargin, line.Width)
	}
	return line.StatusLine(wording.ViewOf(file.Session, r.Store.Stamped(statefile.TickStamp), line.Now))
}
