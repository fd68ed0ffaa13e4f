package main

import (
	"errors"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/hookmgr/hookmgr/cmd/hookmgr/internal/complete"
	"github.com/hookmgr/hookmgr/cmd/hookmgr/internal/history"
	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/policy/address"
)

type completionCmd struct {
	Shell complete.Shell `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (completionCmd) Help() string {
	return `It completes commands, flags, sessions, requests, options and the words of manage. Put your shell's line in its start-up file, for zsh after compinit.

Examples:

	eval "$(hookmgr completion bash)"
	eval "$(hookmgr completion zsh)"
	hookmgr completion fish | source`
}

func (c completionCmd) Run() error { return show(c.Shell.Script()) }

// completeCmd is what the scripts call: the shell's name, then the command line as that shell gives it.
type completeCmd struct {
	Args []string `arg:""`
}

func (c completeCmd) Run(r *hookrt.Runtime, ctx *kong.Context) error {
	if len(c.Args) < 3 {
		return errors.New("this command is for the scripts that `hookmgr completion` prints")
	}
	lines := complete.Shell(c.Args[0]).Answer(ctx.Model.Node, c.Args[1:], func(command string) (places []address.Candidate) {
		if command == "log" || command == "report" {
			journals, _ := history.All(r)
			for _, j := range journals {
				places = append(places, address.Candidate{ID: j.SessionID, Name: j.Name, Cwd: j.Project})
			}
			return places
		}
		if command == "approve" || command == "deny" || command == "answer" {
			requests, _ := r.Requests()
			for _, q := range requests {
				if !q.State.Settled() && (command == "deny" || q.IsQuestion() == (command == "answer")) {
					places = append(places, address.Candidate{ID: q.ID, Name: q.Summary})
				}
			}
			return places
		}
		sessions, _ := r.Sessions()
		for _, s := range sessions {
			if s.Address.Live || s.Goal != nil {
				places = append(places, s.Address)
			}
		}
		return places
	})
	return show(strings.Join(append(lines, ""), "\n"))
}
