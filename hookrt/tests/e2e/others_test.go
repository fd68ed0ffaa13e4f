package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

// otherWatcher is a tool that answers a change of .envrc by asking for one more file to be watched.
type otherWatcher struct {
	*night
	log  *rig.HookLog
	more string
}

func newOtherWatcher(n *night, matcher string) otherWatcher {
	more := filepath.Join(n.dir, "flake.nix")
	for _, path := range []string{more, n.dir + "/.envrc", n.dir + "/web/.envrc"} {
		n.WriteFile(path, "")
	}
	answer := fmt.Sprintf(`echo '{"hookSpecificOutput":{"hookEventName":"FileChanged","watchPaths":[%q]}}'`, more)
	n.SetSetting("hooks.FileChanged.-1", map[string]any{"matcher": matcher, "hooks": []call{{"type": "command", "command": answer}}})
	return otherWatcher{n, n.LogHooks("FileChanged", "PostCompact"), more}
}

// sees changes a file until the client reports it, since it misses a change while it renews its list.
func (w otherWatcher) sees(path string) {
	w.t.Helper()
	w.Eventually("the client to see a change of "+path, func() bool {
		from := len(w.log.Payloads("FileChanged"))
		w.WriteFile(path, w.ReadFile(path)+"\n")
		return rig.Poll(2*time.Second, func() bool {
			return slices.ContainsFunc(w.log.Payloads("FileChanged")[from:], func(p gjson.Result) bool { return p.Get("file_path").Str == path })
		})
	})
}

// blockedAfter opens a session whose agent gives one reply, and is then blocked at every cycle.
func (n *night) blockedAfter(first rig.Reply, opts ...rig.ClientOption) *rig.Session {
	n.t.Helper()
	n.API.Script(rig.Steps(first, rig.Say("BLOCKED: no key")))
	s := n.manage("keep the build green", opts...)
	n.waitGoalField("state", "blocked")
	s.WaitStatus("idle")
	return s
}

// wakesOnce has the operator ring, and returns the one request that follows.
func (n *night) wakesOnce(s *rig.Session, words ...string) rig.Request {
	n.t.Helper()
	next := n.API.Count() + 1
	n.must(append([]string{"manage", "shop"}, words...)...)
	request := n.API.WaitCount(next)
	n.waitGoalField("state", "blocked")
	s.WaitStatus("idle")
	n.Never("a second request for one ring", 1500*time.Millisecond, func() bool { return n.API.Count() > next })
	return request
}

func TestDoorbellAndOthersWatchPathsBothLast(t *testing.T) {
	for name, c := range map[string]struct {
		scope, envrc string
		first        rig.Reply
	}{
		"project":        {"--local=false", ".envrc", rig.Bash("true")},
		"user, after cd": {"--user", "web/.envrc", rig.Bash("cd web")},
		"local worktree": {"--local", ".envrc", rig.Tool("EnterWorktree", call{"name": "side"})},
	} {
		t.Run(name, func(t *testing.T) {
			n := plainNight(t)
			n.must("install", c.scope)
			other := newOtherWatcher(n, ".envrc")
			s := n.blockedAfter(c.first)
			other.sees(filepath.Join(n.dir, c.envrc))
			other.sees(other.more)
			n.wakesOnce(s, "now")
			other.sees(other.more)

			s.Submit("/compact")
			other.log.Wait("PostCompact", 1)
			s.WaitStatus("idle")
			n.wakesOnce(s, "now")
			other.sees(other.more)
			if status := n.Command(n.dir, "git", "status", "--porcelain", "-uall").Must(); strings.Contains(status, "doorbells") {
				t.Errorf("git shows the link:\n%s", status)
			}
		})
	}
}

func TestDoorbellLastsWhenAnotherHookAnswersItsRing(t *testing.T) {
	n := newNight(t)
	other := newOtherWatcher(n, "")
	s := n.blockedAfter(rig.Bash("true"))
	n.wakesOnce(s, "now")
	other.sees(other.more)
	n.wakesOnce(s, "now")
}

func TestSessionsInOneFolderKeepTheirOwnDoorbells(t *testing.T) {
	n := newNight(t)
	other := newOtherWatcher(n, ".envrc")
	var sessions []*rig.Session
	for range 2 {
		s := n.manage("keep the build green", rig.Via(n.NewAPI(rig.Always(rig.Say("BLOCKED: no key")))))
		s.WaitScreen("BLOCKED: no key")
		s.WaitStatus("idle")
		sessions = append(sessions, s)
	}
	for _, s := range sessions {
		n.Eventually("a change that the session sees", func() bool {
			other.sees(n.dir + "/.envrc")
			other.sees(other.more)
			return slices.ContainsFunc(other.log.Payloads("FileChanged"), func(p gjson.Result) bool {
				return p.Get("session_id").Str == s.ID() && p.Get("file_path").Str == other.more
			})
		})
	}
	for i, s := range sessions {
		n.must("manage", s.ID(), "now")
		s.API.WaitCount(2)
		n.Never("a request of the other session", 1500*time.Millisecond, func() bool { return sessions[1-i].API.Count() > 1+i })
	}
}

func TestWithNoOtherHooksAWakeLeavesNoLinkAndIsNoMessage(t *testing.T) {
	n := newNight(t)
	n.wantIn("the wake", n.wakesOnce(n.blockedAfter(rig.Bash("true")), "now").New(), "<task-notification>")
	if _, err := os.Lstat(n.dir + "/.hookmgr/doorbells"); err == nil {
		t.Error("the project has links to doorbells")
	}
}

func TestOtherStopHookGetsItsTurnEveryTenMinutes(t *testing.T) {
	n := newNight(t)
	n.AddHook("Stop", `grep -q '"stop_hook_active":true' && exit; echo ran >> ~/lint.log; echo '{"decision":"block","reason":"Mend the lint."}'`)
	n.API.Script(rig.Work("date +%s%N >> work.log; echo $$ >> work.log", "That is one more step."))
	n.manage("keep the build green")
	for turns := 1; turns <= 3; turns++ {
		n.Eventually(fmt.Sprint("turn ", turns, " of the other hook"), func() bool { return len(n.API.Heard("Mend the lint.")) >= turns })
		n.API.WaitCount(n.API.Count() + 3)
		n.Skip(10 * time.Minute)
	}
}

func TestWakeByInboxIsNotTheOperatorsWordAndCarriesNoInstruction(t *testing.T) {
	n := newNight(t)
	log := n.LogHooks("Stop")
	s := n.blockedAfter(rig.Bash("true"))
	n.Skip(23 * time.Hour)
	next := n.API.Count() + 1
	n.tick()
	n.wantIn("the check-in", n.API.WaitCount(next).New(), "Another Claude session sent", reminder)
	if log.Wait("Stop", 2).Get("stop_hook_active").Bool() {
		t.Error("the stop after it has stop_hook_active")
	}
	n.waitGoalField("state", "blocked")
	n.Skip(61 * time.Minute)
	n.tick()
	n.waitGoalField("state", "paused")

	s.WaitStatus("idle")
	n.wakesOnce(s, "resume")
	n.wantIn("the instruction", n.wakesOnce(s, "use the staging key").New(), "<task-notification>", "staging key")
}

func TestWakeThatWaitsBehindASlowStopHookComesOnceAndOffOvertakesIt(t *testing.T) {
	n := newNight(t)
	n.AddHook("Stop", `until [ -e ~/linted ]; do sleep 0.1; done`)
	n.API.Script(func(r rig.Request) rig.Reply {
		n.Skip(11 * time.Minute)
		return diligent()(r)
	})
	s := n.manage("keep the build green")
	s.WaitTranscript(`"content":"[hookmgr] The goal stands`)
	n.Never("a second wake", 4*time.Second, func() bool { return strings.Count(n.ReadFile(s.Transcript()), `"operation":"enqueue"`) > 1 })
	count := n.API.Count()
	n.must("manage", "shop", "off")
	n.WriteFile(n.Home+"/linted", "")
	s.WaitTranscript(`"operation":"dequeue"`)
	s.WaitStatus("idle")
	if n.API.Count() > count {
		t.Errorf("a request after off: %s", n.API.Requests()[count])
	}
}

func TestWakeThatTheInboxRefusesComesByTheHook(t *testing.T) {
	n := newNight(t)
	n.LogHooks("Stop")
	s := n.blockedAfter(rig.Bash("true"), rig.Args("--settings", `{"crossSessionInbound":"refuse"}`))
	n.wantIn("the wake", n.wakesOnce(s, "now").New(), "<task-notification>", reminder)
}

func TestDoctorNamesAnInstalledLoopPlugin(t *testing.T) {
	n := newNight(t)
	market := filepath.Join(n.Home, "market")
	n.WriteFile(market+"/.claude-plugin/marketplace.json", `{"name":"tools","owner":{"name":"dev"},"plugins":[{"name":"ralph-loop","source":"./loop"}]}`)
	n.WriteFile(market+"/loop/hooks/hooks.json", `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"true"}]}]}}`)
	n.Command(n.dir, "claude", "plugin", "marketplace", "add", market).Must()
	n.Command(n.dir, "claude", "plugin", "install", "ralph-loop@tools").Must()
	n.AddHook("Stop", "notify-send done")
	warnings := func() string {
		return gjson.Get(n.must("doctor", "--json"), `#(check=="other hooks")#|#(level=="warn")#.fix`).Raw
	}
	n.wantIn("the fix", warnings(), "`claude plugin disable ralph-loop@tools`")
	n.Command(n.dir, "claude", "plugin", "disable", "ralph-loop@tools").Must()
	if left := warnings(); left != "[]" {
		t.Errorf("after the fix doctor still says %s", left)
	}
}
