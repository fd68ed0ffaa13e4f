package e2e

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/tidwall/gjson"
)

// need skips the test unless the shell command works on this machine.
func (n *night) need(what, command string) {
	n.t.Helper()
	if got := n.Command(n.dir, "sh", "-c", command).Run(); got.Code != 0 {
		n.t.Skipf("needs %s: %s", what, got.Stderr)
	}
}

func TestAnotherProcessNamespaceConcludesNothing(t *testing.T) {
	const unshare = "unshare --user --map-current-user --keep-caps --pid --fork --mount-proc"
	n := newNight(t)
	n.need("process namespaces", unshare+" true")
	inside := func(args ...string) rig.Result {
		return n.Command(n.dir, "sh", append([]string{"-c", unshare + ` "$@"`, "sh", n.Binary()}, args...)...).Run()
	}
	n.API.Script(diligent())
	s := n.manage("keep the build green")
	n.goesOn()

	status := inside("status", "--json")
	if goal := gjson.Get(status.Stdout, "0"); goal.Get("session_id").Str != s.ID() || goal.Get("state").Str == "gone" {
		t.Errorf("status does not show the session as standing: %s", status)
	}
	if sessions := inside("sessions", "--json"); !strings.Contains(sessions.Stdout, s.ID()) {
		t.Errorf("sessions leaves the session out: %s", sessions)
	}
	for range 2 {
		inside("tick")
		n.Skip(time.Minute)
	}
	if alerts := n.alerts(""); len(alerts) > 0 {
		t.Fatalf("the ticks raised alerts: %q", alerts)
	}
	n.goesOn()
	n.waitGoalField("state", "working")
}

// The client matches an entry against the command as it is written, so each spelling needs its own.
func TestSandboxedAgentIsToldTheEntryThatMendsIt(t *testing.T) {
	entries := regexp.MustCompile(`"([^"\n]*hookmgr[^"\n]*\*)"`)
	for name, program := range map[string]string{"on PATH": "hookmgr", "by its path": "~/.local/share/hookmgr/bin/hookmgr"} {
		t.Run(name, func(t *testing.T) {
			w := newMailWorld(t)
			w.need("bubblewrap and socat", "command -v socat && bwrap --dev-bind / / --unshare-all --proc /proc true")
			w.SetSetting("sandbox.enabled", true)
			w.SetSetting("sandbox.failIfUnavailable", true)
			receiver := w.open("api", mailSays("Noted."))

			sender := w.open("web", mailSays("Done."))
			var advised []string
			for _, verb := range []string{"ask", "send"} {
				told := w.agentRuns(sender, program+" "+verb+" api the schema has changed")
				w.tells(told, "Exit code", "sandbox", "excludedCommands")
				advised = nil
				for _, entry := range entries.FindAllStringSubmatch(told.New(), -1) {
					advised = append(advised, entry[1])
				}
			}
			if len(advised) == 0 {
				t.Fatal("the agent was given no entry, in double quotes, for the settings")
			}

			w.SetSetting("sandbox.excludedCommands", advised)
			if told := w.agentRuns(w.open("app", mailSays("Done.")), program+" send api the schema is back"); told.Has("Exit code") {
				t.Fatalf("the entries %q do not mend it:\n%s", advised, told.New())
			}
			w.heard(receiver, "the schema is back")
		})
	}
}
