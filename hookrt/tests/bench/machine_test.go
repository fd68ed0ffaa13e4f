package bench

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/hookrt/tests/rig/puppet"
)

const objective = "Make the test suite pass, then raise the coverage of the payment code"

// A machine is a scratch world with one project and the release build.
type machine struct {
	*rig.World
	b       *testing.B
	project string
}

func bareMachine(b *testing.B) *machine {
	m := &machine{World: rig.New(b, rig.UseBinary(program(b, "hookmgr")), rig.Allow("Bash")), b: b}
	m.project = m.Project("shop")
	return m
}

// newMachine has hookmgr installed.
func newMachine(b *testing.B) *machine {
	m := bareMachine(b)
	m.must("install", "--user")
	m.must("tick")
	return m
}

func (m *machine) must(args ...string) string { return m.HookmgrCmd(m.project, args...).Must() }

// wantNoFault keeps a hook that gives up early from passing for a fast one.
func (m *machine) wantNoFault() {
	if faults := m.ReadFile(m.StateDir() + "/journal/faults.jsonl"); faults != "" {
		m.b.Fatalf("hookmgr recorded a fault: %s", faults)
	}
}

// A session is played by hand, and is listed as busy the way its client would list it.
type session struct {
	*puppet.Session
	m *machine
}

// open starts a session that goes on with a transcript, or with an empty one for "".
func (m *machine) open(transcript string) session {
	s := session{puppet.New(m.World, m.project), m}
	if transcript != "" {
		s.Transcript = transcript
	}
	s.send(s.hook("SessionStart", ""))
	m.WriteFile(fmt.Sprintf("%s/.claude/sessions/%d.json", m.Home, s.Client.Pid()), fmt.Sprintf(`{"sessionId":%q,"status":"busy"}`, s.ID))
	return s
}

func (s session) manage() {
	if answer := s.Type("manage", objective); !strings.Contains(answer, "Goal started") {
		s.m.b.Fatalf("no goal: %.500s", answer)
	}
}

// hook is the call of a recorded payload, whose name begins with its event.
func (s session) hook(name, want string) call {
	event, _, _ := strings.Cut(name, "-")
	return call{
		args: []string{program(s.m.b, "hookmgr"), "hook"}, dir: s.Dir, env: s.Env(),
		stdin: s.Payload(event, payload(s.m.b, name)), want: want,
	}
}

// send makes a call outside the timing.
func (s session) send(c call) {
	if got := s.m.Command(c.dir, c.args[0], c.args[1:]...).Env(c.env...).Stdin(c.stdin).Run(); got.Code != c.status {
		s.m.b.Fatalf("want exit %d, got %s", c.status, got)
	}
}

func (s session) registered() bool { return s.m.ReadFile(s.StatePath()) != "" }

// afterCycle adds a cycle to the transcript, and has the call prove that it read it.
func (s session) afterCycle(c call) call {
	s.Append(cycle(s.m.b))
	c.after = s.readAll
	return c
}

// readAll looks in the stored state for a position at the transcript's end.
func (s session) readAll() {
	info, err := os.Stat(s.Transcript)
	check(s.m.b, err)
	if state := s.m.ReadFile(s.StatePath()); !strings.Contains(state, strconv.FormatInt(info.Size(), 10)) {
		s.m.b.Fatalf("the transcript is not read to its end at %d: %s", info.Size(), state)
	}
}
