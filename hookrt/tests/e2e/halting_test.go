package e2e

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

// busyTurn starts a goal whose agent never ends its turn, and holds one of its answers back until release is called.
func (n *night) busyTurn(where func(rig.Script) rig.Script) (s *rig.Session, release func()) {
	n.t.Helper()
	held := make(chan struct{})
	n.API.Script(where(func(r rig.Request) rig.Reply {
		if r.Index < 6 {
			return rig.Bash(build)
		}
		return rig.Bash(build).After(held)
	}))
	s = n.manage("keep the build green")
	n.API.WaitCount(7)
	return s, func() { close(held) }
}

func inMainAgent(work rig.Script) rig.Script { return work }

func TestOffAndPauseHaltTheTurnAtItsNextBatch(t *testing.T) {
	for name, c := range map[string]struct {
		word, state string
		where       func(rig.Script) rig.Script
		typed       bool
	}{
		"off":               {word: "off", where: inMainAgent},
		"pause":             {word: "pause", state: "paused", where: inMainAgent},
		"off, a subagent":   {word: "off", where: inSubagent},
		"pause, a subagent": {word: "pause", state: "paused", where: inSubagent},
		"off, typed":        {word: "off", where: inMainAgent, typed: true},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNight(t)
			s, release := n.busyTurn(c.where)
			if c.typed {
				s.Submit("/manage " + c.word)
				s.WaitTranscript(`"content":"/manage ` + c.word + `"`)
			} else {
				n.must("manage", "shop", c.word)
			}
			spent := n.API.Count()
			release()
			n.settles(s, c.state, spent)
			n.staysQuiet("after the halt")

			n.API.Script(rig.Steps(rig.Bash(build), rig.Bash(build), rig.Say("Here is what you asked for.")))
			s.Submit("do one thing for me")
			s.WaitScreen("Here is what you asked for.")
		})
	}
}

func TestShiftOffLetsTheTurnEnd(t *testing.T) {
	n := newNight(t)
	release := make(chan struct{})
	n.API.Script(rig.Steps(rig.Bash(build).After(release), rig.Bash(build), rig.Bash(build), rig.Say("The issue is closed.")))
	s := n.manage("shift")
	n.must("manage", "shop", "shift", "off")
	close(release)
	s.WaitScreen("The issue is closed.")
	n.settles(s, "", 5)
}

func TestBudgetHoldsInsideALongTurn(t *testing.T) {
	for name, where := range map[string]func(rig.Script) rig.Script{"main agent": inMainAgent, "subagent": inSubagent} {
		t.Run(name, func(t *testing.T) {
			n := newNight(t)
			n.API.Script(where(rig.Always(rig.Bash("sleep 0.1; " + build).Using(50_000))))
			s := n.Open(n.dir)
			n.waitListed(s.ID())
			n.must("manage", "shop", "budget", "500k", "tokens")
			s.Submit("/manage keep the build green")
			// Ten requests spend it. The rest is for the transcript's lag, and for a handover that this agent never writes.
			n.settles(s, "ended", 22)
			n.staysQuiet("after the budget")
		})
	}
}

func TestTokensCountCompaction(t *testing.T) {
	n := newNight(t)
	steps := rig.Steps(rig.Bash(build), rig.Bash(build).Using(140_000), rig.Bash(build), rig.Say("BLOCKED: no key"))
	n.API.Script(func(r rig.Request) rig.Reply {
		if r.Compacting {
			return steps(r).Using(140_000)
		}
		return steps(r)
	})
	n.settles(n.manage("keep the build green", rig.CompactWindow(150_000)), "blocked", 5)
	n.staysQuiet("while blocked")
	// The transcript may lack the last request's 20k.
	if tokens, _ := strconv.Atoi(n.goalField("tokens")); tokens < 315_000 || tokens > 345_000 {
		t.Errorf("%d tokens were counted, want 200k for the agent and 140k for the compaction", tokens)
	}
}

func TestRemarkAfterEscKeepsTheOperatorTheFloor(t *testing.T) {
	for name, goOn := range map[string]func(*night, *rig.Session){
		"for three minutes": func(n *night, _ *rig.Session) { n.triesAfter(3 * time.Minute) },
		"until resume":      func(_ *night, s *rig.Session) { s.Submit("/manage resume") },
	} {
		t.Run(name, func(t *testing.T) {
			n := newNight(t)
			s, _ := n.busyTurn(inMainAgent)
			s.Esc()
			s.WaitStatus("idle")
			n.API.Script(rig.Always(rig.Say("I have stopped.")))
			remark := func(text string) {
				from := n.API.Count()
				s.Submit(text)
				n.API.WaitText(from, text)
				n.settles(s, "waiting", from+1)
			}
			remark("wait, what are you doing?")
			n.Eventually("word of /manage resume", func() bool {
				_, after, _ := strings.Cut(s.Shown(), "what are you doing?")
				return strings.Contains(strings.Join(strings.Fields(after), " "), "/manage resume")
			})
			n.Skip(2 * time.Minute)
			remark("stop now")

			from := n.API.Script(rig.Work(build, "Edited."))
			goOn(n, s)
			n.API.WaitCount(from + 6)
		})
	}
}

func TestQuestionLateInTheOperatorsTurnIsDeclined(t *testing.T) {
	for name, c := range map[string]struct {
		silences []time.Duration // the operator types before each
		declined bool
	}{
		"29 minutes":       {[]time.Duration{29 * time.Minute}, false},
		"31 minutes":       {[]time.Duration{31 * time.Minute}, true},
		"twice 20 minutes": {[]time.Duration{20 * time.Minute, 20 * time.Minute}, false},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNight(t)
			prompts, release := n.LogHooks("UserPromptSubmit"), make(chan struct{})
			n.API.Script(rig.Steps(rig.Say("BLOCKED: no key"), rig.Bash(build).After(release), question(), rig.Bash(build)))
			s := n.manage("ship the release")
			n.settles(s, "blocked", 1)
			for i, silence := range c.silences {
				s.Submit("the key is in the vault")
				prompts.Wait("UserPromptSubmit", i+2)
				n.API.WaitCount(2)
				n.staysQuiet("while the model thinks")
				n.Skip(silence)
			}
			close(release)
			n.Eventually("a dialog or a request", func() bool { return s.Status() == "waiting" || n.API.Count() > 3 })
			if declined := n.API.Count() > 3; declined != c.declined {
				t.Errorf("declined: %t, want %t", declined, c.declined)
			}
		})
	}
}
