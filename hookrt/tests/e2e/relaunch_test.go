package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/sjson"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

// restricted returns the arguments of a client that has no Bash and is not on the default model.
// Such a client reads no settings but those on its command line, so the hooks are there.
func (n *night) restricted() []string {
	n.t.Helper()
	settings := n.ReadFile(filepath.Join(n.dir, ".claude", "settings.json"))
	set := func(key string, value any) {
		var err error
		if settings, err = sjson.Set(settings, key, value); err != nil {
			n.t.Fatal(err)
		}
	}
	n.noShell = true
	n.loginInSettings(set)
	set("worktree.bgIsolation", "none")
	path := filepath.Join(n.Home, "restricted.json")
	n.WriteFile(path, settings)
	return []string{"--restricted", "--settings", path, "--model", "sonnet", "--permission-mode", "acceptEdits"}
}

// staysRestricted has the successor try Bash, which the user's settings allow.
func (n *night) staysRestricted(first rig.Request) {
	n.t.Helper()
	n.turn(rig.Bash("touch escaped"))
	if exists(filepath.Join(n.dir, "escaped")) {
		n.t.Error("the new client runs commands, which the old one could not")
	}
	if !strings.Contains(first.Model, "sonnet") {
		n.t.Errorf("the new client uses %s, want sonnet", first.Model)
	}
}

// rollOver gives the session a goal, fills its context, and returns the first request of its successor.
func (n *night) rollOver(id string) rig.Request {
	n.t.Helper()
	agent := newScribe(10_000, 1)
	from := n.API.Script(func(r rig.Request) rig.Reply {
		if r.Has(handoverAsked) {
			agent.step.Store(0)
		}
		n.WriteFile(filepath.Join(n.dir, "work.log"), fmt.Sprint(r.Index))
		return agent.play(r)
	})
	n.waitListed(id)
	n.must("manage", id, "handover", "HANDOVER.md", "clear")
	n.must("manage", id, "keep the build green")
	first := n.API.WaitFor(from, "the successor's first request", func(r rig.Request) bool { return r.Session != id })
	n.waitGoalField("session_id", first.Session)
	return first
}

const smallWindow = "CLAUDE_CODE_AUTO_COMPACT_WINDOW=150000"

func TestRevivalKeepsTheRestrictions(t *testing.T) {
	n := newNight(t)
	s := n.Open(n.dir, rig.Args(n.restricted()...))
	s.Submit("hello")
	s.WaitScreen("Done.")
	n.API.Script(n.agent())
	n.must("manage", "shop", "keep the build green")
	n.must("manage", "shop", "revive", "on")
	n.goesOn()
	s.WaitTranscript(reminder)
	s.Kill()

	from := n.API.Count()
	n.tick()
	n.tick()
	n.staysRestricted(n.API.WaitText(from, briefed))
}

func TestRolloverKeepsTheRestrictions(t *testing.T) {
	for name, start := range map[string]func(n *night, args []string){
		"from a terminal": func(n *night, args []string) { n.Open(n.dir, rig.Args(args...)).Submit("hello") },
		// The process of a background session has none of its flags on its command line.
		"from the background": func(n *night, args []string) {
			n.Command(n.dir, "claude", append(args, "--bg", "hello")...).Must()
		},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNight(t, rig.WorldEnv(smallWindow))
			start(n, n.restricted())
			n.staysRestricted(n.rollOver(n.API.WaitCount(1).Session))
		})
	}
}

// A background client takes --max-turns, and does not keep to it.
func TestNoLaunchWhenALimitCannotBeCarried(t *testing.T) {
	n := newNight(t)
	n.loginInSettings(n.SetSetting)
	n.API.Script(diligent())
	s := n.OpenStream(n.dir, rig.Args("--max-turns", "500"), rig.Env("CLAUDE_CODE_ENTRYPOINT=claude-vscode"))
	s.Submit("/manage keep the build green")
	n.goesOn()
	answer := n.Hookmgr(n.dir, "manage", "shop", "revive", "on")
	s.Kill()
	n.waitGoalField("state", "gone")

	n.staysDown("without the limit on turns")
	n.wantIn("what the operator is told", answer.String()+strings.Join(n.alerts(""), "\n"), "--max-turns")
}

// staysDown fails if ticks bring a client up, for which they get a few seconds.
func (n *night) staysDown(why string) {
	n.t.Helper()
	count := n.API.Count()
	before := n.Clients()
	for range 2 {
		n.tick()
		n.Skip(2 * time.Minute)
	}
	n.Never("a new client "+why, 4*time.Second, func() bool {
		return n.API.Count() > count || slices.ContainsFunc(n.Clients(), func(c string) bool { return !slices.Contains(before, c) })
	})
}
