package e2e

import (
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

// meteredNight has hookmgr's status line, around one of the user's that keeps its input.
func meteredNight(t *testing.T, opts ...rig.Option) *night {
	t.Helper()
	n := newNight(t, opts...)
	n.SetSetting("statusLine", map[string]string{"type": "command", "command": `input=$(cat); printf '%s\n' "$input" >> ~/readings`})
	n.must("install", "--statusline")
	return n
}

// billed adds up what the clients have told the user's status line. A total falls back after a crash.
func (n *night) billed() (usd float64) {
	totals := map[string]float64{}
	for line := range strings.Lines(n.ReadFile(filepath.Join(n.Home, "readings"))) {
		if total := gjson.Get(line, "cost.total_cost_usd"); strings.HasSuffix(line, "\n") && total.Exists() {
			session := gjson.Get(line, "session_id").Str
			usd += max(0, total.Float()-totals[session])
			totals[session] = total.Float()
		}
	}
	return usd
}

// waitCost waits until more than floor has been billed and status agrees, and returns the sum.
func (n *night) waitCost(floor float64) (billed float64) {
	n.t.Helper()
	n.Eventually("a new reading", func() bool { return n.billed() > floor })
	var cost float64
	if !rig.Poll(10*time.Second, func() bool {
		billed = n.billed()
		cost, _ = strconv.ParseFloat(n.goalField("cost_usd"), 64)
		return math.Abs(cost-billed) < 0.006
	}) {
		n.Fatalf("cost_usd is %q, want %.4f", n.goalField("cost_usd"), billed)
	}
	return billed
}

// manageUnder sets a limit in a new session, and then starts the goal.
func (n *night) manageUnder(limit, goal string, opts ...rig.ClientOption) *rig.Session {
	n.t.Helper()
	s := n.Open(n.dir, opts...)
	n.waitListed(s.ID())
	n.Eventually("the status line to run", func() bool { return exists(filepath.Join(n.Home, "readings")) })
	n.must("manage", "shop", limit)
	s.Submit("/manage " + goal)
	n.API.WaitCount(1)
	n.wantIn("the settings", n.goalField("settings"), strings.Fields(limit)[1])
	return s
}

// paced leaves the client the pause in which it runs the status line.
const paced = "sleep 0.5; " + build

func TestLimitIsRefusedWithoutTheStatusLine(t *testing.T) {
	n := newNight(t)
	n.API.Script(rig.Always(rig.Say("BLOCKED: no key")))
	n.settles(n.manage("keep the build green"), "blocked", 1)
	for words, hint := range map[string]string{"budget $20": "--statusline", "reserve 30%": "--statusline", "budget 0": "usd"} {
		if got := n.Hookmgr(n.dir, "manage", "shop", words); got.Code != 1 || !strings.Contains(got.Stderr, hint) {
			t.Errorf("%s: want a refusal with %q, got %s", words, hint, got)
		}
	}
	for _, field := range []string{"cost_usd", "quota"} {
		if got := gjson.Get(n.must("status", "--json"), "0."+field).Raw; got != "null" {
			t.Errorf("%s is %q, want null", field, got)
		}
	}
}

func TestLimitIsRefusedWhereTheClientGivesNoReading(t *testing.T) {
	for words, start := range map[string]func(*night){
		// Print mode runs no status line.
		"budget $20": func(n *night) {
			n.API.Script(rig.Always(rig.Say("Never sent.").After(make(chan struct{}))))
			n.Print(n.dir, "/manage keep the build green").Start()
			n.API.WaitCount(1)
		},
		// An API key has no quota.
		"reserve 30%": func(n *night) {
			n.API.Script(rig.Always(rig.Say("BLOCKED: no key")))
			n.manage("keep the build green")
			n.waitCost(0)
		},
	} {
		t.Run(strings.Fields(words)[0], func(t *testing.T) {
			n := meteredNight(t)
			start(n)
			if got := n.Hookmgr(n.dir, "manage", "shop", words); got.Code != 1 {
				t.Errorf("want a refusal, got %s", got)
			}
		})
	}
}

func TestDollarBudgetHasThreeSpellings(t *testing.T) {
	n := meteredNight(t)
	n.API.Script(rig.Always(rig.Say("BLOCKED: no key")))
	n.manage("keep the build green")
	n.waitCost(0)
	for amount, want := range map[string]string{"$20": "$20", "21usd": "$21", "22 dollars": "$22"} {
		n.must("manage", "shop", "budget "+amount)
		n.wantIn("the settings", n.goalField("settings"), want)
	}
}

func TestDollarBudgetEndsTheGoalWithAHandover(t *testing.T) {
	for name, work := range map[string]rig.Script{
		"in cycles":      rig.Work(paced, "Edited."),
		"in one turn":    rig.Always(rig.Bash(paced)),
		"with no pauses": rig.Always(rig.Bash(build)),
		"in a subagent":  inSubagent(rig.Always(rig.Bash("sleep 1; " + build))),
	} {
		t.Run(name, func(t *testing.T) {
			n := meteredNight(t)
			closing, writer := false, newScribe(0, 0)
			// Each request costs the same: a little over 20 cents.
			n.API.Script(func(r rig.Request) rig.Reply {
				if closing = closing || r.Subagent == "" && r.Has(lastAsked); closing && r.Subagent == "" {
					return writer.next(r).Using(300_000)
				}
				return work(r).Using(300_000)
			})
			s := n.manageUnder("budget $2", "keep the build green")
			n.settles(s, "ended", 14)
			n.staysQuiet("after the budget")
			billed := n.waitCost(0)
			if price := billed / float64(n.API.Count()); billed < 2-4*price || billed > 2+2*price {
				t.Errorf("$%.2f was spent in %d requests, want $2 and at most two requests more", billed, n.API.Count())
			}
			n.wantIn("the last handover", n.ReadFile(n.goalField("last_handover.path")), "flux capacitor")
		})
	}
}

func TestCostRunsOnThroughClearResumeAndCrash(t *testing.T) {
	n := meteredNight(t)
	n.API.Script(rig.Always(rig.Say("BLOCKED: no key").Using(100_000)))
	s := n.manage("keep the build green")
	billed := n.waitCost(0)
	for _, change := range []func(){
		func() { s.Submit("/clear") },
		func() { s.Exit(); s = n.Open(n.dir, rig.Resume(s.ID())) },
		func() { id := s.ID(); s.Kill(); s = n.Open(n.dir, rig.Resume(id)) },
	} {
		change()
		s.Submit("go on")
		billed = n.waitCost(billed)
		n.settles(s, "blocked", 12)
	}
}

func TestCostRunsOnThroughARollover(t *testing.T) {
	n := meteredNight(t, rig.WorldEnv(smallWindow))
	n.rollOver(n.Open(n.dir).ID())
	billed := n.billed()
	n.API.Script(rig.Always(rig.Say("BLOCKED: no key").Using(30_000)))
	n.waitGoalField("state", "blocked")
	n.waitCost(billed)
}

func TestReserveLeavesTheOperatorTheirShare(t *testing.T) {
	const resetsIn = 3 * time.Hour
	for name, c := range map[string]struct {
		window string
		used   int
		length string
		waits  bool
	}{
		"the week at 69":                     {"7d", 69, "8h", false},
		"the week at 70":                     {"7d", 70, "8h", true},
		"five hours that outlast the goal":   {"5h", 70, "2h", true},
		"five hours that end before it does": {"5h", 70, "8h", false},
	} {
		t.Run(name, func(t *testing.T) {
			n := meteredNight(t, rig.Subscription())
			reset := time.Now().Add(resetsIn).Truncate(time.Second)
			work := func(reset time.Time) rig.Reply { return rig.Bash(paced).Quota("5h", 10, reset).Quota("7d", 10, reset) }
			n.API.Script(rig.Steps(work(reset), work(reset).Quota(c.window, c.used, reset)))
			s := n.manageUnder("reserve 30%", "keep the build green for "+c.length)
			if !c.waits {
				n.keepsWorking(7)
				return
			}
			n.settles(s, "limited", 4)
			if c.window == "7d" {
				n.API.Script(rig.Always(work(reset.Add(7 * 24 * time.Hour))))
				n.triesAfter(reset.Sub(n.Now()) + 30*time.Second)
				n.keepsWorking(4)
			}
		})
	}
}

func TestGoalIsHeldWhenReadingsStop(t *testing.T) {
	n := meteredNight(t)
	local := filepath.Join(n.dir, ".claude", "settings.local.json")
	ours := gjson.Get(n.ReadFile(local), "statusLine.command").Str
	line := fmt.Sprintf(`{"statusLine":{"type":"command","refreshInterval":1,"command":%q}}`, "test -e ~/broken && exit; "+ours)
	n.API.Script(rig.Work(paced, "Edited."))
	s := n.manageUnder("budget $20", "keep the build green", rig.Args("--settings", line))
	n.Eventually("a cost", func() bool { return n.billed() > 0 })
	n.WriteFile(filepath.Join(n.Home, "broken"), "")

	// Each request takes a minute.
	seen := n.API.Count()
	n.within(seen+14, "the state blocked", func() bool {
		if count := n.API.Count(); count > seen {
			seen = count
			n.Skip(time.Minute)
			n.tick()
		}
		return s.Status() == "idle" && n.goalField("state") == "blocked"
	})
	n.waitAlert("status line")
	n.staysQuiet("with no readings")
}

func TestCostAndQuotaAreShown(t *testing.T) {
	n := meteredNight(t, rig.Subscription())
	soon, later := time.Now().Add(time.Hour), time.Now().Add(72*time.Hour)
	// The client forgets the quota at any answer without it, such as that to its request for a title.
	metered := func(r rig.Reply) rig.Reply { return r.Using(100_000).Quota("5h", 23, soon).Quota("7d", 41, later) }
	n.API.Script(rig.Steps(metered(rig.Bash(paced)), metered(rig.Say("BLOCKED: no key"))))
	s := n.manage("keep the build green")
	n.waitGoalField("quota.seven_day.used_percent", "41")
	cost := fmt.Sprintf("$%.2f", n.waitCost(0.05))
	quota := gjson.Parse(n.goalField("quota"))
	for window, want := range map[string][2]int64{"five_hour": {23, soon.Unix()}, "seven_day": {41, later.Unix()}} {
		if got := quota.Get(window); got.Get("used_percent").Int() != want[0] || got.Get("resets_at").Time().Unix() != want[1] {
			t.Errorf("%s is %s, want %v", window, got, want)
		}
	}
	n.wantIn("status", n.must("status", "shop"), cost, "23%", "41%")
	n.wantIn("the report", n.must("report"), cost, "41%")
	s.WaitScreen(cost)
	s.WaitScreen("41%")
}
