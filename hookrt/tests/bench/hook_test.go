package bench

import (
	"os"
	"testing"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig/puppet"
)

const (
	ordinaryPeak = 15 * mB
	// continued is in the answer of a Stop that goes on with the goal.
	continued = `"hookEventName":"Stop","additionalContext"`
)

var (
	unmanagedTarget = target{ratio: 1.3, peak: ordinaryPeak}
	// cycleTarget is for the hooks that run in every cycle of a managed session.
	cycleTarget = target{ratio: 1.7, peak: ordinaryPeak}
	rareTarget  = target{peak: ordinaryPeak}
)

// An event is a row of the hooks. Next brings the session to where the event has its work to do.
type event struct {
	name   string
	target target
	next   func(session) call
}

func BenchmarkHook(b *testing.B) {
	b.Run("unmanaged", func(b *testing.B) {
		for _, e := range unmanagedEvents() {
			alone(b, e.name, func(m *machine) { m.open(m.project).measure(e) })
		}
	})
	b.Run("managed", func(b *testing.B) {
		for _, e := range append(cycleEvents(), rareEvents()...) {
			alone(b, e.name, func(m *machine) { m.managed().measure(e) })
		}
	})
}

func (s session) measure(e event) { s.m.measure(e.target, func() call { return e.next(s) }) }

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
		return event{name, unmanagedTarget, func(s session) call {
			s.send(s.hook(before, ""))
			return s.hook(name, "")
		}}
	}
	return []event{
		{"SessionStart", unmanagedTarget, func(s session) call {
			s.Session = puppet.New(s.m.World, s.Dir)
			c := s.hook("SessionStart", "watchPaths")
			c.after = func() {
				if s.State().Client.Process.PID != s.Client.Pid() {
					s.m.b.Fatal("the session is not registered")
				}
				s.send(s.hook("SessionEnd", ""))
				s.Client.Kill()
			}
			return c
		}},
		after("Stop", "UserPromptSubmit"),
		{"UserPromptExpansion", unmanagedTarget, func(s session) call { return s.typed("status", `"decision":"block"`) }},
		after("PostToolBatch", "PreToolUse"),
		after("PreToolUse", "PostToolBatch"),
		after("PostToolBatch", "PermissionRequest"),
		after("PostToolBatch", "Elicitation"),
		after("Elicitation", "ElicitationResult"),
		after("PostToolBatch", "Stop"),
		after("UserPromptSubmit", "StopFailure-529"),
		after("SubagentStop", "SubagentStart"),
		after("SubagentStart", "SubagentStop"),
		{"CwdChanged", unmanagedTarget, func(s session) call { return s.hook("CwdChanged", "watchPaths") }},
		after("Stop", "FileChanged"),
		{"Notification", unmanagedTarget, func(s session) call { return waking(s.hook("Notification", ""), 0) }},
		{"SessionEnd", unmanagedTarget, func(s session) call {
			s.send(s.hook("SessionStart", ""))
			c := s.hook("SessionEnd", "")
			c.after = func() {
				if _, err := os.Stat(s.StatePath()); err == nil {
					s.m.b.Fatal("the session is still registered")
				}
			}
			return c
		}},
	}
}

// stop is the end of a cycle that made progress.
func (s session) stop() call {
	s.Work()
	return s.afterCycle(s.hook("Stop", continued))
}

// managedAfter is an event that follows another and a cycle's worth of transcript.
func managedAfter(before, name, want string, t target) event {
	return event{name, t, func(s session) call {
		s.send(s.hook(before, ""))
		return s.afterCycle(s.hook(name, want))
	}}
}

func cycleEvents() []event {
	return []event{
		{"Stop", cycleTarget, session.stop},
		managedAfter("PostToolBatch", "PreToolUse", "", cycleTarget),
		managedAfter("PreToolUse", "PostToolBatch", "", cycleTarget),
	}
}

func rareEvents() []event {
	// woken is a wake entry that starts a turn, after a stop that made way for typed input.
	woken := func(name string) event {
		return event{name + "-wake", rareTarget, func(s session) call {
			s.Work()
			s.Append(`{"type":"queue-operation","operation":"enqueue","content":"/cost"}`)
			s.send(s.hook("Stop", ""))
			return s.afterCycle(waking(s.hook(name, "hookmgr"), 2))
		}}
	}
	return []event{
		managedAfter("PostToolBatch", "SessionStart-compact", objective, rareTarget),
		managedAfter("Stop", "UserPromptSubmit", "", rareTarget),
		{"UserPromptExpansion", rareTarget, func(s session) call { return s.afterCycle(s.typed("status", objective)) }},
		managedAfter("PostToolBatch", "PermissionRequest", "make test", rareTarget),
		managedAfter("PostToolBatch", "Elicitation", "Which project?", rareTarget),
		managedAfter("Elicitation", "ElicitationResult", "", rareTarget),
		managedAfter("PostToolBatch", "StopFailure-529", "", rareTarget),
		managedAfter("SubagentStop", "SubagentStart", "", rareTarget),
		managedAfter("SubagentStart", "SubagentStop", "", rareTarget),
		managedAfter("PreToolUse", "CwdChanged", "watchPaths", rareTarget),
		managedAfter("PostToolBatch", "FileChanged", "", rareTarget),
		woken("FileChanged"),
		woken("Notification"),
		managedAfter("SessionStart", "SessionEnd", "", rareTarget),
	}
}
