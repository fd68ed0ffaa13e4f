package policy_test

import (
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/fake"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/turn"
)

func TestMailboxRefusesWhenFull(t *testing.T) {
	for _, c := range []struct {
		fits, size int
		cause      string
	}{{1000, 1, "1000 items are pending"}, {64, 256 << 10, "16 MiB of text is pending"}} {
		w, text := newMailWorld(t), strings.Repeat(".", c.size)
		for range c.fits {
			w.post(mail.Work, text, mailOperator)
		}
		w.expectRefusal(w.try(mail.Work, text, mailOperator), c.cause)
		if got := len(w.session().Mail.Items); got != c.fits {
			t.Errorf("%d of %d messages are left", got, c.fits)
		}
	}
}

func TestMailboxRefusesAnOversizedMessage(t *testing.T) {
	w := newMailWorld(t)
	w.expectRefusal(w.try(mail.Work, strings.Repeat(".", 256<<10+1), mailOperator), "256 KiB")
}

func TestMailHoldDependsOnModesAndSetting(t *testing.T) {
	bypassing := caller.Actor{Session: "a1b2c3d4", Mode: caller.ModeBypass}
	for _, c := range []struct {
		name, inbound string
		mode          caller.Mode
		by            caller.Actor
		want          mail.Status
	}{
		{"agent to a session that asks", "", caller.ModeDefault, mailAgent, mail.Queued},
		{"agent to bypass", "", caller.ModeBypass, mailAgent, mail.Held},
		{"unknown agent to bypass", "", caller.ModeBypass, caller.Actor{}, mail.Held},
		{"bypass to bypass", "", caller.ModeBypass, bypassing, mail.Queued},
		{"operator to bypass", "", caller.ModeBypass, mailOperator, mail.Queued},
		{"accept", "accept", caller.ModeBypass, mailAgent, mail.Queued},
		{"hold", "hold", caller.ModeDefault, mailOperator, mail.Held},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newMailWorld(t)
			w.mode, w.ClientSettings.Inbound = c.mode, c.inbound
			w.stop("Ready.")
			id := w.post(mail.Work, "Build it.", c.by)
			w.expect(id, c.want, "")
			if out := w.wake(); (len(out) == 0) != (c.want == mail.Held) {
				t.Errorf("%v went out", out)
			}
		})
	}
}

func TestMailFromAgentsWaitsOutAPause(t *testing.T) {
	w := newMailWorld(t)
	w.set("tidy up the code", "pause")
	agents := w.post(mail.Work, "Go on.", mailAgent)
	operators := w.post(mail.Question, "Where are you?", mailOperator)
	w.expectIDs(w.accept(), operators)
	w.stop("Paused.")
	w.expectIDs(w.wake())
	w.expect(agents, mail.Queued, "")
}

func TestMailQuestionWaitsOnlySoLongForTheLastOnesServer(t *testing.T) {
	w := newMailWorld(t)
	first := w.post(mail.Question, "Does the server start?", mailAgent)
	second := w.post(mail.Question, "Which port?", mailAgent)
	w.expectIDs(w.accept(), first)
	w.stop("It runs.", turn.Task{ID: "server"})
	w.expectIDs(w.wake())
	w.look(5 * time.Minute)
	w.expectIDs(w.accept(), second)
	w.stop("Port 8080.", turn.Task{ID: "server"})
	w.expect(second, mail.Completed, "Port 8080.")
	w.expect(first, mail.Accepted, "")
}

func TestMailHopsCountOnlyTheChainBehindThePresentWork(t *testing.T) {
	w := newMailWorld(t)
	next := func() int { return policy.Compose(mail.Work, "Pong.", mailAgent, w.session()).Hops }
	take := func(hops int) fake.Outcome {
		out := w.do(policy.Post{Message: mail.Message{Kind: mail.Work, Text: "Ping.", From: mailAgent, Hops: hops}})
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
