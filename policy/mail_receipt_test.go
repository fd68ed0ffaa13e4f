package policy_test

import (
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy"
)

func TestMailIsCompletedOnlyOnceTheTranscriptShowsIt(t *testing.T) {
	w := newMailWorld(t)
	id := w.post(policy.KindWork, "Build it.", mailAgent)
	marks := w.wake()
	w.write(policy.Record{Kind: policy.RecordPrompt, Marks: marks, Sidechain: true}, policy.Record{Kind: policy.RecordPrompt, Marks: []string{"m-ffffffff"}})
	w.hook(policy.Hook{Name: policy.Stop, Text: "Built."})
	w.expect(id, policy.Queued, "")
	w.write(policy.Record{Kind: policy.RecordPrompt, Marks: marks})
	w.look(0)
	w.expect(id, policy.Completed, "Built.")
}

func TestMailThatJoinsATurnUnseenIsCompletedFromTheTranscript(t *testing.T) {
	w := newMailWorld(t)
	id := w.post(policy.KindWork, "Build it.", mailAgent)
	w.hook(policy.Hook{Name: policy.FileChanged, Wake: true})
	w.hook(policy.Hook{Name: policy.Stop, Text: "Built."})
	w.write(policy.Record{Kind: policy.RecordContext, Marks: []string{id}}, mailFinal("Built."))
	w.look(0)
	w.expect(id, policy.Completed, "Built.")
}

func TestMailThatIsNeverAcceptedGoesOutThreeTimes(t *testing.T) {
	w := newMailWorld(t)
	id := w.post(policy.KindWork, "Build it.", mailAgent)
	for range 3 {
		w.expectIDs(w.wake(), id)
		w.stop("Something else.")
		w.look(10 * time.Second)
	}
	w.expect(id, policy.Unverifiable, "handed over 3 times")
}

func TestMailIsNotRepeatedWhereTheTranscriptCannotBeRead(t *testing.T) {
	w := newMailWorld(t)
	w.fault = "the transcript is a symbolic link"
	id := w.post(policy.KindWork, "Build it.", mailAgent)
	w.expectIDs(w.wake(), id)
	w.stop("Built.")
	w.expect(id, policy.Unverifiable, w.fault)
	w.expectIDs(w.wake())
}

func TestMailWithBackgroundWorkIsAnsweredByTheTurnThatItsEndBegins(t *testing.T) {
	build := policy.Task{ID: "build"}
	for _, c := range []struct {
		name, prompt string
		verdict      policy.Verdict
		text         string
	}{
		{"the client's", "<task-notification><task-id>build</task-id>", policy.Completed, "The last word."},
		{"the operator's", "something else", policy.Unverifiable, "two turns could be its answer"},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newMailWorld(t)
			id := w.post(policy.KindWork, "Build it.", mailAgent)
			w.accept()
			w.stop("Started.", build)
			w.hook(policy.Hook{Name: policy.UserPromptSubmit, Text: "an aside"})
			w.write(policy.Record{Kind: policy.RecordPrompt, Typed: true})
			w.stop("Aside.", build)
			w.expect(id, policy.Accepted, "")
			w.hook(policy.Hook{Name: policy.UserPromptSubmit, Text: c.prompt})
			w.stop("The last word.")
			w.expect(id, c.verdict, c.text)
		})
	}
}

func TestMailWatchTellsItsOwnPromptFromASecond(t *testing.T) {
	typed := policy.Record{Kind: policy.RecordPrompt, Typed: true}
	for _, c := range []struct {
		name          string
		before, after []policy.Record
		want          policy.Verdict
	}{
		{"the prompt is on disk", []policy.Record{typed}, nil, policy.Completed},
		{"the first prompt lags", []policy.Record{{Kind: policy.RecordQueued}}, []policy.Record{typed}, policy.Completed},
		{"a later prompt lags", []policy.Record{typed, mailFinal("Earlier.")}, []policy.Record{typed}, policy.Completed},
		{"a second prompt comes", []policy.Record{typed}, []policy.Record{typed}, policy.Unverifiable},
		{"a second comes after one that lags", nil, []policy.Record{typed, typed}, policy.Unverifiable},
		{"it is interrupted", []policy.Record{typed}, []policy.Record{{Kind: policy.RecordInterrupt}}, policy.Failed},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newMailWorld(t)
			w.hook(policy.Hook{Name: policy.UserPromptSubmit, Text: "run the tests"})
			w.write(c.before...)
			id := w.decide(policy.Watch{}).Receipt
			w.write(c.after...)
			w.stop("Green.")
			w.expect(id, c.want, "")
		})
	}
}

func TestMailWatchOfAnIdleSessionWaitsOutTheTranscriptsLag(t *testing.T) {
	w := newMailWorld(t)
	w.hook(policy.Hook{Name: policy.UserPromptSubmit, Text: "run the tests"})
	running := w.s.Lagging(w.now)
	w.now = w.now.Add(time.Hour)
	w.stop("Green.")
	if stopped, later := w.s.Lagging(w.now), w.s.Lagging(w.now.Add(time.Second)); running != 0 || stopped == 0 || later != 0 {
		t.Errorf("the lag is %s in the turn, %s at its stop and %s a second later", running, stopped, later)
	}
	w.expect(w.decide(policy.Watch{}).Receipt, policy.Completed, "Green.")
}

func TestMailAnswerToATypedAskIsPostedOnce(t *testing.T) {
	w := newMailWorld(t)
	asker := newMailWorld(t)
	typed := policy.Send{Text: "Which port?", Ask: true, By: policy.Actor{Operator: true, Session: "a1b2c3d4"}}
	w.decide(policy.Post{Message: typed.Message(asker.s, w.now)})
	marks := w.wake()
	if !w.hook(policy.Hook{Name: policy.Stop, Text: "Port 8080."}).Ring {
		t.Error("nothing brings the look that finds the question accepted")
	}
	w.write(policy.Record{Kind: policy.RecordPrompt, Marks: marks})
	w.wake()
	if len(w.s.Mail.Outgoing) != 1 {
		t.Fatalf("the answers are %+v", w.s.Mail.Outgoing)
	}
	letter := w.s.Mail.Outgoing[0]
	asker.decide(policy.Post{Message: letter.Message})
	asker.decide(policy.Post{Message: letter.Message})
	asker.expectIDs(asker.accept(), letter.Message.ID)
	asker.stop("Shown.")
	asker.decide(policy.Post{Message: letter.Message})
	asker.expectIDs(asker.wake())
	if letter.To != "a1b2c3d4" || letter.Message.Text != "Port 8080." {
		t.Errorf("the answer is %+v", letter)
	}
}
