package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/plain"
)

const (
	handoverAsked = "wants a handover now"
	lastAsked     = "wants a last handover"
)

// scribe is an agent whose context fills, and who writes a handover with Write whenever it is asked for one.
type scribe struct {
	// step is the growth at each request, and calls the number of tool calls in a cycle.
	step    atomic.Int64
	calls   int
	tokens  int
	made    int
	session string
	writing string
}

func newScribe(step int64, calls int) *scribe {
	s := &scribe{calls: calls}
	s.step.Store(step)
	return s
}

func (s *scribe) play(r rig.Request) rig.Reply {
	if r.Compacting || r.Session != s.session {
		s.tokens, s.session = 20_000, r.Session
	}
	s.tokens += int(s.step.Load())
	return s.next(r).Using(s.tokens)
}

func (s *scribe) next(r rig.Request) rig.Reply {
	if r.Compacting {
		return rig.Say("<summary>Some work was done.</summary>")
	}
	if _, rest, asked := strings.Cut(r.New(), "It goes in the file "); asked {
		s.writing, _, _ = strings.Cut(rest, " (by Write")
		if _, err := os.Stat(s.writing); err == nil {
			return rig.Read(s.writing)
		}
	}
	if path := s.writing; path != "" {
		s.writing, s.made = "", s.calls
		return rig.Write(path, fmt.Sprintf("Next comes the flux capacitor, part %d.", r.Index))
	}
	if s.made++; s.made > s.calls {
		s.made = 0
		return rig.Say("I am done.")
	}
	return rig.Bash(fmt.Sprintf("echo step %d >> work.log && sleep 0.1", r.Index))
}

// asksPerCompaction counts the handover requests before each compaction.
func asksPerCompaction(requests []rig.Request) (counts []int) {
	asks := 0
	for _, r := range requests {
		if r.Compacting {
			counts, asks = append(counts, asks), 0
		} else if r.Has(handoverAsked) {
			asks++
		}
	}
	return counts
}

func TestHandoverComesBeforeCompactionAndBackAfterIt(t *testing.T) {
	n := bareNight(t, rig.Mode("acceptEdits"), rig.Allow("Bash(echo:*)", "Bash(sleep:*)"))
	n.must("install")
	n.WriteFile(filepath.Join(n.Home, "rules.md"), "\uFEFFNever force-push.\r\n")
	s := n.Open(n.dir, rig.CompactWindow(150_000))
	s.Submit("/manage rules from ~/rules.md")
	s.WaitScreen("Never force-push.")
	agent := newScribe(4000, 1000)
	n.API.Script(agent.play)
	s.Submit("/manage keep the build green")

	n.API.WaitCount(4)
	n.Skip(2 * time.Minute)
	view := n.waitView("a fill rate", func(v wording.View) bool { return v.CompactsAt != nil })
	if *view.TriggerTokens != 117_000 {
		t.Errorf("the trigger is %d, want 117000", *view.TriggerTokens)
	}
	if asked := n.API.WaitText(0, handoverAsked); !asked.AfterTool {
		t.Error("the handover was not asked for in the middle of the turn")
	}
	compaction := n.API.WaitFor(0, "a compaction", func(r rig.Request) bool { return r.Compacting })
	n.wantIn("the context after compaction", n.API.WaitCount(compaction.Index+2).All(), briefed, "Never force-push.", "It says:\nNext comes the flux capacitor")
	if asks := asksPerCompaction(n.API.Requests())[0]; asks < 2 || asks > 3 {
		t.Errorf("%d handovers were asked for, want the warm-up, the urgent one, and at most one between", asks)
	}
	if got := n.waitState(policy.Working).Handover; got == nil || filepath.Dir(got.Path) != filepath.Join(n.dir, ".hookmgr") {
		t.Errorf("the last handover is %+v", got)
	}
}

func TestTriggerIsLearnedFromACompactionThatCameEarly(t *testing.T) {
	n := newNight(t)
	n.API.Script(newScribe(5000, 3).play)
	// Settings on the command line move the client's trigger where hookmgr cannot see it.
	n.manage("keep the build green", rig.Args("--settings", `{"autoCompactWindow":110000}`))
	n.Eventually("two compactions", func() bool { return len(asksPerCompaction(n.API.Requests())) >= 2 })
	if asks := asksPerCompaction(n.API.Requests()); asks[0] != 0 || asks[1] == 0 {
		t.Errorf("handovers asked for before each compaction: %v, want none and then some", asks)
	}
}

func TestHandoverIsConfirmedByTheFileAlone(t *testing.T) {
	n := newNight(t)
	notes := filepath.Join(n.dir, "Notes", "TODO.md")
	n.WriteFile(notes, "old notes\n")
	release := make(chan struct{})
	n.API.Script(func(r rig.Request) rig.Reply {
		if r.Has(handoverAsked) {
			return rig.Bash("echo I have written the handover").After(release).Using(70_000)
		}
		return diligent()(r).Using(70_000)
	})
	n.manage("keep the build green", rig.CompactWindow(150_000))
	asked := n.API.WaitText(0, handoverAsked)
	n.wantIn("the request", asked.New(), notes)
	n.WriteFile(notes, "someone else's notes\n")
	close(release)
	n.API.WaitCount(asked.Index + 5)
	if view := n.waitState(policy.Working); view.Handover != nil {
		t.Fatalf("a claim, or someone else's edit, counted as a handover: %+v", view.Handover)
	}
	n.turn(rig.Bash("cd Notes && echo mine >> TODO.md"))
	n.waitView("the handover", func(v wording.View) bool { return v.Handover != nil && v.Handover.Path == notes })
}

func TestHandoverTargets(t *testing.T) {
	n := bareNight(t, rig.Mode("acceptEdits"), rig.Allow("Bash(echo:*)", "Bash(sleep:*)"))
	n.must("install")
	n.WriteFile(filepath.Join(n.dir, "Notes", "TODO.md"), "old notes\n")
	n.WriteFile(filepath.Join(n.Home, ".pai", "project.yaml"), "status:\n  sink: forge\n  forge:\n    repo: acme/shop\n    anchor: 42\n")
	diary := filepath.Join(n.Home, "diary", time.Now().UTC().Format("2006")+".md")
	n.WriteFile(diary, "my own lines\n")
	n.API.Script(newScribe(0, 1).play)
	s := n.Open(n.dir, rig.Env("TZ=UTC"))

	// Each goal ends after one cycle, with a last handover.
	lastHandover := func() string {
		from := n.API.Count()
		s.Submit("/manage set: keep the build green")
		asked := n.API.WaitText(from, lastAsked)
		n.waitView("a written handover", func(v wording.View) bool { return v.State == policy.Ended && v.Handover != nil })
		s.WaitStatus("idle")
		return asked.New()
	}
	s.Submit("/manage budget 1 cycle")
	s.WaitScreen("Budget: 1 cycle")
	n.wantIn("the request with a forge sink", lastHandover(), ".hookmgr/handover-", "42 in acme/shop")

	n.must("manage", "shop", "handover", "docs/{yyyy}/next.md")
	refused := n.Hookmgr(n.dir, "manage", "shop", "handover", "Notes/TODO.md/x.md")
	n.wantIn("the refusal", refused.Stderr, "is not a folder", "old setting is kept")
	n.wantIn("the request with a path", lastHandover(), filepath.Join(n.dir, "docs", time.Now().UTC().Format("2006"), "next.md"))

	n.must("manage", "shop", "handover", "~/diary/{yyyy}.md")
	lastHandover()
	n.wantIn("the file outside the project", n.ReadFile(diary), "my own lines", "flux capacitor")
}

func TestRolloverHandsTheGoalToAFreshSession(t *testing.T) {
	n := newNight(t)
	agent := newScribe(10_000, 1)
	n.API.Script(func(r rig.Request) rig.Reply {
		if r.Has(handoverAsked) {
			agent.step.Store(0)
		}
		return agent.play(r)
	})
	s := n.Open(n.dir, rig.CompactWindow(150_000), rig.Args("--disallowedTools", "Bash(touch:*)", "Bash(mv:*)"))
	s.Submit("/manage handover HANDOVER.md clear")
	s.WaitScreen("fresh background session")
	s.Submit("/manage keep the build green")
	old := s.ID()

	first := n.API.WaitFor(0, "the successor's first request", func(r rig.Request) bool { return r.Session != old })
	n.wantIn("its first request", first.New(), briefed, "flux capacitor")
	n.waitView("the goal to move", func(v wording.View) bool { return v.SessionID == first.Session && v.Cwd == n.dir })
	n.goesOn()
	n.turn(rig.Write(filepath.Join(n.dir, "heir.txt"), "here"))
	if n.ReadFile(filepath.Join(n.dir, "heir.txt")) != "here" {
		t.Error("the successor does not work in the same tree")
	}
	n.wantIn("a call that the operator had ruled out", n.turn(rig.Bash("touch a")).New(), "denied")
	n.Skip(10 * time.Minute)
	n.tick()
	n.goesOn()
	for _, r := range n.API.Requests()[first.Index:] {
		if r.Session != first.Session {
			t.Fatalf("session %s made a request after the rollover", r.Session)
		}
	}
	n.wantIn("the answer", n.must("manage", "shop", "off"), plain.ShortID(first.Session))
}

func TestRolloverThatFailsLeavesTheGoalWhereItIs(t *testing.T) {
	n := newNight(t)
	s := n.Open(n.dir, rig.CompactWindow(150_000))
	old, agent := s.ID(), newScribe(10_000, 1)
	n.API.Script(func(r rig.Request) rig.Reply {
		if r.Session != old {
			return rig.Overloaded()
		} else if r.Has(handoverAsked) {
			agent.step.Store(0)
		}
		return agent.play(r)
	})
	s.Submit("/manage handover HANDOVER.md clear")
	s.WaitScreen("fresh background session")
	s.Submit("/manage keep the build green")
	failed := n.API.WaitFor(0, "the successor's request", func(r rig.Request) bool { return r.Session != old })
	n.waitView("the goal to stay", func(v wording.View) bool { return v.SessionID == old && v.State == policy.Waiting })
	n.Skip(5 * time.Minute)
	n.tick()
	n.waitAlert("rollover failed")
	n.API.WaitFor(failed.Index, "the old session to go on", func(r rig.Request) bool { return r.Session == old && r.Has(reminder) })
}

func TestRolloverThatGainsNothingIsNotRepeated(t *testing.T) {
	n := newNight(t)
	n.API.Script(newScribe(100, 3).play)
	// The warm-up band starts below a fresh session's first reading.
	s := n.Open(n.dir, rig.CompactWindow(100_000))
	s.Submit("/manage handover HANDOVER.md clear")
	s.WaitScreen("fresh background session")
	s.Submit("/manage keep the build green")
	n.waitAlert("too near its handover")
	n.API.WaitText(n.API.Count(), reminder)
	if launches := n.API.Heard("[hookmgr] Launch"); len(launches) != 1 {
		t.Errorf("%d sessions were launched, want 1", len(launches))
	}
}

func TestHandoverFromAWorktreeReachesTheProject(t *testing.T) {
	n := askingNight(t)
	notes := filepath.Join(n.dir, "Notes", "TODO.md")
	n.WriteFile(notes, "old notes\n")
	n.API.Script(diligent())
	n.manage("keep the build green")
	n.turn(rig.Tool("EnterWorktree", call{"name": "side"}))
	n.waitAlert("moved to the checkout")
	n.API.Script(newScribe(0, 1).play)
	n.must("manage", "shop", "budget", "1", "cycle")
	n.waitAlert("Last handover")
	n.wantIn("the project's notes", n.ReadFile(notes), "old notes", "flux capacitor")
}
