package main

import (
	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/statefile"
)

type statusCmd struct {
	Session string `arg:"" optional:"" predictor:"session" help:"Show one session in detail."`
	JSON    bool   `name:"json" help:"Print an array with a row for each managed session."`
}

func (c statusCmd) Run(r *hookrt.Runtime) error {
	views, err := c.views(r)
	if views == nil {
		return err
	}
	if err != nil {
		warnf("%v", err)
	}
	if c.JSON {
		return printJSON(views)
	}
	config, _ := r.Store.Config()
	for _, v := range views {
		printf("%s\n", v.Describe(config, r.Now()))
	}
	return nil
}

func (c statusCmd) views(r *hookrt.Runtime) ([]policy.View, error) {
	if c.Session == "" {
		return r.Views()
	}
	by, _ := r.Caller()
	s, err := r.Find(hookrt.Query{Text: c.Session, Self: by.Session, Managed: true})
	if err != nil {
		return nil, err
	}
	return []policy.View{policy.ViewOf(s, r.Store.Stamped(statefile.TickStamp), r.Now())}, nil
}
