package e2e

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
)

// askingNight allows only what a diligent agent runs.
func askingNight(t *testing.T) *night {
	t.Helper()
	n := bareNight(t, rig.Mode("acceptEdits"), rig.Allow("Bash(echo:*)", "Bash(sleep:*)"))
	n.must("install")
	return n
}

func question() rig.Reply {
	return rig.Tool("AskUserQuestion", json.RawMessage(`{"questions":[{"question":"Postgres or SQLite?","header":"Store","multiSelect":false,
		"options":[{"label":"Postgres","description":"a server"},{"label":"SQLite","description":"a file"}]}]}`))
}

func TestPermissionDialogBlocksAlertsAndRepeats(t *testing.T) {
	n := askingNight(t)
	inbox := filepath.Join(n.Home, "inbox")
	n.must("config", "alert-command", "cat >> ~/inbox")
	secret := "hunter" + "2hunter2"
	n.API.Script(rig.Steps(rig.Bash("DB_PASSWORD="+secret+" ./deploy '$(touch pwned)'"), rig.Say("Deployed.")))
	s := n.manage("ship the release for 8h, permissions wait")
	n.wantIn("the reason", n.waitState(policy.Blocked).Reason, "./deploy", "[redacted]")
	n.waitAlert("waiting for you")
	shown := func(text string) func() bool {
		return func() bool {
			return slices.ContainsFunc(s.OSC(), func(osc string) bool { return strings.Contains(osc, text) })
		}
	}
	n.Eventually("the terminal's notification", shown("waiting for you"))

	s.WaitStatus("waiting")
	n.Skip(14 * time.Minute)
	n.staysQuiet("during a dialog")
	n.Skip(time.Minute)
	n.tick()
	n.tick()
	n.waitAlert("after 15m")
	n.Eventually("the terminal's notification from the tick", shown("after 15m"))

	lines := strings.Split(strings.TrimSpace(n.ReadFile(inbox)), "\n")
	var sent alert.Notice
	if err := json.Unmarshal([]byte(lines[0]), &sent); err != nil || len(lines) != 2 || sent.Topic != alert.Dialog || sent.SessionID != s.ID() {
		t.Errorf("the alert command got %q (%v), want two alerts on the dialog", lines, err)
	}
	if leak := n.Command(n.Home, "grep", "-r", secret, n.StateDir(), inbox).Run(); leak.Code != 1 || len(n.alerts(secret)) > 0 {
		t.Errorf("the secret got out: %s", leak)
	}
	if found := n.Command(n.Home, "find", ".", "-name", "pwned").Must(); found != "" {
		t.Errorf("a shell read the alert: %s", found)
	}

	n.API.Script(diligent())
	s.Key(rig.Enter)
	n.goesOn()
	n.waitView("nothing to need the operator", func(v wording.View) bool { return v.State == policy.Working && len(v.Attention) == 0 })
}

func TestSubagentsDialogBlocks(t *testing.T) {
	n := askingNight(t)
	main := rig.Steps(rig.Agent("deploy it"), rig.Say("Waiting for the subagent."))
	n.API.Script(func(r rig.Request) rig.Reply {
		if r.Subagent != "" {
			return rig.Bash("./deploy")
		}
		return main(r)
	})
	s := n.manage("ship the release for 8h, permissions wait")
	n.waitAlert("in a subagent")
	s.WaitStatus("waiting")
	n.waitJournal("background work is running")
	n.Skip(time.Minute)
	n.staysQuiet("during a subagent's dialog")
	n.waitState(policy.Blocked)
}

func TestPermissionsDenyAndDeclinedQuestionsLetTheWorkGoOn(t *testing.T) {
	n := askingNight(t)
	n.API.Script(diligent())
	n.manage("ship the release")
	n.must("manage", "shop", "permissions", "deny")
	n.wantIn("the tool's result", n.turn(rig.Bash("./deploy")).New(), "has chosen to deny")
	n.wantIn("the tool's result", n.turn(question()).New(), "decide it yourself")
	n.waitJournal(`"kind":"question","text":"Postgres or SQLite?"`)
	n.goesOn()

	n.must("manage", "shop", "questions", "wait")
	n.API.Script(rig.Always(question()))
	n.waitAlert("a question: Postgres or SQLite?")
	n.waitState(policy.Blocked)
}

func TestPlanWaitsForApproval(t *testing.T) {
	n := newNight(t)
	n.API.Script(rig.Always(rig.Tool("ExitPlanMode", call{})))
	s := n.manage("ship the release", rig.Args("--permission-mode", "plan"))
	n.waitAlert("a plan to approve")
	s.WaitStatus("waiting")
	n.Skip(time.Hour)
	n.staysQuiet("while a plan waits")
	n.waitState(policy.Blocked)
}

func TestHungToolIsNamed(t *testing.T) {
	n := newNight(t)
	n.API.Script(rig.Always(rig.Bash("sleep 1; tail -f /dev/null")))
	s := n.manage("keep the build green")
	s.WaitTranscript(`"type":"tool_use"`)
	n.Skip(40 * time.Minute)
	n.staysQuiet("during a tool call")
	if alerts := n.alerts(""); len(alerts) > 0 {
		t.Fatalf("an alert before `every`: %q", alerts)
	}
	n.Skip(6 * time.Minute)
	n.staysQuiet("during a tool call")
	n.waitAlert("The Bash tool hangs")
}

func TestDigestCoversTheUnpausedSessions(t *testing.T) {
	n := newNight(t)
	n.must("config", "digest", "on")
	n.API.Script(diligent())
	n.manage("keep the build green")
	for range 3 {
		n.tick()
		n.Skip(15 * time.Minute)
	}
	n.must("manage", "shop", "pause")
	n.Skip(time.Hour)
	n.tick()
	if digests := n.alerts("digest"); len(digests) != 2 || !strings.Contains(digests[0], "keep the build green") {
		t.Errorf("the digests are %q, want two", digests)
	}
}
