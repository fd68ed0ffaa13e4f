package main

import (
	"errors"
	"os"

	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/mail"
)

type sendCmd struct {
	Session string   `arg:"" predictor:"session" help:"Name, repository, folder or id prefix of the session."`
	Text    []string `arg:"" optional:"" help:"The message. With none, or -, it is read from standard input."`
	Summary string   `help:"A short summary of where your own work stands."`
	Wait    bool     `help:"Wait for the turn that takes it, and print the answer."`
	waitFlags
}

func (sendCmd) Help() string {
	return `It never interrupts: a busy session gets the message at its next stop. Secrets in it are redacted.
Text that begins with a dash goes after --. With --wait, the exit status is that of wait.

Examples:

	hookmgr send web "The API now returns cursors. Update the client."
	git diff --stat | hookmgr send web --wait`
}

func (c sendCmd) Run(r *hookrt.Runtime) error { return c.send(r, mail.Work) }

func (c sendCmd) send(r *hookrt.Runtime, kind mail.Kind) error {
	if len(c.Text) == 0 {
		if c.Text = []string{"-"}; isTerminal(os.Stdin) {
			return errors.New("there is no text to send. Give it after the session, or on standard input")
		}
	}
	text, err := textOf(c.Text)
	if err != nil {
		return err
	}
	by, from := r.Caller()
	to, err := r.Find(hookrt.Query{Text: c.Session, Self: by.Session, Sending: true})
	if err != nil {
		return err
	}
	if c.Wait {
		if err := r.BeginWait(by.Session, to.ID); err != nil {
			return err
		}
	}
	message := policy.Compose(kind, text, by, from)
	message.Summary = c.Summary
	sent, err := r.Send(to.ID, message, from)
	switch {
	case err != nil:
		return err
	case c.Wait:
		warnf("%s", sent.Note)
		return c.await(r, to.ID, sent.Receipt.ID)
	case c.JSON:
		if sent.Receipt.Digest != digest.Of(text) {
			warnf("%s", sent.Note)
		}
		return printJSON(sent.Receipt)
	}
	printf("%s", sent.Note)
	return nil
}
