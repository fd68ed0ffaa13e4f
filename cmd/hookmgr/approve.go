package main

import (
	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/policy/grammar"
)

type approveCmd struct {
	ID string `arg:"" name:"id" predictor:"request" help:"The request's id, as approvals lists it, or a parked task's."`
}

func (approveCmd) Help() string {
	return `It allows one use of exactly that call, in that session. A parked request's session is woken, and has an hour to make the call.
For a task, it lets a change to a file that the check names through to the check.

Examples:

	hookmgr approve a-1a2b3c4d
	ssh build-host hookmgr approve a-1a2b3c4d`
}

func (c approveCmd) Run(r *hookrt.Runtime) error { return giveVerdict(r, grammar.Approve, c.ID, nil) }

type denyCmd struct {
	ID     string   `arg:"" name:"id" predictor:"request" help:"The request's id, as approvals lists it."`
	Reason []string `arg:"" optional:"" passthrough:"partial" help:"What the agent is told, or - to read it from standard input."`
}

func (denyCmd) Help() string {
	return `It also takes back an approval that has not been used, and dismisses a question.

Examples:

	hookmgr deny a-1a2b3c4d
	hookmgr deny a-1a2b3c4d use the staging database`
}

func (c denyCmd) Run(r *hookrt.Runtime) error { return giveVerdict(r, grammar.Deny, c.ID, c.Reason) }

type answerCmd struct {
	ID   string   `arg:"" name:"id" predictor:"request" help:"The question's id, as approvals lists it."`
	Text []string `arg:"" passthrough:"partial" help:"The answer, or - to read it from standard input."`
}

func (answerCmd) Help() string {
	return `Examples:

	hookmgr answer a-1a2b3c4d Postgres, as in production`
}

func (c answerCmd) Run(r *hookrt.Runtime) error { return giveVerdict(r, grammar.Answer, c.ID, c.Text) }

func giveVerdict(r *hookrt.Runtime, word grammar.Word, id string, words []string) error {
	text, err := textOf(words)
	if err != nil {
		return err
	}
	answer, err := r.GiveVerdict(grammar.Verdict{Word: word, ID: id, Text: text})
	if err == nil {
		printf("%s", answer)
	}
	return err
}
