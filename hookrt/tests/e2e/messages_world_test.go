package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/policy/mail"
)

// The exit statuses of a command that waits.
const (
	mailRefused      = 1
	mailFailed       = 3
	mailTimedOut     = 4
	mailApproval     = 5
	mailUnverifiable = 6
)

var mailID = regexp.MustCompile(`m-[0-9a-f]{8}`)

// mailWorld has hookmgr installed for the user, and on the agents' PATH.
type mailWorld struct{ *night }

func newMailWorld(t *testing.T) mailWorld {
	t.Helper()
	n := bareNight(t, rig.Mode("acceptEdits"), rig.Allow("Bash"), rig.HookmgrOnPath())
	n.must("install", "--user")
	n.tick()
	return mailWorld{n}
}

// open starts a client with an API of its own in a new project, and waits until hookmgr knows it.
func (w mailWorld) open(project string, script rig.Script, opts ...rig.ClientOption) *rig.Session {
	w.t.Helper()
	return w.openIn(w.Project(project), w.NewAPI(script), opts...)
}

func (w mailWorld) openIn(dir string, api *rig.API, opts ...rig.ClientOption) *rig.Session {
	w.t.Helper()
	s := w.Open(dir, append(opts, rig.Via(api))...)
	w.Eventually("hookmgr to list the session", func() bool { return strings.Contains(w.must("sessions", "--json"), s.ID()) })
	return s
}

// turn types a prompt, and waits until its turn has ended with text.
func (w mailWorld) turn(s *rig.Session, prompt, text string) {
	w.t.Helper()
	s.Submit(prompt)
	w.rests(s, text)
}

// rests waits until a turn has ended with text. Background work may still run.
func (w mailWorld) rests(s *rig.Session, text string) {
	w.t.Helper()
	s.WaitScreen(text)
	w.Eventually("the turn to end", func() bool { return s.Status() == "idle" || s.Status() == "shell" })
}

// hold types a prompt whose turn stays open until the returned function is called.
func (w mailWorld) hold(s *rig.Session, first rig.Reply, rest ...rig.Reply) (release func()) {
	w.t.Helper()
	gate := make(chan struct{})
	from := s.API.Script(rig.Steps(first.After(gate), rest...))
	s.Submit("start the long job")
	s.API.WaitCount(from + 1)
	return func() { close(gate) }
}

// send sends as the operator, and returns the receipt's id.
func (w mailWorld) send(to, text string) string {
	w.t.Helper()
	var receipt mail.Worded
	if err := json.Unmarshal([]byte(w.must("send", "--json", to, text)), &receipt); err != nil {
		w.Fatalf("send --json: %v", err)
	}
	return receipt.ID
}

// begin starts a command that waits, and returns it with its receipt's id.
func (w mailWorld) begin(args ...string) (*rig.Job, string) {
	w.t.Helper()
	job := w.HookmgrCmd(w.dir, args...).Start()
	w.Eventually("a receipt's id", func() bool { return mailID.MatchString(job.Stderr()) || !job.Running() })
	return job, mailID.FindString(job.Stderr())
}

// heard waits until the model has been told text, with the ticks that repeat a missed ring.
func (w mailWorld) heard(s *rig.Session, text string) rig.Request {
	w.t.Helper()
	for tries := 0; !rig.Poll(w.Patience/10, func() bool { return len(s.API.Heard(text)) > 0 }) && tries < 10; tries++ {
		w.t.Logf("a tick is needed for %q", text)
		w.tick()
	}
	return s.API.WaitText(0, text)
}

// answers checks that a command completed and printed text alone.
func (w mailWorld) answers(got rig.Result, text string) {
	w.t.Helper()
	if got.Code != 0 || got.Stdout != text+"\n" {
		w.Fatalf("got %s, want the answer %q", got, text)
	}
}

// ends checks that a command printed no answer, and gave a status and a cause.
func (w mailWorld) ends(got rig.Result, status int, cause string) {
	w.t.Helper()
	if got.Code != status || got.Stdout != "" || !strings.Contains(got.Stderr, cause) {
		w.Fatalf("got %s, want status %d and %q", got, status, cause)
	}
}

func (w mailWorld) run(args ...string) rig.Result {
	w.t.Helper()
	return w.Hookmgr(w.dir, args...)
}

// tells checks that the model was told each of the texts.
func (w mailWorld) tells(r rig.Request, texts ...string) {
	w.t.Helper()
	for _, text := range texts {
		if !r.Has(text) {
			w.t.Errorf("the model was not told %q:\n%s", text, r.New())
		}
	}
}

// agentRuns has the agent run a command in a turn of its own, and returns the request with its output.
func (w mailWorld) agentRuns(s *rig.Session, command string) rig.Request {
	w.t.Helper()
	done := fmt.Sprintf("Ran it after request %d.", s.API.Count())
	from := s.API.Script(rig.Steps(rig.Bash(command), rig.Say(done)))
	w.turn(s, "run the command", done)
	return s.API.WaitCount(from + 2)
}

func mailSays(text string) rig.Script { return rig.Always(rig.Say(text)) }
