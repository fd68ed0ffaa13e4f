package plan

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

// In each plan, «a|b» is a before the tick and b after it.
func TestTick(t *testing.T) {
	for _, tt := range []struct{ id, plan string }{
		{"oil", "# A [ ] box\n- [ ] Pump\n- [« |x»] Oil\n  - [X] a\n  - [«~|x»] b [ ]\n  - [ ]* c\n  - [ ] ~~d~~\n  ```\n  - [ ] e\n  ```\n- [ ] Oil\n"},
		{"oil-2", "- [ ] Oil\n> *\u00a0**[«\u00a0|x»] Oil**\n>\t- \\[«|x»\\] a"},
		{"2", "1. [ ] a\n2. [« |x»] b\n  - [« |x»] c\n- [« |x»] 2.1 d\n3. [ ] e"},
		{"2", "## Task 1\n- [ ] a\n## Task 2\n- [« |x»] a\n### Task 2.1\n- [«-|x»] **b**\n## Done when\n- [ ] c"},
		{"1", "## [« |x»] Task 1: a\n## Task 2: [ ] b"},
		{"2", "## [ ] Task 1: a\n## Task 2: [« |x»] b"},
		{"1", "## Task 1\n**Status:** «Not started|done» (Monday)\n\nStatus: new"},
		{"1", "## Task 1\n- _Status_ aside\n- Status: «in-progress|done»"},
		{"B", "{\"userStories\": [\n {\"id\":\"A\",\"title\":\"é\u00a0\",\"passes\":false},\n {\"id\":\"B\",\"title\":\"b\",\"Passes\" : «false|true» }\n]}\n"},
		{"B", "{\"userStories\": [{\"id\":\"A\",\"title\":\"a\",\"passes\":false}, {\n\"id\":\"B\",\"title\":\"b\"«|, \"passes\": true»\n}]}"},
		{"v2-1", `{"master":{"tasks":[{"id":1,"title":"a","status":"pending"}]},"v2":{"tasks":[{"id":1,"title":"a",` +
			`"subtasks":[{"id":1,"status":"«review|done»"},{"id":2,"status":"cancelled"}],"status":"«in-progress|done»"}]}}`},
		{"a", ` [{"title":"a","state":{"name":"«Todo|done»"}}]`},

		{"1", "## Task 1\nIt has no mark."},
		{"a", `{"tasks":["a",{"title":"b"}]}`},
		{"b", "- [ ] a"},
		{"a", "- [x] a\n  - [ ] b"},
		{"1", `[{"number":1,"title":"a","state":"OPEN","body":"- [ ] b"}]`},
		{"b-x", `{"id":"b-x","title":"a","status":"open","issue_type":"task"}`},
		{"a", `[{"title":"a","status":"open"}`},
	} {
		var before, after string
		for part := range strings.SplitSeq(tt.plan, "»") {
			same, change, _ := strings.Cut(part, "«")
			from, to, _ := strings.Cut(change, "|")
			before, after = before+same+from, after+same+to
		}
		for _, end := range []string{"\n", "\r\n", "\r"} {
			for _, start := range []string{"", bom} {
				before, after := start+strings.ReplaceAll(before, "\n", end), start+strings.ReplaceAll(after, "\n", end)
				if got, changed := Tick(before, tt.id); got != after || changed != (before != after) {
					t.Errorf("%s:\n got %q, %t\nwant %q", tt.id, got, changed, after)
				}
			}
		}
	}
}

// randomPlan writes a plan in which every task has a mark.
func randomPlan(r *rand.Rand) string {
	pick := func(texts ...string) string { return texts[r.IntN(len(texts))] }
	box := func() string { return pick("[ ]", "[ ]", "[ ]", "[x]", "[~]", "[]", "[\u00a0]") }
	format, tasks := r.IntN(5), []string{}
	for i := range 1 + r.IntN(8) {
		title := pick("Oil", "Oil", "Größe [x] prüfen", "`a[0]`\u00a0b", "Manual: ride", "Pump (depends on 0)")
		status := pick("pending", "in-progress", "done", "cancelled")
		under := pick("", "", "\n  - "+box()+" a", "\n\n  ```\n  - [ ] b\n  ```", "\n  <!-- - [ ] c -->", "\n   * [ ] d\n     * [ ]* e")
		tasks = append(tasks, []string{
			pick("", "", "## Phase 1\n", "Words.\n\n") + pick("- ", "* ") + box() + " " + title + under,
			fmt.Sprintf("%d. %s %s%s", i+1, box(), title, under),
			fmt.Sprintf("### Task %d: %s\n%s%s", 1+r.IntN(9), title, pick("- [ ] a", "- [x] a\n- "+box()+" b", "Status: "+status+"\n"), under),
			fmt.Sprintf("{\"id\": \"US-%d\", \"title\": \"%s\",\n \"passes\": %s}", r.IntN(9), title, pick("false", "false", "true")),
			fmt.Sprintf(`{"id":%d,"title":"%s","subtasks":[{"id":1,"status":%q}],"status":%q}`, i+1, title, pick("pending", "done"), status),
		}[format])
	}
	text := strings.Join(tasks, pick("\n", "\n\n"))
	if format > 2 {
		text = `{"` + pick("userStories", "tasks") + `": [` + strings.Join(tasks, ",\n") + "]}"
	}
	return pick("", bom) + strings.ReplaceAll(text, "\n", pick("\n", "\r\n"))
}

func TestATickChangesOneTask(t *testing.T) {
	ticks := 0
	for seed := range uint64(1000) {
		r := rand.New(rand.NewPCG(seed, 0))
		text := randomPlan(r)
		before, err := Read(text, false)
		if err != nil {
			t.Fatalf("seed %d: %v in %q", seed, err, text)
		}
		for _, i := range r.Perm(len(before.Tasks)) {
			ticked, changed := Tick(text, before.Tasks[i].ID)
			after, err := Read(ticked, false)
			if err != nil || len(after.Tasks) != len(before.Tasks) || changed != (before.Tasks[i].Skipped == nil) || changed && !isDone(after.Tasks[i].Skipped) {
				t.Fatalf("seed %d, task %d: %q became %q, %v", seed, i, text, ticked, err)
			}
			for j, was := range before.Tasks {
				// No task waits for one that is done, so the order moves.
				if was.After = after.Tasks[j].After; j == i && changed {
					was.Text, was.Skipped, ticks = after.Tasks[j].Text, after.Tasks[j].Skipped, ticks+1
				}
				if !reflect.DeepEqual(after.Tasks[j], was) || after.Context != before.Context {
					t.Fatalf("seed %d: ticking task %d of %q made %+v of %+v", seed, i, text, after.Tasks[j], was)
				}
			}
			text, before = ticked, after
		}
	}
	if ticks < 1000 {
		t.Errorf("only %d ticks", ticks)
	}
}
