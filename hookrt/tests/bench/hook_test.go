package bench

import (
	"testing"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig/puppet"
)

const (
	// unmanagedLimit is how many times the empty program a hook may take in a session with no goal.
	unmanagedLimit = 3
	// continued is in the answer of a Stop that goes on with the goal.
	continued = `"hookEventName":"Stop","additionalContext"`
)

// An event is a row of the hooks. Next brings the session to where the event has its work to do.
type event struct {
	name string
	next func(session) call
}

// A group is the events of one kind of session.
type group struct {
	name   string
	begin  func(session)
	events []event
	// limit is for the ratio to the empty program.
	limit float64
}

// eachEvent runs a benchmark for every event of every group.
func eachEvent(b *testing.B, run func(*testing.B, group, event)) {
	for _, g := range []group{
		{"unmanaged", func(session) {}, unmanagedEvents(), unmanagedLimit},
		{"starting", func(session) {}, []event{{"UserPromptExpansion", session.startGoal}}, 0},
		{"managed", session.manage, managedEvents(), 0},
	} {
		b.Run(g.name, func(b *testing.B) {
			for _, e := range g.events {
				b.Run(e.name, func(b *testing.B) { run(b, g, e) })
			}
		})
	}
}

// side has the event come again and again in a session of the group.
func (g group) side(m *machine, transcript string, e event) side {
	s := m.open(transcript)
	g.begin(s)
	return m.calls(func() call { return e.next(s) })
}

// BenchmarkHook holds each hook against the empty program. The shell that the client starts for it is not included.
func BenchmarkHook(b *testing.B) {
	eachEvent(b, func(b *testing.B, g group, e event) {
		m := newMachine(b)
		compare(b, g.side(m, "", e), m.empty(), "the empty program", g.limit)
	})
}

func waking(c call, status int) call {
	c.args, c.status = append(c.args, "--wake"), status
	return c
}

// typed submits a /manage command, and returns the call that expands it.
func (s session) typed(words, want string) call {
	submit, expand := s.hook("UserPromptSubmit", ""), s.hook("UserPromptExpansion", want)
	submit.stdin = set(s.m.b, submit.stdin, "prompt", "/manage "+words)
	expand.stdin = set(s.m.b, set(s.m.b, expand.stdin, "prompt", "/manage "+words), "command_args", words)
	s.send(submit)
	return expand
}

func unmanagedEvents() []event {
	// after is a silent event that follows another, so that it has the state to change that it has in a session.
	after := func(before, name string) event {
		return event{name, func(s session) call {
			s.send(s.hook(before, ""))
			return s.hook(name, "")
		}}
	}
	return []event{
		{"SessionStart", func(s session) call {
			transcript := s.Transcript
			s.Session = puppet.New(s.m.World, s.Dir)
			s.Transcript = transcript
			c := s.hook("SessionStart", "watchPaths")
			c.after = func() {
				if !s.registered() {
					s.m.b.Fatal("the session is not registered")
				}
				s.send(s.hook("SessionEnd", ""))
				s.Client.Kill()
			}
			return c
		}},
		after("Stop", "UserPromptSubmit"),
		{"UserPromptExpansion", func(s session) call { return s.typed("status", `"decision":"block"`) }},
		after("PostToolBatch", "PreToolUse"),
		after("PreToolUse", "PostToolBatch"),
		after("PostToolBatch", "PermissionRequest"),
		after("PostToolBatch", "Elicitation"),
		after("Elicitation", "ElicitationResult"),
		after("PostToolBatch", "Stop"),
		after("UserPromptSubmit", "StopFailure-529"),
		after("SubagentStop", "SubagentStart"),
		after("SubagentStart", "SubagentStop"),
		{"CwdChanged", func(s session) call { return s.hook("CwdChanged", "watchPaths") }},
		after("Stop", "FileChanged"),
		{"Notification", func(s session) call { return waking(s.hook("Notification", ""), 0) }},
		{"SessionEnd", func(s session) call {
			s.send(s.hook("SessionStart", ""))
			c := s.hook("SessionEnd", "")
			c.after = func() {
				if s.registered() {
					s.m.b.Fatal("the session is still registered")
				}
			}
			return c
		}},
	}
}

// startGoal includes the first look at the transcript, and a wait for the disk.
func (s session) startGoal() call {
	s.Append(cycle(s.m.b))
	c := s.typed("set: "+objective, "Goal started")
	c.after = func() {
		s.readAll()
		s.Type("manage", "off")
	}
	return c
}

// stop is the end of a cycle that made progress.
func (s session) stop() call {
	s.Work()
	return s.afterCycle(s.hook("Stop", continued))
}

// managedAfter is an event that follows another and a cycle's worth of transcript.
func managedAfter(before, name, want string) event {
	return event{name, func(s session) call {
		s.send(s.hook(before, ""))
		return s.afterCycle(s.hook(name, want))
	}}
}

func managedEvents() []event {
	// woken is a wake entry that starts a turn, after a stop that made way for typed input.
	woken := func(name string) event {
		return event{name + "-wake", func(s session) call {
			s.Work()
			s.Append(`{"type":"queue-operation","operation":"enqueue","content":"/cost"}`)
			s.send(s.hook("Stop", ""))
			return s.afterCycle(waking(s.hook(name, "hookmgr"), 2))
		}}
	}
	// dialog is one that is left to the keyboard. By default the hook would stay for an answer.
	dialog := func(name, want string) event {
		return event{name, func(s session) call {
			s.send(s.typed("permissions wait", ""))
			s.send(s.hook("PostToolBatch", ""))
			return s.afterCycle(s.hook(name, want))
		}}
	}
	return []event{
		{"Stop", session.stop},
		managedAfter("PostToolBatch", "PreToolUse", ""),
		managedAfter("PreToolUse", "PostToolBatch", ""),
		managedAfter("PostToolBatch", "SessionStart-compact", objective),
		managedAfter("Stop", "UserPromptSubmit", ""),
		{"UserPromptExpansion", func(s session) call { return s.afterCycle(s.typed("status", objective)) }},
		dialog("PermissionRequest", "make test"),
		dialog("Elicitation", "Which project?"),
		managedAfter("Elicitation", "ElicitationResult", ""),
		managedAfter("PostToolBatch", "StopFailure-529", ""),
		managedAfter("SubagentStop", "SubagentStart", ""),
		managedAfter("SubagentStart", "SubagentStop", ""),
		managedAfter("PreToolUse", "CwdChanged", "watchPaths"),
		managedAfter("PostToolBatch", "FileChanged", ""),
		woken("FileChanged"),
		woken("Notification"),
		managedAfter("SessionStart", "SessionEnd", ""),
	}
}
