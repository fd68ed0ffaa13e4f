package grammar

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func knows(word string) bool {
	return word == "api" || word == "billing" || word == "workers" || word == "stats"
}

var (
	fresh   = Context{Now: now, NamesSession: knows}
	managed = Context{Now: now, NamesSession: knows, Managed: true}
	ended   = Context{Now: now, NamesSession: knows, JustEnded: true}
	eight   = in(9 * time.Hour)

	offered = regexp.MustCompile("To ([a-z ]+), type `([^`]*)`")
)

func reads(t *testing.T, line string, c Context, want Command) {
	t.Helper()
	if got, err := Parse(line, c); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("Parse(%q), managed %v = %#v, %v; want %#v", line, c.Managed, got, err, want)
	}
}

// offers checks that line is refused, and what the offered spellings mean.
func offers(t *testing.T, line string, c Context, want ...Command) {
	t.Helper()
	got, err := Parse(line, c)
	if err == nil {
		t.Errorf("Parse(%q), managed %v = %#v; want a refusal", line, c.Managed, got)
		return
	}
	all := offered.FindAllStringSubmatch(err.Error(), -1)
	if len(all) != len(want) {
		t.Errorf("%q: want %d spellings in: %v", line, len(want), err)
		return
	}
	for i, o := range all {
		reads(t, o[2], c, want[i])
	}
}

func TestAClockTimeIsTakenWhereverItStands(t *testing.T) {
	cycles, deny := Budget{Cycles: 200}, Permissions{Deny: true}
	long := strings.Repeat("größe ", 100) + "x"
	for line, want := range map[string]Text{
		"fix it until 08:00":                           {"fix it", eight, nil},
		"Fix it, until 8am please.":                    {"Fix it", eight, nil},
		"lint until 8am":                               {"lint", eight, nil},
		"fix the tests until 08:00. Do not push":       {"fix the tests. Do not push", eight, nil},
		"fix it until 08:00. Friday, we ship":          {"fix it. Friday, we ship", eight, nil},
		"fix it till 8am and do NOT push":              {"fix it and do NOT push", eight, nil},
		"fix it (until 8am), do not push":              {"fix it, do not push", eight, nil},
		"Fix it.\nUntil 8am.\n- no  pushing":           {"Fix it.\n- no  pushing", eight, nil},
		"fix it until 8am\n" + long:                    {"fix it\n" + long, eight, nil},
		"fix it until 8am, budget $12.50, reserve 30%": {"fix it", eight, []Command{Budget{Cents: 1250}, Reserve{30}}},
		"until 8am — fix it":                           {"fix it", eight, nil},
		"fix it until 8am.\nRules: be kind":            {"fix it.\nRules: be kind", eight, nil},
		"until 8am make the build green":               {"make the build green", eight, nil},
		"Until tomorrow 8 a.m.: fix Mike's bug":        {"fix Mike's bug", eight, nil},
		`print "open until 9pm" until 8am`:             {`print "open until 9pm"`, eight, nil},
		"retry until green until 8am":                  {"retry until green", eight, nil},
		"until 8am keep logs for 30 days":              {"keep logs for 30 days", eight, nil},
		"check the queue every 10m until 8am":          {"check the queue every 10m", eight, nil},
		"fix it until 8am, hands off the database":     {"fix it, hands off the database", eight, nil},
		"test 1 worker and 2 workers until 8am":        {"test 1 worker and 2 workers", eight, nil},
		"fix it until 8am every 30m":                   {"fix it", eight, []Command{Every{30 * time.Minute}}},
		"fix it until 8am, hands on until 1am":         {"fix it", eight, []Command{Hands{true, in(2 * time.Hour)}}},
		"fix it until 8am with 2 workers. Do not push": {"fix it. Do not push", eight, []Command{Workers{new(2)}}},

		"fix lint until 08:00, budget 200 cycles, permissions deny":   {"fix lint", eight, []Command{cycles, deny}},
		"fix lint until 08:00 budget 200 cycles and permissions deny": {"fix lint", eight, []Command{cycles, deny}},
		"fix lint, budget 200 cycles, until 8am; permissions deny.":   {"fix lint", eight, []Command{cycles, deny}},
		"until 8am, budget 200 cycles: fix lint, permissions deny":    {"fix lint", eight, []Command{cycles, deny}},
		"fix lint until 8am, do not push, permissions deny":           {"fix lint, do not push", eight, []Command{deny}},
	} {
		reads(t, line, fresh, want)
		reads(t, "set: "+line, managed, Set(want))
		if strings.Contains(line, "\n") {
			expectError(t, line, true, "`set: …`")
		} else {
			offers(t, line, managed, Until{*eight}, Set(want), Text{Text: line})
		}
	}
	expectError(t, "fix it "+strings.Repeat("until 8am ", MaxText/11), false, "`set: …, until 8am`")
	reads(t, "supervise CI until 8am, every 10m, permissions deny", fresh, Supervise{"CI", eight, new(10 * time.Minute), []Command{deny}})
	reads(t, "supervise CI every 10m until 8am", ended, Supervise{"CI", eight, new(10 * time.Minute), nil})
}

func TestAClockTimeThatCannotBeTakenIsRefused(t *testing.T) {
	offers(t, "fix it until 8am without pushing", fresh, Set{"fix it without pushing", eight, nil}, Set{Text: `fix it "until 8am" without pushing`})
	offers(t, "set: fix it (closed until 8am)", managed, Set{"fix it (closed)", eight, nil}, Set{Text: `fix it (closed "until 8am")`})
	offers(t, "fix it (until 8am, no pushing)", fresh, Set{"fix it (no pushing)", eight, nil}, Set{Text: `fix it "(until 8am", no pushing)`})
	offers(t, "supervise fix it until 8am. We open until 1am", fresh,
		Supervise{Objective: `fix it. We open "until 1am"`, End: eight}, Supervise{Objective: `fix it "until 8am". We open`, End: in(2 * time.Hour)},
		Supervise{Objective: `fix it "until 8am". We open "until 1am"`})
	for line, hint := range map[string]string{
		"fix it until 8am, budget 200":          "5M tokens",
		"fix it until 8am, permissions allow":   "never approves",
		"fix it until 8am, 12 workers":          "the most is 8",
		"fix it until 8am, budgte 200 cycles":   "by itself",
		"fix it until 8am, done-when make test": "by itself",
		"fix it until 8am;revive on":            "`until 08:00`",
		"fix it until ~8am":                     "`until 08:00`",
		"fix it until 8ish":                     "`until 08:00`",
	} {
		expectError(t, line, false, hint)
	}
}

func TestTrailingLengths(t *testing.T) {
	const h = time.Hour
	for line, want := range map[string]Text{
		"fix it for 8h":                     {"fix it", in(8 * h), nil},
		"fix it for 90m":                    {"fix it", in(90 * time.Minute), nil},
		"fix it for 2h30m":                  {"fix it", in(150 * time.Minute), nil},
		"fix it for an hour":                {"fix it", in(h), nil},
		"fix it for 24 hrs":                 {"fix it", in(24 * h), nil},
		"fix it for two and a half hours":   {"fix it", in(150 * time.Minute), nil},
		"fix it, for 30 days":               {"fix it", in(720 * h), nil},
		"fix it (for 20 seconds)":           {"fix it", in(20 * time.Second), nil},
		"fix it — for the next two days":    {"fix it", in(48 * h), nil},
		"fix `a`\r\nand $b.\r\nFOR 2 DAYS":  {"fix `a`\r\nand $b.", in(48 * h), nil},
		"look for 3 bugs for 3d":            {"look for 3 bugs", in(72 * h), nil},
		"count until 10 for 1h":             {"count until 10", in(h), nil},
		"fix it for 2h 2 workers":           {"fix it", in(2 * h), []Command{Workers{new(2)}}},
		"retry until it passes until never": {"retry until it passes", &End{Never: true}, nil},
	} {
		reads(t, line, fresh, want)
		reads(t, "set: "+line, managed, Set(want))
		reads(t, line, managed, Text{Text: line})
	}
	for line, length := range map[string]time.Duration{
		"keep logs for 30 days": 720 * h, "cache the results for 5 minutes": 5 * time.Minute, "keep them for 48 hours": 48 * h,
		"lock it for half an hour": h / 2, "ban them for a day": 24 * h, "make links valid for 2 hours": 2 * h, "make it wait for 5s": 5 * time.Second,
	} {
		head, _, _ := strings.Cut(line, " for ")
		offers(t, line, fresh, Set{head, in(length), nil}, Set{Text: line})
		offers(t, "set "+line, managed, Set{head, in(length), nil}, Set{Text: line})
		reads(t, line, managed, Text{Text: line})
	}
	reads(t, "for 30 days", managed, Until{*in(720 * h)})
}

func TestSetAsAVerb(t *testing.T) {
	for _, text := range []string{"the log level to debug", "a timeout", "my name", "Mike's flag", "log level to debug", "timeout of the client to 5s", "DEBUG=1"} {
		offers(t, "set "+text, managed, Set{Text: text}, Text{Text: "set " + text})
		offers(t, "set "+text, fresh, Set{Text: text}, Set{Text: "set " + text})
	}
	reads(t, "set port the parser to Go", managed, Set{Text: "port the parser to Go"})
	reads(t, "Set:up the limit", managed, Set{Text: "up the limit"})
}

func TestAlso(t *testing.T) {
	for _, text := range []string{"off", "report", "billing off", "work until 8am"} {
		reads(t, "Also, "+text, managed, Text{Text: text})
	}
	offers(t, "also fix the docs", fresh, Set{Text: "fix the docs"})
}

func TestShellCommands(t *testing.T) {
	for _, line := range []string{
		"report", "Doctor!", "log -f", "log api -n 5", "report --since 8h", "status --json", "status billing", "sessions, please",
		"send api run the tests", "wait self", "completion zsh", "hookmgr config notify x",
	} {
		name, _ := cutWord(strings.TrimPrefix(line, "hookmgr "))
		for _, c := range []Context{fresh, managed} {
			if _, err := Parse(line, c); err == nil || !strings.Contains(err.Error(), "`hookmgr "+name+"`") {
				t.Errorf("%q: got %v", line, err)
			}
		}
		offers(t, line, fresh, Set{Text: line})
		offers(t, line, managed, Text{Text: line})
	}
	reads(t, "log api errors to a file", fresh, Text{Text: "log api errors to a file"})
}

func TestRemarksStartNothing(t *testing.T) {
	for _, line := range []string{"thanks", "Thank you!", "done", "ok, great", "lint", "parse", "helm", "yes", "top", "/clear", "🚀", "谢谢", "ありがとう", "ขอบคุณ"} {
		offers(t, line, fresh, Set{Text: line})
		reads(t, "set "+line, fresh, Set{Text: line})
		reads(t, line, managed, Text{Text: line})
	}
	for _, line := range []string{"that went well", "add a test", "set up CI"} {
		offers(t, line, ended, Set{Text: line})
	}
	reads(t, "set fix it", ended, Set{Text: "fix it"})
	reads(t, "shift", ended, Shift{End: *in(8 * time.Hour)})
}

func TestElsewhere(t *testing.T) {
	for _, c := range []Context{fresh, managed, ended} {
		for _, rest := range []string{"off", "Stop now, please.", "until 8am", "set: the  docs", "set fix it", "add: tests", "done-when make  X"} {
			reads(t, "billing "+rest, c, Elsewhere{"billing", rest})
		}
		reads(t, "api: pause", c, Elsewhere{"api", "pause"})
		reads(t, "workers pause", c, Elsewhere{"workers", "pause"})
		reads(t, "workers off", c, Workers{})
	}
	reads(t, "lights off", fresh, Text{Text: "lights off"})
	offers(t, "api add pagination", fresh, Elsewhere{"api", "add: pagination"}, Set{Text: "api add pagination"})
	offers(t, "api also leaks", managed, Elsewhere{"api", "also: leaks"}, Text{Text: "api also leaks"})
	offers(t, "api set the timeout to 5s", managed,
		Elsewhere{"api", "set: the timeout to 5s"}, Elsewhere{"api", "also: set the timeout to 5s"}, Text{Text: "api set the timeout to 5s"})
}

func TestSessionsAreNotLookedUpInVain(t *testing.T) {
	for _, line := range []string{"off", "billing", "billing is slow", "api set up CI", "send the report to finance", "log errors to a file", "report"} {
		c := Context{Now: now, NamesSession: func(word string) bool {
			t.Errorf("%q: asked about %q", line, word)
			return false
		}}
		if cmd, err := Parse(line, c); cmd == nil && err == nil {
			t.Errorf("%q: no answer", line)
		}
	}
}

// anyLine draws short lines from phrases whose meanings collide.
var anyLine = rapid.SliceOfN(rapid.SampledFrom(strings.Split("set|set:|also|add|supervise|api|log|puase|off|fix it|the cache|x to y|and|,|.|(|)|"+
	"until 8am|until 8am|until 25:00|until green|for 8h|for 30 days|every 30m|budget 200 cycles|budget 5|hands on", "|")), 1, 5)

func TestOfferedSpellingsMeanWhatTheySay(t *testing.T) {
	seen := map[string]bool{}
	for seed := range 3000 {
		line, c := strings.Join(anyLine.Example(seed), " "), []Context{fresh, managed, ended}[seed%3]
		_, refusal := Parse(line, c)
		if refusal == nil {
			continue
		}
		for _, o := range offered.FindAllStringSubmatch(refusal.Error(), -1) {
			meaning, spelling := o[1], o[2]
			seen[meaning] = true
			got, err := Parse(spelling, c)
			if e, ok := got.(Elsewhere); ok {
				got, err = Parse(e.Line, managed)
			}
			var fits []string
			switch cmd := got.(type) {
			case Set:
				fits = append(goalMeanings(cmd.End), "start a goal with it", "make the rest the objective", "replace the objective", "replace its objective")
			case Supervise:
				fits = goalMeanings(cmd.End)
			case Until:
				fits = []string{"move only the end"}
			case Add:
				fits = []string{"steer that session"}
			case Text:
				if cmd.Text == line || strings.HasPrefix(spelling, "api also: ") {
					fits = []string{"send it as an instruction", "instruct it", "steer that session"}
				}
			}
			if !slices.Contains(fits, meaning) {
				t.Errorf("%q offers %q to %s, which is %#v, %v", line, spelling, meaning, got, err)
			}
		}
	}
	if len(seen) != 10 {
		t.Errorf("only these meanings came up: %v", seen)
	}
}

func goalMeanings(end *End) []string {
	if end == nil {
		return []string{"keep it in the objective"}
	}
	return []string{"end the goal then"}
}

func TestAClockTimeIsNeverDropped(t *testing.T) {
	for seed := range 3000 {
		line := strings.Join(anyLine.Example(seed), " ")
		var goal Text
		switch got, _ := Parse(line, fresh); cmd := got.(type) {
		case Text:
			goal = cmd
		case Set:
			goal = Text(cmd)
		case Supervise:
			goal = Text{Text: cmd.Objective, End: cmd.End}
		}
		if strings.Contains(goal.Text, "until 8am") || goal.Text != "" && goal.End == nil && strings.Contains(line, "until 8am") {
			t.Errorf("%q = %#v", line, goal)
		}
	}
}
