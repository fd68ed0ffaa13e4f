package bench

import (
	"crypto/rand"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

// A tool prepares a call whose result contains text. No two calls are alike, so the client has none of
// them cached, and a goal counts each as progress.
type tool func(m *machine, text string) rig.Reply

func readTool(m *machine, text string) rig.Reply {
	path := filepath.Join(m.project, rand.Text()+".txt")
	m.WriteFile(path, text+"\n")
	return rig.Read(path)
}

func bashTool(_ *machine, text string) rig.Reply { return rig.Bash("echo " + text) }

// BenchmarkToolCall times a tool call on the real client, from the model's answer to the request that
// carries the result. Four clients take turns, each in one long turn on a machine of its own.
func BenchmarkToolCall(b *testing.B) {
	b.Run("Read", func(b *testing.B) { toolCall(b, readTool) })
	b.Run("Bash", func(b *testing.B) { toolCall(b, bashTool) })
}

func toolCall(b *testing.B, use tool) {
	none, empty, unmanaged, managed := bareMachine(b), newMachine(b), newMachine(b), newMachine(b)
	empty.emptyHooks()
	samples := interleave(b,
		none.toolCalls(objective, use), empty.toolCalls(objective, use),
		unmanaged.toolCalls(objective, use), managed.toolCalls("/manage "+objective, use))
	empty.wantSessions(0, 0)
	unmanaged.wantSessions(1, 0)
	managed.wantSessions(1, 1)

	const noHooks, emptyHooks = "no hooks", "empty hooks"
	record(b, row{name: b.Name() + "/empty", own: samples[1], against: noHooks, base: samples[0]})
	record(b, row{name: b.Name() + "/unmanaged", own: samples[2], against: emptyHooks, base: samples[1]})
	record(b, row{name: b.Name() + "/managed", own: samples[3], against: emptyHooks, base: samples[1]})
	b.ReportMetric(float64(median(samples[3])), "ns/op")
}

// emptyHooks keeps hookmgr's entries and matchers, and puts the empty program where they look for it.
func (m *machine) emptyHooks() {
	const installed = "/.local/share/hookmgr/bin/hookmgr"
	if settings := m.ReadFile(m.UserSettings()); !strings.Contains(settings, installed) {
		m.b.Fatalf("the entries do not run ~%s:\n%s", installed, settings)
	}
	m.Command(m.Home, "cp", program(m.b, "empty"), m.Home+installed).Must()
}

// toolCalls opens a client and types the prompt. Between samples the client waits for the model.
func (m *machine) toolCalls(prompt string, use tool) side {
	// A script answers as the request comes in, so each call is prepared one sample ahead, and held back.
	prepare := func() (text string, release chan struct{}, request int) {
		text, release = rand.Text(), make(chan struct{})
		return text, release, m.API.Script(rig.Always(use(m, text).After(release)))
	}
	heldText, held, _ := prepare()
	m.Open(m.project).Submit(prompt)
	m.API.WaitCount(1)

	return func() func() time.Duration {
		text, release := heldText, held
		var request int
		heldText, held, request = prepare()
		return func() time.Duration {
			start := time.Now()
			close(release)
			result := m.API.WaitCount(request + 1)
			if !result.AfterTool || !result.Has(text) {
				m.Fatalf("want the result %s, got %s", text, result)
			}
			return result.At.Sub(start)
		}
	}
}

// wantSessions proves which program the hooks ran, by the sessions that hookmgr knows and the goals at work.
func (m *machine) wantSessions(known, working int) {
	m.wantNoFault()
	stored, err := filepath.Glob(filepath.Join(m.StateDir(), "sessions", "*.json"))
	check(m.b, err)
	status := m.must("status", "--json")
	if len(stored) != known || len(gjson.Get(status, `#(state=="working")#`).Array()) != working {
		m.b.Fatalf("want %d sessions and %d at work, got %q and %s", known, working, stored, status)
	}
}
