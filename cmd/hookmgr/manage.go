package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/policy/address"
	"github.com/hookmgr/hookmgr/policy/grammar"
)

type manageCmd struct {
	Session string   `arg:"" predictor:"session" help:"Name, repository, folder or id prefix of the session."`
	Words   []string `arg:"" optional:"" passthrough:"partial" help:"What you would type after /manage, or - to read it from standard input."`
}

func (manageCmd) Help() string {
	return `Examples:

	hookmgr manage api make the test suite pass until 08:00
	hookmgr manage api pause
	hookmgr manage api set - < objective.md
	hookmgr manage help`
}

func (c manageCmd) Run(r *hookrt.Runtime) error {
	if c.Session == "help" && len(c.Words) == 0 {
		printf("%s", grammar.Usage)
		return nil
	}
	// The text on standard input may follow a keyword.
	words := c.Words
	if last := len(words) - 1; last >= 0 && words[last] == "-" && (last == 0 || !isTerminal(os.Stdin)) {
		text, err := textOf(words[last:])
		if err != nil {
			return err
		}
		words[last] = text
	}
	answer, err := r.Manage(c.Session, strings.Join(words, " "))
	if errors.Is(err, address.ErrNoMatch) {
		return fmt.Errorf("%w\nThe session comes first: hookmgr manage <session> <words>", err)
	} else if err == nil {
		printf("%s", answer)
	}
	return err
}
