package main

import "github.com/hookmgr/hookmgr/hookrt"

type tickCmd struct{}

func (tickCmd) Help() string {
	return `Without cron, any scheduler or loop will do.

Examples:

	while sleep 60; do hookmgr tick; done`
}

func (tickCmd) Run(r *hookrt.Runtime) error { return r.Tick() }
