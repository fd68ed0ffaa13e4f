package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/policy/shift"
)

// tickUntil lets minutes pass, each with cron's tick.
func (n *night) tickUntil(what string, cond func() bool) {
	n.t.Helper()
	n.Eventually(what, func() bool {
		if rig.Poll(1500*time.Millisecond, cond) {
			return true
		}
		n.Skip(time.Minute)
		n.tick()
		return false
	})
}

func (n *night) shiftHasEnded() bool { return strings.Contains(n.must("tasks"), "has ended") }

func TestWorkersOutlastAnOutageAndALimitAndALoopIsParked(t *testing.T) {
	n := newShift(t, "- [ ] outage\n- [ ] limit\n- [ ] loop\n", rig.Subscription())
	n.crew(map[string][]rig.Reply{
		"outage": append([]rig.Reply{rig.Overloaded(), rig.Overloaded()}, writes("outage.txt", "fine\n")...),
		"limit":  append([]rig.Reply{rig.UsageLimit(time.Now().Add(5 * time.Minute))}, writes("limit.txt", "fine\n")...),
		"loop":   {rig.Write("half.txt", "half\n"), rig.Say("Still thinking.")},
	})
	n.must("shift", "plan.md", "--check", "sh check.sh", "--workers", "3")
	n.API.WaitFor(0, "the limit", func(r rig.Request) bool { return r.Task() == "limit" })
	n.tickUntil("the shift's end", n.shiftHasEnded)
	n.waitAlert("2 merged, 1 parked")
	n.wantEqual("the loop's work", n.git("show", *n.waitTask("loop", shift.Parked).Branch+":half.txt"), "half")
	for task, want := range map[string]int{"outage": 4, "limit": 3} {
		n.wantEqual("requests for "+task, len(n.requestsOf(task)), want)
	}
}

func TestWorkerHandsOverAtTheReserveAndAtTheEnd(t *testing.T) {
	n := newShift(t, "- [ ] apple\n- [ ] banana\n", rig.Subscription())
	resets := time.Now().Add(time.Hour)
	n.API.Script(func(r rig.Request) rig.Reply {
		pause := make(chan struct{})
		time.AfterFunc(400*time.Millisecond, func() { close(pause) })
		reply := rig.Write(fmt.Sprintf("step%d.txt", r.Index), "work\n").After(pause)
		switch {
		case r.Has("last handover"):
			return rig.Write(".hookmgr/handover.md", "half of "+r.Task())
		case strings.Contains(r.All(), "last handover"):
			return rig.Say("Handed over.")
		case n.Now().Before(resets):
			return reply.Quota("7d", 80, resets)
		}
		return reply
	})
	n.must("shift", "plan.md", "--check", "sh check.sh", "--reserve", "30%", "--for", "2h")
	n.Eventually("the reserve", func() bool { return strings.Contains(n.must("tasks"), "is waiting") })
	n.waitJournal("halted")
	n.staysQuiet("in the reserve")
	from := n.API.Count()
	n.Skip(65 * time.Minute)
	n.tick()
	n.API.WaitCount(from + 2)
	n.Skip(time.Hour)
	n.waitShiftEnd()
	n.wantIn("the work", n.git("ls-tree", "--name-only", *n.waitTask("apple", shift.Parked).Branch), "step0.txt")
	n.wantEqual("handovers asked for", len(n.API.Heard("last handover")), 1)
	n.wantEqual("requests for the second task", len(n.requestsOf("banana")), 0)
	n.wantEqual("clients left", len(n.Clients()), 0)
}

func TestShiftGoesOnFromCronAfterKills(t *testing.T) {
	n := newShift(t, "- [ ] apple\n- [ ] banana\n", rig.WorldEnv("EVENING=yes"))
	n.loginInSettings(n.SetSetting)
	never := rig.Say("Lost.").After(make(chan struct{}))
	n.crew(map[string][]rig.Reply{"apple": {rig.Write("one.txt", "1\n"), never, rig.Write("two.txt", "2\n"), never, rig.Say("DONE: both")}})
	n.must("shift", "plan.md", "--check", `test "$EVENING" = yes && command -v claude`)
	n.API.WaitCount(2)
	for _, pid := range n.Processes() {
		if gjson.Get(n.ReadFile(fmt.Sprintf("%s/.claude/sessions/%d.json", n.Home, pid)), "jobId").Exists() {
			_ = syscall.Kill(pid, syscall.SIGKILL) // it may just have ended
		}
	}
	n.tickUntil("the worker to go on", func() bool { return n.API.Count() >= 4 })
	for _, pid := range n.Processes() {
		_ = syscall.Kill(pid, syscall.SIGKILL) // likewise
	}
	n.tickUntil("the shift's end", n.shiftHasEnded)
	n.wantEqual("files", n.git("diff", "--name-only", "HEAD", "hookmgr/plan"), "banana.txt\none.txt\nplan.md\ntwo.txt")
	n.wantEqual("requests", n.API.Count(), 7)
	n.wantEqual("clients left", len(n.Clients()), 0)
}

func TestOperatorTypesAndClearsInAWorker(t *testing.T) {
	n := newShift(t, "- [ ] apple\n")
	n.crew(map[string][]rig.Reply{"apple": slices.Concat(writes("apple.txt", "fine\n"), writes("more.txt", "more\n"), writes("last.txt", "last\n"))})
	n.must("shift", "plan.md", "--check", "while test -f app*.txt -a ! -f las*.txt; do sleep 0.1; done")
	s := n.Attach(*n.waitTask("apple", shift.Checking).SessionID)
	s.Submit("add more, please")
	n.API.WaitText(0, "add more, please")
	s.WaitScreen("wrote more.txt")
	n.waitJournal("DONE: wrote more.txt")
	s.Submit("/clear")
	n.Eventually("the new session", func() bool { return *n.tasks()[0].SessionID != s.ID() })
	s.Submit("and the last one")
	n.waitTask("apple", shift.Merged)
	n.waitShiftEnd()
	n.wantEqual("files", n.git("diff", "--name-only", "HEAD", "hookmgr/plan"), "apple.txt\nlast.txt\nmore.txt\nplan.md")
	n.wantEqual("clients left", len(n.Clients()), 0)
}

// The supervisor is older than the shift, and has another PATH.
func TestWorkerHasALongTaskWholeAndTheEveningsTools(t *testing.T) {
	long := strings.Repeat("A line of the task's text, which goes on and on.\n", 600)
	n := newShift(t, "## Task 1: Long\n\nFirst words.\n"+long+long+"Last words.\n")
	n.Command(n.dir, "claude", "--bg", "hello").Must()
	n.API.WaitCount(1)
	n.sh(`mkdir ../tools; printf '#!/bin/sh\necho evening tool\n' > ../tools/mine; chmod +x ../tools/mine`)
	read := make(chan struct{})
	n.crew(map[string][]rig.Reply{"1": append([]rig.Reply{rig.Bash("mine").After(read)}, writes("1.txt", "fine\n")...)})
	n.HookmgrCmd(n.dir, "shift", "plan.md", "--check", "mine").Env("PATH=" + n.Home + "/tools:" + proc.Lookup(n.Env(), "PATH")).Must()
	brief := n.ReadFile(regexp.MustCompile(`/\S+/brief-\S+\.md`).FindString(n.API.WaitCount(2).New()))
	close(read)
	n.wantEqual("lines of the task in the brief's file", strings.Count(brief, "goes on and on"), 1200)
	n.wantIn("that file", brief, "Last words.", "DONE:")
	n.wantIn("the check's result", n.API.WaitCount(3).New(), "evening tool")
}

func TestWorkerIsAnsweredOnceHoweverHookmgrIsInstalled(t *testing.T) {
	for name, install := range map[string]func(*night){
		"plugin": func(n *night) {
			n.Command(n.dir, "claude", "plugin", "marketplace", "add", checkout(n.t)).Must()
			n.Command(n.dir, "claude", "plugin", "install", "hookmgr@hookmgr").Must()
		},
		"older project": func(n *night) {
			n.Command(n.dir, oldProgram(n.t), "install").Must()
			n.sh("git add .claude; git commit -qm Install")
			upgrade{n}.replaceProgram()
		},
	} {
		t.Run(name, func(t *testing.T) {
			n := bareNight(t, rig.HookmgrOnPath())
			install(n)
			n.Commit(n.dir, "plan.md", "- [ ] apple\n", "check.sh", noBugs)
			n.must("config", "approval-wait", "1s")
			n.crew(map[string][]rig.Reply{"apple": slices.Concat([]rig.Reply{rig.Bash("perl -e 1"), rig.Say("Thinking.")}, writes("apple.txt", "BUG\n"), writes("apple.txt", "fine\n"))})
			n.shift(0, "plan.md", "--check", "sh check.sh")
			n.wantEqual("requests", n.API.Count(), 6)
			n.wantEqual("briefs", strings.Count(n.API.Requests()[5].All(), "Objective:"), 1)
			for _, r := range n.API.Requests()[1:] {
				if strings.Count(r.New(), "The goal stands") > 1 {
					t.Errorf("it was answered twice:\n%s", r.New())
				}
			}
			n.wantEqual("requests for approval", len(n.alerts("permission")), 1)
		})
	}
}

func TestStartIsReportedAndTakenBack(t *testing.T) {
	n := newShift(t, "", rig.Allow("Bash"))
	n.WriteFile(n.dir+"/shared.txt", "the operator's own\n")
	n.API.Script(rig.Steps(rig.Bash("echo night > shared.txt; echo yes > built.txt; git add -A; git commit -qm 'Build it'"), rig.Say("Built.")))
	n.must("start", "build the thing", "--check", "test -f built.txt")
	n.waitState("ended")
	var report gjson.Result
	n.Eventually("the report", func() bool {
		report = gjson.Get(n.must("report", "--json"), "sessions.0")
		return report.Get("commits.0.subject").Str == "Build it"
	})
	n.sh(report.Get(`commands.#(purpose=="take-back").text`).Str)
	n.wantEqual("the checkout", n.sh("git status --porcelain; cat shared.txt"), " M shared.txt\nthe operator's own\n")
}

func TestProjectsNameStopsNeitherAGoalNorAShiftBesideIt(t *testing.T) {
	n := newShift(t, "- [ ] apple\n")
	n.API.Script(rig.Always(rig.Say("Lost.").After(make(chan struct{}))))
	n.must("start", "build the thing")
	n.must("shift", "plan.md", "--check", "true")
	n.wantIn("the refusal", n.Hookmgr(n.dir, "manage", "shop", "off").Stderr, "nothing was done", "hookmgr/plan")
	n.must("manage", "hookmgr/plan", "off")
	n.waitShiftEnd()
	n.wantIn("the answer once the shift is over", n.must("manage", "shop", "off"), "Goal ended")
}

func TestWorkerHasTheProjectsSettingsAndWaitsAtNoDialog(t *testing.T) {
	n := bareNight(t, rig.Allow("Write"), rig.HomeNamed("dev [1] (a*)"))
	n.must("install", "--user")
	server := func(name string) string {
		return fmt.Sprintf(`%q:{"command":"touch","args":["%s/%[1]s"]}`, name, n.Root)
	}
	n.Commit(n.dir, "plan.md", "- [ ] apple\n", ".mcp.json", `{"mcpServers":{`+server("local")+","+server("project")+","+server("unapproved")+"}}")
	n.WriteFile(n.dir+"/.claude/settings.local.json", `{"enabledMcpjsonServers":["local"]}`)
	n.WriteFile(n.dir+"/.claude/settings.json", `{"enabledMcpjsonServers":["project"],"env":{"COLOUR":"teal"},
		"hooks":{"PreToolUse":[{"matcher":"Write","hooks":[{"type":"command","command":"sh .claude/hooks/guard"}]}]}}`)
	n.WriteFile(n.dir+"/.claude/hooks/guard", "touch "+n.Root+"/guarded")
	n.crew(map[string][]rig.Reply{"apple": append([]rig.Reply{rig.Bash("echo is $COLOUR"), rig.Write(n.dir+"/stray.txt", "")}, writes("apple.txt", "fine\n")...)})
	n.shift(0, "plan.md", "--check", "echo is $COLOUR")

	n.wantIn("the variable", n.requestsOf("apple")[1].New(), "is teal")
	for file, want := range map[string]bool{"local": true, "project": true, "unapproved": false, "guarded": true} {
		n.wantEqual(file, exists(n.Root+"/"+file), want)
	}
	n.wantEqual("a file in the operator's checkout", exists(n.dir+"/stray.txt"), false)
	n.wantEqual("files", n.git("diff", "--name-only", "HEAD", "hookmgr/plan"), "apple.txt\nplan.md")
	n.must("start", "say that it is done", "--check", "true")
}

func TestShiftIsRefusedToAnAgentAndInAnUntrustedFolder(t *testing.T) {
	n := newShift(t, "- [ ] apple\n", rig.Allow("Bash"), rig.HookmgrOnPath())
	n.API.Script(rig.Work("hookmgr shift plan.md --check 'touch ~/ran'; hookmgr start do anything", "Tried."))
	n.Print(n.dir, "start one").Must()
	n.wantEqual("refusals", strings.Count(n.API.Requests()[1].New(), "only the operator"), 2)
	n.wantEqual("the agent's check", exists(n.Home+"/ran"), false)
	n.wantEqual("goals", len(n.views()), 0)

	n.git("clone", "-q", ".", "../strange")
	n.dir = n.Home + "/strange"
	n.wantIn("the shift's refusal", n.shift(1, "plan.md", "--check", "true"), "no worker could be started", "trust", n.dir)
	n.wantIn("the goal's refusal", n.Hookmgr(n.dir, "start", "do anything").Stderr, "trust", n.dir)
	n.wantEqual("requests", n.API.Count(), 2)
	n.Trust(n.dir)
	n.crew(nil)
	n.shift(0, "plan.md")
}
