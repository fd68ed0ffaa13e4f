package main

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/hookmgr/hookmgr/hookrt"
)

type cli struct {
	Version kong.VersionFlag `help:"Print hookmgr's version."`

	Install    installCmd    `cmd:"" group:"Set up" help:"Add the hooks, the slash commands and the once-a-minute tick."`
	Uninstall  uninstallCmd  `cmd:"" group:"Set up" help:"Take them out again."`
	Doctor     doctorCmd     `cmd:"" group:"Set up" help:"Check that a session here will be kept working tonight."`
	Config     configCmd     `cmd:"" group:"Set up" help:"Show or set options, such as the alert command."`
	Completion completionCmd `cmd:"" group:"Set up" help:"Print the completion script for bash, zsh or fish."`

	Shift  shiftCmd  `cmd:"" group:"Goals" help:"Work through a plan, and land a checked commit for each task."`
	Start  startCmd  `cmd:"" group:"Goals" help:"Start a background session here, with a goal."`
	Manage manageCmd `cmd:"" group:"Goals" help:"Steer a session's goal, a shift or a task, as /manage does."`
	Status statusCmd `cmd:"" group:"Goals" help:"Show whether the managed sessions are working now."`
	Report reportCmd `cmd:"" group:"Goals" help:"Sum up what happened overnight."`
	Log    logCmd    `cmd:"" group:"Goals" help:"Show every decision, with its reason."`
	Tasks  tasksCmd  `cmd:"" group:"Goals" help:"Show a shift's tasks, or how a plan is read."`

	Approvals approvalsCmd `cmd:"" group:"Requests" help:"List the permission requests and questions that wait for you."`
	Approve   approveCmd   `cmd:"" group:"Requests" help:"Allow a request's call, once."`
	Deny      denyCmd      `cmd:"" group:"Requests" help:"Refuse a request."`
	Answer    answerCmd    `cmd:"" group:"Requests" help:"Answer a question that was declined."`

	Sessions sessionsCmd `cmd:"" group:"Between sessions" help:"List the running sessions, or a folder's past ones."`
	Send     sendCmd     `cmd:"" group:"Between sessions" help:"Hand work to a session."`
	Ask      askCmd      `cmd:"" group:"Between sessions" help:"Ask a session a question, and print its answer."`
	Wait     waitCmd     `cmd:"" group:"Between sessions" help:"Wait for a session's turn or a receipt, and print the answer."`

	Hook       hookCmd       `cmd:"" group:"Run for you" help:"Answer a hook event on standard input. Claude Code runs this."`
	Tick       tickCmd       `cmd:"" group:"Run for you" help:"Wake the sessions that are due. The scheduler runs this each minute."`
	Statusline statuslineCmd `cmd:"" group:"Run for you" help:"Print the goal for Claude Code's status line."`

	Advance  advanceCmd  `cmd:"" hidden:""`
	Complete completeCmd `cmd:"" hidden:"" name:"__complete" passthrough:""`
}

const description = "Keeps a Claude Code session working on a standing objective until you say otherwise.\n\n" +
	"To begin: `hookmgr install --user`. Then `hookmgr start <objective>` or `hookmgr shift <plan>`, or type `/manage <objective>` in Claude Code."

func run(args []string) error {
	// The parser takes longer to build than most hooks take to run.
	if wake := slices.Equal(args, []string{"hook", "--wake"}); wake || slices.Equal(args, []string{"hook"}) {
		return hookCmd{Wake: wake}.Run()
	}
	parser := kong.Must(&cli{}, kong.Name("hookmgr"), kong.Description(description), kong.Vars{"version": versionLine()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}))
	switch {
	case len(args) == 0:
		args = []string{"--help"}
	case args[0] == "help":
		args = append(args[1:], "--help")
	}
	ctx, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w\n%s", err, usageHint(err))
	}
	// The hook and the status line take no runtime, since they answer even where there is no state folder.
	if err := ctx.BindToProvider(hookrt.Open); err != nil {
		return err
	}
	return ctx.Run()
}

func usageHint(err error) string {
	if failure, ok := errors.AsType[*kong.ParseError](err); ok && failure.Context != nil && failure.Context.Selected() != nil {
		command, _, _ := strings.Cut(failure.Context.Command(), " ")
		return "`hookmgr " + command + " --help` shows how it is used"
	}
	return "`hookmgr --help` lists the commands"
}

// version is set for a release, with -ldflags "-X main.version=…".
var version string

func versionLine() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return "hookmgr " + info.Main.Version
	}
	return "hookmgr " + version
}
