package policy_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/fake"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/progress"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/turn"
)

const objective = "ship the parser"

// desk plays one session's client, cron and operator by hand.
type desk struct {
	*fake.Machine
	t      *testing.T
	now    time.Time
	id     string
	pid    int
	window *int64
	// compactWindow and compactPercent are in the environment of the client.
	compactWindow, compactPercent *int64
	headless                      bool

	serial  int
	alerts  []alert.Notice
	journal []policy.Entry
}

// newDesk opens an unmanaged session at 22:00 on a Monday.
func newDesk(t *testing.T) *desk {
	d := &desk{Machine: fake.New(fake.Memory{}), t: t, now: time.Date(2027, 3, 1, 22, 0, 0, 0, time.UTC), id: "11111111-aaaa", pid: 100}
	d.Ticked, d.Content = &d.now, 1
	d.hook(policy.Hook{Name: policy.SessionStart, Reason: "startup"})
	return d
}

// managed starts a goal, applies the settings, and leaves its first cycle running.
func managed(t *testing.T, settings ...string) *desk {
	t.Helper()
	d := newDesk(t)
	has(t, d.typed(objective).Answer.Say, objective)
	d.set(settings...)
	return d
}

func (d *desk) do(event policy.Event) fake.Outcome {
	d.t.Helper()
	out, err := d.Pass(d.id, event, d.now)
	if err != nil {
		d.t.Fatal(err)
	}
	d.alerts, d.journal = append(d.alerts, out.Alerts...), append(d.journal, out.Journal...)
	return out
}

func (d *desk) hook(h policy.Hook) fake.Outcome {
	d.t.Helper()
	h = fake.From(d.pid, d.id, h)
	h.Window, h.From.Headless = d.window, d.headless
	h.From.CompactWindow, h.From.CompactPercent = d.compactWindow, d.compactPercent
	return d.do(h)
}

func (d *desk) prompt(text string) fake.Outcome {
	return d.hook(policy.Hook{Name: policy.UserPromptSubmit, Text: text})
}

func (d *desk) expand(words string) fake.Outcome {
	return d.hook(policy.Hook{Name: policy.UserPromptExpansion, Command: "manage", Text: words})
}

func (d *desk) typed(words string) fake.Outcome {
	d.prompt("/manage " + words)
	return d.expand(words)
}

func (d *desk) shell(words string) fake.Outcome {
	return d.do(policy.Order{Line: words, By: caller.Actor{Operator: true}, Dir: fake.Project})
}

// set gives commands from the operator's shell, all of which have to be accepted.
func (d *desk) set(lines ...string) {
	d.t.Helper()
	for _, words := range lines {
		if err := d.shell(words).Err; err != nil {
			d.t.Fatalf("%s: %v", words, err)
		}
	}
}

var apiAgent = caller.Actor{Session: "22222222-bbbb", Name: "api", Mode: caller.ModeAcceptEdits}

func (d *desk) agent(words string) fake.Outcome {
	return d.do(policy.Order{Line: words, By: apiAgent})
}

func (d *desk) wait(length time.Duration) { d.now = d.now.Add(length) }

func (d *desk) record(records ...record.Record) {
	d.Transcribe(fake.TranscriptOf(d.id), d.now, records...)
}

// reading records an answer that had this much context.
func (d *desk) reading(tokens int64) {
	d.serial++
	d.record(record.Record{Kind: record.Answer, Message: digest.Digest(d.serial), Context: &tokens, Tokens: tokens})
}

// call returns why a tool call is denied, or "".
func (d *desk) call(c turn.Call) string {
	return d.hook(policy.Hook{Name: policy.PreToolUse, Calls: []turn.Call{c}}).Answer.Deny
}

// batch runs one tool call, and during it whatever is given.
func (d *desk) batch(c turn.Call, during ...func()) fake.Outcome {
	d.call(c)
	for _, do := range during {
		do()
	}
	return d.hook(policy.Hook{Name: policy.PostToolBatch, Calls: []turn.Call{c}})
}

// work is a batch that changes the working tree, with a call that was never made before.
func (d *desk) work(during ...func()) fake.Outcome {
	d.serial++
	return d.batch(turn.Call{Tool: "Bash", Outcome: progress.Call{Result: digest.Digest(d.serial)}}, append(during, func() { d.Content++ })...)
}

// loop makes the same call so many times, and returns the last outcome.
func (d *desk) loop(times int) (out fake.Outcome) {
	for range times {
		out = d.batch(turn.Call{Tool: "Bash", Outcome: progress.Call{Result: 7777}})
	}
	return out
}

func (d *desk) claim() fake.Outcome {
	return d.hook(policy.Hook{Name: policy.Stop, Text: "DONE: it ships"})
}

func (d *desk) stop() fake.Outcome { return d.hook(policy.Hook{Name: policy.Stop, Text: "Done."}) }

// cycle works and stops, and returns what goes on with the session: the stop's answer, or a wake right after it.
func (d *desk) cycle() string {
	d.work()
	out := d.stop()
	if out.Ring {
		return d.bell()
	}
	return out.Answer.Say
}

func (d *desk) fail(errorType, message string) fake.Outcome {
	return d.hook(policy.Hook{Name: policy.StopFailure, Reason: errorType, Text: message})
}

func wakePrompt(text string) string { return "<task-notification>\n" + text }

// wakeBy runs a wake entry, and returns the text of the turn that it starts, or "".
func (d *desk) wakeBy(name policy.HookName, reason string) string {
	text := d.hook(policy.Hook{Name: name, Reason: reason, Wake: true}).Answer.Say
	if text == "" || d.prompt(wakePrompt(text)).Answer.Block {
		return ""
	}
	return text
}

func (d *desk) bell() string { return d.wakeBy(policy.FileChanged, "") }

func (d *desk) tick() fake.Outcome { return d.do(policy.Tick{}) }

// never is the time to a wake that does not come.
const never = time.Duration(-1)

// sleep ticks each minute up to a limit, and returns the time until the session is woken.
func (d *desk) sleep(limit time.Duration) time.Duration {
	for slept := time.Minute; slept <= limit; slept += time.Minute {
		if d.wait(time.Minute); d.tick().Ring && d.bell() != "" {
			return slept
		}
	}
	return never
}

// become makes the desk play another session, whose client has the given pid.
func (d *desk) become(id string, pid int, source string) {
	d.id, d.pid = id, pid
	d.hook(policy.Hook{Name: policy.SessionStart, Reason: source})
}

func (d *desk) view() wording.View {
	d.t.Helper()
	v, err := d.View(d.id, d.now)
	if err != nil {
		d.t.Fatal(err)
	}
	return v
}

func (d *desk) wantState(want policy.State) {
	d.t.Helper()
	if v := d.view(); v.State != want {
		d.t.Errorf("at %s the state is %s (%s), want %s", d.now.Format(time.TimeOnly), v.State, v.Reason, want)
	}
}

// wantAlerts requires that many alerts on a topic so far, and returns the text of the last.
func (d *desk) wantAlerts(topic alert.Topic, want int) string {
	d.t.Helper()
	var texts []string
	for _, a := range d.alerts {
		if a.Topic == topic {
			texts = append(texts, a.Text)
		}
	}
	if len(texts) != want {
		d.t.Errorf("at %s there have been %d alerts on %s, want %d: %q", d.now.Format(time.TimeOnly), len(texts), topic, want, texts)
	}
	if len(texts) == 0 {
		return ""
	}
	return texts[len(texts)-1]
}

func (d *desk) wantEntry(kind policy.EntryKind, part string) {
	d.t.Helper()
	if !slices.ContainsFunc(d.journal, func(e policy.Entry) bool { return e.Kind == kind && strings.Contains(e.Text, part) }) {
		d.t.Errorf("the journal has no %s entry with %q: %v", kind, part, d.journal)
	}
}

func same[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

// has requires the parts, in order.
func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Errorf("want %q in this order, got %q", parts, text)
			return
		}
	}
}

func lacks(t *testing.T, text, part string) {
	t.Helper()
	if strings.Contains(text, part) {
		t.Errorf("want no %q, got %q", part, text)
	}
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
