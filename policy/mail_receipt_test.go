package policy_test

import (
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/turn"
)

func TestMailIsCompletedOnlyOnceTheTranscriptShowsIt(t *testing.T) {
	w := newMailWorld(t)
	id := w.post(mail.Work, "Build it.", mailAgent)
	marks := w.wake()
	w.record(record.Record{Kind: record.Prompt, Marks: marks, Sidechain: true}, record.Record{Kind: record.Prompt, Marks: []string{"m-ffffffff"}})
	w.hook(policy.Hook{Name: policy.Stop, Text: "Built."})
	w.expect(id, mail.Queued, "")
	w.record(record.Record{Kind: record.Prompt, Marks: marks})
	w.look(0)
	w.expect(id, mail.Completed, "Built.")
}

func TestMailThatJoinsATurnUnseenIsCompletedFromTheTranscript(t *testing.T) {
	w := newMailWorld(t)
	id := w.post(mail.Work, "Build it.", mailAgent)
	w.hook(policy.Hook{Name: policy.FileChanged, Wake: true})
	w.hook(policy.Hook{Name: policy.Stop, Text: "Built."})
	w.record(record.Record{Kind: record.Context, Marks: []string{id}}, mailFinal("Built."))
	w.look(0)
	w.expect(id, mail.Completed, "Built.")
}

func TestMailThatIsNeverAcceptedGoesOutThreeTimes(t *testing.T) {
	w := newMailWorld(t)
	id := w.post(mail.Work, "Build it.", mailAgent)
	for range 3 {
		w.expectIDs(w.wake(), id)
		w.stop("Something else.")
		w.look(10 * time.Second)
	}
	w.expect(id, mail.Unverifiable, "handed over 3 times")
}

func TestMailIsNotRepeatedWhereTheTranscriptCannotBeRead(t *testing.T) {
	w := newMailWorld(t)
	w.Unreadable = "the transcript is a symbolic link"
	id := w.post(mail.Work, "Build it.", mailAgent)
	w.expectIDs(w.wake(), id)
	w.stop("Built.")
	w.expect(id, mail.Unverifiable, w.Unreadable)
	w.expectIDs(w.wake())
}

func TestMailWithBackgroundWorkIsAnsweredByTheTurnThatItsEndBegins(t *testing.T) {
	build := turn.Task{ID: "build"}
	for _, c := range []struct {
		name, prompt string
		verdict      mail.Status
		text         string
	}{
		{"the client's", "<task-notification><task-id>build</task-id>", mail.Completed, "The last word."},
		{"the operator's", "something else", mail.Unverifiable, "two turns could be its answer"},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newMailWorld(t)
			id := w.post(mail.Work, "Build it.", mailAgent)
			w.accept()
			w.stop("Started.", build)
			w.hook(policy.Hook{Name: policy.UserPromptSubmit, Text: "an aside"})
			w.record(record.Record{Kind: record.Prompt, Typed: true})
			w.stop("Aside.", build)
			w.expect(id, mail.Accepted, "")
			w.hook(policy.Hook{Name: policy.UserPromptSubmit, Text: c.prompt})
			w.stop("The last word.")
			w.expect(id, c.verdict, c.text)
		})
	}
}

func TestMailWatchTellsItsOwnPromptFromASecond(t *testing.T) {
	typed := record.Record{Kind: record.Prompt, Typed: true}
	for _, c := range []struct {
		name          string
		before, after []record.Record
		want          mail.Status
	}{
		{"the prompt is on disk", []record.Record{typed}, nil, mail.Completed},
		{"the first prompt lags", []record.Record{{Kind: record.Queued}}, []record.Record{typed}, mail.Completed},
		{"a later prompt lags", []record.Record{typed, mailFinal("Earlier.")}, []record.Record{typed}, mail.Completed},
		{"a second prompt comes", []record.Record{typed}, []record.Record{typed}, mail.Unverifiable},
		{"a second comes after one that lags", nil, []record.Record{typed, typed}, mail.Unverifiable},
		{"it is interrupted", []record.Record{typed}, []record.Record{{Kind: record.Interrupt}}, mail.Failed},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newMailWorld(t)
			w.hook(policy.Hook{Name: policy.UserPromptSubmit, Text: "run the tests"})
			w.record(c.before...)
			id := w.do(policy.Watch{}).Receipt
			w.record(c.after...)
			w.stop("Green.")
			w.expect(id, c.want, "")
		})
	}
}

func TestMailWatchOfAnIdleSessionWaitsOutTheTranscriptsLag(t *testing.T) {
	w := newMailWorld(t)
	w.hook(policy.Hook{Name: policy.UserPromptSubmit, Text: "run the tests"})
	running := w.session().Lagging(w.now)
	w.now = w.now.Add(time.Hour)
	w.stop("Green.")
	if stopped, later := w.session().Lagging(w.now), w.session().Lagging(w.now.Add(time.Second)); running != 0 || stopped == 0 || later != 0 {
		t.Errorf("the lag is %s in the turn, %s at its stop and %s a second later", running, stopped, later)
	}
	w.expect(w.do(policy.Watch{}).Receipt, mail.Completed, "Green.")
}

func TestMailAnswerToATypedAskIsPostedOnce(t *testing.T) {
	w := newMailWorld(t)
	asker := &mailWorld{new(*w.desk), w.mode}
	asker.become("a1b2c3d4", 101, "startup")
	asker.prompt("/ask shop Which port?")
	typed := asker.hook(policy.Hook{Name: policy.UserPromptExpansion, Command: "ask", Text: "shop Which port?"})
	w.do(policy.Post{Message: policy.EffectsOf[policy.Send](typed.Outcome)[0].Message})
	marks := w.wake()
	if !w.hook(policy.Hook{Name: policy.Stop, Text: "Port 8080."}).Ring {
		t.Error("nothing brings the look that finds the question accepted")
	}
	w.record(record.Record{Kind: record.Prompt, Marks: marks})
	w.Kill(w.id, policy.Look{}, w.now, 1)
	again := policy.Post{Message: w.session().Mail.Outgoing[0].Message("Port 8080.", mailAgent)}
	w.look(0)
	same(t, "replies left", len(w.session().Mail.Outgoing), 0)
	same(t, "reply", asker.session().Mail.Items[0].Text, "Port 8080.")
	asker.do(again)
	asker.expectIDs(asker.accept(), again.Message.ID)
	asker.stop("Shown.")
	asker.do(again)
	asker.expectIDs(asker.wake())
}
