package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/policy"
)

// censor stands in for the installed program. It passes on only the payload fields that the client's
// documentation lists, a transcript of bare messages, and no status files.
const censor = `#!%s
const fs = require("fs"), real = %q, args = process.argv.slice(2);
const documented = ("session_id prompt_id transcript_path cwd permission_mode hook_event_name agent_id source prompt " +
  "command_name command_args tool_name tool_input tool_calls stop_hook_active last_assistant_message background_tasks " +
  "session_crons error notification_type message reason new_cwd file_path event").split(" ");
let input = "";
if (args[0] === "hook") {
  const payload = Object.fromEntries(Object.entries(JSON.parse(fs.readFileSync(0))).filter(([key]) => documented.includes(key)));
  const whole = fs.existsSync(payload.transcript_path) ? fs.readFileSync(payload.transcript_path, "utf8") : "";
  const bare = whole.split("\n").slice(0, -1).map(JSON.parse).filter((r) => r.message && /^(user|assistant)$/.test(r.type))
    .map((r) => JSON.stringify({type: r.type, message: {role: r.message.role, content: r.message.content}}) + "\n").join("");
  payload.transcript_path = process.env.HOME + "/bare.jsonl";
  fs.writeSync(fs.openSync(payload.transcript_path, fs.constants.O_WRONLY | fs.constants.O_CREAT), bare, 0);
  input = JSON.stringify(payload);
}
const env = {...process.env, CLAUDE_CONFIG_DIR: process.env.HOME + "/nowhere"};
process.exit(require("child_process").spawnSync(real, args, {input, env, stdio: ["pipe", "inherit", "inherit"]}).status);
`

func TestMainLoopNeedsNothingUndocumented(t *testing.T) {
	n := newNight(t)
	node, err := exec.LookPath("node")
	if err != nil {
		t.Fatal(err)
	}
	installed := filepath.Join(n.Home, ".local/share/hookmgr/bin/hookmgr")
	if err := os.Rename(n.StandIn("censor", fmt.Sprintf(censor, node, n.Binary())), installed); err != nil {
		t.Fatal(err)
	}
	settings := filepath.Join(n.dir, ".claude", "settings.json")
	n.WriteFile(settings, regexp.MustCompile(`,\s*"rewake(Summary|Message)": "[^"]*"`).ReplaceAllString(n.ReadFile(settings), ""))

	n.API.Script(diligent())
	s := n.manage("keep the build green")
	n.goesOn()
	if view := n.waitState(policy.Working); view.ContextTokens != nil {
		t.Fatalf("the transcript was not censored: it gave a reading of %d", *view.ContextTokens)
	}
	n.API.Script(rig.Always(rig.Overloaded()))
	n.waitState(policy.Retrying)
	n.API.Script(diligent())
	n.tick()
	n.goesOn()

	n.must("manage", "shop", "bump the version")
	n.API.WaitText(0, "bump the version")
	n.goesOn()

	// With no record of the queue, the typed command waits for the turn that ends every ten minutes.
	s.Submit("/manage status")
	n.goesOn()
	n.Skip(10 * time.Minute)
	s.WaitScreen("Objective keep the build green")
	n.goesOn()
	s.Submit("/manage off")
	n.Skip(10 * time.Minute)
	s.WaitScreen("Goal ended")
	n.staysQuiet("after off")
	if heard := n.API.Heard("bump the version"); len(heard) != 1 {
		t.Errorf("the instruction arrived %d times", len(heard))
	}
}
