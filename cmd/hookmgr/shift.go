package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/shift"
)

const (
	// waitEvery is how often --wait looks at the shift, and tickEvery how often it stands in for cron.
	waitEvery = 200 * time.Millisecond
	tickEvery = 10 * time.Second
)

type shiftCmd struct {
	Plan         string        `arg:"" predictor:"file" help:"A Markdown or JSON file, or - for standard input."`
	Check        *string       `placeholder:"CMD" help:"The command that has to pass for a task to land, or none. It is remembered for the project."`
	Setup        *string       `placeholder:"CMD" help:"The command that readies a fresh worktree, or none. It is remembered too."`
	Workers      int           `default:"1" placeholder:"N" help:"How many tasks run at once, 1 to 8. The default is 1."`
	AnyOrder     bool          `help:"Drop the order that numbers and phases imply, and keep the stated dependencies."`
	Branch       string        `placeholder:"NAME" help:"The branch to land on. The default is hookmgr/<plan>."`
	CheckTimeout time.Duration `default:"30m" placeholder:"LENGTH" help:"How long setup or the check may run. The default is 30m."`
	OnTask       string        `placeholder:"CMD" help:"A command that gets each change of a task's state as JSON on standard input."`
	Wait         bool          `help:"Show the progress, and exit 0 only if every task merged. Ctrl-C leaves the shift running."`
	launchFlags
}

func (shiftCmd) Help() string {
	return `Each task gets a branch, a worktree and a fresh session. hookmgr runs the check itself, and lands one commit for each task that passes. Your checkout is not touched, and nothing is pushed.
It works for 8 hours unless you say otherwise, and returns once the first workers are launched. The same command again goes on where it stopped.
The check runs the agent's code outside the client's permissions.
Examples:
	hookmgr shift docs/plan.md --check 'go test ./...' --workers 4 --until 08:00 --budget 20usd
	gh issue list --label ready --json number,title,body,labels | hookmgr shift -`
}

func (c shiftCmd) Run(r *hookrt.Runtime) error {
	if err := r.RequireOperator("run `hookmgr shift` from a shell of their own, or type `/manage shift <plan>`"); err != nil {
		return err
	}
	request, err := c.request(r.Now())
	if err != nil {
		return err
	}
	p, err := readPlan(c.Plan, c.AnyOrder)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	s, err := r.StartShift(ctx, request, p, hookrt.Progress{Say: func(line string) { printf("%s", line) }, Output: &echo{}})
	if stop(); err != nil {
		return err
	}
	if printf("%s", wording.ShiftOf(s, r.Now()).Opening()); !c.Wait {
		return nil
	}
	return waitForShift(r, s)
}

func (c shiftCmd) request(now time.Time) (request shift.Request, err error) {
	end, limits, err := c.read(now)
	switch end = cmp.Or(end, &grammar.End{At: now.Add(grammar.DefaultShift)}); {
	case err != nil:
	case end.Never:
		err = wording.Voice{}.Error(note.ShiftNeedsEnd.With())
	case c.Workers < 1 || c.Workers > grammar.MaxWorkers:
		err = fmt.Errorf("--workers takes 1 to %d", grammar.MaxWorkers)
	case c.CheckTimeout <= 0:
		err = errors.New("--check-timeout takes a length, such as 10m")
	default:
		request = shift.Request{Plan: c.Plan, AnyOrder: c.AnyOrder, Branch: c.Branch, Check: c.Check, Setup: c.Setup, Options: shift.Options{
			Workers: c.Workers, Until: end.At, Limits: limits, CheckLimit: c.CheckTimeout, OnTask: c.OnTask,
			Mode: caller.Mode(c.PermissionMode), Model: c.Model, Zone: os.Getenv("TZ"),
		}}
		request.Dir, err = os.Getwd()
	}
	return request, err
}

// echo shows a command's output line by line, as text.
type echo struct{ rest []byte }

func (e *echo) Write(p []byte) (int, error) {
	for _, b := range p {
		if e.rest = append(e.rest, b); b == '\n' || b == '\r' || len(e.rest) >= 4096 {
			if line := plain.Line(plain.Uncoloured(string(e.rest)), 200); line != "" {
				fmt.Fprintln(os.Stderr, "  "+line)
			}
			e.rest = e.rest[:0]
		}
	}
	return len(p), nil
}

// waitForShift prints each change until the shift can do no more by itself.
func waitForShift(r *hookrt.Runtime, s *shift.Shift) (err error) {
	shown, ticked := map[string]string{}, time.Now()
	for s.Stands() && !s.AwaitsOperator() {
		time.Sleep(waitEvery)
		if s, err = r.Attend(s.ID); err != nil {
			return err
		}
		view := wording.ShiftOf(s, r.Now())
		say := func(key, line string, news bool) {
			if last, seen := shown[key]; line != last && (seen || news) {
				printf("%s  %s", r.Now().Format(time.TimeOnly), plain.Line(line, 400))
			}
			shown[key] = line
		}
		for _, t := range view.Tasks {
			say(t.ID, t.Line(), t.State != shift.Queued && t.State != shift.Skipped)
		}
		if s.Stands() {
			say("", strings.TrimSuffix("The shift is "+view.State+": "+view.Reason, ": "), view.Reason != "")
		}
		if time.Since(ticked) >= tickEvery {
			r.TickWorkers(s)
			ticked = time.Now()
		}
	}
	if err := show("\n" + terminal(r).Shift(wording.ShiftOf(s, r.Now()))); err != nil || s.Complete() {
		return err
	}
	return exitError{status: 1}
}

type advanceCmd struct {
	Shift   string `arg:""`
	Request bool
}

// Run is for hooks and ticks to start. With --request it starts a shift that the operator has typed in a session.
func (c advanceCmd) Run(r *hookrt.Runtime) error {
	if c.Request {
		return r.StartRequested(c.Shift, func(line string) { printf("%s", line) })
	}
	return r.Advance(c.Shift)
}
