package policy_test

import (
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/turn"
)

var permission = policy.Hook{Name: policy.PermissionRequest, Calls: []turn.Call{{Tool: "Bash", Subject: "make deploy", Input: `{"command":"make deploy"}`}}}

func TestDialogAlertsRedactedAndAgainEvery15Minutes(t *testing.T) {
	d := managed(t, "permissions wait")
	secret := "ghp_" + strings.Repeat("a1B2", 9)
	out := d.hook(policy.Hook{Name: policy.PermissionRequest, Calls: []turn.Call{{Tool: "Bash", Subject: "deploy --with " + secret}}})
	same(t, "denial", out.Answer.Deny, "")
	text := d.wantAlerts(alert.Dialog, 1)
	has(t, text, "Bash", "deploy --with")
	lacks(t, text, secret)
	same(t, "wake", d.sleep(14*time.Minute), never)
	d.wantAlerts(alert.Dialog, 1)
	same(t, "wake", d.sleep(46*time.Minute), never)
	has(t, d.wantAlerts(alert.Dialog, 5), "1h")
}

func TestDialogBlocksUntilItIsOver(t *testing.T) {
	for _, tt := range []struct {
		name, agent string
		then        func(*desk)
		blocked     bool
	}{
		{"a tool result", "", func(d *desk) { d.work() }, false},
		{"a prompt", "", func(d *desk) { d.prompt("no") }, false},
		{"a stop", "", func(d *desk) { d.stop() }, false},
		{"the client no longer waits", "", func(d *desk) { d.Statuses[d.id] = turn.StatusBusy }, false},
		{"the client still waits", "", func(d *desk) { d.Statuses[d.id] = turn.StatusWaiting }, true},
		{"another agent's result", "a1", func(d *desk) { d.work() }, true},
		{"the subagent's result", "a1", func(d *desk) { d.hook(policy.Hook{Name: policy.PostToolBatch, Agent: "a1"}) }, false},
	} {
		t.Run(tt.name, func(t *testing.T) {
			d, request := managed(t), permission
			request.Agent = tt.agent
			d.hook(request)
			d.wantState(policy.Blocked)
			d.wait(time.Minute)
			tt.then(d)
			same(t, "blocked", d.view().State == policy.Blocked, tt.blocked)
		})
	}
}

func TestPermissionsDenyDeclinesDialogs(t *testing.T) {
	for _, request := range []policy.Hook{permission, {Name: policy.Elicitation, Text: "Which account?"}} {
		t.Run(string(request.Name), func(t *testing.T) {
			d := managed(t, "permissions deny")
			has(t, d.hook(request).Answer.Deny, "operator")
			d.wantState(policy.Working)
			d.set("permissions wait")
			same(t, "denial", d.hook(request).Answer.Deny, "")
			d.wantState(policy.Blocked)
		})
	}
}

var question = turn.Call{Tool: "AskUserQuestion", Subject: "Tabs or spaces?", Input: `{"questions":[{"question":"Tabs or spaces?"}]}`}

func TestQuestionIsDeclinedOnlyInAnArmedTurn(t *testing.T) {
	for _, tt := range []struct {
		name     string
		before   func(*desk)
		declined bool
	}{
		{"armed", func(*desk) {}, true},
		{"questions wait", func(d *desk) { d.set("questions wait") }, false},
		{"questions decline", func(d *desk) { d.set("questions wait", "questions decline") }, true},
		{"the operator's own turn", func(d *desk) { d.prompt("ask me what you need") }, false},
		{"armed after the operator's turn", func(d *desk) { d.prompt("go on"); d.cycle() }, true},
		{"off", func(d *desk) { d.set("off") }, false},
	} {
		t.Run(tt.name, func(t *testing.T) {
			d := managed(t)
			tt.before(d)
			denial := d.call(question)
			if same(t, "declined", denial != "", tt.declined); tt.declined {
				has(t, denial, "decide", "assumption")
				d.wantEntry(policy.EntryQuestion, question.Subject)
			}
		})
	}
}
