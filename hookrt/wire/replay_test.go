package wire_test

import (
	"cmp"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hookrt/wire"
	"github.com/hookmgr/hookmgr/policy/progress"
)

var transcripts = flag.String("transcripts", "", "a folder of real transcripts to replay through the rule for progress")

// TestReplay has no working tree to excuse a call. It takes a brake for false unless the agent was repeating at most three calls.
// go test ./hookrt/wire -run Replay -v -transcripts DIR
func TestReplay(t *testing.T) {
	if *transcripts == "" {
		t.Skip("replays only with -transcripts")
	}
	r := replay{t: t, seen: map[string]bool{}, count: map[string]int{}}
	err := filepath.WalkDir(*transcripts, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".jsonl" {
			return err
		}
		text, err := os.ReadFile(path)
		r.session(path, string(text))
		return err
	})
	if err != nil || r.count["calls"] == 0 {
		t.Fatalf("%d calls replayed: %v", r.count["calls"], err)
	}
	t.Logf("longest run with nothing new in a session never braked: %d; %v", r.longest, r.count)
}

type replay struct {
	t *testing.T
	// seen holds the calls counted so far, since a resumed session repeats its past.
	seen    map[string]bool
	count   map[string]int
	longest int
}

func (r *replay) session(path, text string) {
	var state progress.State
	var batch progress.Batch
	var request string
	var made []string
	longest, braked := 0, false
	flush := func() {
		if len(batch.Calls) == 0 {
			return
		}
		r.count["batches"]++
		if state.NeedsContent(batch) {
			r.count["questions to git"]++
		}
		if brake := state.Record(batch, 0); brake != progress.Leave {
			r.count[string(brake)]++
			braked = true
			last := slices.Compact(slices.Sorted(slices.Values(made[len(made)-progress.BrakeAfter:])))
			r.t.Logf("%s at %s: %s after %.100q", path, batch.At, brake, last)
			if len(last) > 3 {
				r.t.Errorf("that was a false %s", brake)
			}
			if brake == progress.Halt {
				state.EndAgent(batch.Agent)
			}
		}
		longest = max(longest, state.Agents[batch.Agent].Run.Calls)
		batch.Calls = nil
	}
	before, uses := r.count["calls"], map[string]gjson.Result{}
	for line := range strings.Lines(text) {
		if !gjson.Valid(line) {
			continue
		}
		record := gjson.Parse(line)
		content := record.Get("message.content")
		if id := record.Get("message.id").Str; id != "" && id != request {
			flush()
			request = id
		}
		if record.Get("type").Str == "user" && content.Type == gjson.String && !record.Get("isSidechain").Bool() && !record.Get("isCompactSummary").Bool() {
			flush()
			state.EndCycle(0)
		}
		for _, block := range content.Array() {
			if block.Get("type").Str == "tool_use" {
				uses[block.Get("id").Str] = block
			}
			id := block.Get("tool_use_id").Str
			use, known := uses[id]
			if !known || r.seen[id] || !block.Get("content").Exists() {
				continue
			}
			r.seen[id] = true
			call := wire.FinishedCall(gjson.Parse(fmt.Sprintf(`{"tool_name":%s,"tool_input":%s,"tool_response":%s}`,
				use.Get("name").Raw, use.Get("input").Raw, block.Get("content").Raw))).Outcome
			r.count["calls"]++
			made = append(made, use.Get("name").Str+" "+cmp.Or(use.Get("input.command").Str, use.Get("input").Raw))
			switch failed := block.Get("is_error").Bool(); {
			case failed && call.Failure != "":
				r.count["failures found"]++
			case failed:
				r.count["failures missed"]++
			case call.Failure != "":
				r.count["successes taken for failures"]++
				r.t.Logf("%s: no failure: %s", path, call.Failure)
			}
			batch = progress.Batch{Agent: record.Get("agentId").Str, Calls: append(batch.Calls, call), At: record.Get("timestamp").Time(), Every: 45 * time.Minute}
		}
	}
	flush()
	if r.count["calls"] > before {
		r.count["sessions"]++
	}
	if !braked {
		r.longest = max(r.longest, longest)
	}
}
