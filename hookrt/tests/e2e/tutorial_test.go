package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/policy"
)

// shellBlocks returns the blocks of shell commands on a page of the manual.
func shellBlocks(t *testing.T, page string) (blocks []string) {
	text, err := os.ReadFile(checkout(t, "docs", page))
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
		blocks = append(blocks, m[1])
	}
	return blocks
}

func TestTutorialWordForWord(t *testing.T) {
	n := bareNight(t, rig.HookmgrOnPath())
	n.Recorder("curl")
	n.StandIn("jq", "#!/bin/sh\ncat\n")
	n.API.Script(rig.Steps(rig.Write("checkout_test.go", "package shop\n"), rig.Say("BLOCKED: which payment sandbox should I use?")))
	var said string
	for line := range strings.Lines(strings.Join(shellBlocks(t, "overnight.md"), "")) {
		switch {
		case strings.HasSuffix(line, " -f\n"):
			follower := n.Command(n.dir, "sh", "-c", "exec "+line).Start()
			n.Eventually("the log", func() bool { return strings.Contains(follower.Stdout(), "payment sandbox") })
			follower.Kill()
			continue
		case line == "hookmgr report\n":
			n.waitState(policy.Blocked)
			n.Skip(25 * time.Hour)
			n.tick()
		case line == "hookmgr doctor\n":
			n.tick()
		}
		said += n.Command(n.dir, "sh", "-c", line).Must()
	}
	n.wantIn("what the operator reads", said, "alert-command: sent", "Ready", "Goal started", "Paused", "Needs you: 1 blocker, 1 uncommitted file", "night.html")
	n.API.WaitText(0, "update the changelog")
	t.Log(said)
}

func TestManualsScriptClaimsAndClosesIssues(t *testing.T) {
	if _, err := os.Stat("/usr/bin/jq"); err != nil {
		t.Skip("needs jq")
	}
	n := newShift(t, "")
	n.Recorder("gh")
	for _, block := range shellBlocks(t, "shifts.md") {
		if strings.HasPrefix(block, "#!") {
			n.StandIn("on-task.sh", block)
		}
	}
	n.crew(map[string][]rig.Reply{"35": {rig.Say("BLOCKED: unclear")}})
	n.HookmgrCmd(n.dir, "shift", "-", "--check", "sh check.sh", "--on-task", "on-task.sh", "--wait").
		Stdin(`[{"number":34,"title":"Sell apples","body":"","labels":[]},{"number":35,"title":"Sell $(pears)","body":"","labels":[]}]`).Run()
	var calls string
	for _, call := range n.Calls("gh") {
		calls += strings.Join(call, " ") + "\n"
	}
	n.wantEqual("the calls", calls, "issue edit 34 --add-assignee @me\nissue close 34 --comment Landed as "+n.git("rev-parse", "hookmgr/issues")+
		"\nissue edit 35 --add-assignee @me\nissue edit 35 --remove-assignee @me\n")
	n.wantIn("the commit", n.git("log", "-1", "hookmgr/issues"), "Closes #34")
}
