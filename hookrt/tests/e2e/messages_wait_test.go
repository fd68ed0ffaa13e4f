package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

func TestMessagesWaitFollowsATurnThatAPersonStarted(t *testing.T) {
	w := newMailWorld(t)
	web := w.open("web", mailSays("Unused."))
	w.ends(w.run("wait", "web"), mailUnverifiable, "no turn is running")

	release := w.hold(web, rig.Bash("echo tested"), rig.Say("All green."))
	w.ends(w.run("wait", "web", "--timeout", "300ms"), mailTimedOut, "takes the wait up again")
	killed, id := w.begin("wait", "web")
	killed.Kill()
	job, _ := w.begin("wait", "web")
	release()
	w.answers(job.Wait(), "All green.")
	w.answers(w.run("wait", "web"), "All green.")

	web.Exit()
	w.answers(w.run("wait", id), "All green.")
	w.ends(w.run("wait", "m-00000000"), mailRefused, "there is no receipt")
}

func TestMessagesWaitTellsHowATurnWentWrong(t *testing.T) {
	w := newMailWorld(t)
	web := w.open("web", rig.Always(rig.Overloaded()))
	w.ends(w.run("ask", "web", "Are you there?"), mailFailed, "the turn ended in an error")

	web.API.Script(rig.Steps(rig.Write(filepath.Join(w.Home, "outside.txt"), "x"), rig.Say("Written.")))
	job, id := w.begin("send", "--wait", "web", "Write outside the project.")
	w.ends(job.Wait(), mailApproval, "permission for Write")
	web.Key(rig.Enter)
	web.WaitScreen("Written.")
	w.answers(w.run("wait", id), "Written.")

	started := filepath.Join(web.Dir, "started")
	web.API.Script(rig.Always(rig.Bash("echo yes > started; tail -f started")))
	job, _ = w.begin("send", "--wait", "web", "Follow the log.")
	w.Eventually("the tool to run", func() bool { return w.ReadFile(started) != "" })
	web.Esc()
	w.ends(job.Wait(), mailFailed, "the turn was interrupted")

	web.API.Script(rig.Always(rig.Say("Never sent.").After(make(chan struct{}))))
	job, id = w.begin("send", "--wait", "web", "Think hard.")
	w.heard(web, "Think hard.")
	web.WaitTranscript("Think hard.")
	w.Eventually("acceptance", func() bool {
		return strings.Contains(w.run("wait", id, "--json", "--timeout", "1ms").Stdout, `"status": "accepted"`)
	})
	web.Kill()
	w.ends(job.Wait(), mailFailed, "not completed: the session's process ended")
}

func TestMessagesWaitForTheirOwnBackgroundWork(t *testing.T) {
	w := newMailWorld(t)
	web := w.open("web", rig.Steps(rig.BackgroundBash("tail -f /dev/null"), rig.Say("The server runs."),
		rig.BackgroundBash("until [ -e go ]; do sleep 0.1; done"), rig.Say("The build has started."), rig.Say("The build passed.")))
	w.turn(web, "start the server", "The server runs.")

	job, id := w.begin("send", "--wait", "web", "Build it.")
	w.rests(web, "The build has started.")
	w.ends(w.run("wait", id, "--timeout", "1s"), mailTimedOut, "background work")
	w.WriteFile(filepath.Join(web.Dir, "go"), "")
	w.answers(job.Wait(), "The build passed.")
}

func TestMessagesInARewoundOrSharedConversationAreUnverifiable(t *testing.T) {
	w := newMailWorld(t)
	web := w.open("web", mailSays("Hello."))
	w.turn(web, "hello", "Hello.")
	web.API.Script(rig.Steps(rig.BackgroundBash("tail -f /dev/null"), rig.Say("The build has started."), rig.Say("Something else.")))
	job, _ := w.begin("send", "--wait", "web", "Build it.")
	w.rests(web, "The build has started.")
	web.Submit("/rewind")
	web.WaitScreen("Restore the code and/or conversation")
	web.Key(rig.Up)
	web.WaitScreen("❯ hello")
	web.Key(rig.Enter)
	web.WaitScreen("Restore conversation")
	web.Key(rig.Enter)
	w.Eventually("the first prompt in the input", func() bool { return web.Input() == "hello" })
	web.Submit(" again")
	w.ends(job.Wait(), mailUnverifiable, "rewound or forked")

	web.API.Script(rig.Always(rig.Say("Never sent.").After(make(chan struct{}))))
	job, _ = w.begin("send", "--wait", "web", "Think hard.")
	w.heard(web, "Think hard.")
	w.Open(web.Dir, rig.Resume(web.ID()))
	w.ends(job.Wait(), mailUnverifiable, "a second client opened the conversation")
}
