package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/tidwall/gjson"
)

// This one waits for the client's own clock, on which a job fires once a minute at most.
func TestAgentsScheduleSpendsNothingAfterTheGoal(t *testing.T) {
	const operators, agents = "water the plants", "look at the build again"
	everyMinute := func(prompt string) rig.Reply {
		return rig.Tool("CronCreate", call{"cron": "* * * * *", "prompt": prompt})
	}
	// The client clips a prompt to 1,000 characters where it lists the jobs.
	long := agents + strings.Repeat(", and again", 100)

	for name, after := range map[string]func(*night, *rig.Session){
		"off": func(*night, *rig.Session) {},
		"off and clear": func(n *night, s *rig.Session) {
			old := s.ID()
			s.Submit("/clear")
			n.Eventually("a new conversation", func() bool { return s.ID() != old })
		},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNight(t)
			prompts := n.LogHooks("UserPromptSubmit")
			n.API.Script(rig.Steps(everyMinute(operators), rig.Say("Scheduled.")))
			s := n.Open(n.dir)
			s.Submit("/loop 1m " + operators)
			s.WaitScreen("Scheduled.")
			s.WaitStatus("idle")

			n.API.Script(diligent())
			s.Submit("/manage keep the build green")
			n.goesOn()
			n.turn(everyMinute(agents))
			n.turn(everyMinute(long))
			seen := len(prompts.Payloads("UserPromptSubmit"))
			n.must("manage", "shop", "off")
			from := n.API.Script(rig.Always(rig.Say("Done.")))
			s.WaitStatus("idle")
			after(n, s)

			n.Patience = 2 * time.Minute
			for _, job := range []string{agents, long, operators} {
				n.Eventually("each job to fire", func() bool {
					return slices.ContainsFunc(prompts.Payloads("UserPromptSubmit")[seen:], func(p gjson.Result) bool { return p.Get("prompt").Str == job })
				})
			}
			s.Submit("are you there?")
			n.API.WaitText(from, "are you there?")
			n.API.WaitText(from, operators)
			for _, r := range n.API.Requests()[from:] {
				if r.Has(agents) {
					t.Errorf("the agent's job made a request after the goal: %.120s", r)
				}
			}
		})
	}
}
