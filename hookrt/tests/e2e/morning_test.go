package e2e

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/policy"
)

// morning returns the report on the only session.
func (n *night) morning() (report.Report, report.Session) {
	n.t.Helper()
	var r report.Report
	if err := json.Unmarshal([]byte(n.must("report", "--json")), &r); err != nil || len(r.Sessions) != 1 {
		n.Fatalf("the report is %+v (%v)", r, err)
	}
	return r, r.Sessions[0]
}

func (n *night) shell(script string) string {
	n.t.Helper()
	return n.Command(n.dir, "sh", "-ec", script).Must()
}

func TestMorningAfterABlockedNight(t *testing.T) {
	n := newNight(t, rig.HomeNamed(`dev's $home`))
	n.shell("echo 1 >cart; git add cart; git commit -qm mine; echo 2 >>cart")
	const standing = "git rev-parse HEAD; git status --porcelain -uall; git diff; git stash list"
	evening := n.shell(standing)
	const handover = "Tax is done. The ledger waits for a database."
	n.API.Script(func(r rig.Request) rig.Reply {
		switch {
		case r.Index == 0:
			return rig.Bash("echo 3 >>cart; echo 1 >tax; git add -A; git commit -qm 'tax: round'; echo 1 >draft")
		case !r.AfterTool && strings.Contains(r.New(), "/.hookmgr/handover-"):
			_, name, _ := strings.Cut(r.New(), "/.hookmgr/")
			return rig.Write(filepath.Join(n.dir, ".hookmgr", name[:strings.Index(name, ".md")+3]), handover)
		case strings.Contains(r.New(), "handover-"):
			return rig.Say("The handover is written.")
		}
		return rig.Say("BLOCKED: which database?")
	})
	s := n.manage("move the ledger for 8h")
	n.waitState(policy.Blocked)
	s.WaitStatus("idle")
	n.Skip(8 * time.Hour)
	n.tick()
	n.waitState(policy.Ended)
	n.waitAlert("the goal ended")

	r, got := n.morning()
	t.Log(n.must("report"))
	if !strings.HasPrefix(r.Verdict, "Needs you: 1 blocker, 1 uncommitted file. Ended, 1 commit in ") || !strings.Contains(r.Needs[0].Text, "which database?") ||
		got.LastWord == nil || got.LastWord.Text != "The handover is written." || got.LastHandover == nil || got.LastHandover.Excerpt != handover {
		n.Fatalf("the report is %s", n.must("report"))
	}
	// The commands are run as the terminal shows them.
	var outputs []string
	for paragraph := range strings.SplitSeq(n.must("report"), "\n\n") {
		if _, command, ok := strings.Cut(paragraph, "\n    git "); ok {
			outputs = append(outputs, n.Command(n.Root, "sh", "-c", "git "+command).Must())
		}
	}
	if len(outputs) != 3 || !strings.Contains(outputs[0], "tax: round") || !strings.Contains(outputs[1], "\n 2\n+3\n") {
		t.Errorf("the commands print %q", outputs)
	}
	if now := n.shell(standing); now != evening {
		t.Errorf("taken back, the checkout is\n%s\nand was\n%s", now, evening)
	}
}

func TestMorningAfterADialogOrACrash(t *testing.T) {
	t.Run("dialog", func(t *testing.T) {
		n := newNight(t)
		n.API.Script(rig.Always(rig.Write(filepath.Join(n.Home, "outside"), "x")))
		s := n.manage("keep the build green")
		n.must("manage", "shop", "permissions", "wait")
		n.waitState(policy.Blocked)
		n.must("manage", "shop", "off")
		s.Kill()
		if r, _ := n.morning(); len(r.Needs) != 1 || !strings.Contains(r.Needs[0].Text, "waiting for you on permission for Write") {
			t.Errorf("the needs are %+v", r.Needs)
		}
	})
	t.Run("crash", func(t *testing.T) {
		n := newNight(t)
		n.API.Script(diligent())
		n.manage("keep the build green").Kill()
		n.must("manage", "shop", "off")
		if r, _ := n.morning(); !strings.HasPrefix(r.Verdict, "Needs you: 1 lost session.") {
			t.Errorf("the verdict is %q", r.Verdict)
		}
	})
}

func TestMorningFollowsTheSessionIntoAWorktree(t *testing.T) {
	n := newNight(t)
	n.must("install", "--user")
	n.API.Script(diligent())
	n.manage("keep the build green")
	n.turn(rig.Tool("EnterWorktree", call{"name": "fix"}))
	n.turn(rig.Bash("git commit --allow-empty -m 'in the worktree'; echo 1 >draft"))
	entered := time.Now()
	n.Eventually("a second to pass", func() bool { return time.Now().Unix() > entered.Unix() })
	n.shell("git commit --allow-empty -m 'by the operator'; echo 1 >mine")
	n.must("manage", "shop", "off")
	if _, got := n.morning(); len(got.Commits) != 1 || got.Commits[0].Subject != "in the worktree" || !slices.Equal(got.Uncommitted, []string{"draft"}) {
		t.Errorf("the report is %s", n.must("report"))
	}
}
