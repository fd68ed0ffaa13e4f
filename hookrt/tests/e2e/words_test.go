package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig/puppet"
)

func TestWordsThatStartAGoal(t *testing.T) {
	for _, c := range []struct {
		words, objective string
		end              time.Duration
		settings         []string
	}{
		{"fix lint for 8h", "fix lint", 8 * time.Hour, nil},
		{"fix lint for two hours", "fix lint", 2 * time.Hour, nil},
		{"fix lint, for 2 days", "fix lint", 48 * time.Hour, nil},
		{"set: keep logs for 30 days", "keep logs for 30 days", 0, nil},
		{"set thanks", "thanks", 0, nil},
		{"lights off", "lights off", 0, nil},
		{"fix the tests until 08:00. Do not push", "fix the tests. Do not push", 10 * time.Hour, nil},
		{"until 8am make the build green", "make the build green", 10 * time.Hour, nil},
		{"fix lint until 07:00, budget 200 cycles, permissions deny", "fix lint", 9 * time.Hour, []string{"200 cycles", "denied"}},
	} {
		t.Run(c.words, func(t *testing.T) {
			d := newDesk(t)
			typed(d.s, c.words)
			d.wantObjective(d.s, c.objective)
			d.wantEnd(d.s, c.end)
			d.wantIn("the settings", d.goal(d.s).Get("settings").Raw, c.settings...)
		})
	}
}

func TestWordsThatStartNothing(t *testing.T) {
	for words, hint := range map[string]string{
		"report":                          "hookmgr report",
		"log -f":                          "hookmgr log",
		"doctor":                          "hookmgr doctor",
		"thanks":                          "set",
		"done":                            "set",
		"keep logs for 30 days":           "keep logs, for 30 days",
		"cache the results for 5 minutes": "set: cache the results for 5 minutes",
		"fix lint until 8am, budget 200":  "cycles",
	} {
		t.Run(words, func(t *testing.T) {
			d := newDesk(t)
			answer := d.s.Type("manage", words)
			d.wantObjective(d.s, "")
			d.wantIn("the answer", shown(answer), hint)
			d.wantIn("the hook's decision", answer, `"block"`)
		})
	}
}

func TestWordsJustAfterAnEndStartNothing(t *testing.T) {
	for name, end := range map[string]func(desk){
		"off":   func(d desk) { typed(d.s, "off") },
		"until": func(d desk) { d.Skip(time.Hour); d.s.Work(); d.s.Hook("Stop", `{}`).Must() },
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			startGoal(d.s, "fix lint for 1h")
			end(d)
			d.wantObjective(d.s, "")
			typed(d.s, "that went well")
			d.wantObjective(d.s, "")
			typed(d.s, "set: fix the docs")
			d.wantObjective(d.s, "fix the docs")
		})
	}
}

func TestWordsUnderAGoal(t *testing.T) {
	const earlier = "bump the version"
	for _, c := range []struct {
		words, objective          string
		answer, heard, neverHeard []string
	}{
		{"set the log level to debug", "fix lint", []string{"set: ", "also"}, []string{earlier}, []string{"log level"}},
		{"also set the log level to debug", "fix lint", nil, []string{earlier, "set the log level to debug"}, nil},
		{"also completion zsh", "fix lint", nil, []string{earlier, "completion zsh"}, nil},
		{"set: the docs build", "the docs build", nil, []string{"the docs build"}, []string{earlier}},
	} {
		t.Run(c.words, func(t *testing.T) {
			d := newDesk(t)
			startGoal(d.s, "fix lint")
			d.must("manage", "shop", earlier)
			answer := d.s.Type("manage", c.words)
			d.wantObjective(d.s, c.objective)
			d.wantIn("the answer", shown(answer), c.answer...)
			heard := said(answer) + saidNext(d.s)
			d.wantIn("what the model gets", heard, c.heard...)
			d.wantNotIn("what the model gets", heard, c.neverHeard...)
		})
	}
}

func TestWordsForAClosingGoalAreRefused(t *testing.T) {
	for _, c := range []struct{ limit, words, lifts string }{
		{"for 5m", "set fix the docs", "until"},
		{"budget 1 cycle", "set fix the docs", "budget"},
		{"for 5m", "add fix the docs", "until"},
	} {
		t.Run(c.limit+", "+c.words, func(t *testing.T) {
			d := newDesk(t)
			startGoal(d.s, "fix lint")
			d.must("manage", "shop", c.limit)
			d.Skip(5 * time.Minute)
			d.wantIn("what the model gets", said(d.s.Hook("Stop", `{}`).Must()), "last handover")

			if got := d.Hookmgr(d.dir, "manage", "shop", c.words); got.Code == 0 || !strings.Contains(got.Stderr, c.lifts) {
				t.Errorf("want a refusal that names %s: %s", c.lifts, got)
			}
			d.wantObjective(d.s, "fix lint")

			d.must("manage", "shop", "for 2h")
			d.must("manage", "shop", "budget off")
			d.must("manage", "shop", "set fix the docs")
			d.s.Work()
			d.s.Hook("Stop", `{}`).Must()
			d.wantObjective(d.s, "fix the docs")
		})
	}
}

func TestUndoTakesOffBack(t *testing.T) {
	const instruction = "bump the version"
	inSession := func(d desk, words string) string { return said(d.s.Type("manage", words)) }
	inShell := func(d desk, words string) string { d.must("manage", "shop", words); return "" }
	for name, command := range map[string]func(desk, string) string{"typed": inSession, "from a shell": inShell} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			typed(d.s, "budget 200 cycles")
			typed(d.s, "permissions deny")
			startGoal(d.s, "fix lint until 08:00")
			d.must("manage", "shop", instruction)
			command(d, "off")
			if got := d.HookmgrCmd(d.dir, "manage", "shop", "undo").Env(d.s.Env()...).Run(); got.Code == 0 {
				t.Errorf("an agent's undo: %s", got)
			}
			d.wantObjective(d.s, "")

			heard := command(d, "undo") + saidNext(d.s)
			d.wantObjective(d.s, "fix lint")
			d.wantEnd(d.s, 10*time.Hour)
			d.wantIn("the settings", d.goal(d.s).Get("settings").Raw, "200 cycles", "denied")
			d.wantIn("what the model gets", heard, "fix lint", instruction)
		})
	}
}

func TestUndoTakesOffBackOnACrashedSession(t *testing.T) {
	d := newDesk(t)
	startGoal(d.s, "fix lint")
	d.s.Client.Kill()
	d.must("manage", "shop", "off")
	d.must("manage", "shop", "undo")
	d.wantObjective(d.s, "fix lint")
}

func TestAddressThatIsExactNeverMeansALongerName(t *testing.T) {
	d := newDesk(t)
	d.session("api")
	gateway := d.session("api-gateway")
	startGoal(gateway, "fix the routes")
	if got := d.Hookmgr(d.dir, "manage", "api", "off"); got.Code == 0 {
		t.Errorf("api has no goal to end: %s", got)
	}
	d.wantObjective(gateway, "fix the routes")
}

func TestAddressMeansTheLiveSession(t *testing.T) {
	for _, words := range []string{"budget 77 cycles", "until 08:00"} {
		t.Run(words, func(t *testing.T) {
			d := newDesk(t)
			startGoal(d.s, "fix lint")
			d.s.Client.Kill()
			// The client names a session after its folder, with a suffix.
			live := puppet.New(d.World, d.dir)
			live.Hook("SessionStart", `{"source":"startup","session_title":"shop-4e"}`).Must()
			d.Hookmgr(d.dir, "manage", "shop", words)
			d.wantEnd(d.s, 0)
			d.wantNotIn("the crashed session's settings", d.goal(d.s).Get("settings").Raw, "77")

			typed(live, "fix the docs")
			d.must("manage", "shop", words)
			if goal := d.goal(live); !strings.Contains(goal.Get("settings").Raw, "77") && goal.Get("until").Str == "" {
				t.Errorf("the live session is unchanged: %s", goal.Raw)
			}
		})
	}
}

func TestAddressInATypedCommandSteersThatSession(t *testing.T) {
	d := newDesk(t)
	billing := d.session("billing")
	startGoal(billing, "fix the invoices")

	nested := puppet.New(d.World, d.Project("nested"))
	nested.Client = d.Command(nested.Dir, "sleep", "86400").Env(d.s.Env()...).Start()
	nested.Hook("SessionStart", `{"source":"startup"}`).Must()
	d.wantIn("the answer in a client that an agent started", typed(nested, "billing off"), "operator")
	d.wantObjective(nested, "")
	d.wantObjective(billing, "fix the invoices")

	d.wantIn("the answer", typed(d.s, "billing until 08:00"), "billing")
	d.wantEnd(billing, 10*time.Hour)
	d.wantObjective(d.s, "")

	startGoal(d.s, "set: fix lint")
	typed(d.s, "billing off")
	d.wantObjective(billing, "")
	d.wantObjective(d.s, "fix lint")
}

func TestTutorialsGoalGoesOnOnceTheTestsPass(t *testing.T) {
	d := newDesk(t)
	d.StandIn("go", "#!/bin/sh\necho ok\n")
	page, err := os.ReadFile(checkout(t, "docs", "overnight.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range regexp.MustCompile(`(?m)^/manage (.*)`).FindAllStringSubmatch(string(page), -1) {
		startGoal(d.s, line[1])
	}
	d.s.Hook("Stop", `{}`).Must()
	if goal := d.goal(d.s); !goal.Exists() || goal.Get("state").Str == "ended" {
		t.Errorf("the coverage is still to be raised, and the goal is %s", goal.Raw)
	}
}
