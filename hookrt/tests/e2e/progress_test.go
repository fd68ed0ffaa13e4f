package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

func TestLoopInsideATurnIsToldOnceAndThenHalted(t *testing.T) {
	same := rig.Always(rig.Bash("echo ok shop"))
	for name, agent := range map[string]rig.Script{
		"one call": same,
		"a few calls": func(r rig.Request) rig.Reply {
			return rig.Bash("echo ok " + []string{"cart", "stock", "till"}[r.Index%3])
		},
		"new durations": rig.Always(rig.Bash(`date '+%FT%T.%3NZ ok shop 0.%3Ns'`)),
		"in a subagent": inSubagent(same),
	} {
		t.Run(name, func(t *testing.T) {
			n := newNight(t)
			n.API.Script(agent)
			n.settles(n.manage("keep the build green"), "backoff", 34)
			told := n.interjections()
			if len(told) != 1 || told[0].Index < 10 || n.API.Count()-told[0].Index < 10 {
				t.Errorf("in %d requests the agent was told %v, want once, with about 12 calls before and after", n.API.Count(), told)
			}
			n.staysQuiet("after the halt")
		})
	}
}

func TestCyclesThatChangeNothingAreBackedOff(t *testing.T) {
	each := func(command string) rig.Script {
		return inCycles(func(i int) rig.Reply {
			return several(i, func(k int) rig.Reply { return rig.Bash(fmt.Sprintf(command, k)) })
		})
	}
	for name, c := range map[string]struct {
		agent rig.Script
		most  int
		alert string
	}{
		"a trivial call": {agent: inCycles(func(i int) rig.Reply { return rig.Bash(fmt.Sprint("echo check ", i)) }), most: 14},
		"a file that flips": {agent: inCycles(func(i int) rig.Reply {
			return rig.Bash(fmt.Sprintf("echo %d > flag && git add flag && git commit -m 'Try %d'", i/2%2, i))
		}), most: 20},
		"only the handover": {agent: rig.Work("echo more | tee -a Notes/TODO.md .hookmgr/scratch", "Noted."), most: 14},
		"calls that fail":   {agent: each("echo no route to mirror %d >&2; exit 1"), most: 14, alert: "no route to mirror"},
		"calls denied":      {agent: each("./deploy %d"), most: 14, alert: "denied"},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNight(t)
			n.SetSetting("permissions.deny", []string{"Bash(./deploy:*)"})
			n.WriteFile(filepath.Join(n.dir, "Notes", "TODO.md"), "old notes\n")
			n.WriteFile(filepath.Join(n.dir, ".hookmgr", "scratch"), "")
			n.API.Script(c.agent)
			n.settles(n.manage("keep the build green"), "backoff", c.most)
			n.waitAlert(c.alert)
		})
	}
}

func TestWorkThatMovesIsNeverBraked(t *testing.T) {
	const commit = build + " && git add work.log && git commit -qm More"
	reads := inCycles(func(i int) rig.Reply {
		return several(i, func(k int) rig.Reply { return rig.Bash(fmt.Sprint("cat src/", k)) })
	})
	for name, c := range map[string]struct {
		agent rig.Script
		setup string
	}{
		"one command that commits":     {agent: rig.Work(commit, "Committed.")},
		"the same in one turn":         {agent: rig.Always(rig.Bash(commit))},
		"one command that edits":       {agent: rig.Work(build, "Edited.")},
		"reading":                      {agent: reads},
		"reading in one turn":          {agent: func(r rig.Request) rig.Reply { return rig.Bash(fmt.Sprint("cat src/", r.Index)) }},
		"reading outside a repository": {agent: reads, setup: "rm -rf .git"},
		"BLOCKED inside a list":        {agent: rig.Work(build, "Items:\n- fixed: cart\n- BLOCKED: till needs a key\n- next: stock")},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNight(t)
			n.Command(n.dir, "sh", "-c", `mkdir src; for i in $(seq 0 400); do echo "package part$i" > src/$i; done; `+c.setup).Must()
			n.API.Script(c.agent)
			n.manage("keep the build green")
			n.keepsWorking(32)
			if told := n.interjections(); len(told) > 0 {
				t.Errorf("the agent was told %v", told)
			}
		})
	}
}

func TestWorkThroughAnMCPServerIsNeverBraked(t *testing.T) {
	n := newNight(t, rig.Allow("mcp__browser"))
	server := n.withScreen()
	n.WriteFile(filepath.Join(n.Home, "server.js"), strings.Replace(screenServer, `"clicked it"`, `"closed " + m.params.arguments.ticket`, 1))
	closeTicket := func(k int) rig.Reply { return rig.Tool("mcp__browser__click", call{"ticket": fmt.Sprint("SHOP-", k)}) }
	n.API.Script(func(r rig.Request) rig.Reply {
		if r.Has("closed SHOP") {
			return rig.Say("The server is up.")
		}
		return closeTicket(0)
	})
	s := n.Open(n.dir, server)
	s.Submit("wait for the server")
	s.WaitScreen("The server is up.")

	from := n.API.Script(inCycles(func(i int) rig.Reply { return several(i, closeTicket) }))
	s.Submit("/manage empty the tracker")
	n.API.WaitText(from, "closed SHOP")
	n.keepsWorking(32)
}

func TestLookingForProgressLeavesTheRepositoryAlone(t *testing.T) {
	n := newNight(t)
	spy, ran := n.Recorder("spy"), func() int { return len(n.Calls("spy")) }
	n.Command(n.dir, "sh", "-c", "echo '* filter=spy diff=spy' > .gitattributes; touch work.log; git add .; git commit -qm Work").Must()
	release := make(chan struct{})
	n.API.Script(rig.Always(rig.Bash(build).After(release)))
	n.manage("keep the build green")

	// The client has run git by its first request.
	for _, key := range []string{"core.fsmonitor", "filter.spy.clean", "diff.spy.textconv", "diff.external"} {
		n.Command(n.dir, "git", "config", key, spy).Must()
	}
	files := func() string { return n.Command(n.dir, "ls", "-lRi", "--full-time", ".git").Must() }
	before := files()
	n.API.Script(rig.Work(build, "Edited."))
	close(release)
	n.keepsWorking(16)
	if after := files(); after != before || ran() > 0 {
		t.Errorf("the repository's programs ran %d times, and .git went from\n%s\nto\n%s", ran(), before, after)
	}
}

func TestPollingIsLeftAloneUpToEvery(t *testing.T) {
	const poll = "until rm ~/minute 2>/dev/null; do sleep 0.02; done; echo the run is in progress"
	for name, agent := range map[string]rig.Script{"in one turn": rig.Always(rig.Bash(poll)), "once a cycle": rig.Work(poll, "Not yet.")} {
		t.Run(name, func(t *testing.T) {
			n := newNight(t)
			n.API.Script(agent)
			n.manage("supervise get the release through CI every 20m")
			minute := filepath.Join(n.Home, "minute")
			braked := func() bool { return len(n.interjections()) > 0 || n.goalField("state") == "backoff" }
			minutes := 0
			for ; minutes < 45 && !braked(); minutes++ {
				n.Skip(time.Minute)
				n.tick()
				n.WriteFile(minute, "")
				n.Eventually("the poll's result", func() bool { return len(n.API.Heard("in progress")) > minutes || braked() })
			}
			if minutes < 19 || minutes == 45 {
				t.Errorf("the polling went on for %d minutes, want it left alone for 20 and then braked", minutes)
			}
		})
	}
}

func TestDevServerDoesNotLengthenTheBackOff(t *testing.T) {
	n := newNight(t)
	n.API.Script(rig.Steps(rig.BackgroundBash("tail -f /dev/null"), rig.Bash(build), rig.Say("The server is up.")))
	n.manage("keep the build green")
	n.API.WaitCount(4)
	n.within(14, "a hold", func() bool { return n.goalField("state") != "working" && n.goalField("state") != "idle" })
	if state := n.goalField("state"); state != "backoff" {
		t.Fatalf("the state is %s until %s, want backoff", state, n.goalField("next_due"))
	}
	n.triesAfter(time.Minute)
}

// stopHook adds another tool's Stop hook.
func (n *night) stopHook(name, script string) {
	n.AddHook("Stop", n.StandIn(name, "#!/bin/sh\n"+script+"\n"))
}

func TestBrakeHoldsAgainstAnotherLoopTool(t *testing.T) {
	n := newNight(t)
	n.stopHook("ralph-loop", `echo '{"decision":"block","reason":"Keep going."}'`)
	n.API.Script(rig.Work("git status", "Nothing is left."))
	s := n.manage("keep the build green")
	n.settles(s, "backoff", 14)
	retry := n.triesAfter(time.Minute)
	n.settles(s, "backoff", retry.Index+2)
	n.wantIn("doctor", n.Hookmgr(n.dir, "doctor").Stdout, "ralph-loop")
}
