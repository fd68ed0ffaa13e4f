package grammar

import (
	"strings"
	"testing"
	"time"
)

func TestPlanShift(t *testing.T) {
	usual, morning := in(8*time.Hour).At, in(9*time.Hour).At
	for line, want := range map[string]Command{
		"shift docs/plan.md":                                   PlanShift{Plan: "docs/plan.md", Until: usual},
		"Shift @Docs/PLAN.MD, please.":                         PlanShift{Plan: "Docs/PLAN.MD", Until: usual},
		`shift "my plans/prd.json" in any order`:               PlanShift{Plan: "my plans/prd.json", Until: usual, AnyOrder: true},
		`shift my\ plan.md for 9h`:                             PlanShift{Plan: "my plan.md", Until: morning},
		"shift docs/plan.md 4 workers until 08:00":             PlanShift{Plan: "docs/plan.md", Until: morning, Workers: 4},
		"shift plan.md with a budget of $20 and two workers":   PlanShift{Plan: "plan.md", Until: usual, Workers: 2, Limits: []Command{Budget{Cents: 2000}}},
		"shift plan.md until 8am, budget 5usd, reserve 30%":    PlanShift{Plan: "plan.md", Until: morning, Limits: []Command{Budget{Cents: 500}, Reserve{30}}},
		"shift plan.md --check go test ./... --workers 4":      PlanShift{Plan: "plan.md", Until: usual, Workers: 4, Check: new("go test ./...")},
		"shift plan.md --check npm test -- --ci":               PlanShift{Plan: "plan.md", Until: usual, Check: new("npm test -- --ci")},
		`shift plan.md --setup="npm ci" --check 'make A=b' 9h`: PlanShift{Plan: "plan.md", Until: morning, Setup: new("npm ci"), Check: new("make A=b")},
		"shift plan.md --model Opus 3 workers --any-order":     PlanShift{Plan: "plan.md", Until: usual, Workers: 3, Model: "Opus", AnyOrder: true},
		"shift plan.md --workers=4 --until=08:00":              PlanShift{Plan: "plan.md", Until: morning, Workers: 4},
		"shift README.md to the docs folder":                   Text{Text: "shift README.md to the docs folder"},
	} {
		expect(t, line, false, want)
	}
	for line, want := range map[string]string{
		"shift plan.md 9 workers":         "the most is 8",
		"shift plan.md until 25:00":       "no clock shows",
		"shift plan.md no workers":        "needs a worker",
		"shift plan.md budget 20":         "not understood",
		"shift plan.md and skip the docs": "not understood",
		"shift plan.md --wait":            "not understood",
		"shift docs/plan":                 "a plan's file ends in",
	} {
		if got, err := Parse(line, Context{Now: now}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) = %#v, %v; want an error with %q", line, got, err, want)
		}
	}
}

func TestAllAndTasksAreNamedLikeSessions(t *testing.T) {
	c := Context{Now: now, Managed: true, NamesSession: func(word string) bool { return word == "all" || word == "T003" }}
	for line, want := range map[string]Command{
		"all off":      Elsewhere{"all", "off"},
		"approve T003": Verdict{Word: Approve, ID: "T003"},
		"all clear":    nil,
		"approve T004": nil,
	} {
		if got, _ := Parse(line, c); got != want {
			t.Errorf("Parse(%q) = %#v, want %#v", line, got, want)
		}
	}
}
