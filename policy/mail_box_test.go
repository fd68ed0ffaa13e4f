package policy_test

import (
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy"
)

func TestMailboxRefusesWhenFull(t *testing.T) {
	for _, c := range []struct {
		fits, size int
		cause      string
	}{{1000, 1, "1000 items are pending"}, {64, 256 << 10, "16 MiB of text is pending"}} {
		w, text := newMailWorld(t), strings.Repeat(".", c.size)
		for range c.fits {
			w.post(policy.KindWork, text, mailOperator)
		}
		w.expectRefusal(w.try(policy.KindWork, text, mailOperator), c.cause)
		if got := len(w.s.Mail.Items); got != c.fits {
			t.Errorf("%d of %d messages are left", got, c.fits)
		}
	}
}

func TestMailboxRefusesAnOversizedMessage(t *testing.T) {
	w := newMailWorld(t)
	w.expectRefusal(w.try(policy.KindWork, strings.Repeat(".", 256<<10+1), mailOperator), "256 KiB")
}

func TestMailHoldDependsOnModesAndSetting(t *testing.T) {
	bypassing := policy.Actor{Session: "a1b2c3d4", Mode: policy.ModeBypass}
	for _, c := range []struct {
		name, inbound string
		mode          policy.Mode
		by            policy.Actor
		want          policy.Verdict
	}{
		{"agent to a session that asks", "", policy.ModeDefault, mailAgent, policy.Queued},
		{"agent to bypass", "", policy.ModeBypass, mailAgent, policy.Held},
		{"unknown agent to bypass", "", policy.ModeBypass, policy.Actor{}, policy.Held},
		{"bypass to bypass", "", policy.ModeBypass, bypassing, policy.Queued},
		{"operator to bypass", "", policy.ModeBypass, mailOperator, policy.Queued},
		{"accept", "accept", policy.ModeBypass, mailAgent, policy.Queued},
		{"hold", "hold", policy.ModeDefault, mailOperator, policy.Held},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newMailWorld(t)
			w.mode, w.inbound = c.mode, c.inbound
			w.stop("Ready.")
			id := w.post(policy.KindWork, "Build it.", c.by)
			w.expect(id, c.want, "")
			if out := w.wake(); (len(out) == 0) != (c.want == policy.Held) {
				t.Errorf("%v went out", out)
			}
		})
	}
}

func TestMailFromAgentsWaitsOutAPause(t *testing.T) {
	w := newMailWorld(t)
	w.s.Goal = &policy.Goal{Objective: "tidy up", Standing: policy.Suspended}
	agents := w.post(policy.KindWork, "Go on.", mailAgent)
	operators := w.post(policy.KindQuestion, "Where are you?", mailOperator)
	w.expectIDs(w.accept(), operators)
	w.stop("Paused.")
	w.expectIDs(w.wake())
	w.expect(agents, policy.Queued, "")
}

func TestMailQuestionWaitsOnlySoLongForTheLastOnesServer(t *testing.T) {
	w := newMailWorld(t)
	first := w.post(policy.KindQuestion, "Does the server start?", mailAgent)
	second := w.post(policy.KindQuestion, "Which port?", mailAgent)
	w.expectIDs(w.accept(), first)
	w.stop("It runs.", policy.Task{ID: "server"})
	w.expectIDs(w.wake())
	w.look(5 * time.Minute)
	w.expectIDs(w.accept(), second)
	w.stop("Port 8080.", policy.Task{ID: "server"})
	w.expect(second, policy.Completed, "Port 8080.")
	w.expect(first, policy.Accepted, "")
}

func TestMailHopsCountOnlyTheChainBehindThePresentWork(t *testing.T) {
	w := newMailWorld(t)
	next := func() int { return policy.Compose(policy.KindWork, "Pong.", mailAgent, w.s).Hops }
	take := func(hops int) policy.Outcome {
		out := w.decide(policy.Post{Message: policy.Message{Kind: policy.KindWork, Text: "Ping.", From: mailAgent, Hops: hops}})
		w.accept()
		w.stop("Done.")
		return out
	}
	if take(8); next() != 9 {
		t.Errorf("after hop 8 comes hop %d", next())
	}
	if take(1); next() != 2 {
		t.Errorf("after hop 1 of a new chain comes hop %d", next())
	}
	w.expectRefusal(take(9), "the hop limit is 8")
}
