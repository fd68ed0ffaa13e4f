package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/policy"
)

func TestUntilAsksForALastHandoverAndArmsNoMore(t *testing.T) {
	n := newNight(t)
	n.API.Script(newScribe(0, 2).play)
	// Cron has no TZ, and must neither move the end nor name it in another clock.
	s := n.manage("keep the build green until 8pm", rig.Env("TZ=Asia/Kolkata"))
	end := *n.waitState(policy.Working).Until
	if got := end.UTC().Format("15:04"); got != "14:30" {
		t.Fatalf("8pm in Kolkata became %s UTC", got)
	}
	n.API.WaitText(0, reminder)
	n.Skip(end.Sub(n.Now()))
	n.tick()
	n.API.WaitText(0, lastAsked)
	n.wantIn("the alert", n.waitAlert("the goal ended"), "20:00", "Last handover")
	s.WaitStatus("idle")
	n.waitState(policy.Ended)
	n.Skip(time.Hour)
	n.staysQuiet("after the end")
	if asks := n.API.Heard(lastAsked); len(asks) != 1 {
		t.Errorf("the last handover was asked for %d times", len(asks))
	}
	n.must("manage", "shop", "for", "2h")
	n.goesOn()
}

func TestTurnThatRunsOnPastTheEndIsHalted(t *testing.T) {
	n := newNight(t)
	n.API.Script(func(r rig.Request) rig.Reply { return rig.Bash(fmt.Sprintf("sleep 0.1; echo %d", r.Index)) })
	s := n.manage("keep the build green for 1h")
	n.Skip(time.Hour)
	n.API.WaitCount(n.API.WaitText(0, lastAsked).Index + 3)
	n.Skip(10 * time.Minute)
	n.waitAlert("halted")
	s.WaitStatus("idle")
	n.staysQuiet("after the halt")
}

func TestBudgetCountsEachMessageOnceWithSubagents(t *testing.T) {
	n := newNight(t)
	n.API.Script(func(r rig.Request) rig.Reply {
		reply := diligent()(r)
		if r.Index == 0 {
			reply = rig.Agent("look around")
		}
		// Text beside a tool call makes two records of one message.
		reply.Text = "Working."
		return reply.Using(50_000)
	})
	s := n.Open(n.dir)
	s.Submit("/manage budget 1M tokens")
	s.WaitScreen("Budget: 1M tokens")
	s.Submit("/manage keep the build green")
	asked := n.API.WaitText(0, lastAsked)
	view := n.waitState(policy.Ended)
	if asked.Index < 20 || asked.Index > 22 {
		t.Errorf("the budget ran out after %d requests of 50k, want 20 and at most 2 that the transcript lags", asked.Index)
	}
	subagent := 0
	for _, r := range n.API.Requests() {
		if r.Subagent != "" {
			subagent++
		}
	}
	if messages := int(view.Tokens / 50_000); subagent != 2 || messages < n.API.Count()-1 || messages > n.API.Count() {
		t.Errorf("%d tokens were counted for %d requests, %d of them a subagent's", view.Tokens, n.API.Count(), subagent)
	}
}

func TestDoneWhenEndsTheGoal(t *testing.T) {
	n := newNight(t)
	n.API.Script(diligent())
	s := n.manage("keep the build green")
	n.must("manage", "shop", "done-when", "test -e green || { echo 3 tests fail; exit 1; }")
	n.API.WaitText(0, "> 3 tests fail")
	n.turn(rig.Bash("mkdir -p app && cd app && touch ../green"))
	n.waitAlert("done-when command passed")
	s.WaitStatus("idle")
	n.waitState(policy.Ended)
	n.staysQuiet("after the finish line")
}

// screenServer is an MCP server with one tool, which asks the user for input when it is called with {"ask":true}.
const screenServer = `
const send = (m) => console.log(JSON.stringify({jsonrpc: "2.0", ...m}));
const text = (id, text) => send({id, result: {content: [{type: "text", text}]}});
let open;
require("readline").createInterface({input: process.stdin}).on("line", (line) => {
  const m = JSON.parse(line);
  if (m.method === "initialize") send({id: m.id, result: {protocolVersion: m.params.protocolVersion, capabilities: {tools: {}}, serverInfo: {name: "browser", version: "1"}}});
  else if (m.method === "tools/list") send({id: m.id, result: {tools: [{name: "click", inputSchema: {type: "object"}}]}});
  else if (m.method === "tools/call" && m.params.arguments.ask) {
    open = m.id;
    send({id: "ask", method: "elicitation/create", params: {message: "Which account?", requestedSchema: {type: "object", properties: {name: {type: "string"}}}}});
  } else if (m.method === "tools/call") text(m.id, "clicked it");
  else if (m.id === "ask") text(open, "the user chose to " + m.result.action);
  else if (m.id !== undefined) send({id: m.id, error: {code: -32601, message: "unknown"}});
});
`

// withScreen gives a client the tool mcp__browser__click.
func (n *night) withScreen() rig.ClientOption {
	n.t.Helper()
	node, err := exec.LookPath("node")
	if err != nil {
		n.t.Fatal(err)
	}
	server, config := filepath.Join(n.Home, "server.js"), filepath.Join(n.Home, "mcp.json")
	n.WriteFile(server, screenServer)
	n.WriteFile(config, fmt.Sprintf(`{"mcpServers":{"browser":{"command":%q,"args":[%q]}}}`, node, server))
	return rig.Args("--mcp-config=" + config)
}

// withServer repeats a call until the client has connected to the server.
func (n *night) withServer(reply rig.Reply) (result string) {
	n.t.Helper()
	n.Eventually("the MCP server", func() bool {
		result = n.turn(reply).New()
		return !strings.Contains(result, "No such tool")
	})
	return result
}

func TestShiftBoundsTheScreenAndTheWorkers(t *testing.T) {
	n := newNight(t, rig.Allow("mcp__browser"))
	n.API.Script(diligent())
	s := n.manage("shift eight hours with your controls, two workers at most", n.withScreen())
	n.wantIn("the brief", n.API.WaitCount(1).New(), "Claim it in the tracker", "given you the screen", "at most 2 subagents")
	if left := n.waitState(policy.Working).Until.Sub(n.Now()); left > 8*time.Hour || left < 7*time.Hour {
		t.Errorf("the shift has %s left", left)
	}
	click := rig.Tool("mcp__browser__click", call{})
	n.wantIn("a click with hands on", n.withServer(click), "clicked it")
	n.must("manage", "shop", "hands", "off", "for", "1h")
	n.wantIn("a click with hands off", n.turn(click).New(), "withheld the screen")
	n.Skip(time.Hour)
	n.wantIn("a click after the hour", n.turn(click).New(), "clicked it")

	three := rig.Agent("first")
	three.Tools = append(three.Tools, rig.Agent("second").Tools[0], rig.Agent("third").Tools[0])
	release := make(chan struct{})
	main := rig.Steps(three, rig.Say("Waiting."))
	from := n.API.Script(func(r rig.Request) rig.Reply {
		if r.Subagent != "" {
			return rig.Say("Finished.").After(release)
		}
		return main(r)
	})
	if denied := strings.Count(n.API.WaitText(from, "no workflows").New(), "no workflows"); denied != 1 {
		t.Errorf("%d of three subagents were denied, want 1", denied)
	}
	n.waitState(policy.Waiting)
	n.API.Script(diligent())
	close(release)
	n.goesOn()
	n.wantIn("a subagent after the others ended", n.turn(rig.Agent("fourth")).New(), "launched")

	n.wantIn("the answer", n.must("manage", "shop", "shift", "off"), "stands down")
	s.WaitStatus("idle")
	if views := n.views(); len(views) != 0 {
		t.Errorf("status has %+v", views)
	}
}

func TestElicitationIsDeclinedOrBlocks(t *testing.T) {
	n := newNight(t, rig.Allow("mcp__browser"))
	n.API.Script(diligent())
	n.manage("supervise keep the build green until 90m every 30m", n.withScreen())
	n.wantIn("the settings", strings.Join(n.waitState(policy.Working).Settings, "\n"), "every 30m")
	ask := rig.Tool("mcp__browser__click", call{"ask": "yes"})
	n.must("manage", "shop", "permissions", "deny")
	n.wantIn("the tool's result", n.withServer(ask), "decline")
	n.must("manage", "shop", "permissions", "wait")
	n.API.Script(rig.Always(ask))
	n.waitAlert("Which account?")
	n.waitState(policy.Blocked)
}

func TestRulesAreReadAtEachArming(t *testing.T) {
	n := newNight(t)
	rules := filepath.Join(n.dir, "RULES.md")
	n.WriteFile(rules, "Never force-push.")
	n.API.Script(diligent())
	n.manage("keep the build green")
	n.wantIn("the answer", n.must("manage", "shop", "rules", "from", "RULES.md"), "~/shop/RULES.md")
	n.API.WaitText(0, "rules:\nNever force-push.")
	n.wantIn("the refusal", n.Hookmgr(n.dir, "manage", "shop", "rules", "from", "none.md").Stderr, "no such file", "old ones are kept")
	n.WriteFile(rules, "Commit small steps.")
	n.API.WaitText(0, "rules:\nCommit small steps.")

	n.turn(rig.Bash("git worktree add -q inner && cd inner"))
	n.waitAlert("moved to the checkout")
}

func TestSubagentThatRunsOnPastTheEndIsHalted(t *testing.T) {
	n := newNight(t)
	main := rig.Steps(rig.Agent("work on"), rig.Say("Waiting."))
	n.API.Script(func(r rig.Request) rig.Reply {
		if r.Subagent != "" {
			return rig.Bash(fmt.Sprintf("sleep 0.2; echo %d", r.Index))
		}
		return main(r)
	})
	s := n.manage("keep the build green for 1h")
	n.waitState(policy.Waiting)
	n.Skip(time.Hour)
	n.tick()
	n.waitState(policy.Ended)
	n.Skip(10 * time.Minute)
	n.waitJournal("halted, because its end time")
	s.WaitScreen("dropped the news")
	s.WaitStatus("idle")
	n.staysQuiet("after the halt")
}
