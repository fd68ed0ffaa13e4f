package grammar

import (
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

// now is late on a Saturday, an hour east of UTC.
var now = time.Date(2027, 1, 2, 23, 0, 0, 0, time.FixedZone("CET", 3600))

func in(d time.Duration) *End { return &End{At: now.Add(d)} }

func expect(t *testing.T, line string, managed bool, want Command) {
	t.Helper()
	got, err := Parse(line, Context{Now: now, Managed: managed})
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("Parse(%q), managed %v = %#v, %v; want %#v", line, managed, got, err, want)
	}
}

func TestCommands(t *testing.T) {
	const h, m = time.Hour, time.Minute
	for _, tt := range []struct {
		want  Command
		lines []string
	}{
		{Status{}, []string{"", " \r\n", "status", "State", "info", "show", "what?", "Status, please", "show status"}},
		{Help{}, []string{"help", "?", "??", "--help", "-h"}},
		{Off{}, []string{"off", "OFF\r\n", "stop", "cancel", "clear", "Stop now, please.", "“stop”", "\u00a0stop\u00a0now", "ok, just stop!", "please stop, thanks", "turn it off"}},
		{Pause{}, []string{"pause", "pause for now", "`pause`"}},
		{Resume{}, []string{"resume", "Resume now."}},
		{Now{}, []string{"now", "Now, please!", "please now"}},
		{Undo{}, []string{"undo"}},
		{Set{Text: "Fix the parser's bug"}, []string{"set Fix the parser's bug", "SET:\u00a0Fix the parser's bug\r\n"}},
		{Set{Text: "stop"}, []string{"set stop"}},
		{Set{Text: "ship it", End: in(2 * h)}, []string{"set ship it for 2h"}},
		{Until{*in(9 * h)}, []string{"until 08:00", "Until 8 a.m., please", "till tomorrow 8am", "for 9h", "for nine hours"}},
		{Until{*in(21 * h)}, []string{"until 8pm", "until\u00a020:00."}},
		{Until{*in(90 * m)}, []string{"until 90m", "for 1,5h", "for an hour and a half"}},
		{Until{*in(20 * time.Second)}, []string{"for 20s"}},
		{Until{*in(72 * h)}, []string{"for 3 days", "for 3D"}},
		{Until{End{Never: true}}, []string{"until never", "forever"}},
		{Every{30 * m}, []string{"every 30m", "every 30", "Every thirty minutes.", "every half hour"}},
		{Every{5 * m}, []string{"every 5m"}},
		{Every{h}, []string{"every hour"}},
		{Every{8 * h}, []string{"every 480m"}},
		{Supervise{Objective: "every test must pass"}, []string{"supervise every test must pass"}},
		{Supervise{"the Build", in(9 * h), new(30 * m), nil}, []string{"supervise the Build until 08:00 every 30m", "Supervise the Build, every 30 minutes, for 9h."}},
		{Supervise{"CI", nil, new(10 * m), nil}, []string{"supervise CI every 10m"}},
		{Shift{End: *in(8 * h)}, []string{"shift", "shift on", "shift 8h", "shift for 8 hours, no screen", "shift without your controls", "shift, my controls"}},
		{Shift{*in(8 * h), true, new(2)}, []string{"shift eight hours with your controls, two workers at most", "shift 2 workers your controls", "Shift: hands on, max 2 workers, 8h"}},
		{Shift{End: *in(90 * m)}, []string{"shift 1,5h"}},
		{Shift{End: *in(21 * h)}, []string{"shift until 8pm", "shift 8pm"}},
		{Shift{*in(h), false, new(2)}, []string{"shift 1h 2 workers", "shift an hour with up to two workers"}},
		{Shift{*in(24 * h), false, new(0)}, []string{"shift 24h no workers"}},
		{ShiftOff{}, []string{"shift off", "Shift off, please."}},
		{ShowRules{}, []string{"rules", "rules?"}},
		{SetRules{"No force-push.\nAsk `nobody`."}, []string{"rules set No force-push.\nAsk `nobody`."}},
		{RulesFrom{"~/My Notes/Rules.md"}, []string{"rules from ~/My Notes/Rules.md", "Rules from “~/My Notes/Rules.md”", `rules from ~/My\ Notes/Rules.md`}},
		{RulesFrom{"docs/RULES.md"}, []string{"rules from docs/RULES.md.", "rules from @docs/RULES.md, please"}},
		{ClearRules{}, []string{"rules clear", "clear rules"}},
		{Hands{}, []string{"hands off", "Hands-off!", "hands off for now", "hands off until never"}},
		{Hands{On: true}, []string{"hands on"}},
		{Hands{true, in(9 * h)}, []string{"hands on for 9h", "hands on until 08:00", "hands on 9h"}},
		{Workers{new(2)}, []string{"workers 2", "2 workers", "two workers at most"}},
		{Workers{new(0)}, []string{"no workers", "workers 0"}},
		{Workers{}, []string{"workers off", "workers any"}},
		{Handover{Path: "Notes/{date}.md"}, []string{"handover Notes/{date}.md", "handover to Notes/{date}.md"}},
		{Handover{"My Notes/x.md", true}, []string{`handover "My Notes/x.md" clear`, "Handover 'My Notes/x.md', CLEAR."}},
		{Handover{Clear: true}, []string{"handover default clear"}},
		{Handover{Path: "notes/clear"}, []string{"handover notes/clear"}},
		{HandoverAt{50_000}, []string{"handover-at 50", "handover-at 50K", "handover-at 50000", "handover at 50k", "handover at 50k tokens"}},
		{Budget{Tokens: 5e6}, []string{"budget 5M tokens", "budget 5m", "budget 5 million tokens", "budget 5,000,000 tokens"}},
		{Budget{Tokens: 1.1e6}, []string{"budget 1.1M tokens", "budget 1,1M", "budget 1100k"}},
		{Budget{Cycles: 200}, []string{"budget 200 cycles"}},
		{Budget{Cycles: 1}, []string{"budget one cycle"}},
		{Budget{Cents: 2000}, []string{"budget $20", "budget 20usd", "budget 20 USD", "budget 20 dollars", "budget 20$", "Budget: US$20.", "budget of twenty bucks", "budget $ 20", `budget \$20`, "budget usd 20", "budget 20 US dollars max"}},
		{Budget{Cents: 1250}, []string{"budget $12.50", "budget 12,50 usd", "budget $12.5"}},
		{Budget{Cents: 150_000}, []string{"budget $1,500", "budget $1.5k"}},
		{Budget{Cents: 50}, []string{"budget $0.50", "budget $.50", "budget 50 cents"}},
		{Reserve{30}, []string{"reserve 30%", "reserve 30 %", "Reserve thirty percent, please", "reserve 30"}},
		{Reserve{1}, []string{"reserve 1%"}},
		{Reserve{95}, []string{"reserve 95%"}},
		{Reserve{}, []string{"reserve off", "no reserve"}},
		{Budget{}, []string{"budget off", "budget none"}},
		{DoneWhen{`test "$(ls)" = 'A'  && go test ./...`}, []string{`Done-when test "$(ls)" = 'A'  && go test ./...`}},
		{DoneWhen{"./off"}, []string{"done-when ./off"}},
		{DoneWhen{}, []string{"done-when off"}},
		{Questions{Wait: true}, []string{"questions wait"}},
		{Questions{}, []string{"questions: decline"}},
		{Permissions{Deny: true}, []string{"permissions deny"}},
		{Permissions{Wait: true}, []string{"permissions wait"}},
		{Permissions{}, []string{"permissions park"}},
		{Revive{On: true}, []string{"revive on"}},
		{Revive{}, []string{"revive off"}},
		{Held{}, []string{"held"}},
		{Release{"m-1a2b3c4d"}, []string{"release m-1a2b3c4d", "Release M-1A2B3C4D."}},
		{Release{}, []string{"release all"}},
		{Drop{"m-1a2b3c4d"}, []string{"drop m-1a2b3c4d"}},
		{Drop{}, []string{"drop all"}},
	} {
		for _, line := range tt.lines {
			expect(t, line, false, tt.want)
			expect(t, line, true, tt.want)
		}
	}
}

func TestTextIsKeptWordForWord(t *testing.T) {
	for _, line := range []string{
		"log errors to a file", "report bugs", "send the invoice", "install postgres", "wait for CI", "ask billing-team first", "report - make it shorter",
		"修复测试", "テストを直す", "แก้ไขการทดสอบทั้งหมด", "loop until 3 tests pass", "retry for 30s. Then fail", "print 'open until 8pm' on top", "see\n```\nrun until 08:00\n```",
		"stop the flaky tests from failing", "set up CI", "Set up CI", "every test must pass", "every 5 minutes check the queue",
		"shift the header left", "shift left", "shift 3 columns left", "shift the screen", "shift 2 hours of logs to the archive",
		"retry until it passes", "until the tests pass, keep fixing", "count until 100", "cut warnings until 0", "for each package add a test",
		"look for 3 bugs", "fix the build for 2 platforms", "add support for 3d", "export the mesh for 3D", "scale it for 10M", "plan for $5m",
		"schedule the job for 08:00", `print "closed until 8pm"`, "document `sleep for 5m`", "fix the cache (kept for 2h)",
		"reserve a table", "reserve 20% of memory for the cache", "release the build", "release 1.2", "drop all tables", "hands off the database", "hands-on tutorial", "clear the cache", "cancel it", "show me",
		"help users log in", "status page is down", "pause the video on blur", "undo the last commit", "now fix the docs", "resume uploads",
		"rules from the linter should be applied", "handover notes need a rewrite", "budget 3 days of work in the plan", "workers must not share state",
		"permissions are wrong on the cache", "done when the tests pass", "supervised learning demo", "supervisor config", "3 workers keep crashing",
		"fix the parser's bug", "echo $HOME `id` $(id) \"x\" ‘y’", "first line\r\n\r\n  second\tline", "check the queue every 10m",
		"stop" + strings.Repeat(" now", 40) + " and think",
	} {
		for _, managed := range []bool{false, true} {
			if !managed || !strings.HasPrefix(line, "add ") {
				expect(t, line, managed, Text{Text: line})
			}
		}
	}
}

func TestAddNeedsAnObjective(t *testing.T) {
	expect(t, "add retries to the client", false, Text{Text: "add retries to the client"})
	expect(t, "add retries to the client", true, Add{Text: "retries to the client"})
}

func TestNearMisses(t *testing.T) {
	for hint, lines := range map[string][]string{
		"no clock shows":      {"until 25:00", "set fix it until 25:00", "shift until 25:00", "hands off until 25:00", "supervise x until 8:75 every 30m"},
		"8am or 8pm":          {"until 8", "shift 8", "shift until 8 2 workers"},
		"needs a time of day": {"until tomorrow"},
		"`for 8h`":            {"until", "until done", "for 8", "for -5m", "for 8 huors", "hands off until I return", "stop at 8pm", "off in 2h"},
		"at least one second": {"for 0m"},
		"5 to 480":            {"every 2m", "every 481", "every 9h", "every", "every day", "every 0m", "supervise CI every 2m"},
		"`pause`":             {"puase", "Pasue, please", "pauze", "pause in 10m"},
		"`status`":            {"stauts", "stats"},
		"`resume`":            {"resuem", "resme"},
		"`stop`":              {"stpo", "stopp"},
		"`off`":               {"of", "offf", "quit"},
		"`every 30m`":         {"evrey 30m"},
		"`until 8pm`":         {"unitl 8pm"},
		"`hands off`":         {"hnads off", "hands maybe", "hands"},
		"`done-when":          {"done-when", "donewhen make test", "done_when make"},
		"`supervise":          {"supervise", "supervise until 8am", "superivse the build"},
		"5M tokens":           {"budget 5", "budget", "budget $0", "budget -$5", "budget $-5", "budget €20", "budget 20 euros", "budget $1.2345", "budget $20 per night", "budget 0 cycles", "budget 1.5 cycles", "budget 5M tokens 200 cycles", "budget 1e99 tokens"},
		"write 20usd":         {"budget 0", "budget 00", "budget 2.50", "budget"},
		"1% to 95%":           {"reserve", "reserve 0%", "reserve 96%", "reserve -5%", "reserve 2.5%", "reserve half"},
		"`reserve 30%`":       {"resreve 30%"},
		"at most 24 hours":    {"shift 30h", "shift until never"},
		"the most is 8":       {"workers 9", "shift 12 workers"},
		"`workers 2`":         {"workers", "workers many", "workers -1"},
		"[2 workers]":         {"shift 8h your contrls", "shift overnight", "shift 8h and start with the parser", "shift your controls no screen", "shift 8 huors"},
		"20k to 400k":         {"handover-at 5", "handover-at 401k", "handover-at", "handover-at soon"},
		"`handover-at 50k`":   {"handover 50k"},
		"needs a file":        {"handover", "handover clear", "handover off"},
		"in quotes":           {"handover a.md claer", "rules from My Rules.md"},
		"`rules set <text>`":  {"rules set", "rules from", "rules claer"},
		"`set: <text>`":       {"set", "Set:", "set until 8am", "until 8am, budget 200 cycles"},
		"`also <text>`":       {"also"},
		"`add <text>`":        {"add"},
		"never approves":      {"permissions allow"},
		"`questions wait`":    {"questions off"},
		"`revive on`":         {"revive"},
		"`held`":              {"release", "drop m-123", "release m-1a2b3c4d m-1a2b3c4e"},
		"no words":            {"..."},
		"over the limit":      {strings.Repeat("x", MaxText+1)},
	} {
		for _, line := range lines {
			expectError(t, line, false, hint)
			expectError(t, line, true, hint)
		}
	}
}

func TestABadEndIsAnErrorOnlyInAnObjective(t *testing.T) {
	for line, hint := range map[string]string{
		"fix it until 25:00":              "no clock shows",
		"fix it until 8":                  "8am or 8pm",
		"fix it until morning":            "needs a time of day",
		"fix it until 8pm PST":            "your own clock",
		"fix it for 2-3 hours":            "one plain number",
		"fix it until 25:00 and push":     "no clock shows",
		"fix it until green or 8am":       "`until 08:00`",
		"fix it until 8pm PST no pushing": "`until 08:00`",
		"fix it for 8h, every 2m":         "5 to 480",
	} {
		expectError(t, line, false, hint)
		expect(t, line, true, Text{Text: line})
	}
}

func expectError(t *testing.T, line string, managed bool, hint string) {
	t.Helper()
	got, err := Parse(line, Context{Now: now, Managed: managed})
	if got != nil || err == nil || !strings.Contains(err.Error(), hint) {
		t.Errorf("Parse(%.60q), managed %v = %#v, %v; want an error with %q", line, managed, got, err, hint)
	}
}

func TestUsageFitsAScreen(t *testing.T) {
	lines := strings.Split(Usage, "\n")
	if len(lines) > 30 {
		t.Errorf("%d lines", len(lines))
	}
	for _, line := range lines {
		if utf8.RuneCountInString(line) > 78 {
			t.Errorf("too wide: %q", line)
		}
	}
}
