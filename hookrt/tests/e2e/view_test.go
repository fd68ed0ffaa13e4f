package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
)

// flagged waits until the table of status has a note with the text, however that is wrapped.
func (n *night) flagged(text string) {
	n.t.Helper()
	n.Eventually("a note in status with "+text, func() bool {
		_, notes, _ := strings.Cut(n.must("status"), "  ! ")
		return strings.Contains(strings.Join(strings.Fields(notes), " "), text)
	})
}

func TestStatusLineShowsTheGoalUnderTheUsersOwn(t *testing.T) {
	n := newNight(t)
	n.SetSetting("statusLine", map[string]string{"type": "command", "command": `grep -q session_id && echo "it's my own line"`})
	n.must("install", "--statusline")
	// The client runs the status line once its messages pause, so the model holds its second answer back.
	n.API.Script(rig.Steps(rig.Bash("echo working"), rig.Say("Never sent.").After(make(chan struct{}))))
	s := n.Open(n.dir)
	s.WaitScreen("it's my own line")
	if strings.Contains(s.Screen(), "hookmgr:") {
		t.Errorf("a session with no goal has a line:\n%s", s.Screen())
	}
	s.Submit("/manage keep the build green for 8h")
	n.Eventually("both lines", func() bool {
		_, after, _ := strings.Cut(s.Screen(), "it's my own line")
		return strings.Contains(after, "hookmgr: working") && strings.Contains(after, "keep the build green")
	})
}

func TestStatusFlagsStoppedTicksAndRemovedHooks(t *testing.T) {
	n := newNight(t)
	n.API.Script(diligent())
	s := n.manage("keep the build green")
	n.goesOn()
	if doctor := n.Hookmgr(n.dir, "doctor"); doctor.Code != 0 || !strings.Contains(doctor.Stdout, "can be woken") {
		t.Errorf("doctor on a sound set-up: %s", doctor)
	}

	n.Skip(10 * time.Minute)
	n.flagged("ticks stopped")
	if doctor := n.Hookmgr(n.dir, "doctor"); doctor.Code != 1 || !strings.Contains(doctor.Stdout, "fail  tick") {
		t.Errorf("doctor with no ticks: %s", doctor)
	}
	n.tick()
	n.waitView("no notes", func(v wording.View) bool { return len(v.Attention) == 0 })

	// A client that has only just started can miss a change.
	n.Eventually("the client to drop the hooks", func() bool {
		n.WriteFile(filepath.Join(n.dir, ".claude", "settings.json"), "{}")
		return rig.Poll(8*time.Second, func() bool {
			// The turn that ends for a typed command is followed by a wake, so idle alone is not enough.
			requests := n.API.Requests()
			return s.Status() == "idle" && time.Since(requests[len(requests)-1].At) > 3*time.Second
		})
	})
	n.Skip(3 * time.Minute)
	n.tick()
	n.flagged("hooks were removed")
	doctor := n.Hookmgr(n.dir, "doctor")
	if doctor.Code != 1 || !strings.Contains(doctor.Stdout, "fail  hooks") {
		t.Errorf("doctor with no hooks: %s", doctor)
	}
}

func TestReportAndResumeAfterTheSessionIsGone(t *testing.T) {
	n := newNight(t)
	n.API.Script(diligent())
	s := n.manage("keep the build green")
	n.turn(rig.Bash("git -c user.name=dev -c user.email=dev@example.com commit --allow-empty -m 'build: pin the compiler'"))
	n.turn(question())
	n.goesOn()
	id := s.ID()
	n.wantIn("sessions", n.must("sessions"), id[:8], "busy*", "~/shop")
	n.wantIn("past sessions while it runs", n.must("sessions", "--past"), "No past session")
	n.must("manage", "shop", "off")
	s.WaitStatus("idle")
	s.Exit()

	var result report.Report
	if err := json.Unmarshal([]byte(n.must("report", "shop", "--json")), &result); err != nil || len(result.Sessions) != 1 {
		n.Fatalf("the report is %+v (%v)", result, err)
	}
	if got := result.Sessions[0]; got.SessionID != id || got.State != policy.Ended || got.Cycles < 3 || got.Tokens == 0 ||
		len(got.Timeline) == 0 || len(got.Context) == 0 {
		t.Errorf("the report is %+v", got)
	}
	n.wantIn("the report", n.must("report"), "build: pin the compiler", "Postgres or SQLite?")
	n.wantIn("the log", n.must("log"), "armed the goal", "times, the last at", "ended by the operator")
	n.wantIn("past sessions", n.must("sessions", "--past"), "cd "+n.dir+" && claude --resume "+id)
}
