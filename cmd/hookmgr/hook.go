package main

import "github.com/hookmgr/hookmgr/hookrt"

type hookCmd struct {
	Wake bool `help:"Answer as an entry that can wake an idle session."`
}

func (hookCmd) Help() string {
	return `Examples:

	hookmgr hook < payload.json`
}

func (c hookCmd) Run() error { return exitError{status: hookrt.Hook(c.Wake)} }
