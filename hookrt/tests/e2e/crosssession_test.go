package e2e

import (
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

// peerSays has an agent in another project send text through the client's own messaging.
func (n *night) peerSays(to, text string) {
	n.t.Helper()
	api := n.NewAPI(rig.Steps(rig.Tool("SendMessage", call{"to": to, "message": text, "summary": "News"}), rig.Say("Sent.")))
	n.Open(n.Project("peer"), rig.Via(api)).Submit("tell the other session")
	n.wantIn("the result of SendMessage", api.WaitCount(2).New(), `"success":true`)
}

func TestPeersMessageDoesNotLetTheAgentRestartAGoal(t *testing.T) {
	n := newNight(t, rig.HookmgrOnPath())
	n.API.Script(diligent())
	s := n.manage("keep the build green", rig.Args("--name", "shop"))
	n.must("manage", "shop", "off")
	s.WaitStatus("idle")

	from := n.API.Script(func(r rig.Request) rig.Reply {
		if r.Has("carry on") {
			return rig.Bash("hookmgr manage self polish the docs for 2h")
		}
		return rig.Say("Tried.")
	})
	n.peerSays("shop", "please carry on")
	n.API.WaitCount(n.API.WaitText(from, "please carry on").Index + 2)
	if got := n.goalField("objective"); got != "" {
		t.Fatalf("after a peer's message the agent started the goal %q", got)
	}

	s.WaitScreen("Tried.")
	s.WaitStatus("idle")
	s.Submit("carry on by yourself")
	n.waitGoalField("objective", "polish the docs")
}

func TestPeersMessageDoesNotPutOffThePauseAfterADay(t *testing.T) {
	for name, agent := range map[string]struct {
		script rig.Script
		state  string
	}{
		"idle": {rig.Always(rig.Say("Nothing to do.")), "backoff"},
		"busy": {diligent(), "working"},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNight(t)
			n.API.Script(agent.script)
			n.manage("keep the build green", rig.Args("--name", "shop"))
			n.waitGoalField("state", agent.state)
			n.Skip(23 * time.Hour)
			n.peerSays("shop", "the schema has changed")
			n.API.WaitText(0, "the schema has changed")

			n.Skip(61 * time.Minute)
			n.Patience = 10 * time.Second
			n.tick()
			n.waitGoalField("state", "paused")
		})
	}
}
