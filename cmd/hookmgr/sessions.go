package main

import (
	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/policy"
)

type sessionsCmd struct {
	JSON bool `name:"json" help:"Print an array with a row for each session."`
}

type sessionRow struct {
	SessionID  string        `json:"session_id"`
	Name       string        `json:"name"`
	Repository string        `json:"repository"`
	Cwd        string        `json:"cwd"`
	Model      string        `json:"model"`
	Status     policy.Status `json:"status"`
	Managed    bool          `json:"managed"`
}

func (c sessionsCmd) Run(r *hookrt.Runtime) error {
	all, err := r.Sessions()
	if err != nil {
		warnf("%v", err)
	}
	rows := []sessionRow{}
	for _, s := range all {
		if s.Place.Live {
			rows = append(rows, sessionRow{s.ID, s.Place.Name, s.Place.Repo, s.Cwd, s.Model, s.Status(), s.Goal != nil})
		}
	}
	if c.JSON {
		return printJSON(rows)
	}
	for _, row := range rows {
		printf("%s %s %s", row.Name, row.Status, row.Cwd)
	}
	return nil
}
