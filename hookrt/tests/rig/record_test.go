package rig_test

import (
	"flag"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

var update = flag.Bool("update", false, "record testdata/payloads and testdata/transcripts from the client")

// TestRecord writes the fixtures: go test ./hookrt/tests/rig -run Record -update
func TestRecord(t *testing.T) {
	if !*update {
		t.Skip("records only with -update")
	}
	if rig.ClientVersion() != rig.PinnedClient {
		t.Fatalf("fixtures come from the pinned client, %s", rig.PinnedClient)
	}
	t.Run("turn", recordTurn)
	t.Run("esc", recordEsc)
	t.Run("queued command", recordQueuedCommand)
	t.Run("usage limit", recordUsageLimit)
	t.Run("compaction", recordCompaction)
	t.Run("overload", recordOverload)
	t.Run("dialog", recordDialog)
	t.Run("background work", recordBackgroundWork)
	t.Run("files", recordFiles)
}

func recordTurn(t *testing.T) {
	r := newRecording(t, rig.Allow("Bash"), rig.IdleAfter(time.Second))
	s := r.begin(rig.Steps(rig.Bash("echo 3 passed").Using(20_000), rig.Say("All tests pass.").Using(21_000)))
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolBatch", "Stop", "Notification"} {
		r.payload(event, event)
	}
	r.transcript(s, "turn", `"turn_duration"`)
	s.Exit()
	r.payload("SessionEnd", "SessionEnd")
}

func recordEsc(t *testing.T) {
	r := newRecording(t, rig.Allow("Bash"))
	s := r.begin(rig.Always(rig.Bash("echo yes >started; sleep 600")))
	r.Eventually("the tool to start", func() bool { return r.ReadFile(filepath.Join(s.Dir, "started")) != "" })
	s.Esc()
	r.transcript(s, "esc", "[Request interrupted by user")
}

func recordQueuedCommand(t *testing.T) {
	r := newRecording(t, rig.Allow("Bash"))
	addCommand(r.World, "manage")
	r.AddHook("UserPromptExpansion", `echo '{"decision":"block","reason":"The goal has ended."}'`)
	release := make(chan struct{})
	s := r.begin(rig.Steps(rig.Bash("echo 3 passed"), rig.Say("All tests pass.").After(release)))
	r.API.WaitCount(2)
	s.Submit("/manage off")
	s.WaitTranscript(`"enqueue"`)
	close(release)
	r.payload("UserPromptExpansion", "UserPromptExpansion")
	r.transcript(s, "queued-command", "The goal has ended.")
}

func recordUsageLimit(t *testing.T) {
	r := newRecording(t, rig.Allow("Bash"), rig.Subscription())
	resets := time.Now().Add(3 * time.Hour).Truncate(time.Hour)
	s := r.begin(rig.Steps(rig.Bash("echo 3 passed"), rig.UsageLimit(resets)))
	r.payload("StopFailure", "StopFailure-usage-limit")
	r.transcript(s, "usage-limit", `"quotaLimits"`)
}

func recordCompaction(t *testing.T) {
	r := newRecording(t, rig.Allow("Bash"))
	s := r.begin(rig.Steps(
		rig.Bash("echo 1 passed").Using(40_000),
		rig.Bash("echo 3 passed").Using(90_000),
		rig.Say("All tests pass.").Using(21_000),
	), rig.CompactWindow(100_000))
	r.payload("PreCompact", "PreCompact")
	r.payload("PostCompact", "PostCompact")
	r.savePayload("SessionStart-compact", r.hooks.Wait("SessionStart", 2))
	r.transcript(s, "auto-compaction", `"turn_duration"`)
}

func recordOverload(t *testing.T) {
	r := newRecording(t)
	r.begin(rig.Always(rig.Overloaded()))
	r.payload("StopFailure", "StopFailure-529")
}

func recordDialog(t *testing.T) {
	r := newRecording(t)
	r.begin(rig.Always(rig.Bash("make test")))
	r.payload("PermissionRequest", "PermissionRequest")
	r.payload("Notification", "Notification-permission")
}

func recordBackgroundWork(t *testing.T) {
	r := newRecording(t, rig.Allow("Bash"))
	s := r.begin(rig.Steps(rig.BackgroundBash("sleep 600"), rig.Say("The tests are running.")))
	r.payload("Stop", "Stop-background-task")
	r.API.Script(rig.Steps(rig.Agent("Count the tests."), rig.Say("A subagent is counting.")))
	s.Submit("count them meanwhile")
	r.payload("SubagentStart", "SubagentStart")
	r.payload("SubagentStop", "SubagentStop")
}

func recordFiles(t *testing.T) {
	r := newRecording(t, rig.Allow("Bash"))
	bell := filepath.Join(r.Home, "bell")
	r.WriteFile(bell, "")
	for _, event := range []string{"SessionStart", "CwdChanged"} {
		r.AddHook(event, `echo '{"hookSpecificOutput":{"hookEventName":"`+event+`","watchPaths":["`+bell+`"]}}'`)
	}
	r.begin(rig.Work("mkdir web && cd web", "Moved."))
	r.payload("CwdChanged", "CwdChanged")

	// Nothing tells when the watch is in place, so the ring repeats, at a pace that the client notices.
	for ring := range 10 {
		r.WriteFile(bell, strconv.Itoa(ring))
		if rig.Poll(2*time.Second, func() bool { return len(r.hooks.Payloads("FileChanged")) > 0 }) {
			break
		}
	}
	r.payload("FileChanged", "FileChanged")
}
