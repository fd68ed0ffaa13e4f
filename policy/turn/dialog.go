package turn

import (
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/redact"
)

const dialogRepeat = 15 * time.Minute

// Dialog is something on the screen that waits for a person.
type Dialog struct {
	// Agent is the subagent that waits, or empty for the main one.
	Agent string    `json:"agent,omitempty"`
	What  note.Note `json:"what"`
	Since time.Time `json:"since"`
	// Request is set while a hook holds the call, and can close the dialog.
	Request string `json:"request,omitempty"`
}

// DialogFor says what a dialog is about, and whether the work can go on if it is refused. One with no
// call is a request for input.
func DialogFor(calls []Call, text string) (what note.Note, refusable bool) {
	if len(calls) == 0 {
		return note.InputDialog.With(redact.Line(text, 160)), true
	}
	switch call := calls[0]; call.Tool {
	case "AskUserQuestion":
		return note.QuestionDialog.With(redact.Line(call.Subject, 160)), false
	case "ExitPlanMode":
		return note.PlanDialog.With(), false
	default:
		return note.PermissionDialog.With(redact.Line(call.Tool+": "+call.Subject, 185)), true
	}
}

// OpenDialog notes that an agent waits. It can wait on several requests at once.
func (t *Turn) OpenDialog(agent string, what note.Note, request string, now time.Time) Dialog {
	if agent != "" {
		what = note.InSubagent.Because(what)
	}
	t.Dialogs = slices.DeleteFunc(t.Dialogs, func(d Dialog) bool { return d.Agent == agent && d.Request == "" })
	t.Dialogs = append(t.Dialogs, Dialog{Agent: agent, What: what, Since: now, Request: request})
	return t.Dialogs[len(t.Dialogs)-1]
}

// CloseDialogOf notes that a request has had its answer.
func (t *Turn) CloseDialogOf(request string) {
	t.Dialogs = slices.DeleteFunc(t.Dialogs, func(d Dialog) bool { return d.Request == request })
}

// LeaveDialogOf notes that only the keyboard can answer a request any more.
func (t *Turn) LeaveDialogOf(request string) {
	if i := slices.IndexFunc(t.Dialogs, func(d Dialog) bool { return d.Request == request }); i >= 0 {
		t.Dialogs[i].Request = ""
	}
}

// CloseDialog notes that it waits no more.
func (t *Turn) CloseDialog(agent string) {
	t.Dialogs = slices.DeleteFunc(t.Dialogs, func(d Dialog) bool { return d.Agent == agent })
}

// CloseDialogs notes that the keyboard is free.
func (t *Turn) CloseDialogs() { t.Dialogs = nil }

// ReconcileDialogs takes the client's word for whether it waits, which covers dialogs that no hook shows.
func (t *Turn) ReconcileDialogs(status Status, now time.Time) {
	// With nothing at work, what the client waits on is a panel that the operator opened.
	atWork := t.Phase == Running || t.SubagentsRun()
	switch {
	case status == StatusWaiting && len(t.Dialogs) == 0 && atWork && t.Quiet(record.Lag, now):
		t.Dialogs = []Dialog{{What: note.UnknownDialog.With(), Since: t.Heard}}
	case status != StatusWaiting && status != "":
		t.Dialogs = slices.DeleteFunc(t.Dialogs, func(d Dialog) bool { return clock.Passed(record.Lag, d.Since, now) })
	}
}

// Reminder is the alert about a dialog, and the time from which it is due: its opening, and each quarter of an hour.
func (d Dialog) Reminder(now time.Time) (alert note.Note, due time.Time) {
	alert = note.DialogAlert.Because(d.What)
	waited := now.Sub(d.Since)
	if rounds := (waited + clock.TickSlack) / dialogRepeat; rounds > 0 {
		return alert.For(waited), d.Since.Add(rounds * dialogRepeat)
	}
	return alert, d.Since
}
