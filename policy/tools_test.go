package policy_test

import (
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/turn"
)

var screen = turn.Call{Tool: "mcp__claude-in-chrome__navigate"}

func TestHandsOffDeniesScreenTools(t *testing.T) {
	for _, tt := range []struct {
		setting, tool string
		patterns      []string
		denied        bool
	}{
		{"hands off", screen.Tool, nil, true},
		{"hands off", "computer", nil, true},
		{"hands off", "Bash", nil, false},
		{"hands on", screen.Tool, nil, false},
		{"hands off", "mcp__vnc__click", []string{"mcp__vnc__*"}, true},
		{"hands off", screen.Tool, []string{"mcp__vnc__*"}, false},
	} {
		d := managed(t, tt.setting)
		d.Configured.ScreenTools = tt.patterns
		call := turn.Call{Tool: tt.tool}
		same(t, tt.setting+" denies "+tt.tool, d.call(call) != "", tt.denied)
		inSubagent := d.hook(policy.Hook{Name: policy.PreToolUse, Agent: "a1", Calls: []turn.Call{call}})
		same(t, tt.setting+" denies a subagent "+tt.tool, inSubagent.Answer.Deny != "", tt.denied)
	}
}

func TestTimedHandsRevert(t *testing.T) {
	for _, tt := range []struct {
		setting     string
		deniedFirst bool
		briefAfter  string
	}{
		{"hands on for 2h", false, "hands off"},
		{"hands off until 00:00", true, "given you the screen"},
	} {
		t.Run(tt.setting, func(t *testing.T) {
			d := managed(t, tt.setting)
			d.cycle()
			d.wait(2*time.Hour - time.Second)
			same(t, "denied before", d.call(screen) != "", tt.deniedFirst)
			d.wait(time.Second)
			same(t, "denied after", d.call(screen) != "", !tt.deniedFirst)
			has(t, d.cycle(), tt.briefAfter)
		})
	}
}

func TestSubagentsPastTheLimitAreDenied(t *testing.T) {
	d := newDesk(t)
	has(t, d.typed("shift 2 workers").Answer.Say, "at most 2 subagents")
	spawn := turn.Call{Tool: "Agent"}
	same(t, "first", d.call(spawn), "")
	same(t, "second", d.call(spawn), "")
	has(t, d.call(spawn), "at most 2")
	for _, id := range []string{"a1", "a2"} {
		d.hook(policy.Hook{Name: policy.SubagentStart, Agent: id})
	}
	d.wait(time.Hour)
	has(t, d.call(spawn), "at most 2")
	d.hook(policy.Hook{Name: policy.SubagentStop, Agent: "a1"})
	same(t, "after one has stopped", d.call(spawn), "")
}
