package e2e

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
)

// inhibitors puts in a systemd-inhibit that, like the real one, lasts as long as the command that it is given.
// It returns a function that lists the clients for which one runs.
func (n *night) inhibitors() (held func() []string) {
	if runtime.GOOS != "linux" {
		n.t.Skip("needs GNU tail and /proc")
	}
	dir := filepath.Join(n.Root, "inhibitors")
	n.WriteFile(dir+"/.keep", "")
	n.StandIn("systemd-inhibit", fmt.Sprintf("#!/bin/sh\nwhile case $1 in --*) ;; *) false; esac; do shift; done\necho \"${2#--pid=}\" >'%s'/$$\nexec \"$@\"\n", dir))
	return func() []string {
		return strings.Fields(n.Command(dir, "sh", "-c", `for pid in *; do if grep -qs '^State:.[^Z]' /proc/$pid/status; then cat $pid; fi; done`).Must())
	}
}

func TestAwakeWhileAGoalWorks(t *testing.T) {
	n := newNight(t)
	held := n.inhibitors()
	want := func(when string, pids ...int) {
		t.Helper()
		n.Eventually(fmt.Sprint("inhibitors for ", pids, " ", when), func() bool { return fmt.Sprint(held()) == fmt.Sprint(pids) })
	}
	n.API.Script(diligent())
	s := n.manage("keep the build green")
	n.goesOn()
	want("under a goal", s.Pid())
	n.must("manage", "shop", "pause")
	want("in a pause")
	s.WaitStatus("idle")
	n.must("manage", "shop", "resume")
	want("after resume", s.Pid())

	id := s.ID()
	s.Submit("/clear")
	n.Eventually("a new session", func() bool { return s.ID() != id })
	n.goesOn()
	want("after /clear", s.Pid())
	id = s.ID()
	s.Kill()
	want("after a crash")
	s = n.Open(n.dir, rig.Resume(id))
	n.goesOn()
	want("in the next client", s.Pid())

	n.must("manage", "shop", "off")
	want("after off")
	n.must("manage", "shop", "set", "mend the cart for 1h")
	want("under a second goal", s.Pid())
	n.Skip(time.Hour)
	n.tick()
	n.waitState(policy.Ended)
	want("after the end time")
}

func TestAwakeFollowsARollover(t *testing.T) {
	n := newNight(t)
	held, agent := n.inhibitors(), newScribe(10_000, 1)
	n.API.Script(func(r rig.Request) rig.Reply {
		if r.Has(handoverAsked) {
			agent.step.Store(0)
		}
		return agent.play(r)
	})
	s := n.Open(n.dir, rig.CompactWindow(150_000))
	s.Submit("/manage handover HANDOVER.md clear")
	s.WaitScreen("fresh background session")
	s.Submit("/manage keep the build green")
	old := s.ID()
	n.waitView("the goal to move", func(v wording.View) bool { return v.SessionID != old })
	n.Eventually("one inhibitor, for the background client", func() bool { pids := held(); return len(pids) == 1 && pids[0] != fmt.Sprint(s.Pid()) })
	n.must("manage", "shop", "off")
	n.Eventually("no inhibitor", func() bool { return len(held()) == 0 })
}
