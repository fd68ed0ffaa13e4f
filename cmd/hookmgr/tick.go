package main

import "github.com/hookmgr/hookmgr/hookrt"

type tickCmd struct{}

func (tickCmd) Run(r *hookrt.Runtime) error { return r.Tick() }
