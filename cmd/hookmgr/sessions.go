package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/hookmgr/hookmgr/cmd/hookmgr/internal/screen"
	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/hookrt/client"
	"github.com/hookmgr/hookmgr/hookrt/transcript"
)

type sessionsCmd struct {
	Folder string `arg:"" optional:"" predictor:"folder" help:"The folder for --past. The default is the current one."`
	Past   bool   `help:"List the sessions that ran in a folder, each with the command that resumes it."`
	JSON   bool   `name:"json" help:"Print an array with a row for each session."`
}

func (sessionsCmd) Help() string {
	return `A session is listed once one of hookmgr's hooks has run in it. Other commands take its name, repository, folder or id prefix.

Examples:

	hookmgr sessions
	hookmgr sessions --past
	hookmgr sessions --past ~/src/api --json`
}

func (c sessionsCmd) Run(r *hookrt.Runtime) error {
	if c.Folder != "" && !c.Past {
		return errors.New("a folder goes with --past. `hookmgr status <session>` shows one running session")
	}
	all, err := r.Sessions()
	warn(err)
	rows := []screen.Running{}
	for _, s := range all {
		if s.Address.Live {
			rows = append(rows, screen.Running{
				SessionID: s.ID, Name: s.Address.Name, Repository: s.Address.Repo, Cwd: s.Place.Cwd, Model: s.Model, Status: s.Turn.Status(), Managed: s.Goal != nil,
			})
		}
	}
	switch {
	case c.Past:
		return c.past(r, rows)
	case c.JSON:
		return printJSON(rows)
	case len(rows) == 0:
		printf("No session is running. %s", nextStep(r))
		return nil
	}
	return show(terminal(r).Sessions(rows))
}

func (c sessionsCmd) past(r *hookrt.Runtime, running []screen.Running) error {
	dir, err := filepath.Abs(c.Folder)
	if err != nil {
		return err
	}
	found, err := transcript.Past(client.ConfigDir(r.Home, os.Getenv("CLAUDE_CONFIG_DIR")), dir)
	if err != nil {
		return err
	}
	rows := []screen.Past{}
	for _, p := range found {
		if !slices.ContainsFunc(running, func(s screen.Running) bool { return s.SessionID == p.ID }) {
			rows = append(rows, screen.Past{
				SessionID: p.ID, Cwd: p.Dir, Title: p.Title, FirstPrompt: p.FirstPrompt,
				Started: p.Started.Local(), Ended: p.Ended.Local(), Resume: screen.ResumeCommand(cmp.Or(p.Dir, dir), p.ID),
			})
		}
	}
	switch {
	case c.JSON:
		return printJSON(rows)
	case len(rows) == 0:
		printf("No past session was started in %s.\nName another folder, or see the running ones with `hookmgr sessions`.", dir)
		return nil
	}
	return show(terminal(r).PastSessions(rows))
}
