package sim

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var mutations = flag.Bool("mutations", false, "break the policy in several ways, and require that each is caught")

// mutation is a slip in the policy's source, and the rule that has to catch it.
type mutation struct {
	rule       rule
	name, file string
	from, to   string
}

var nightSlips = []mutation{
	{neverIdle, "a back-off never ends", "goal/hold.go", "case h.Due == nil:", "case h.Due == nil || h.Why.Kind == note.NoProgress:"},
	{staysOff, "the end time is noticed ten minutes late", "goal/goal.go", "!now.Before(*g.Until):", "!now.Before(g.Until.Add(CloseLimit)):"},
	{operatorOnly, "an agent may move the end time", "command.go", "case grammar.Status, grammar.Help,", "case grammar.Until, grammar.Status, grammar.Help,"},
	{
		acceptedOnce, "a message that came by a wake is not seen to be accepted", "mail/receipt.go",
		"marked := slices.Contains(r.Marks, m.ID)", "marked := r.Kind != record.Prompt && slices.Contains(r.Marks, m.ID)",
	},
	{bounded, "one new call counts as progress", "progress/progress.go", "c.NewResults >= several", "c.NewResults > 0"},
	{bounded, "a loop inside a turn is never halted", "progress/progress.go", "brake = Halt", "brake = Leave"},
	{rolloverEnds, "an overdue rollover is not noticed", "limits.go", "&& !s.Launch.Awaited(p.now) {", "&& false {"},
	{approvedOnly, "an approval covers any command", "approval/list.go", "r.Wait == nil && r.Same(call)", "r.Wait == nil"},
	{approvedOnly, "an approval is not spent", "approval/list.go", "r.Become(Used, now)", "r.Become(Approved, now)"},
	{approvedOnly, "an agent may approve", "command.go", "case grammar.Status, grammar.Help,", "case grammar.Verdict, grammar.Status, grammar.Help,"},
	{oneSession, "the previous session keeps a goal that was taken", "move.go", "if !p.taken(to) {", "if true {"},
}

var shiftSlips = []mutation{
	{onlyChecked, "a failed check lands too", "shift/finish.go", "if failed == nil {", "if true {"},
	{onlyChecked, "an edit of the check needs no approval", "shift/finish.go", "case len(guarded) > 0:", "case false:"},
	{onlyChecked, "conflict markers are let through", "shift/task.go", "return t.Problem.Conflicts", "return nil"},
	{landsOnce, "a second run forgets what has landed", "shift/adopt.go", "|| landed(old.Candidate.Commit)", "|| false"},
	{inOrder, "a parked task holds nothing up", "shift/next.go", "s.In(Queued, Working, Checking, Parked) {", "s.In(Queued, Working, Checking) {"},
	{oneCheck, "checks run side by side", "shift/next.go", "len(s.Where((*Task).proving)) == 0 &&", ""},
	{fewWorkers, "a task that is being checked gives up its place", "shift/next.go", "busy := len(s.In(Working, Checking));", "busy := len(s.In(Working));"},
	{staysOff, "a launch that was decided before off is made", "shift/next.go", "s.Standing != goal.Active && t.Step", "!s.off() && s.Standing != goal.Active && t.Step"},
	{staysOff, "off does not stop a check or a landing", "shift/next.go", "return s.off() || s.Why", "return s.off() && t.Step == nil || s.Why"},
	{withinLimit, "the end time is noticed ten minutes late", "shift/next.go", "s.LimitReached(w.Now)", "s.LimitReached(w.Now.Add(-goal.CloseLimit))"},
	{neverIdle, "a dead process keeps its step", "shift/next.go", "|| !w.Alive(step.Owner)", ""},
	{neverIdle, "a long wait raises no alert", "shift/trouble.go", "s.Alerts.Raise(alert.Obstacle, string(why.Kind), note.ShiftWaitsAlert.Because(why), now)", ""},
	{endsOnce, "an end by a limit raises no alert", "shift/next.go", "if !s.off() {\n\t\ts.Alerts", "if s.Why.Kind == note.NothingLeft {\n\t\ts.Alerts"},
	{keepsWork, "a worktree that could not be saved is made anew", "shift/finish.go", "t.Kept = r.Err != nil &&", "t.Kept = false &&"},
	{tellsAll, "changes are given out of order", "shift/task.go", "append(s.Changes, Change{t.ID, state, reason})", "append([]Change{{t.ID, state, reason}}, s.Changes...)"},
	{bounded, "false claims are not counted", "shift/finish.go", "t.Failures++; t.Failures", "t.Failures"},
	{bounded, "each worker has the whole budget", "shift/worker.go", "whole.From.Minus(others)", "whole.From"},
	{noPanic, "a task with no worker is sent back to it", "shift/finish.go", "t.Problem = problem; t.Attempt == nil", "t.Problem = problem; false"},
}

func TestMutationsAreCaught(t *testing.T) {
	if !*mutations {
		t.Skip("-mutations runs this")
	}
	t.Run("nights", func(t *testing.T) { catch(t, "^TestNights$", nightSlips) })
	t.Run("shifts", func(t *testing.T) { catch(t, "^TestShifts$", shiftSlips) })
}

func catch(t *testing.T, test string, slips []mutation) {
	const sample = "300"
	run := func(overlay ...string) (string, error) {
		args := append(append([]string{"test", "-count=1"}, overlay...), "-run", test, ".", "-nights", sample)
		output, err := exec.CommandContext(t.Context(), "go", args...).CombinedOutput()
		return string(output), err
	}
	if output, err := run(); err != nil {
		t.Fatalf("the policy fails as it is, so a catch would show nothing: %v\n%s", err, output)
	}
	for _, m := range slips {
		t.Run(string(m.rule), func(t *testing.T) {
			output, _ := run("-overlay", m.overlay(t))
			_, rest, caught := strings.Cut(output, verdict(m.rule))
			if !caught {
				t.Fatalf("not caught: %s\n%s", m.name, output)
			}
			howOften, _, _ := strings.Cut(rest, ",")
			t.Logf("%s: caught%s", m.name, howOften)
		})
	}
}

// overlay writes the broken source, and returns the file that puts it in the real one's place.
func (m mutation) overlay(t *testing.T) string {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	path, err := filepath.Abs(filepath.Join("../../../policy", m.file))
	check(err)
	source, err := os.ReadFile(path)
	check(err)
	if times := strings.Count(string(source), m.from); times != 1 {
		t.Fatalf("%s has %q %d times, want once", m.file, m.from, times)
	}
	dir := t.TempDir()
	broken, overlay := filepath.Join(dir, "broken.go"), filepath.Join(dir, "overlay.json")
	check(os.WriteFile(broken, []byte(strings.Replace(string(source), m.from, m.to, 1)), 0o600))
	text, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{path: broken}})
	check(err)
	check(os.WriteFile(overlay, text, 0o600))
	return overlay
}
