package main

import (
	"fmt"

	"github.com/hookmgr/hookmgr/cmd/hookmgr/internal/screen"
	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/hookrt/files"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy/plan"
)

type tasksCmd struct {
	Plan     string `arg:"" predictor:"file" help:"A Markdown or JSON file, or - for standard input."`
	AnyOrder bool   `help:"Drop the order that numbers and phases imply, and keep the stated dependencies."`
	JSON     bool   `name:"json" help:"Print an array with a row for each task."`
}

func (tasksCmd) Help() string {
	return `It reads checklists, "Task N" headings, spec-kit, OpenSpec, Kiro, prd.json, Task Master, beads and GitHub's issues. It starts nothing.

Examples:

	hookmgr tasks docs/plan.md
	hookmgr tasks specs/001-login/tasks.md --any-order --json
	gh issue list --label ready --json number,title,body,labels | hookmgr tasks -`
}

func (c tasksCmd) Run(r *hookrt.Runtime) error {
	name, text, err := c.read()
	if err != nil {
		return err
	}
	voice := wording.Voice{}
	p, err := plan.Read(text, c.AnyOrder)
	if err != nil {
		return fmt.Errorf("%s: %w", name, voice.Error(err))
	}
	rows := make([]screen.Task, len(p.Tasks))
	for i, t := range p.Tasks {
		rows[i] = screen.Task{ID: t.ID, Title: t.Title, State: screen.Queued, After: append([]string{}, t.After...), Issue: t.Issue}
		if t.Skipped != nil {
			rows[i].State, rows[i].Reason = screen.Skipped, new(voice.Text(*t.Skipped))
		}
	}
	var remarks []string
	for _, remark := range p.Remarks {
		remarks = append(remarks, voice.Text(remark))
	}
	if !c.JSON {
		return show(terminal(r).Tasks(rows, remarks))
	}
	for _, remark := range remarks {
		warnf("%s", remark)
	}
	return printJSON(rows)
}

func (c tasksCmd) read() (name, text string, err error) {
	if c.Plan == "-" {
		text, err = readInput(plan.MaxBytes, fmt.Errorf("standard input is larger than the limit of %d MiB", plan.MaxBytes>>20))
		return "standard input", text, err
	}
	text, err = files.ReadText(c.Plan, plan.MaxBytes)
	return c.Plan, text, err
}
