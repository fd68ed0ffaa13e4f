package policy_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy"
)

var (
	mailOperator = policy.Actor{Operator: true}
	mailAgent    = policy.Actor{Session: "a1b2c3d4", Name: "api", Mode: policy.ModeAcceptEdits}
)

// mailWorld is one session, with the facts that its mailbox asks about. Any other question panics.
type mailWorld struct {
	policy.Facts
	t        *testing.T
	s        *policy.Session
	now      time.Time
	records  []policy.Record
	fault    string
	inbound  string
	mode     policy.Mode
	ids      int
	receipts map[string]policy.Receipt
}

func newMailWorld(t *testing.T) *mailWorld {
	t.Helper()
	w := &mailWorld{
		t: t, s: &policy.Session{ID: "web-session"}, now: time.Date(2026, 3, 1, 22, 0, 0, 0, time.UTC),
		mode: policy.ModeAcceptEdits, receipts: map[string]policy.Receipt{},
	}
	w.hook(policy.Hook{Name: policy.SessionStart, Reason: "startup"})
	return w
}

func (w *mailWorld) Transcript(_ string, from *policy.Cursor, each func(policy.Record)) policy.Scan {
	if w.fault != "" {
		return policy.Scan{Fault: w.fault}
	}
	records := w.records
	if from != nil {
		records = records[from.Offset:]
	}
	for _, r := range records {
		each(r)
	}
	return policy.Scan{Cursor: policy.Cursor{Inode: 1, Offset: int64(len(w.records))}}
}

func (w *mailWorld) Settings(*policy.Session) policy.Settings {
	return policy.Settings{Inbound: w.inbound}
}
func (w *mailWorld) Settled(id string) bool                 { return w.receipts[id].ID != "" }
func (w *mailWorld) NewID() string                          { w.ids++; return fmt.Sprintf("%08x", w.ids) }
func (*mailWorld) Identify(pid int) policy.Process          { return policy.Process{PID: pid} }
func (*mailWorld) Alive(policy.Process) bool                { return true }
func (*mailWorld) WiringOf(policy.Process) *policy.Wiring   { return nil }
func (*mailWorld) Activity(*policy.Session) policy.Activity { return policy.Activity{} }
func (*mailWorld) OthersLive(*policy.Session) bool          { return false }
func (*mailWorld) Config() (policy.Config, error)           { return policy.Config{}, nil }
func (*mailWorld) Compactions(string, int64) []int64        { return nil }

func (w *mailWorld) decide(event policy.Event) policy.Outcome {
	out := policy.Decide(w.s, event, w, w.now)
	for _, r := range out.Receipts {
		w.receipts[r.ID] = r
	}
	return out
}

func (w *mailWorld) hook(h policy.Hook) policy.Outcome {
	h.From.Process.PID, h.Project, h.Mode = 7, "/home/dev/web", w.mode
	return w.decide(h)
}

func (w *mailWorld) try(kind policy.Kind, text string, by policy.Actor) policy.Outcome {
	return w.decide(policy.Post{Message: policy.Compose(kind, text, by, nil)})
}

// post queues a message, and returns its id.
func (w *mailWorld) post(kind policy.Kind, text string, by policy.Actor) string {
	w.t.Helper()
	out := w.try(kind, text, by)
	if out.Err != nil {
		w.t.Fatal(out.Err)
	}
	return out.Receipt
}

// wake answers the doorbell, and returns the ids of the messages that went out. The transcript lags.
func (w *mailWorld) wake() []string {
	said := w.hook(policy.Hook{Name: policy.FileChanged, Wake: true}).Answer.Say
	if said != "" {
		w.hook(policy.Hook{Name: policy.UserPromptSubmit, Text: "<task-notification>" + said})
	}
	return policy.Marks(said)
}

// accept wakes the session, and lets the transcript show it.
func (w *mailWorld) accept() []string {
	marks := w.wake()
	w.write(policy.Record{Kind: policy.RecordPrompt, Marks: marks})
	return marks
}

func (w *mailWorld) write(records ...policy.Record) { w.records = append(w.records, records...) }

func (w *mailWorld) stop(final string, background ...policy.Task) {
	w.write(mailFinal(final))
	w.hook(policy.Hook{Name: policy.Stop, Text: final, Background: background})
}

func (w *mailWorld) look(after time.Duration) {
	w.now = w.now.Add(after)
	w.decide(policy.Look{})
}

// expect checks a receipt's verdict, and that its answer or its reason has text.
func (w *mailWorld) expect(id string, verdict policy.Verdict, text string) {
	w.t.Helper()
	r, open := w.s.OpenReceipt(id)
	if !open {
		r = w.receipts[id]
	}
	if r.Verdict != verdict || !strings.Contains(r.Answer+r.Reason, text) {
		w.t.Errorf("got %+v, want %s with %q", r, verdict, text)
	}
}

func (w *mailWorld) expectIDs(got []string, want ...string) {
	w.t.Helper()
	if !slices.Equal(got, want) {
		w.t.Errorf("%v went out, want %v", got, want)
	}
}

func (w *mailWorld) expectRefusal(out policy.Outcome, cause string) {
	w.t.Helper()
	if out.Err == nil || !strings.Contains(out.Err.Error(), cause) || out.Receipt != "" {
		w.t.Errorf("got %v and the receipt %q, want a refusal with %q", out.Err, out.Receipt, cause)
	}
}

func mailFinal(text string) policy.Record {
	return policy.Record{Kind: policy.RecordAnswer, Message: policy.DigestOf(text), Final: true, Text: text}
}
