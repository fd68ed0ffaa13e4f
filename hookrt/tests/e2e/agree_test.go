package e2e

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

// wantTrigger compares the trigger in status, which may be off by 2k.
func (n *night) wantTrigger(want int) {
	n.t.Helper()
	if got, _ := strconv.Atoi(n.goalField("trigger_tokens")); got < want-2000 || got > want+2000 {
		n.t.Errorf("trigger_tokens is %d, want %d", got, want)
	}
}

func TestTriggerIsWhereTheClientCompacts(t *testing.T) {
	const window = "CLAUDE_CODE_AUTO_COMPACT_WINDOW="
	for name, c := range map[string]struct {
		typed, local string
		args, env    []string
		trigger      int
	}{
		"default":                       {trigger: 367_000},
		"command":                       {typed: "500k", trigger: 467_000},
		"another model's":               {local: `{"autoCompactWindow":300000,"modelSettings":{"claude-sonnet-5":{"autoCompactWindow":200000}}}`, trigger: 267_000},
		"this model's before the rest":  {local: `{"autoCompactWindow":200000,"modelSettings":{"opus":{"autoCompactWindow":300000}}}`, trigger: 267_000},
		"flag before setting":           {args: []string{"--autocompact", "500k"}, local: `{"autoCompactWindow":200000}`, trigger: 467_000},
		"flag in thousands":             {args: []string{"--autocompact=200"}, trigger: 167_000},
		"flag auto":                     {args: []string{"--autocompact", "auto"}, local: `{"autoCompactWindow":200000}`, trigger: 367_000},
		"variable with k, before flag":  {env: []string{window + "500k"}, args: []string{"--autocompact", "200k"}, trigger: 467_000},
		"setting with k, which is void": {local: `{"autoCompactWindow":"500k"}`, trigger: 367_000},
		"percentage":                    {env: []string{window + "300000", "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE=50"}, trigger: 140_000},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNight(t)
			if c.local != "" {
				n.WriteFile(filepath.Join(n.dir, ".claude", "settings.local.json"), c.local)
			}
			s := n.Open(n.dir, rig.Args(c.args...), rig.Env(c.env...))
			if c.typed != "" {
				s.Submit("/autocompact " + c.typed)
				s.WaitScreen("set to " + c.typed)
			}
			release, work := make(chan struct{}), rig.Bash(build)
			n.API.Script(rig.Steps(work, work.Using(c.trigger-3000).After(release), work.Using(c.trigger+1000), work))
			s.Submit("/manage keep the build green")
			n.API.WaitCount(2)
			n.wantTrigger(c.trigger)
			close(release)
			if n.API.WaitCount(3).Compacting || !n.API.WaitCount(4).Compacting {
				t.Errorf("the client does not compact at %d", c.trigger)
			}
		})
	}
}

func TestTriggerIsLearnedFromEarlierTranscripts(t *testing.T) {
	n := bareNight(t, rig.Mode("acceptEdits"), rig.Allow("Bash"))
	// No setting tells of a gateway that takes less than the model does.
	n.API.Script(rig.Steps(rig.Bash(build), rig.Bash(build), rig.Bash(build).Using(150_000),
		rig.Fail(400, "invalid_request_error", "prompt is too long: 150100 tokens > 150000 maximum"), rig.Say("Done.")))
	n.Print(n.dir, "an evening's work").Must()
	if !slices.ContainsFunc(n.API.Requests(), func(r rig.Request) bool { return r.Compacting }) {
		n.Fatalf("the earlier session was not compacted")
	}

	n.must("install")
	from := n.API.Script(rig.Steps(rig.Bash(build), rig.Say("Never sent.").After(make(chan struct{}))))
	n.manage("keep the build green")
	n.API.WaitCount(from + 2)
	n.wantTrigger(150_000)
}

func TestStartSaysThatAutoCompactionIsOff(t *testing.T) {
	for name, turnOff := range map[string]func(*night){
		"setting":              func(n *night) { n.SetSetting("autoCompactEnabled", false) },
		".claude.json":         func(n *night) { n.SetConfig("autoCompactEnabled", false) },
		"DISABLE_AUTO_COMPACT": func(n *night) { n.SetSetting("env.DISABLE_AUTO_COMPACT", "1") },
		"DISABLE_COMPACT":      func(n *night) { n.SetSetting("env.DISABLE_COMPACT", "true") },
		"on":                   func(n *night) { n.SetSetting("env.DISABLE_AUTO_COMPACT", "0") },
	} {
		t.Run(name, func(t *testing.T) {
			n := newNight(t)
			turnOff(n)
			n.waitListed(n.Open(n.dir).ID())
			if answer := n.must("manage", "shop", "keep the build green"); strings.Contains(answer, "compact") == (name == "on") {
				t.Errorf("the answer is:\n%s", answer)
			}
		})
	}
}

func TestDenialInAutoModeIsReported(t *testing.T) {
	// The client then asks a model for the verdict, and denies the call when the scripted answer is none.
	n := newNight(t, rig.Mode("auto"), rig.WorldEnv("CLAUDE_CODE_AUTO_MODE_SERVER=0"))
	log := n.LogHooks("PermissionDenied")
	n.API.Script(rig.Steps(rig.Bash("./deploy production"), rig.Say("BLOCKED: not allowed")))
	s := n.manage("ship the release")
	log.Wait("PermissionDenied", 1)
	n.settles(s, "blocked", 2)
	n.wantIn("the report's denials", gjson.Get(n.must("report", "--json"), "sessions.0.denials").Raw, "./deploy production")
}

func TestServerErrorTypedUnknownIsTransient(t *testing.T) {
	for kind, message := range map[string]string{"api_error": "Internal server error", "overloaded_error": "Overloaded"} {
		t.Run(kind, func(t *testing.T) {
			n := newNight(t, rig.WorldEnv("CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK=1"))
			log := n.LogHooks("StopFailure")
			n.API.Script(rig.Always(rig.FailInStream(kind, message)))
			s := n.manage("keep the build green")
			for tries := 1; tries <= 5; tries++ {
				if got := log.Wait("StopFailure", tries).Get("error").Str; got != "unknown" {
					t.Fatalf("the client types it %q", got)
				}
				n.settles(s, "retrying", tries)
				if due, _ := time.Parse(time.RFC3339, n.goalField("next_due")); due.Sub(n.Now()) > time.Minute {
					t.Fatalf("after %d tries the next is %s away, want a minute", tries, due.Sub(n.Now()))
				}
				n.Skip(time.Minute)
				n.tick()
			}
		})
	}
}

func TestSleepIsNeitherWorkNorAHang(t *testing.T) {
	n := newNight(t)
	n.API.Script(rig.Always(rig.Bash("tail -f /dev/null")))
	n.manage("keep the build green").WaitTranscript(`"type":"tool_use"`)
	n.tick()
	n.Suspend(3 * time.Hour)
	n.staysQuiet("during a tool call")
	if alerts := n.alerts("hangs"); len(alerts) > 0 {
		t.Errorf("after the sleep: %q", alerts)
	}
	if working := gjson.Get(n.must("report", "--json"), "sessions.0.seconds.working"); !working.Exists() || working.Int() > 300 {
		t.Errorf("the report has %s seconds of work", working)
	}
	for range 46 {
		n.Skip(time.Minute)
		n.tick()
	}
	n.waitAlert("hangs")
}
