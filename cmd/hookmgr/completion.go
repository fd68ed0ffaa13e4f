package main

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/hookmgr/hookmgr/cmd/hookmgr/internal/complete"
	"github.com/hookmgr/hookmgr/cmd/hookmgr/internal/history"
	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/policy/address"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/shift"
)

type completionCmd struct {
	Shell complete.Shell `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (completionCmd) Help() string {
	return `It completes commands, flags, sessions, shifts, parked tasks, requests, options and the words of manage. Put your shell's line in its start-up file, for zsh after compinit.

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
	lines := complete.Shell(c.Args[0]).Answer(ctx.Model.Node, c.Args[1:], func(command string) []address.Candidate {
		switch command {
		case "log", "report":
			return append(journalChoices(r), shiftChoices(r)...)
		case "approve":
			return append(requestChoices(r, command), taskChoices(r, true)...)
		case "deny", "answer":
			return requestChoices(r, command)
		case "manage":
			return slices.Concat(sessionChoices(r), shiftChoices(r), taskChoices(r, false), []address.Candidate{{Name: address.All, Cwd: "Every goal and shift"}})
		}
		return sessionChoices(r)
	})
	return show(strings.Join(append(lines, ""), "\n"))
}

func journalChoices(r *hookrt.Runtime) (places []address.Candidate) {
	journals, _ := history.All(r)
	for _, j := range journals {
		places = append(places, address.Candidate{ID: j.SessionID, Name: j.Name, Cwd: j.Project})
	}
	return places
}

func requestChoices(r *hookrt.Runtime, command string) (places []address.Candidate) {
	requests, _ := r.Requests()
	for _, q := range requests {
		if !q.State.Settled() && (command == "deny" || q.IsQuestion() == (command == "answer")) {
			places = append(places, address.Candidate{ID: q.ID, Name: q.Summary})
		}
	}
	return places
}

func sessionChoices(r *hookrt.Runtime) (places []address.Candidate) {
	sessions, _ := r.Sessions()
	for _, s := range sessions {
		if s.Address.Live || s.Goal != nil {
			places = append(places, s.Address)
		}
	}
	return places
}

// shiftChoices has those that have ended too, since a command takes one up again.
func shiftChoices(r *hookrt.Runtime) (places []address.Candidate) {
	shifts, _ := r.Shifts()
	for _, s := range shifts {
		places = append(places, address.Candidate{Name: s.Site.Branch, Cwd: "The shift in " + s.Site.Project})
	}
	return places
}

// taskChoices names a parked task by its id if that is plain and means it here, and else by its branch.
func taskChoices(r *hookrt.Runtime, toApprove bool) (places []address.Candidate) {
	shifts, _ := r.Shifts()
	dir, _ := os.Getwd()
	here := hookrt.RepositoryOf(dir)
	for _, s := range shifts {
		for _, t := range s.In(shift.Parked) {
			word := s.Branch(t)
			if named := shift.Named(shifts, t.ID, here); len(named) == 1 && named[0].Task == t && shift.Slug(t.ID) == t.ID {
				word = t.ID
			}
			if !toApprove {
				places = append(places, address.Candidate{Name: word, Cwd: "Parked: " + t.Title})
			} else if t.Reason.Kind == note.ChangesCheck {
				places = append(places, address.Candidate{ID: word, Name: t.Title})
			}
		}
	}
	return places
}
