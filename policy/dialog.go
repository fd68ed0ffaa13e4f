package policy

import (
	"slices"
	"strconv"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
)

const dialogRepeat = 15 * time.Minute

// Dialog is something on the screen that waits for a person.
type Dialog struct {
	// Agent is the subagent that waits, or empty for the main one.
	Agent string    `json:"agent,omitempty"`
	What  string    `json:"what"`
	Since time.Time `json:"since"`
}

func (p *pass) dialogOpened(h Hook) {
	s := p.s
	what, refusable := describeDialog(h)
	if s.Goal.live() && s.Options.PermissionsDeny && refusable {
		p.log(EntryDenied, "declined %s", what)
		p.out.Answer.Deny = permissionText
		return
	}
	// `claude -p` shows no dialog, and refuses by itself.
	if s.Client.Headless {
		return
	}
	if h.Agent != "" {
		what += " (in a subagent)"
	}
	p.closeDialog(h.Agent)
	s.Dialogs = append(s.Dialogs, Dialog{Agent: h.Agent, What: what, Since: p.now})
	if s.Goal.live() {
		p.remindOfDialog()
	}
}

// describeDialog names a dialog, and reports whether the work can go on if it is refused.
func describeDialog(h Hook) (what string, refusable bool) {
	if len(h.Calls) == 0 {
		return "a request for input: " + excerpt(h.Text, 160), true
	}
	switch call := h.Calls[0]; call.Tool {
	case "AskUserQuestion":
		return "a question: " + excerpt(call.Subject, 160), false
	case "ExitPlanMode":
		return "a plan to approve", false
	default:
		return excerpt("permission for "+call.Tool+": "+call.Subject, 200), true
	}
}

func (p *pass) closeDialog(agent string) {
	s := p.s
	if s.Dialogs = slices.DeleteFunc(s.Dialogs, func(d Dialog) bool { return d.Agent == agent }); len(s.Dialogs) == 0 {
		p.calm(TopicDialog)
	}
}

// reconcileDialogs takes the client's word for whether it waits, which covers dialogs that no hook shows.
func (p *pass) reconcileDialogs(status Status) {
	s := p.s
	// With nothing at work, what the client waits on is a panel that the operator opened.
	atWork := s.Turn.Phase == Running || slices.ContainsFunc(s.Workers, func(w Worker) bool { return w.Stopped == nil })
	switch {
	case status == StatusWaiting && len(s.Dialogs) == 0 && atWork && p.passed(s.Turn.Heard, settleTime):
		s.Dialogs = []Dialog{{What: "a dialog in the client", Since: s.Turn.Heard}}
	case status != StatusWaiting && status != "":
		s.Dialogs = slices.DeleteFunc(s.Dialogs, func(d Dialog) bool { return p.passed(d.Since, settleTime) })
		if len(s.Dialogs) == 0 {
			p.calm(TopicDialog)
		}
	}
}

func (p *pass) remindOfDialog() {
	if len(p.s.Dialogs) == 0 {
		return
	}
	d := p.s.Dialogs[0]
	waited := p.now.Sub(d.Since)
	round := int((waited + tickSlack) / dialogRepeat)
	key := d.What + strconv.Itoa(round)
	if round <= 0 {
		p.alert(TopicDialog, key, "waiting for you on %s", d.What)
	} else {
		p.alert(TopicDialog, key, "still waiting for you, after %s, on %s", clock.Length(waited), d.What)
	}
}
