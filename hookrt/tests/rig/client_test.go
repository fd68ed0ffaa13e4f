package rig_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

func TestPrintWithToolsAndASubagent(t *testing.T) {
	w := rig.New(t, rig.Mode("acceptEdits"))
	dir := w.Project("shop")
	notes := filepath.Join(dir, "notes.md")
	w.API.Script(rig.Steps(rig.Write(notes, "apples\n"), rig.Agent("count the pears"), rig.Say("Written.")))

	contains(t, "the output", w.Print(dir, "take notes").Must(), "Written.")
	equal(t, "the file", w.ReadFile(notes), "apples\n")
	sub := w.API.WaitFor(0, "a subagent", func(r rig.Request) bool { return r.Subagent != "" })
	contains(t, "the subagent's request", sub.New(), "count the pears")

	since := w.API.Script(rig.Always(rig.Overloaded()))
	equal(t, "the exit code", w.Print(dir, "go on").Run().Code, 1)
	equal(t, "the tries", w.API.Count()-since, 1)
}

func TestUsageLimit(t *testing.T) {
	w := rig.New(t, rig.Subscription())
	hooks := w.LogHooks("StopFailure")
	resets := time.Now().Add(2 * time.Hour)
	w.API.Script(rig.Always(rig.UsageLimit(resets)))
	s := w.Open(w.Project("shop"))

	s.Submit("begin")
	failure := hooks.Wait("StopFailure", 1)
	equal(t, "the error", failure.Get("error").Str, "rate_limit")
	contains(t, "the message", failure.Get("last_assistant_message").Str, "resets")
	if rig.ClientVersion() == rig.PinnedClient {
		s.WaitTranscript(fmt.Sprintf(`"resetsAt":%d`, resets.Unix()))
	}
}

func TestAutoCompaction(t *testing.T) {
	w := rig.New(t, rig.Allow("Bash"))
	hooks := w.LogHooks("PostCompact")
	w.API.Script(rig.Steps(rig.Bash("true"), rig.Bash("true").Using(90_000), rig.Say("Went on.")))
	s := w.Open(w.Project("shop"), rig.CompactWindow(100_000))

	s.Submit("begin")
	equal(t, "the trigger", hooks.Wait("PostCompact", 1).Get("trigger").Str, "auto")
	s.WaitScreen("Went on.")
	for _, r := range w.API.Requests() {
		equal(t, fmt.Sprintf("request %d is compacting", r.Index), r.Compacting, r.Index == 2)
	}
}

func TestLongLoopStaysSmall(t *testing.T) {
	const requests = 200
	w := rig.New(t)
	dir := w.Project("shop")
	padding := strings.Repeat("word ", 400)
	w.API.Script(func(r rig.Request) rig.Reply {
		if r.Index == requests-1 {
			return rig.Say("Done.")
		}
		reply := rig.Read(filepath.Join(dir, fmt.Sprint("absent-", r.Index)))
		reply.Text = fmt.Sprint("step ", r.Index, " ", padding)
		return reply
	})
	before := liveHeap()
	w.Print(dir, "loop").Must()

	equal(t, "the requests", w.API.Count(), requests)
	contains(t, "an early request", w.API.Requests()[1].All(), "step 0 word")
	// The conversations add up to 40 MB.
	if grown := liveHeap() - before; grown > 5<<20 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
