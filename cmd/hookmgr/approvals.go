package main

import (
	"slices"

	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/hookrt/wording"
)

type approvalsCmd struct {
	All  bool `help:"Also show those that were settled in the last week."`
	JSON bool `name:"json" help:"Print an array with a row for each request."`
}

func (approvalsCmd) Help() string {
	return `An open request holds its agent up. A parked one was declined for now, and the agent does other work. Each is shown whole, secrets included.

Examples:

	hookmgr approvals
	hookmgr approvals --all --json`
}

func (c approvalsCmd) Run(r *hookrt.Runtime) error {
	requests, err := r.Requests()
	if err != nil && len(requests) == 0 {
		return err
	}
	warn(err)
	requests = slices.DeleteFunc(requests, func(q wording.Request) bool { return q.State.Settled() && !c.All })
	if by, _ := r.Caller(); !by.Operator {
		// One session's secrets are not for another's agent.
		for i := range requests {
			requests[i].Whole = requests[i].Summary
		}
	}
	if c.JSON {
		return printJSON(requests)
	}
	printf("%s", wording.ListRequests(requests, "hookmgr", r.Now()))
	return nil
}
