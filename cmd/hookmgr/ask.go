package main

import (
	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/policy/mail"
)

type askCmd struct {
	Session  string   `arg:"" predictor:"session" help:"Name, repository, folder or id prefix of the session."`
	Question []string `arg:"" optional:"" help:"The question. With none, or -, it is read from standard input."`
	waitFlags
}

func (askCmd) Help() string {
	return `The answer is the final message of the cycle that takes the question. The exit status is that of wait.

Examples:

	hookmgr ask api "Which migrations are still to run?"
	hookmgr ask api --timeout 1h < question.md`
}

func (c askCmd) Run(r *hookrt.Runtime) error {
	return sendCmd{Session: c.Session, Text: c.Question, Wait: true, waitFlags: c.waitFlags}.send(r, mail.Question)
}
