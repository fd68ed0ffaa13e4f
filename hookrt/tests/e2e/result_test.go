package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/hookrt/wire"
)

// tracker is an MCP server whose tools are named for how they answer.
const tracker = `require('readline').createInterface({input: process.stdin}).on('line', line => {
  const {id, method, params} = JSON.parse(line), content = [{type: 'text', text: 'issue 7'}]
  const answers = {text: {content}, structured: {content, structuredContent: {id: 7}}, empty: {content: []}, error: {content, isError: true}}
  const result = method == 'initialize' ? {protocolVersion: params.protocolVersion, capabilities: {tools: {}}, serverInfo: {name: 't', version: '1'}}
    : method == 'tools/list' ? {tools: Object.keys(answers).map(name => ({name, inputSchema: {type: 'object'}}))} : answers[params?.name]
  if (id !== undefined) console.log(JSON.stringify({jsonrpc: '2.0', id, result}))
})`

// Each call is made twice. A success must repeat its result, and a failure must be named.
func TestResultsAreReadAsTheClientWordsThem(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the real client")
	}
	w := rig.New(t, rig.Allow("Bash(echo:*)", "Bash(ls:*)", "Bash(seq:*)", "Bash(date:*)", "mcp__t"))
	dir := w.Project("shop")
	w.WriteFile(filepath.Join(w.Home, "tracker.js"), tracker)
	w.SetConfig("mcpServers.t", map[string]any{"command": "node", "args": []string{filepath.Join(w.Home, "tracker.js")}})
	w.SetSetting("permissions.deny", []string{"Bash(rmdir:*)"})
	w.AddHook("PreToolUse", `grep -q 'echo early' && echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny",`+
		`"permissionDecisionReason":"[hookmgr] The operator is away."}}'; exit 0`)
	w.AddHook("PermissionRequest", `echo '{"hookSpecificOutput":{"hookEventName":"PermissionRequest",`+
		`"decision":{"behavior":"deny","message":"[hookmgr] The operator has chosen to deny it."}}}'`)
	hooks := w.LogHooks("PostToolBatch")
	mcp := func(tool string) rig.Reply { return rig.Tool("mcp__t__"+tool, struct{}{}) }
	cases := []struct {
		call    rig.Reply
		failure string
	}{
		{rig.Bash("date +%T.%N"), ""},
		{rig.Bash("seq 100000"), ""},
		{rig.Bash("ls none"), "Bash ls none: Exit code "},
		{rig.Bash("rmdir web"), "denied"},
		{rig.Bash("echo early"), "The operator is away"},
		{rig.Bash("make test"), "chosen to deny"},
		{rig.Read(filepath.Join(dir, "none")), "does not exist"},
		{rig.Read(dir), "EISDIR"},
		{rig.Tool("Unknown", struct{}{}), "No such tool"},
		{mcp("text"), ""},
		{mcp("structured"), ""},
		{mcp("empty"), ""},
		{mcp("error"), "issue 7"},
		{rig.BackgroundBash("echo started"), ""},
		{rig.Agent("Count the tests."), ""},
	}
	var steps []rig.Reply
	for _, c := range cases {
		steps = append(steps, c.call, c.call)
	}
	w.API.Script(rig.Steps(steps[0], append(steps[1:], rig.Say("Done."))...))
	w.Open(dir).Submit("try each")
	for i, c := range cases {
		element := hooks.Wait("PostToolBatch", 2*i+2).Get("tool_calls.0")
		first, second := wire.FinishedCall(hooks.Wait("PostToolBatch", 2*i+1).Get("tool_calls.0")).Outcome, wire.FinishedCall(element).Outcome
		if first.Result != second.Result || (second.Failure == "") != (c.failure == "") || !strings.Contains(second.Failure, c.failure) {
			t.Errorf("%+v, then %+v from %.900s", first, second, element.Raw)
		}
	}
}
