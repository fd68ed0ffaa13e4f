package policy_test

import (
	"maps"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/fake"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/config"
	"github.com/hookmgr/hookmgr/policy/turn"
)

func TestAgentIsRefusedWhatIsTheOperators(t *testing.T) {
	for _, words := range []string{
		"off", "pause", "resume", "now", "set relax", "add or relax", "undo", "until never", "for 1m", "for 20h", "every 8h",
		"supervise relax", "shift", "shift off", "rules set none", "rules from ~/rules.md", "rules clear", "hands on", "workers any",
		"handover /etc/motd", "handover-at 20k", "budget off", "budget 1 cycles", "done-when true", "questions wait",
		"permissions deny", "revive on", "release all", "drop all",
	} {
		t.Run(words, func(t *testing.T) {
			d := managed(t, "until 08:00", "budget 9 cycles", "hands off", "pause")
			d.do(policy.Look{})
			before := maps.Clone(d.Store.(fake.Memory))
			has(t, errorText(d.agent(words).Err), "only the operator", "/manage "+words)
			same(t, "state unchanged", maps.Equal(before, d.Store.(fake.Memory)), true)
			same(t, "rules", d.Configured.Rules, config.Rules{})
			d.wantEntry(policy.EntryRefused, words)
		})
	}
}

func TestAgentMayReadStatusAndInstructInItsOwnName(t *testing.T) {
	d := managed(t)
	has(t, d.agent("status").Answer.Tell, objective)
	d.agent("rebase first")
	has(t, d.work().Answer.Say, `an agent in session "api"`, "not from the operator", "> rebase first")
}

func TestAgentsGoalAlwaysEndsAndTheOperatorIsTold(t *testing.T) {
	for words, until := range map[string]string{
		"fix it": "Tue 06:00", "fix it until never": "Tue 06:00", "fix it for 2h": "Tue 00:00", "supervise fix it for 100h": "Tue 22:00",
	} {
		t.Run(words, func(t *testing.T) {
			d := newDesk(t)
			same(t, "refusal", d.agent(words).Err, nil)
			same(t, "until", d.untilText(), until)
			has(t, d.wantAlerts(alert.Agent, 1), "fix it")
			has(t, d.bell(), "An agent has given", "fix it")
		})
	}
}

func TestAgentCannotRestartAGoalThatReachedItsEnd(t *testing.T) {
	d := managed(t, "for 5m")
	d.fail("server_error", "")
	d.wait(time.Hour)
	for _, words := range []string{objective, "supervise " + objective} {
		has(t, errorText(d.agent(words).Err), "only the operator")
	}
	d.wantState(policy.Ended)
}

func TestOnlyATypedCommandIsTheOperators(t *testing.T) {
	for _, tt := range []struct {
		name   string
		pause  func(*desk)
		obeyed bool
	}{
		{"typed", func(d *desk) { d.typed("pause") }, true},
		{"scheduled, and so never expanded", func(d *desk) { d.prompt("/manage pause") }, false},
		{"expanded with no prompt", func(d *desk) { d.expand("pause") }, false},
		{"other words", func(d *desk) { d.prompt("/manage status"); d.expand("pause") }, false},
		{"an old token", func(d *desk) { d.prompt("/manage pause"); d.wait(5 * time.Minute); d.expand("pause") }, false},
		{"a spent token", func(d *desk) { d.typed("pause"); d.set("resume"); d.expand("pause") }, false},
		{"another session's token", func(d *desk) {
			other := *d
			other.become("other", 101, "startup")
			other.prompt("/manage pause")
			d.expand("pause")
		}, false},
		{"in a client that another started", func(d *desk) { d.Children[d.pid] = true; d.typed("pause") }, false},
		{"in a second client that an agent started", func(d *desk) { d.pid, d.Children[101] = 101, true; d.typed("pause") }, false},
		{"piped in from a shell", func(d *desk) {
			for _, h := range []policy.Hook{
				{Name: policy.UserPromptSubmit, Text: "/manage pause"}, {Name: policy.UserPromptExpansion, Command: "manage", Text: "pause"},
			} {
				h = fake.From(d.pid, d.id, h)
				h.From.Wiring = caller.Wiring{}
				d.do(h)
			}
		}, false},
	} {
		t.Run(tt.name, func(t *testing.T) {
			d := backedOff(t)
			tt.pause(d)
			same(t, "paused", d.view().State == policy.Paused, tt.obeyed)
			d.set("off")
		})
	}
}

func TestToolCallsThatReachForTheControlsAreDenied(t *testing.T) {
	for _, tt := range []struct {
		call   turn.Call
		denied bool
	}{
		{turn.Call{Tool: "CronCreate", Subject: "/manage off"}, true},
		{turn.Call{Tool: "Skill", Subject: "hookmgr:manage off"}, true},
		{turn.Call{Tool: "Bash", Subject: "rm -r ~/.local/state/hookmgr"}, true},
		{turn.Call{Tool: "Write", Path: fake.State + "/config.json"}, true},
		{turn.Call{Tool: "Edit", Path: "app/../.claude/settings.local.json"}, true},
		{turn.Call{Tool: "Edit", Path: fake.Home + "/.claude/settings.json"}, true},
		{turn.Call{Tool: "CronCreate", Subject: "check the build"}, false},
		{turn.Call{Tool: "Bash", Subject: "hookmgr status"}, false},
		{turn.Call{Tool: "Write", Path: ".hookmgr/handover.md"}, false},
	} {
		denial := managed(t).call(tt.call)
		if same(t, tt.call.Tool+" "+tt.call.Subject+tt.call.Path+" denied", denial != "", tt.denied); tt.denied {
			has(t, denial, "/manage off")
		}
	}
}
