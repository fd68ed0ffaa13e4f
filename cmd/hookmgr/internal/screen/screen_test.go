package screen

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/clipperhouse/displaywidth"
	"pgregory.net/rapid"

	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/hookrt/tests/sample"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/install"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/config"
	"github.com/hookmgr/hookmgr/policy/handover"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/turn"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func in(minutes int) *time.Time {
	return new(sample.Morning().Add(time.Duration(minutes) * time.Minute))
}

func views(text string) []wording.View {
	trigger := new(int64(167_000))
	return []wording.View{
		{
			SessionID: "e52f08ad-91b7", Name: "storefront", State: policy.Blocked, Since: *in(-44), Objective: "Work the open issues labelled accessibility",
			Reason: "waiting on permission for Bash: npm publish", Attention: []string{"still waiting for you, after 30m, on permission for Bash: npm publish"},
			ContextTokens: new(int64(127_000)), TriggerTokens: trigger, Until: in(56),
		},
		{
			SessionID: "7c1e94b2-5d0a", Name: "billing-api", State: policy.Working, Since: *in(-125), Cycles: 126, Tokens: 3_400_000, Pending: 1,
			Objective:     "Move invoices to the new ledger schema, keep the test suite green, and describe the cut-over",
			ContextTokens: new(int64(142_000)), TriggerTokens: trigger, FillRate: new(int64(1000)), CompactsAt: in(25), Until: in(3000),
			Handover: &handover.Written{Path: "Notes/TODO.md", At: *in(-12)}, Settings: []string{"Hands are off"},
		},
		{SessionID: "0b9d33c1-77aa", Name: text, State: policy.Retrying, Since: *in(-1439), Objective: text, Reason: "the API failed: " + text, NextDue: in(1)},
		{SessionID: "41f6a0de-0c12", Name: "billing-api", State: policy.Ended, Since: *in(-4), Objective: "Update the changelog", Reason: "its end time, 08:00, has come", Until: in(-4)},
	}
}

func lines(text string) []report.Line {
	entry := func(minutes int, kind policy.EntryKind, text string) policy.Entry {
		return policy.Entry{At: *in(minutes), Kind: kind, Text: text}
	}
	return report.Fold([]policy.Entry{
		entry(-500, policy.EntryStarted, text), entry(-30, policy.EntryOutage, "the API failed: overloaded"),
		entry(-30, policy.EntryHeld, "held off for 0s because the API failed"), entry(-29, policy.EntryArmed, "armed the goal: trying again"),
		entry(-29, policy.EntryHeld, "held off for 1m because the API failed"), entry(-28, policy.EntryArmed, "armed the goal: trying again"),
		entry(-5, policy.EntryQuestion, "May I drop the old column?"),
	})
}

// fitted returns the outputs that keep to the screen's width, with text wherever a person or an agent can put some.
func fitted(s Screen, text string) map[string]string {
	var statusLines string
	for _, v := range views(text) {
		statusLines += s.StatusLine(v)
	}
	return map[string]string{
		"status":     s.Status(views(text)),
		"detail":     s.Detail(views(text)[1], config.Config{Rules: config.Rules{Text: text}}, lines(text)),
		"statusline": statusLines,
		"report":     s.Report(sample.Night()),
		"shift":      s.Report(sample.ShiftAndGoal()),
		"longshift":  s.Report(sample.LongShift(24, text)),
		"long":       s.Report(sample.Long(100, text)),
		"sessions": s.Sessions([]Running{
			{"7c1e94b2-5d0a", "billing-api", "billing", "/home/dev/src/billing/services/api", "claude-opus-4-6", turn.StatusBusy, true},
			{"0b9d33c1-77aa", text, text, "/srv/" + text, "", turn.StatusWaiting, false},
			{"41f6a0de-0c12", "dev", "", "/home/dev", "claude-sonnet-4-6", turn.StatusIdle, false},
		}),
		"doctor": s.Findings([]install.Finding{
			{Check: "client", Level: install.OK, Detail: "Claude Code 2.1.358"},
			{Check: "doorbell", Level: install.Fail, Detail: text + " has not answered a ring for 5m0s", Fix: "Close any dialog in that session."},
		}),
	}
}

func outputs(s Screen, text string) map[string]string {
	all, log := fitted(s, text), Log{Screen: s, Named: true}
	for _, line := range lines(text) {
		all["log"] += log.Line(text, line)
	}
	all["past"] = s.PastSessions([]Past{
		{Title: "Ledger migration", FirstPrompt: text, Started: *in(-900), Ended: *in(-600), Resume: ResumeCommand("/home/dev/it's mine", "7c1e94b2-5d0a")},
		{FirstPrompt: "why is the build red?", Started: *in(-9000), Ended: *in(-8990), Resume: ResumeCommand("/srv/"+text, "41f6a0de-0c12")},
	})
	return all
}

func TestGolden(t *testing.T) {
	for name, got := range outputs(Screen{Width: 80, Now: sample.Morning(), Home: "/home/dev"}, "決済の再試行を直してから出荷する") {
		path := filepath.Join("testdata", name+".golden")
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(path); err != nil || got != string(want) {
			t.Errorf("%s differs (%v); -update rewrites it:\n%s", path, err, got)
		}
	}
}

func TestAnyTextFitsAndStaysText(t *testing.T) {
	colour := regexp.MustCompile("\x1b\\[[0-9]+m")
	pieces := rapid.OneOf(rapid.Just(sample.Hostile), rapid.Just(" "), rapid.Just("\xff"), rapid.String())
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 6).Draw(t, "text"), "")
		s := Screen{Width: rapid.IntRange(40, 140).Draw(t, "width"), Now: sample.Morning()}
		for name, got := range fitted(s, text) {
			for line := range strings.Lines(got) {
				// The verdict is one line, and a command has to stay whole to be copied.
				whole := strings.HasPrefix(line, "Needs you: ") || strings.HasPrefix(line, "    git -C ") || strings.HasPrefix(line, "      hookmgr ")
				if displaywidth.String(line) > s.Width && !whole {
					t.Fatalf("%s has a line that is too wide: %s", name, line)
				}
			}
		}
		bare := outputs(s, text)
		s.Colour = true
		for name, got := range outputs(s, text) {
			if plain.Block(bare[name]) != bare[name] || strings.Join(strings.Fields(colour.ReplaceAllString(got, "")), " ") != strings.Join(strings.Fields(bare[name]), " ") {
				t.Fatalf("%s has controls, or differs in colour:\n%q\n%q", name, bare[name], got)
			}
		}
	})
}

func TestTinyScreensStillShowTheSessions(t *testing.T) {
	for width := 1; width < 40; width++ {
		if got := outputs(Screen{Width: width, Now: sample.Morning()}, sample.Hostile)["status"]; !strings.Contains(got, "storef") {
			t.Errorf("at %d cells:\n%s", width, got)
		}
	}
}

func TestShellWordsStayText(t *testing.T) {
	printable := []string{"", "/srv/app", "a b", `it's "$(touch x)" \ \' ! * ~ {a,b}`, "größe"}
	for shell, words := range map[string][]string{
		"sh": printable, "fish": printable, "bash": append(printable, sample.Hostile+"\xff'"), "zsh": append(printable, sample.Hostile),
	} {
		if _, err := exec.LookPath(shell); err != nil {
			continue
		}
		for _, word := range words {
			cmd := exec.Command(shell, "-c", "printf %s "+plain.ShellWord(word))
			cmd.Dir = t.TempDir()
			cmd.Env = []string{"HOME=" + cmd.Dir, "LANG=C.UTF-8"}
			if got, err := cmd.Output(); err != nil || string(got) != word {
				t.Errorf("%s reads %s as %q (%v)", shell, plain.ShellWord(word), got, err)
			}
		}
	}
}
