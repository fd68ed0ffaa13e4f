package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/settings"
)

// launchFlags are the flags that shift and start share.
type launchFlags struct {
	Until          string `xor:"end" placeholder:"TIME" help:"When to stop, such as 08:00."`
	For            string `xor:"end" placeholder:"LENGTH" help:"How long to work, such as 6h."`
	Budget         string `placeholder:"AMOUNT" help:"Stop when this is spent, such as 20usd or 5M tokens."`
	Reserve        string `placeholder:"SHARE" help:"Leave this much of your subscription, such as 30%."`
	PermissionMode string `default:"acceptEdits" placeholder:"MODE" help:"The client's permission mode. The default is acceptEdits."`
	Model          string `placeholder:"NAME" help:"The client's model."`
}

// read takes each flag as /manage takes the same words. The end is nil if none was given.
func (f launchFlags) read(now time.Time) (end *grammar.End, limits settings.Settings, err error) {
	for _, flag := range [...][2]string{{"until", f.Until}, {"for", f.For}, {"budget", f.Budget}, {"reserve", f.Reserve}} {
		if flag[1] == "" {
			continue
		}
		command, err := grammar.Parse(flag[0]+" "+flag[1], grammar.Context{Now: now, Managed: true})
		switch c := command.(type) {
		case grammar.Until:
			end = &c.End
		case grammar.Budget, grammar.Reserve:
			limits.Set(c, settings.Spent{})
		case nil:
			return nil, limits, fmt.Errorf("--%s: %w", flag[0], err)
		default:
			return nil, limits, errors.New("--" + flag[0] + ": `" + flag[1] + "` is not understood. --help has an example")
		}
	}
	return end, limits, nil
}
