package main

import (
	"fmt"

	"github.com/alecthomas/kong"

	"github.com/hookmgr/hookmgr/hookrt"
)

type cli struct {
	Install   installCmd   `cmd:"" group:"Set up" help:"Add the hooks, the slash commands and the cron line."`
	Uninstall uninstallCmd `cmd:"" group:"Set up" help:"Take them out again."`
	Config    configCmd    `cmd:"" group:"Set up" help:"Show or set options, such as the alert command."`

	Manage manageCmd `cmd:"" group:"Goals" help:"Start, change or end a session's goal, as /manage does."`
	Status statusCmd `cmd:"" group:"Goals" help:"Show whether the managed sessions are working now."`

	Sessions sessionsCmd `cmd:"" group:"Between sessions" help:"List the running sessions."`
	Send     sendCmd     `cmd:"" group:"Between sessions" help:"Hand work to a session."`
	Ask      askCmd      `cmd:"" group:"Between sessions" help:"Ask a session a question, and print its answer."`
	Wait     waitCmd     `cmd:"" group:"Between sessions" help:"Wait for a session's turn or a receipt, and print the answer."`

	Hook hookCmd `cmd:"" group:"Run for you" help:"Answer a hook event on standard input. Claude Code runs this."`
	Tick tickCmd `cmd:"" group:"Run for you" help:"Wake the sessions that are due. Cron runs this once a minute."`
}

const description = "Keeps a Claude Code session working on a standing objective until you say otherwise.\n\n" +
	"To begin: `hookmgr install`, start Claude Code, and type `/manage <objective>`."

func parseAndRun(args []string) int {
	parser := kong.Must(&cli{}, kong.Name("hookmgr"), kong.Description(description),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}))
	if len(args) == 0 {
		args = []string{"--help"}
	}
	ctx, err := parser.Parse(args)
	if err != nil {
		return finish(fmt.Errorf("%w\n`hookmgr --help` lists the commands", err))
	}
	return direct(func(r *hookrt.Runtime) error { return ctx.Run(r) })
}
