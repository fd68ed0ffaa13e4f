package e2e

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/policy"
)

// stall has the next request wait for ever, and returns once it has been made.
func (n *night) stall() {
	n.t.Helper()
	n.API.WaitCount(n.API.Script(rig.Always(rig.Say("Never sent.").After(make(chan struct{})))) + 1)
}

func TestEscGivesTheOperatorTheFloor(t *testing.T) {
	n := newNight(t)
	n.API.Script(diligent())
	s := n.manage("keep the build green")
	n.goesOn()
	n.stall()
	s.Esc()
	s.WaitStatus("idle")
	n.Skip(time.Minute)
	n.wantIn("the reason", n.waitState(policy.Waiting).Reason, "the operator has the floor")
	n.staysQuiet("after Esc")
	n.Skip(10 * time.Minute)
	n.staysQuiet("ten minutes after Esc")
	n.waitAlert("has the floor")

	from := n.API.Script(diligent())
	s.Submit("use the other library")
	n.API.WaitText(from, "use the other library")
	n.waitState(policy.Waiting)
	n.Skip(3 * time.Minute)
	n.tick()
	n.goesOn()
}

func TestEscBeforeTheFirstAnswerGivesTheOperatorTheFloor(t *testing.T) {
	n := newNight(t)
	n.API.Script(rig.Always(rig.Say("Never sent.").After(make(chan struct{}))))
	s := n.manage("keep the build green")
	s.Esc()
	s.WaitStatus("idle")
	n.Skip(time.Minute)
	n.staysQuiet("after Esc")
	n.waitState(policy.Waiting)
	from := n.API.Script(diligent())
	n.must("manage", "shop", "resume")
	n.API.WaitText(from, briefed)
	n.goesOn()
}

func TestTurnThatEndsWithNoHookIsArmedByTheTick(t *testing.T) {
	n := newNight(t)
	halt := filepath.Join(n.Home, "halt")
	n.AddHook("PostToolBatch", `if rm ~/halt 2>/dev/null; then echo '{"continue":false,"stopReason":"halted by another hook"}'; fi`)
	n.API.Script(diligent())
	s := n.manage("keep the build green")
	n.goesOn()
	n.WriteFile(halt, "")
	s.WaitScreen("halted by another hook")
	s.WaitStatus("idle")
	n.Skip(time.Minute)
	n.tick()
	n.goesOn()
}

func TestSubagentIsWaitedFor(t *testing.T) {
	n := newNight(t)
	n.API.Script(inSubagent(rig.Always(rig.Bash("until test -e finished; do sleep 0.1; done"))))
	n.manage("keep the build green")
	n.wantIn("the reason", n.waitState(policy.Waiting).Reason, "background work")
	n.API.WaitCount(3)
	n.Skip(40 * time.Minute)
	n.staysQuiet("while the work runs")

	n.Skip(5 * time.Minute)
	n.tick()
	n.API.WaitCount(4)
	n.waitState(policy.Waiting)

	n.API.Script(diligent())
	n.WriteFile(filepath.Join(n.dir, "finished"), "")
	n.goesOn()
}

func TestBlockedLineAlertsAndWaitsLongest(t *testing.T) {
	n := newNight(t)
	n.API.Script(rig.Work("git status", "I tried.\n\n**BLOCKED:** the signing key is missing"))
	n.manage("ship the release")
	n.waitState(policy.Blocked)
	n.waitAlert("the signing key is missing")
	n.Skip(44 * time.Minute)
	n.staysQuiet("before `every`")
	n.Skip(time.Minute)
	n.tick()
	n.API.WaitCount(4)
	n.waitState(policy.Blocked)
	if alerts := n.alerts("signing key"); len(alerts) != 1 || n.API.Count() != 4 {
		t.Errorf("%d alerts and %d requests, want 1 and 4", len(alerts), n.API.Count())
	}
}

func TestDayOfSilencePausesTheGoal(t *testing.T) {
	n := newNight(t)
	n.API.Script(diligent())
	s := n.manage("keep the build green")
	s.WaitScreen("pauses after 24 hours")
	s.WaitScreen("permission mode acceptEdits asks before")
	n.goesOn()
	n.Skip(24 * time.Hour)
	n.waitAlert("24 hours")
	s.WaitStatus("idle")
	n.waitState(policy.Paused)
	n.staysQuiet("while paused")
	s.Submit("/manage resume")
	n.goesOn()
}

func TestCommandsAreAnsweredWithNoRequest(t *testing.T) {
	n := newNight(t)
	s := n.Open(n.dir)
	for command, answer := range map[string]string{
		"": "Objective none", "help": "done-when", "puase": "pause", "until 25:00": "25:00", "every 2m": "480", "Stop now, please.": "has no goal",
	} {
		s.Submit(strings.TrimSpace("/manage " + command))
		s.WaitScreen(answer)
	}
	if got := n.API.Count(); got != 0 || len(n.views()) != 0 {
		t.Errorf("%d requests and %d goals, want none", got, len(n.views()))
	}
}

func TestObjectiveIsReplacedExtendedAndRestored(t *testing.T) {
	n := newNight(t)
	n.API.Script(diligent())
	s := n.manage("port the parser\nand keep `$x` as it is")
	n.wantIn("the first request", n.API.WaitCount(1).New(), "Objective:\nport the parser\nand keep `$x` as it is\n")
	for _, step := range [][2]string{
		{"set write the manual", "Objective:\nwrite the manual\n\n"},
		{"add with examples", "Objective:\nwrite the manual\nwith examples\n\n"},
		{"undo", "Objective:\nwrite the manual\n\n"},
	} {
		from := n.API.Count()
		s.Submit("/manage " + step[0])
		n.API.WaitText(from, step[1])
	}
	n.goesOn()
}

func TestLongBriefIsAFileThatOpensNoDialog(t *testing.T) {
	n := bareNight(t, rig.Mode("acceptEdits"))
	n.must("install")
	n.API.Script(func(r rig.Request) rig.Reply {
		if _, rest, ok := strings.Cut(r.New(), "too long to show whole. It is in "); ok {
			path, _, _ := strings.Cut(rest, ",")
			return rig.Read(path)
		}
		return rig.Say("Read.")
	})
	s := n.Open(n.dir)
	n.Eventually("the session to register", func() bool { return strings.Contains(n.must("sessions", "--json"), s.ID()) })
	n.HookmgrCmd(n.dir, "manage", "shop", "-").Stdin(strings.Repeat("Port one more module.\n", 600) + "The very last line.").Must()
	n.API.WaitText(0, "The very last line.")
	if status := n.Command(n.dir, "git", "status", "--porcelain").Must(); strings.Contains(status, ".hookmgr") {
		t.Errorf("git sees the folder:\n%s", status)
	}
}

func TestPrintModeLoopsUntilItWouldHaveToWait(t *testing.T) {
	n := newNight(t)
	work := diligent()
	n.API.Script(func(r rig.Request) rig.Reply {
		if r.Index >= 24 {
			return rig.Overloaded()
		}
		return work(r)
	})
	n.Print(n.dir, "/manage keep the build green").Run()
	if got := n.API.Count(); got != 25 {
		t.Errorf("%d requests, want 25", got)
	}
	n.wantIn("the reason", n.waitState(policy.Gone).Reason, "`claude -p` cannot wait")
}

func TestStartSaysWhatWouldSpoilTheNight(t *testing.T) {
	n := bareNight(t)
	n.API.Script(rig.Always(rig.Say("Nothing.")))
	settings := filepath.Join(n.dir, ".claude", "settings.json")
	n.WriteFile(settings, "{}\n")
	s := n.Open(n.dir)
	n.must("install", "--no-cron")
	n.Eventually("the client to take up the new hooks", func() bool {
		// A client that has only just started can miss a change.
		n.WriteFile(settings, n.ReadFile(settings)+"\n")
		from := n.API.Count()
		n.Never("a request that nobody asked for", 2*time.Second, func() bool { return n.API.Count() > from })
		s.Submit("hello")
		n.API.WaitCount(from + 1)
		s.WaitStatus("idle")
		return strings.Contains(n.must("sessions", "--json"), s.ID())
	})
	n.wantIn("the answer", n.must("manage", "shop", "keep the build green"), "permission mode default asks", "no recent tick", "no doorbell")
}
