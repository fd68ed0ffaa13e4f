package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
)

// night is a world with hookmgr installed in one project.
type night struct {
	// noShell is set where the agent has to make its progress by writing files.
	noShell bool
	*rig.World
	t   *testing.T
	dir string
}

// newNight runs in acceptEdits with Bash allowed, unless the options say otherwise.
func newNight(t *testing.T, opts ...rig.Option) *night {
	t.Helper()
	n := bareNight(t, append([]rig.Option{rig.Mode("acceptEdits"), rig.Allow("Bash")}, opts...)...)
	n.must("install")
	n.tick()
	return n
}

// bareNight has a project, and nothing installed.
func bareNight(t *testing.T, opts ...rig.Option) *night {
	t.Helper()
	if testing.Short() {
		t.Skip("needs the real client")
	}
	t.Parallel()
	w := rig.New(t, opts...)
	n := &night{World: w, t: t, dir: w.Project("shop")}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("journals:\n%s", w.Command(w.Home, "sh", "-c", `tail -n 30 "$0"/journal/*.jsonl | cut -c 1-260`, w.StateDir()).Run().Stdout)
		}
	})
	return n
}

// must runs hookmgr as the operator, and returns what it prints.
func (n *night) must(args ...string) string {
	n.t.Helper()
	return n.HookmgrCmd(n.dir, args...).Must()
}

func (n *night) tick() {
	n.t.Helper()
	if result := n.Tick(); result.Code != 0 {
		n.Fatalf("tick: %s", result)
	}
}

// manage opens a session, types /manage with the words, and waits until the model has the goal.
func (n *night) manage(words string, opts ...rig.ClientOption) *rig.Session {
	n.t.Helper()
	s := n.Open(n.dir, opts...)
	from := s.API.Count()
	s.Submit("/manage " + words)
	s.API.WaitText(from, "standing goal")
	return s
}

func (n *night) views() []wording.View {
	n.t.Helper()
	var views []wording.View
	if err := json.Unmarshal([]byte(n.must("status", "--json")), &views); err != nil {
		n.Fatalf("status --json: %v", err)
	}
	return views
}

// waitView waits until the only managed session is as described.
func (n *night) waitView(what string, match func(wording.View) bool) (view wording.View) {
	n.t.Helper()
	var views []wording.View
	if !rig.Poll(n.Patience, func() bool { views = n.views(); return len(views) == 1 && match(views[0]) }) {
		n.Fatalf("waiting for %s, status has %+v", what, views)
	}
	return views[0]
}

func (n *night) waitState(state policy.State) wording.View {
	n.t.Helper()
	return n.waitView("the state "+string(state), func(v wording.View) bool { return v.State == state })
}

// alerts returns the desktop notifications so far that contain text.
func (n *night) alerts(text string) (found []string) {
	for _, call := range append(n.Calls("notify-send"), n.Calls("osascript")...) {
		if line := strings.Join(call, " "); strings.Contains(line, text) {
			found = append(found, line)
		}
	}
	return found
}

func (n *night) waitAlert(text string) string {
	n.t.Helper()
	n.Eventually("an alert with "+text, func() bool { return len(n.alerts(text)) > 0 })
	return n.alerts(text)[0]
}

// diligent is an agent that makes three new calls in each cycle, and then claims to be done.
func diligent() rig.Script {
	return func(r rig.Request) rig.Reply {
		if r.AfterTool || r.Compacting {
			return rig.Say("I am done.")
		}
		step := rig.Bash(fmt.Sprintf("sleep 0.2; echo step %d", r.Index))
		for _, part := range []string{"a", "b"} {
			step.Tools = append(step.Tools, rig.Bash(fmt.Sprint("echo part ", r.Index, part)).Tools...)
		}
		return step
	}
}

func (n *night) agent() rig.Script {
	if n.noShell {
		return inCycles(func(i int) rig.Reply { return rig.Write(filepath.Join(n.dir, fmt.Sprint("step", i)), "Done.") })
	}
	return diligent()
}

// call is the input of a tool.
type call map[string]string

// turn has the agent give one reply in a new cycle, and returns the request that carries the result.
// Before and after it, the agent is diligent.
func (n *night) turn(reply rig.Reply) rig.Request {
	n.t.Helper()
	work := n.agent()
	var at, cycles atomic.Int64
	at.Store(-1)
	from := n.API.Script(func(r rig.Request) rig.Reply {
		if !r.AfterTool && !r.Compacting && r.Subagent == "" && cycles.Add(1) > 1 && at.CompareAndSwap(-1, int64(r.Index)) {
			return reply
		}
		return work(r)
	})
	return n.API.WaitFor(from, "the result of the scripted reply", func(r rig.Request) bool {
		return at.Load() >= 0 && int64(r.Index) > at.Load() && r.Subagent == ""
	})
}

// goesOn waits for two more armings of the goal.
func (n *night) goesOn() {
	n.t.Helper()
	from := n.API.Script(n.agent())
	n.API.WaitText(n.API.WaitText(from, reminder).Index+1, reminder)
}

// staysQuiet fails if a request comes although a tick has run and its ring has had time to arrive.
func (n *night) staysQuiet(why string) {
	n.t.Helper()
	count := n.API.Count()
	n.tick()
	n.Never("a request "+why, 1500*time.Millisecond, func() bool { return n.API.Count() > count })
}

// journal returns the text of all journals.
func (n *night) journal() string {
	return n.Command(n.Home, "sh", "-c", `cat "$0"/journal/*.jsonl`, n.StateDir()).Run().Stdout
}

func (n *night) waitJournal(text string) {
	n.t.Helper()
	n.Eventually(text+" in the journal", func() bool { return strings.Contains(n.journal(), text) })
}

func (n *night) wantIn(what, got string, want ...string) {
	n.t.Helper()
	for _, text := range want {
		if !strings.Contains(got, text) {
			n.t.Errorf("%s lacks %q:\n%s", what, text, got)
		}
	}
}
