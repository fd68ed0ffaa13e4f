package hookrt

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/files"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/address"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/shift"
)

// Manage carries out a line of the grammar on whatever a name stands for, and returns the answer.
func (r *Runtime) Manage(target, line string) (string, error) {
	by, _ := r.Caller()
	dir, _ := os.Getwd()
	return r.route(Query{Text: target, Self: by.Session}, policy.Order{Line: line, By: by, Dir: dir, Zone: os.Getenv("TZ")})
}

// steerTyped carries out a typed command that is not for its own session, and returns the answer for the operator.
func (r *Runtime) steerTyped(e policy.Steer) string {
	answer, err := r.route(Query{Text: e.Target, Self: e.Order.By.Session, Sending: true}, e.Order)
	if err != nil {
		return strings.TrimSpace(fmt.Sprintf("%s\nhookmgr: %s: %v", answer, e.Target, err))
	}
	return answer
}

// route takes an order to everything, a shift, a task or a session.
func (r *Runtime) route(q Query, order policy.Order) (string, error) {
	command, misread := grammar.Parse(order.Line, grammar.Context{Now: r.Now(), Managed: true})
	shifts, _ := r.Store.Shifts()
	if strings.EqualFold(q.Text, address.All) {
		return r.orderAll(shifts, order, command, misread)
	}
	name := q.Text
	if filepath.IsAbs(name) || isRelative(name) {
		name = files.Real(r.own().Resolve(name, order.Dir))
	}
	named := shift.Named(shifts, name, RepositoryOf(order.Dir))
	if len(named) == 0 {
		return r.order(q, order)
	}
	sessions, _ := r.Sessions()
	sessions = slices.DeleteFunc(sessions, func(s Listed) bool {
		exact := address.Names(name, []address.Candidate{s.Address}, "") || s.Address.Root == name
		return s.Worker != nil || !exact || !s.Running() && !s.Goal.Stands()
	})
	s, task := named[0].Shift, named[0].Task
	goal := slices.IndexFunc(sessions, func(s Listed) bool { return s.Goal.Stands() })
	switch _, status := command.(grammar.Status); {
	case task == nil && name == s.Site.Branch && len(named) == 1 && (shift.Takes(command) || len(sessions) == 0):
	case len(sessions) > 0 && (task != nil || !shift.Takes(command) || !s.Stands() && (goal >= 0 || sessions[0].Suits(command))):
		return r.order(q, order)
	case goal >= 0 && status:
		answer, err := r.order(q, order)
		return answer + "\n" + r.shiftLine(s), err
	case goal >= 0:
		return "", fmt.Errorf("%q is both a session with a goal and a shift, so nothing was done. Say `hookmgr manage %s …` for the goal, or `hookmgr manage %s …` for the shift",
			q.Text, plain.ShortID(sessions[goal].ID), s.Site.Branch)
	case len(named) > 1:
		var choices []string
		for _, n := range named {
			choices = append(choices, n.Shift.Site.Branch+" in "+n.Shift.Site.Project)
		}
		return "", fmt.Errorf("%q fits more than one shift: %s. Name a branch, or run this in the project", q.Text, strings.Join(choices, ", "))
	}
	if misread != nil {
		return "", misread
	} else if task != nil {
		return r.orderTask(s, task, order, command)
	}
	return r.orderShift(s, order, command)
}

func (r *Runtime) shiftLine(s *shift.Shift) string {
	r.observeWorkers(s)
	return wording.ShiftOf(s, r.Now()).Line()
}

func refuseAgent(order policy.Order) error {
	if order.By.Operator {
		return nil
	}
	return wording.Voice{}.Error(note.OperatorOnly.Because(note.Verbatim.With("run `hookmgr manage` from a shell of their own")))
}

func (r *Runtime) orderShift(s *shift.Shift, order policy.Order, command grammar.Command) (string, error) {
	if _, status := command.(grammar.Status); status {
		return r.shiftLine(s), nil
	} else if !shift.Takes(command) {
		return "", errors.New("a shift takes status, off, pause, resume, until, budget, reserve and workers. An instruction goes to one task: hookmgr manage <task> <text>")
	} else if err := refuseAgent(order); err != nil {
		return "", err
	}
	return r.SteerShift(s.ID, command)
}

// orderTask goes to the task's worker while it has one.
func (r *Runtime) orderTask(s *shift.Shift, t *shift.Task, order policy.Order, command grammar.Command) (string, error) {
	if worker := r.writerOf(cmp.Or(t.Attempt, &shift.Attempt{}).Journal); worker != nil && t.HasWorker() {
		return r.order(Query{Text: worker.ID}, order)
	}
	var text string
	switch c := command.(type) {
	case grammar.Status:
		row := wording.Voice{Now: r.Now()}.Result(s, t)
		return strings.TrimSuffix(fmt.Sprintf("Task %s is %s: %s", t.ID, t.State, *cmp.Or(row.Reason, new(""))), ": ") + ".", nil
	case grammar.Text:
		text = redact.Text(c.Text)
	case grammar.Add:
		text = redact.Text(order.Line)
	case grammar.Resume, grammar.Now:
	default:
		return "", fmt.Errorf("task %s is %s, and takes only an instruction or `resume`. `hookmgr manage %s …` steers its shift", t.ID, t.State, s.Site.Branch)
	}
	if err := refuseAgent(order); err != nil {
		return "", err
	}
	return r.editShift(s.ID, func(s *shift.Shift) (note.Note, error) { return s.Instruct(t.ID, text, r.Now()) })
}

// errNoTask says that no shift has a task of that name.
var errNoTask = errors.New("there is no such task")

// approveTask lets a parked task's change to the check's own files through.
func (r *Runtime) approveTask(name, dir string, by caller.Actor) (string, error) {
	shifts, err := r.Store.Shifts()
	named := slices.DeleteFunc(shift.Named(shifts, name, RepositoryOf(dir)), func(n shift.Match) bool { return n.Task == nil })
	switch {
	case len(named) == 0:
		return "", errors.Join(errNoTask, err)
	case len(named) > 1:
		return "", fmt.Errorf("more than one shift has a task %s. Name it by its branch, which `hookmgr tasks --json` shows", name)
	case !by.Operator:
		return "", wording.Voice{}.Error(note.OperatorOnly.Because(note.Verbatim.With("run `hookmgr approve` from a shell of their own")))
	}
	return r.editShift(named[0].Shift.ID, func(s *shift.Shift) (note.Note, error) { return s.Approve(named[0].Task.ID, r.Now()) })
}

// orderAll goes on past a refusal, so that one goal that has just ended keeps no other running.
func (r *Runtime) orderAll(shifts []*shift.Shift, order policy.Order, command grammar.Command, misread error) (string, error) {
	if misread != nil {
		return "", misread
	} else if _, starts := command.(grammar.PlanShift); starts {
		return "", errors.New("a shift is started once: hookmgr shift <plan>")
	}
	_, undo := command.(grammar.Undo)
	sessions, failures := r.Sessions()
	var answers []string
	collect := func(name, answer string, err error) {
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", name, err))
		} else {
			answers = append(answers, answer)
		}
	}
	for _, s := range shifts {
		if s.Stands() && !undo || undo && s.JustTurnedOff(r.Now()) {
			answer, err := r.orderShift(s, order, command)
			collect(s.Site.Branch, answer, err)
		}
	}
	for _, s := range sessions {
		if s.Worker == nil && (s.Goal.Stands() && !undo || undo && s.TurnedOff != nil) {
			answer, err := r.order(Query{Text: s.ID}, order)
			collect(s.Handle(), answer, err)
		}
	}
	if len(answers) == 0 && failures == nil {
		return "No goal or shift stands.", nil
	}
	return strings.Join(answers, "\n"), failures
}
