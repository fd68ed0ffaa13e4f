package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/hookrt/files"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy/plan"
	"github.com/hookmgr/hookmgr/policy/shift"
)

type tasksCmd struct {
	Plan     string `arg:"" optional:"" predictor:"file" help:"A Markdown or JSON file, or - for standard input. With none, this project's latest shift."`
	AnyOrder bool   `help:"Drop the order that a plan's numbers and phases imply, and keep the stated dependencies."`
	Watch    bool   `short:"w" help:"Keep a shift's tasks up to date until Ctrl-C."`
	JSON     bool   `name:"json" help:"Print an array with a row for each task."`
}

func (tasksCmd) Help() string {
	return `It reads checklists, "Task N" headings, spec-kit, OpenSpec, Kiro, prd.json, Task Master, beads and GitHub's issues. It starts nothing.
Examples:
	hookmgr tasks --watch
	hookmgr tasks docs/plan.md
	hookmgr tasks specs/001-login/tasks.md --any-order --json
	gh issue list --label ready --json number,title,body,labels | hookmgr tasks -`
}

func (c tasksCmd) Run(r *hookrt.Runtime) error {
	switch {
	case c.Plan != "" && c.Watch:
		return errors.New("--watch shows a shift, and takes no plan")
	case c.Plan != "":
		return c.showPlan(r)
	case c.AnyOrder:
		return errors.New("--any-order goes with a plan")
	}
	text, err := c.frame(r)
	if text == "" {
		return err
	} else if c.Watch {
		return watch(c.JSON, func() (string, error) { return c.frame(r) })
	}
	warn(err)
	return show(text)
}

// frame shows the latest shift of the repository that this folder is in.
func (c tasksCmd) frame(r *hookrt.Runtime) (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	all, err := r.Shifts()
	i := slices.IndexFunc(all, func(s *shift.Shift) bool { return s.Site.Repository == hookrt.RepositoryOf(dir) })
	switch {
	case i >= 0 && c.JSON:
		return jsonText(rows(wording.ShiftOf(all[i], r.Now()))), err
	case i >= 0:
		return terminal(r).Shift(wording.ShiftOf(all[i], r.Now())), err
	case err != nil:
		return "", err
	case c.JSON:
		return "[]\n", nil
	}
	return "This project has had no shift. `hookmgr tasks <plan>` shows how a plan is read, and `hookmgr shift <plan>` works it.\n", nil
}

func (c tasksCmd) showPlan(r *hookrt.Runtime) error {
	p, err := readPlan(c.Plan, c.AnyOrder)
	if err != nil {
		return err
	}
	var unstarted shift.Shift
	unstarted.Adopt(p, shift.Options{}, nil, r.Now())
	view := wording.ShiftOf(&unstarted, r.Now())
	var remarks []string
	for _, remark := range p.Remarks {
		remarks = append(remarks, wording.Voice{}.Text(remark))
	}
	if !c.JSON {
		return show(terminal(r).Plan(view, remarks))
	}
	for _, remark := range remarks {
		warnf("%s", remark)
	}
	return printJSON(rows(view))
}

func rows(s wording.Shift) (rows []wording.Task) {
	for _, t := range s.Tasks {
		rows = append(rows, t.Task)
	}
	return rows
}

// readPlan reads a file, or standard input for "-".
func readPlan(name string, anyOrder bool) (p plan.Plan, err error) {
	var text string
	if name == "-" {
		name = "standard input"
		text, err = readInput(plan.MaxBytes, fmt.Errorf("standard input is larger than the limit of %d MiB", plan.MaxBytes>>20))
	} else {
		text, err = files.ReadText(name, plan.MaxBytes)
	}
	if err != nil {
		return p, err
	}
	return hookrt.ReadPlan(name, text, anyOrder)
}
