package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

const (
	// soakTool is how long each tool call takes. A longer gap between two requests counts as idle.
	soakTool = 4 * time.Second
	// soakPatience is a tick's interval and a half: the longest that work may stand once its fault is over.
	soakPatience = 90 * time.Second
)

// soaked is one of the soak's sessions, with an API of its own.
type soaked struct {
	name    string
	api     *rig.API
	session *rig.Session

	mu    sync.Mutex
	agent *scribe
	// failure answers every request until healed, and next answers one.
	failure rig.Reply
	healed  time.Time
	next    *rig.Reply
	// worked is the last request that got a real answer.
	worked                time.Time
	idle, forced, longest time.Duration
}

func (s *soaked) play(r rig.Request) rig.Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.At.Before(s.healed) {
		return s.failure
	}
	if gap := r.At.Sub(s.worked); !s.worked.IsZero() && gap > soakTool+time.Second {
		forced := min(max(s.healed.Sub(s.worked)-soakTool, 0), gap-soakTool)
		s.idle, s.forced, s.longest = s.idle+gap-soakTool, s.forced+forced, max(s.longest, gap-soakTool-forced)
	}
	s.worked = r.At
	if reply := s.next; reply != nil && !r.Compacting {
		s.next = nil
		return reply.Using(s.agent.tokens)
	}
	reply := s.agent.play(r)
	if len(reply.Tools) > 0 && reply.Tools[0].Name == "Bash" {
		return rig.Bash(fmt.Sprintf("echo step %d >> work.log && sleep %.0f", r.Index, soakTool.Seconds())).Using(reply.Tokens)
	}
	return reply
}

func (s *soaked) fail(with rig.Reply, until time.Time, next *rig.Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next = next; next == nil {
		s.failure, s.healed = with, until
	}
}

func (s *soaked) workedSince(t time.Time) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.worked.After(t) && s.worked.After(s.healed)
}

func (s *soaked) open(n *night, opts ...rig.ClientOption) {
	s.session = n.Open(filepath.Join(n.Home, s.name), append(opts, rig.Via(s.api), rig.CompactWindow(200_000))...)
}

// inject gives a session the kth kind of fault, and names it.
func (s *soaked) inject(n *night, k int) string {
	switch k % 8 {
	case 0:
		s.fail(rig.Overloaded(), time.Now().Add(70*time.Second), nil)
		return "an outage of 70 s"
	case 1:
		reset := time.Now().Add(time.Minute).Truncate(time.Second)
		s.fail(rig.UsageLimit(reset), reset, nil)
		return "a usage limit of 60 s"
	case 2:
		id := s.session.ID()
		s.session.Kill()
		s.open(n, rig.Resume(id))
		return "kill -9 and resume"
	case 3:
		s.session.Submit("/clear")
		return "/clear"
	case 4:
		s.fail(rig.Reply{}, time.Time{}, new(question()))
		return "a question"
	case 5:
		n.WriteFile(filepath.Join(n.StateDir(), "sessions", s.session.ID()+".json"), "{ damaged")
		return "a damaged state file"
	case 6:
		s.fail(rig.Reply{}, time.Time{}, new(rig.Overloaded()))
		return "one 529"
	}
	n.must("send", s.name, "note the time")
	return "a message"
}

func TestSoak(t *testing.T) {
	length, err := time.ParseDuration(optIn(t, "HOOKMGR_TEST_SOAK", "a length such as 30m, as root with Debian's cron"))
	if err != nil {
		t.Fatal(err)
	}
	n := plainNight(t, rig.Subscription())
	n.must("install", "--user")
	n.loginInSettings(n.SetSetting)
	n.startCron()
	var all []*soaked
	for _, name := range []string{"api", "web"} {
		s := &soaked{name: name, agent: newScribe(1500, 2)}
		n.Project(name)
		s.api = n.NewAPI(s.play)
		all = append(all, s)
	}
	for _, s := range all {
		s.open(n)
		s.session.Submit("/manage keep the build green")
	}
	crew := startSoakedShift(n)

	start, random, faults := time.Now(), rand.New(rand.NewPCG(1, 2)), map[string]int{}
	size := func() string { return strings.Fields(n.Command(n.Home, "du", "-sk", n.StateDir()).Must())[0] + " KiB" }
	t.Logf("the state folder starts at %s", size())
	last := map[*soaked]time.Time{}
	for k, pace := 0, time.Tick(30*time.Second); time.Since(start) < length; k++ {
		if <-pace; k%5 == 4 {
			faults[crew.inject(k/5)]++
		}
		// A session gets its next fault once it is back at work.
		if s := all[random.IntN(len(all))]; s.workedSince(last[s].Add(2 * soakTool)) {
			faults[s.inject(n, k)]++
			last[s] = time.Now()
		}
	}

	n.Patience = 3 * time.Minute
	end := time.Now()
	for _, s := range all {
		n.Eventually(s.name+" to be at work", func() bool { return s.workedSince(end) })
	}
	elapsed := time.Since(start)
	crew.finish()
	for _, s := range all {
		s.mu.Lock()
		t.Logf("%s: %d requests, %d compactions, idle %.1f%%, of which the API was down for %.1f%%; longest wait after a fault %s", s.name, s.api.Count(),
			len(asksPerCompaction(s.api.Requests())), 100*s.idle.Seconds()/elapsed.Seconds(), 100*s.forced.Seconds()/elapsed.Seconds(), s.longest.Round(time.Second))
		if s.longest > soakPatience {
			t.Errorf("%s stood for %s after its fault was over", s.name, s.longest)
		}
		s.mu.Unlock()
	}
	logged, _ := os.ReadFile(filepath.Join(n.StateDir(), "journal", "faults.jsonl"))
	t.Logf("%s, with faults %v; the state folder ends at %s; hookmgr's own faults: %q", elapsed.Round(time.Second), faults, size(), logged)
	if views := n.views(); len(views) != len(all) {
		t.Errorf("status has %d goals, want %d", len(views), len(all))
	}
}
