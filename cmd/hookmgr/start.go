package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/settings"
)

type startCmd struct {
	Objective []string `arg:"" help:"What you would type after /manage, or - to read it from standard input."`
	Check     string   `placeholder:"CMD" help:"End the goal when this command passes, as done-when does."`
	launchFlags
}

func (startCmd) Help() string {
	return `It starts a background session in this folder, and returns once that has the goal. The terminal can then be closed.
Examples:
	hookmgr start "make the test suite pass until 08:00"
	hookmgr start "port the parser to Go" --for 6h --budget 20usd --check 'go test ./...'`
}

func (c startCmd) Run(r *hookrt.Runtime) error {
	if err := r.RequireOperator("run `hookmgr start` from a shell of their own"); err != nil {
		return err
	}
	start, err := c.event(r)
	if err != nil {
		return err
	}
	s, warnings, err := r.Start(start)
	if err != nil {
		return err
	}
	told := append([]note.Note{note.GoalStarted.With(note.Excerpt(start.Objective)), note.RunsUntil.With(), note.AllSettings.With()}, warnings...)
	id := plain.ShortID(s.ID)
	printf("%s: %s\n`claude attach %s` opens it, and `hookmgr manage %s off` ends it.", s.Handle(), wording.Voice{Session: s, Now: r.Now()}.Lines(told), id, id)
	return nil
}

func (c startCmd) event(r *hookrt.Runtime) (start policy.Start, err error) {
	text, err := textOf(c.Objective)
	if err != nil {
		return start, err
	} else if c.Objective[0] == "-" {
		// A file is no part of a sentence.
		text = "set: " + text
	}
	command, err := grammar.Parse(text, grammar.Context{Now: r.Now()})
	if set, ok := command.(grammar.Set); ok {
		command = grammar.Text(set)
	}
	objective, ok := command.(grammar.Text)
	if !ok {
		return start, cmp.Or(err, errors.New("that is a command, and no objective. `set: <text>` makes any text one, and `hookmgr shift` works a plan"))
	}
	end, limits, err := c.read(r.Now())
	if err != nil {
		return start, err
	} else if end != nil && objective.End != nil {
		return start, errors.New("the end is given twice, in the objective and by a flag. Give one")
	}
	for _, setting := range objective.Settings {
		limits.Set(setting, settings.Spent{})
	}
	limits.DoneWhen = c.Check
	dir, err := os.Getwd()
	return policy.Start{
		Objective: objective.Text, End: cmp.Or(end, objective.End), Settings: limits,
		Dir: dir, Name: filepath.Base(dir), Model: c.Model, Mode: caller.Mode(c.PermissionMode), Zone: os.Getenv("TZ"),
	}, err
}
