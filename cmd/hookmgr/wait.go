package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// waitFlags are the flags of every command that can wait.
type waitFlags struct {
	Timeout time.Duration `default:"30m" help:"How long to wait, such as 90s or 2h. 0 is no limit."`
	JSON    bool          `name:"json" help:"Print the receipt as JSON."`
}

type waitCmd struct {
	Target string `arg:"" predictor:"session" help:"A session, or the id of a receipt."`
	waitFlags
}

func (waitCmd) Help() string {
	return `Exit status: 0 completed, 1 refused, 3 failed, 4 timed out, 5 waiting for approval, 6 unverifiable.

Examples:

	hookmgr wait api && git push
	hookmgr wait m-1a2b3c4d`
}

func (c waitCmd) Run(r *hookrt.Runtime) error {
	by, _ := r.Caller()
	if mail.IsID(c.Target) {
		session, err := r.Holder(c.Target)
		if err != nil {
			return err
		}
		if err := r.BeginWait(by.Session, session); err != nil {
			return err
		}
		return c.await(r, session, c.Target)
	}
	s, err := r.Find(hookrt.Query{Text: c.Target, Self: by.Session, Sending: true})
	if err != nil {
		return err
	}
	if err := r.BeginWait(by.Session, s.ID); err != nil {
		return err
	}
	id, err := r.Watch(s)
	if err != nil {
		return err
	}
	warnf("waiting for %s, with receipt %s", s.Handle(), id)
	return c.await(r, s.ID, id)
}

// await prints the answer to a receipt, or says why there is none.
func (f waitFlags) await(r *hookrt.Runtime, session, id string) error {
	ctx := context.Background()
	if f.Timeout != 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, f.Timeout)
		defer cancel()
	}
	start, live := time.Now(), isTerminal(os.Stderr)
	show := func(line string) {
		if live {
			fmt.Fprint(os.Stderr, "\r\x1b[K", plain.Line(line, 79))
		}
	}
	last, err := r.Await(ctx, session, id, func(p hookrt.Progression) {
		show(fmt.Sprintf("%s %s: %s", clock.Length(time.Since(start)), p.Receipt.Status, p.Detail))
	})
	if show(""); err != nil {
		return err
	}
	if f.JSON {
		if err := printJSON(last); err != nil {
			return err
		}
	} else if last.Result == policy.ResultCompleted {
		printf("%s", last.Receipt.Answer)
	}
	return waitError(id, last)
}

func waitError(id string, last hookrt.Progression) error {
	message := fmt.Sprintf("%s: %s", last.Result, last.Detail)
	if !last.Receipt.Status.Final() {
		message += fmt.Sprintf(". `hookmgr wait %s` takes the wait up again", id)
	}
	if last.Result != policy.ResultCompleted {
		statuses := map[policy.Result]int{policy.ResultTimedOut: 4, policy.ResultApproval: 5, policy.ResultUnverifiable: 6}
		return exitError{cmp.Or(statuses[last.Result], 3), message}
	}
	if last.Detail != "" {
		warnf("%s", last.Detail)
	}
	return nil
}
