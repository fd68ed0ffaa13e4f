package policy_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/fake"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/turn"
	"github.com/hookmgr/hookmgr/policy/words"
)

var (
	mailOperator = caller.Actor{Operator: true}
	mailAgent    = caller.Actor{Session: "a1b2c3d4", Name: "api", Mode: caller.ModeAcceptEdits}
)

// mailWorld is a desk whose client and transcript a test of mail plays step by step.
type mailWorld struct {
	*desk
	mode caller.Mode
}

func newMailWorld(t *testing.T) *mailWorld { return &mailWorld{newDesk(t), caller.ModeAcceptEdits} }

func (w *mailWorld) session() *policy.Session { return w.Peek(w.id) }

func (w *mailWorld) hook(h policy.Hook) fake.Outcome {
	h.Mode = w.mode
	return w.desk.hook(h)
}

func (w *mailWorld) try(kind mail.Kind, text string, by caller.Actor) fake.Outcome {
	return w.do(policy.Post{Message: policy.Compose(kind, text, by, nil)})
}

// post queues a message, and returns its id.
func (w *mailWorld) post(kind mail.Kind, text string, by caller.Actor) string {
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
	return words.Marks(said)
}

// accept wakes the session, and lets the transcript show it.
func (w *mailWorld) accept() []string {
	marks := w.wake()
	w.record(record.Record{Kind: record.Prompt, Marks: marks})
	return marks
}

func (w *mailWorld) stop(final string, background ...turn.Task) {
	w.record(mailFinal(final))
	w.hook(policy.Hook{Name: policy.Stop, Text: final, Background: background})
}

func (w *mailWorld) look(after time.Duration) {
	w.now = w.now.Add(after)
	w.do(policy.Look{})
}

// expect checks a receipt's verdict, and that its answer or its reason has text.
func (w *mailWorld) expect(id string, verdict mail.Status, text string) {
	w.t.Helper()
	r := w.Receipts[id]
	if m := w.session().Mail.Find(id); m != nil {
		r = wording.Voice{}.Receipt(m.Receipt())
	}
	if r.Status != verdict || !strings.Contains(r.Answer+r.Reason, text) {
		w.t.Errorf("got %+v, want %s with %q", r, verdict, text)
	}
}

func (w *mailWorld) expectIDs(got []string, want ...string) {
	w.t.Helper()
	if !slices.Equal(got, want) {
		w.t.Errorf("%v went out, want %v", got, want)
	}
}

func (w *mailWorld) expectRefusal(out fake.Outcome, cause string) {
	w.t.Helper()
	if out.Err == nil || !strings.Contains(out.Err.Error(), cause) || out.Receipt != "" {
		w.t.Errorf("got %v and the receipt %q, want a refusal with %q", out.Err, out.Receipt, cause)
	}
}

func mailFinal(text string) record.Record {
	return record.Record{Kind: record.Answer, Message: digest.Of(text), Final: true, Text: text}
}
