package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/policy/address"
	"github.com/hookmgr/hookmgr/policy/grammar"
)

type manageCmd struct {
	Session string   `arg:"" predictor:"session" help:"A session's name, repository, folder, branch or id prefix; a shift's project or branch; a task's id; or all."`
	Words   []string `arg:"" optional:"" passthrough:"partial" help:"What you would type after /manage, or - to read it from standard input."`
}

func (manageCmd) Help() string {
	return `Examples:

	hookmgr manage api make the test suite pass until 08:00
	hookmgr manage api pause
	hookmgr manage api set - < objective.md
	hookmgr manage hookmgr/plan workers 2
	hookmgr manage all pause for 2h
	hookmgr manage help`
}

func (c manageCmd) Run(r *hookrt.Runtime) error {
	if c.Session == "help" && len(c.Words) == 0 {
		printf("%s", grammar.Usage)
		return nil
	}
	if err := misread(c.Words, r.Now()); err != nil {
		return err
	}
	// The text on standard input may follow a keyword.
	words := c.Words
	if last := len(words) - 1; last >= 0 && words[last] == "-" && (last == 0 || !isTerminal(os.Stdin)) {
		text, err := textOf(words[last:])
		if err != nil {
			return err
		}
		if words[last] = text; last == 1 && words[0] == "set" {
			// A file is no part of a sentence.
			words[0] = "set:"
		}
	}
	answer, err := r.Manage(c.Session, strings.Join(words, " "))
	if errors.Is(err, address.ErrNoMatch) {
		return fmt.Errorf("%w\nThe session comes first: hookmgr manage <session> <words>", err)
	} else if answer != "" {
		printf("%s", answer)
	}
	return err
}

// misread refuses arguments that would mean something else once they are joined into a line.
func misread(words []string, now time.Time) error {
	if len(words) > 2 && words[0] == "done-when" && slices.ContainsFunc(words, func(w string) bool { return strings.ContainsAny(w, " \t'\"") }) {
		return errors.New(`the shell has taken the quotes out of that command. Give it as one argument: done-when 'grep -q "all passed" log'`)
	}
	if len(words) == 2 && strings.HasPrefix(words[1], "--") {
		command, _ := grammar.Parse(words[0], grammar.Context{Now: now, Managed: true})
		if _, text := command.(grammar.Text); command != nil && !text {
			return fmt.Errorf("`%s` takes no flags, so nothing was done. `hookmgr manage help` lists the words, and `hookmgr status` has --json", words[0])
		}
	}
	return nil
}
