package e2e

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

func TestMessagesWakeAnIdleSession(t *testing.T) {
	w := newMailWorld(t)
	web := w.open("web", mailSays("Three are left."))

	// The session has never had a prompt, so it has no transcript yet.
	w.answers(w.run("ask", "web", "How many migrations are left?"), "Three are left.")
	w.tells(web.API.WaitCount(1), "A question from the operator in a shell", "> How many migrations are left?")

	for round := range 3 {
		web.WaitStatus("idle")
		text, sent := fmt.Sprintf("Run migration %d.", round), time.Now()
		id := w.send("web", text)
		t.Logf("in an API request after %s", web.API.WaitText(0, text).At.Sub(sent))
		w.answers(w.run("wait", id), "Three are left.")
	}

	w.answers(w.HookmgrCmd(w.dir, "send", "web", "--wait").Stdin("- first\r\n- second\n").Run(), "Three are left.")
	w.tells(w.heard(web, "first"), "> - first\n> - second")
	w.answers(w.run("send", "--wait", "web", "--", "- one item"), "Three are left.")
	if got := web.API.Count(); got != 6 {
		t.Errorf("6 messages took %d requests", got)
	}
}

func TestMessagesWaitForABusySessionsStop(t *testing.T) {
	for _, prompt := range []string{"tidy up", "/manage tidy up"} {
		t.Run(prompt, func(t *testing.T) {
			w := newMailWorld(t)
			gate, never := make(chan struct{}), make(chan struct{})
			web := w.open("web", rig.Steps(rig.Bash("echo one").After(gate), rig.Bash("sleep 1.5"), rig.Say("Tidied."),
				rig.Say("Bumped twice."), rig.Say("More.").After(never)))
			web.Submit(prompt)
			web.API.WaitCount(1)

			first, second := w.send("web", "Bump the version."), w.send("web", "Bump the version.")
			w.tick()
			close(gate)
			for _, id := range []string{first, second} {
				w.answers(w.run("wait", id), "Bumped twice.")
			}
			heard := web.API.Heard("Bump the version.")
			if first == second || len(heard) != 1 || heard[0].Index != 3 {
				t.Fatalf("receipts %s and %s, heard in %v; want two receipts, and request 3 alone", first, second, heard)
			}
			w.tells(heard[0], first, second)
		})
	}
}

func TestMessagesThatAreEqualHaveTheirOwnAnswers(t *testing.T) {
	w := newMailWorld(t)
	w.open("web", func(r rig.Request) rig.Reply { return rig.Say(fmt.Sprint("Answer ", r.Index)) })
	first, firstID := w.begin("send", "--wait", "web", "Again.")
	w.answers(first.Wait(), "Answer 0")
	w.answers(w.run("send", "--wait", "web", "Again."), "Answer 1")
	w.answers(w.run("wait", firstID), "Answer 0")
}

func TestMessagesToAKilledSessionArriveOnceAfterResume(t *testing.T) {
	w := newMailWorld(t)
	web := w.open("web", mailSays("Hello."))
	w.turn(web, "hello", "Hello.")
	web.WaitTranscript("Hello.")
	w.hold(web, rig.Say("Never sent."))
	job, id := w.begin("send", "--wait", "web", "Rotate the logs.")
	web.Kill()
	w.ends(job.Wait(), mailFailed, "goes out if the session is resumed")

	web.API.Script(mailSays("Rotated."))
	resumed := w.openIn(web.Dir, web.API, rig.Resume(web.ID()))
	w.heard(resumed, "Rotate the logs.")
	w.answers(w.run("wait", id), "Rotated.")
	w.Skip(time.Minute)
	w.tick()
	w.answers(w.run("ask", "web", "Anything else?"), "Rotated.")
	if n := strings.Count(w.heard(resumed, "Anything else?").All(), "Rotate the logs."); n != 1 {
		t.Errorf("the conversation has the message %d times", n)
	}
}

func TestMessagesCarryNoSecret(t *testing.T) {
	w := newMailWorld(t)
	const secret = "Zq81vLm3Xc7Kd20PwRt5YbN6hJ4sGf9AeU1o"
	token := "ghp_" + secret
	web := w.open("web", mailSays("Done with "+token))
	api := w.open("api", mailSays("Noted."))
	w.WriteFile(filepath.Join(api.Dir, token), "")

	w.answers(w.run("send", "--wait", "--summary", "password="+secret, "web", "Use "+token), "Done with [redacted]")
	api.Submit("/ask web Is postgres://app:" + secret + "@db/shop up?")
	w.tells(w.heard(api, "Done with"), "Done with [redacted]")
	w.agentRuns(api, "hookmgr send --wait web 'Authorization: Bearer "+secret+"'")
	for _, r := range web.API.Requests() {
		if r.Has(secret) || !r.Has("[redacted]") {
			t.Errorf("the receiver was told:\n%s", r.New())
		}
	}
	files := 0
	err := filepath.WalkDir(w.StateDir(), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if files++; strings.Contains(w.ReadFile(path), secret) {
				t.Errorf("%s holds the secret", path)
			}
		}
		return nil
	})
	if err != nil || files < 5 || web.API.Count() != 3 {
		t.Errorf("searched %d files (%v) after %d requests", files, err, web.API.Count())
	}
}

func TestMessagesTypedCostTheSenderNoRequest(t *testing.T) {
	w := newMailWorld(t)
	web, api := w.open("web", mailSays("Updated.")), w.open("api", mailSays("Shown."))

	api.Submit("/send web Update the client.")
	api.WaitScreen("Queued m-")
	w.tells(w.heard(web, "Update the client."), "A message from the operator in session", api.ID()[:8])
	api.Submit("/send nowhere Hello.")
	api.WaitScreen("nothing was sent: no session matches")

	gate := make(chan struct{})
	web.API.Script(rig.Always(rig.Say("Port 8080.").After(gate)))
	api.Submit("/ask web Which port?")
	api.WaitScreen("The answer comes back here as a message")
	w.heard(web, "Which port?")
	if n := api.API.Count(); n != 0 {
		t.Errorf("the sender made %d requests", n)
	}
	close(gate)
	w.tells(api.API.WaitText(0, "> Port 8080."), "The answer to the operator's /ask", `The question: "Which port?"`)

	web.API.Script(rig.Always(rig.Say("Too late.").After(make(chan struct{}))))
	api.WaitScreen("Shown.")
	api.Submit("/ask web Which host?")
	w.heard(web, "Which host?")
	w.Skip(31 * time.Minute)
	w.tick()
	w.tells(w.heard(api, "there was no answer in time"), `The question: "Which host?"`)
}

func TestMessagesAnswerFollowsClear(t *testing.T) {
	w := newMailWorld(t)
	gate := make(chan struct{})
	web, api := w.open("web", rig.Always(rig.Say("Port 8080.").After(gate))), w.open("api", mailSays("Shown."))
	api.Submit("/ask web Which port?")
	w.heard(web, "Which port?")
	before := api.ID()
	api.Submit("/clear")
	w.Eventually("the new session", func() bool { return api.ID() != before && strings.Contains(w.must("sessions", "--json"), api.ID()) })
	close(gate)
	w.heard(api, "> Port 8080.")
}

func TestMessagesFollowClear(t *testing.T) {
	w := newMailWorld(t)
	w.SetSetting("crossSessionInbound", "hold")
	web := w.open("web", mailSays("Done afresh."))
	before, id := web.ID(), w.send("web", "Rotate the logs.")
	web.Submit("/clear")
	w.Eventually("the new session", func() bool { return web.ID() != before && strings.Contains(w.must("sessions", "--json"), web.ID()) })
	w.ends(w.run("wait", id), mailApproval, "crossSessionInbound setting is hold")

	w.must("manage", "web", "release", id)
	w.answers(w.run("wait", id), "Done afresh.")
	if r := w.heard(web, "Rotate the logs."); r.Session != web.ID() {
		t.Errorf("it arrived in session %s, want %s", r.Session, web.ID())
	}

	w.SetSetting("crossSessionInbound", "refuse")
	w.ends(w.run("send", "web", "More."), mailRefused, "refuses messages")
}

func TestMessagesOverTheClientsCapOpenNoDialog(t *testing.T) {
	w := newMailWorld(t)
	web := w.open("web", func(r rig.Request) rig.Reply {
		if _, rest, ok := strings.Cut(r.New(), "It is in "); ok && !r.AfterTool {
			path, _, _ := strings.Cut(rest, ", and needs reading")
			return rig.Read(path)
		}
		return rig.Say("Read it all.")
	})
	long := strings.Repeat("A line of a long report.\n", 800) + "The last line."
	w.answers(w.HookmgrCmd(w.dir, "ask", "web").Stdin(long).Run(), "Read it all.")
	w.tells(web.API.WaitCount(2), "> The last line.")
	if changed := w.Command(web.Dir, "git", "status", "--porcelain").Must(); changed != "" {
		t.Errorf("the checkout has changed:\n%s", changed)
	}
}
