package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/hookrt/tests/rig/puppet"
)

const objective = "Make the test suite pass, then raise the coverage of the payment code"

// A machine is a scratch world in which the release build is installed.
type machine struct {
	*rig.World
	b       *testing.B
	project string
}

func newMachine(b *testing.B) *machine {
	m := &machine{World: rig.New(b, rig.UseBinary(program(b, "hookmgr"))), b: b}
	m.project = m.Project("shop")
	m.HookmgrCmd(m.project, "install", "--user").Must()
	m.HookmgrCmd(m.project, "tick").Must()
	return m
}

// row runs a benchmark on the same machine.
func (m *machine) row(name string, run func(*machine)) {
	m.b.Run(name, func(b *testing.B) { run(&machine{m.World, b, m.project}) })
}

// alone runs a benchmark on a machine of its own.
func alone(b *testing.B, name string, run func(*machine)) {
	b.Run(name, func(b *testing.B) { run(newMachine(b)) })
}

// command is a call of hookmgr from the operator's shell.
func (m *machine) command(want string, args ...string) call {
	return call{args: append([]string{program(m.b, "hookmgr")}, args...), dir: m.project, want: want}
}

// repeat measures a call that needs no preparing.
func (m *machine) repeat(t target, c call) { m.measure(t, func() call { return c }) }

// A session is played by hand, and is listed as busy the way its client would list it.
type session struct {
	*puppet.Session
	m *machine
}

func (m *machine) open(dir string) session {
	s := session{puppet.Start(m.World, dir), m}
	m.WriteFile(fmt.Sprintf("%s/.claude/sessions/%d.json", m.Home, s.Client.Pid()), fmt.Sprintf(`{"sessionId":%q,"status":"busy"}`, s.ID))
	return s
}

// managed opens a session that is working on a goal.
func (m *machine) managed() session { return m.open(m.project).manage(objective) }

func (s session) manage(words string) session {
	if answer := s.Type("manage", words); !strings.Contains(answer, "Goal started") {
		s.m.b.Fatalf("no goal: %.500s", answer)
	}
	return s
}

// crowd opens n managed sessions, ten to a repository, and returns the last.
func (m *machine) crowd(n int) (last session) {
	var dir string
	for i := range n {
		if i%10 == 0 {
			dir = m.Project(fmt.Sprint("project-", i/10))
		}
		last = m.open(dir).manage(objective)
		last.Append(cycle(m.b))
		last.Work()
	}
	return last
}

// hook is the call of a recorded payload, whose name begins with its event.
func (s session) hook(name, want string) call {
	event, _, _ := strings.Cut(name, "-")
	c := s.m.command(want, "hook")
	c.dir, c.env, c.stdin = s.Dir, s.Env(), s.Payload(event, payload(s.m.b, name))
	return c
}

// send makes a call outside the timing.
func (s session) send(c call) {
	if got := s.m.Command(c.dir, c.args[0], c.args[1:]...).Env(c.env...).Stdin(c.stdin).Run(); got.Code != c.status {
		s.m.b.Fatalf("want exit %d, got %s", c.status, got)
	}
}

// afterCycle adds a cycle to the transcript, and has the call prove that it read it.
func (s session) afterCycle(c call) call {
	s.Append(cycle(s.m.b))
	c.after = s.readAll
	return c
}

func (s session) readAll() {
	info, err := os.Stat(s.Transcript)
	check(s.m.b, err)
	if seen := s.State().Seen; seen.Meter.Cursor.Offset != info.Size() {
		s.m.b.Fatalf("%s is not read to its end at %d: %+v", filepath.Base(s.Transcript), info.Size(), seen)
	}
}
