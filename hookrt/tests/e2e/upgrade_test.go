package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

// oldCommit is the program that writes state format 1.
const oldCommit = "541d37b"

// oldProgram returns the path of that program, which is built once into the rig's cache.
func oldProgram(t *testing.T) string {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	run := func(program string, args ...string) error {
		cmd := exec.Command(program, args...)
		cmd.Dir = checkout(t)
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", cmd, err, out)
		}
		return nil
	}
	err := run("git", "cat-file", "-e", oldCommit+"^{commit}")
	if _, absent := errors.AsType[*exec.ExitError](err); absent {
		t.Skipf("the old program is built from commit %s, which this checkout lacks: %v", oldCommit, err)
	}
	must(err)

	cache, err := os.UserCacheDir()
	must(err)
	dir := filepath.Join(cache, "hookmgr-rig", "commit-"+oldCommit)
	must(os.MkdirAll(dir, 0o700))
	lock := flock.New(filepath.Join(dir, "lock"))
	must(lock.Lock())
	defer func() { must(lock.Unlock()) }()

	program := filepath.Join(dir, "hookmgr")
	if _, err := os.Stat(program); err == nil {
		return program
	}
	source := t.TempDir()
	archive := filepath.Join(source, "source.tar")
	must(run("git", "archive", "-o", archive, oldCommit))
	must(run("tar", "-xf", archive, "-C", source))
	// An interrupted build is never taken for a finished one.
	goTool(t, source, []string{"CGO_ENABLED=0"}, "build", "-buildvcs=false", "-tags", "testclock", "-o", program+".new", "./cmd/hookmgr")
	must(os.Rename(program+".new", program))
	return program
}

// An upgrade is a night that the old program has installed. Two programs serve it, so it knows them
// by their command line and JSON alone.
type upgrade struct{ *night }

func newUpgrade(t *testing.T) upgrade {
	t.Helper()
	u := upgrade{plainNight(t)}
	u.Command(u.dir, oldProgram(t), "install").Must()
	u.tick()
	return u
}

// installed is the program that the hook entries and the cron line run.
func (u upgrade) installed() string {
	return filepath.Join(u.Home, ".local", "share", "hookmgr", "bin", "hookmgr")
}

// must runs whichever program is installed, as the operator.
func (u upgrade) must(args ...string) string {
	u.t.Helper()
	return u.Command(u.dir, u.installed(), args...).Must()
}

func (u upgrade) json(args ...string) gjson.Result {
	u.t.Helper()
	return gjson.Parse(u.must(append(args, "--json")...))
}

// replaceProgram puts the new program in the old one's place. The hook entries and the cron line stay
// the old ones to the end of the test.
func (u upgrade) replaceProgram() {
	u.t.Helper()
	wiring := func() string { return u.ReadFile(filepath.Join(u.dir, ".claude", "settings.json")) + u.Crontab() }
	old := wiring()
	u.Command(u.dir, "cp", u.Binary(), u.installed()+".new").Must()
	u.Command(u.dir, "mv", u.installed()+".new", u.installed()).Must()
	u.t.Cleanup(func() {
		if now := wiring(); now != old {
			u.t.Errorf("the hook entries or the cron line changed from\n%s\nto\n%s", old, now)
		}
		if faults := u.ReadFile(filepath.Join(u.StateDir(), "journal", "faults.jsonl")); faults != "" {
			u.t.Errorf("faults were recorded:\n%s", faults)
		}
	})
}

// waitGoal waits until one session alone has a goal, and is in that state. It returns the row of `status`.
func (u upgrade) waitGoal(session, state string) gjson.Result {
	u.t.Helper()
	var rows []gjson.Result
	if !rig.Poll(u.Patience, func() bool {
		rows = u.json("status").Array()
		return len(rows) == 1 && rows[0].Get("session_id").Str == session && rows[0].Get("state").Str == state
	}) {
		u.Fatalf("waiting for %s alone to be %s, status has %v", session, state, rows)
	}
	return rows[0]
}

// worksOn waits until the session has worked two more cycles.
func (u upgrade) worksOn(session string) {
	u.t.Helper()
	u.API.Script(diligent())
	cycles := func() int64 { return u.waitGoal(session, "working").Get("cycles").Int() }
	from := cycles()
	u.Eventually("two more cycles", func() bool { return cycles() >= from+2 })
}

// outage ends a turn with an API error, after which only a tick and the doorbell take the goal up again.
func (u upgrade) outage(session string) {
	u.t.Helper()
	u.API.Script(rig.Always(rig.Overloaded()))
	u.waitGoal(session, "retrying")
	u.API.Script(diligent())
	u.tick()
	u.worksOn(session)
}

func (u upgrade) wantSame(what string, before, after gjson.Result, keys ...string) {
	u.t.Helper()
	for _, key := range keys {
		was, is := before.Get(key+"|@ugly"), after.Get(key+"|@ugly")
		if was.Type == gjson.Null || is.Raw != was.Raw {
			u.t.Errorf("%s had the %s %s, and has %s", what, key, was.Raw, is.Raw)
		}
	}
}

// log returns the goal's entries, each as its time, kind and text.
func (u upgrade) log(session string) (entries string) {
	u.t.Helper()
	for line := range strings.Lines(u.must("log", session, "--json", "-n", "100000")) {
		entries += gjson.Get(line, "[at,kind,text]").Raw + "\n"
	}
	return entries
}

func (u upgrade) wantLogGoesOn(session, before string) {
	u.t.Helper()
	if now := u.log(session); !strings.Contains(before, `"started"`) || !strings.HasPrefix(now, before) || now == before {
		u.t.Errorf("the log does not go on from\n%s\nIt is\n%s", before, now)
	}
}

func TestUpgradeInTheMiddleOfANightLosesNothing(t *testing.T) {
	const (
		rules       = "Never force-push."
		question    = "Which migrations are still to run?"
		answer      = "Only the one for refunds."
		instruction = "also bump the linter"
		message     = "The API now returns cursors."
	)
	u := newUpgrade(t)
	u.must("config", "max-hops", "5")
	u.API.Script(diligent())
	s := u.Open(u.dir)
	s.Submit("/manage keep the build green for 8h")
	id := s.ID()
	u.worksOn(id)
	for _, words := range []string{"every 30m", "budget 5000 cycles", "no workers", "hands off for 6h", "permissions deny", "done-when test -e shipped", "rules set " + rules} {
		u.must("manage", "shop", words)
	}
	u.outage(id)

	u.API.Script(func(r rig.Request) rig.Reply {
		if r.Has(question) {
			return rig.Say(answer)
		}
		return diligent()(r)
	})
	final := u.json("send", "shop", question).Get("id").Str
	receipt := u.json("wait", final).Get("receipt")

	// The model's answer is held back, so that what follows is still pending when the program changes.
	release := make(chan struct{})
	held := u.API.WaitCount(u.API.Script(rig.Always(rig.Bash("echo across the upgrade").After(release))) + 1)
	u.must("manage", "shop", instruction)
	queued := u.json("send", "shop", message).Get("id").Str
	status, log, report := u.waitGoal(id, "working"), u.log(id), u.json("report").Get("sessions.0")
	if pending := status.Get("pending").Int(); pending != 2 {
		u.Fatalf("%d messages are pending, want the instruction and the message", pending)
	}

	u.replaceProgram()
	u.wantSame("status", status, u.waitGoal(id, "working"), "name", "cwd", "objective", "since", "until", "settings", "pending", "cycles")
	u.wantSame("the receipt", receipt, u.json("wait", final).Get("receipt"), "id", "status", "answer", "queued", "settled")
	u.API.Script(diligent())
	close(release)
	u.API.WaitText(held.Index+1, instruction)
	u.wantIn("the answer to the queued message", u.must("wait", queued), "I am done.")
	u.wantIn("a subagent under `no workers`", u.turn(rig.Agent("Look around.")).New(), "at most 0")
	u.Skip(10 * time.Minute)
	u.outage(id)

	u.wantSame("status", status, u.waitGoal(id, "working"), "objective", "until")
	u.wantIn("the answer from before the upgrade", u.must("wait", final), answer)
	u.wantIn("the rules", u.must("manage", "shop", "rules"), rules)
	u.wantIn("the option", u.must("config", "max-hops"), "5")
	u.wantLogGoesOn(id, log)
	whole := u.json("report")
	u.wantSame("the report", report, whole.Get("sessions.0"), "session_id", "objective", "from", "outages.0")
	if whole.Get("sessions.#").Int() != 1 || whole.Get("sessions.0.outages.#").Int() != 2 || whole.Get("sessions.0.cycles").Int() <= report.Get("cycles").Int() {
		t.Errorf("the report lacks one goal with the cycles and the outage of each half:\n%s", whole)
	}

	s.Submit("/manage off")
	s.WaitScreen("Goal ended")
	s.WaitStatus("idle")
	u.staysQuiet("after off")
	requests := u.API.Requests()
	for _, text := range []string{question, instruction, message} {
		if times := strings.Count(requests[len(requests)-1].All(), text); times != 1 {
			t.Errorf("the model was told %q %d times, want once", text, times)
		}
	}
	for _, r := range requests {
		if r.Subagent != "" {
			t.Fatalf("a subagent ran under `no workers`: %s", r)
		}
	}
}

// upgradeInRollover replaces the program after a successor's first request, whose answer waits for release.
func (u upgrade) upgradeInRollover(release <-chan struct{}) (old, successor string) {
	u.t.Helper()
	s := u.Open(u.dir, rig.CompactWindow(150_000))
	old = s.ID()
	agent := newScribe(10_000, 1)
	u.API.Script(func(r rig.Request) rig.Reply {
		if r.Session != old {
			return rig.Bash("echo the successor's first call").After(release)
		} else if r.Has("It goes in the file ") {
			agent.step.Store(0)
		}
		return agent.play(r)
	})
	s.Submit("/manage handover HANDOVER.md clear")
	s.WaitScreen("fresh background session")
	s.Submit("/manage keep the build green for 8h")
	first := u.API.WaitFor(0, "the successor's first request", func(r rig.Request) bool { return r.Session != old })
	s.WaitStatus("idle")
	status := u.waitGoal(old, "waiting")

	u.replaceProgram()
	u.wantSame("status", status, u.waitGoal(old, "waiting"), "objective", "until", "settings", "next_due", "last_handover")
	u.API.Script(diligent())
	return old, first.Session
}

// wantAlone checks that the session works on, past the time that a launch is given, and that no other has
// made a request from that index on. Then it ends the goal.
func (u upgrade) wantAlone(session string, from int) {
	u.t.Helper()
	u.worksOn(session)
	u.Skip(10 * time.Minute)
	u.tick()
	u.Never("a request of another session", 1500*time.Millisecond, func() bool {
		return slices.ContainsFunc(u.API.Requests()[from:], func(r rig.Request) bool { return r.Session != session })
	})
	u.worksOn(session)
	u.wantIn("the answer to off", u.must("manage", "shop", "off"), "Goal ended", session[:8])
}

func TestUpgradeInARolloverHandsTheGoalToTheSuccessor(t *testing.T) {
	u, release := newUpgrade(t), make(chan struct{})
	old, successor := u.upgradeInRollover(release)
	status, log, from := u.waitGoal(old, "waiting"), u.log(old), u.API.Count()
	u.tick()
	close(release)
	u.wantSame("status", status, u.waitGoal(successor, "working"), "objective", "cwd", "until", "settings")
	u.wantLogGoesOn(successor, log)
	u.wantAlone(successor, from)
}

func TestUpgradeInARolloverThatAnswersTooLateLeavesTheGoalWhereItIs(t *testing.T) {
	u, release := newUpgrade(t), make(chan struct{})
	old, successor := u.upgradeInRollover(release)
	from := u.API.Count()
	u.Skip(5 * time.Minute)
	u.tick()
	u.waitAlert("rollover failed")
	u.worksOn(old)
	busy := func() bool {
		agents := u.Command(u.dir, "claude", "agents", "--json").Must()
		return gjson.Get(agents, fmt.Sprintf("#(sessionId==%q).status", successor)).Str == "busy"
	}
	u.Eventually("the successor to wait for its answer", busy)
	close(release)
	u.Eventually("the successor to stop", func() bool { return !busy() })
	u.wantAlone(old, from)
}
