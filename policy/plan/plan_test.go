package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hookmgr/hookmgr/policy/note"
)

// reading writes each task as id, id<after or id:reason, and then the remarks; or else the refusal.
func reading(text string, anyOrder bool) string {
	p, err := Read(strings.ReplaceAll(text, "´", "`"), anyOrder)
	if err != nil {
		return err.Error()
	}
	var words []string
	for _, t := range p.Tasks {
		switch {
		case t.Skipped != nil:
			words = append(words, t.ID+":"+strings.TrimPrefix(string(t.Skipped.Kind), "task-"))
		case t.After != nil:
			words = append(words, t.ID+"<"+strings.Join(t.After, ","))
		default:
			words = append(words, t.ID)
		}
	}
	for _, remark := range p.Remarks {
		words = append(words, "("+remark.Error()+")")
	}
	return strings.Join(words, " ")
}

var readings = []struct{ name, text, want string }{
	{"checklist", "- [ ] Oil\n  - [ ] chain\n- [X] Pump\n\n* [ ] Oil\n* [] Oil 2", "oil pump:done oil-3 oil-2"},
	{"marks", "- [~] a\n- [ ]* b\n- [ ] ~~c~~\n- ~~[ ] d~~\n- ✅ e\n- [WIP] f\n- [x](url) g\n- [ ] ~~old~~ new\n- [ ]",
		"a:unknown-mark b:optional c:dropped d:dropped e:done f:unknown-mark old-new task:empty (lines-not-read: 7)"},
	{"a legend is no list of boxes", "- [ ] a\n\n## Notes\n- [P] means parallel", "a"},
	{"for a person", "- [ ] Manual: ride\n- [ ] Manual gears\n## User manual\n- [ ] a\n## 3. Manual checks\n### Night\n- [ ] b\n## Out of scope\n- [ ] c",
		"manual-ride:for-person manual-gears a b:for-person c:dropped"},
	{"not tasks", "<!--\n- [ ] a\n-->\n´´´\n- [ ] b\n´´´\n## Search criteria\n- [ ] c\n\n**Acceptance criteria:**\n- [ ] d\n## Definition of Done\n- [x] e",
		"c (lines-not-read: 2, 5, 11)"},
	{"boxes under other blocks", "<details>\n- [ ] a\n</details>\n\n- Wheels\n  - [ ] b\n- Manual:\n  - [ ] c\n\n> - [ ] d", "a b c:for-person d"},
	{"phases", "## Phase 1\n- [ ] a\n- [ ] b\n## Phase 2\n- [x] c\n## Phase 3\n- [ ] d\n- [ ] e\n## Later\n- [ ] f", "a b c:done d<a,b e<a,b f"},
	{"a phase with no box", "## Phase 1\nBuild it.\n## Tests\n- [ ] a", "a (lines-not-read: 1)"},
	{"milestones", "## M0: Frame\n- [ ] a\n## M1 — Wheels\n- [ ] b\n## M3 bolts\n- [ ] c", "a b<a c"},
	{"milestones as boxes", "- [ ] **M0 — a**\n- [ ] M1: b\n- [ ] M3 bolts", "M0 M1<M0 m3-bolts"},
	{"milestones as tasks", "## M0: a\n## M1: b\n## M2: c\nDepends on: Milestone 0", "M0 M1<M0 M2<M0"},
	{"an item that lacks its box", "- [ ] a\n- b\n- [ ] c", "a c (lines-not-read: 2)"},
	{"boxes indented too little", "1. [ ] a\n  - [ ] b\n2. [ ] c", "1 2<1"},
	{"a byte order mark", "\uFEFF- [ ] a", "a"},
	{"no-break spaces", "-\u00a0[\u00a0]\u00a0a\n##\u00a0Manual\n- [ ] b", "a b:for-person"},
	{"ordered list", "1. [ ] a\n1. [x] b\n1. [ ] c", "1 2:done 3<1"},
	{"parallel", "## Phase 1\n- [ ] T001 a\n- [ ] T002 [P] b\n- [ ] T003 [US1] [P] c\n## Phase 2\n- [ ] T004 [P] d\n- [x] T005 e\n- [ ] T006 [P] f",
		"T001 T002<T001 T003<T001 T004<T002,T003 T005:done T006<T004"},
	{"unindented subtasks", "- [ ] 1. a\n- [x] 1.1 b\n- [x] 2. c\n- [ ] 2.1 d\n- [ ] 3. e (depends on 1.1)\n  - [ ] 3.1 f\n  - [ ] 3.2 g, depends on 3.1",
		"1 2:done 3<1 (lines-not-read: 4)"},

	{"headings", "- [ ] x\n## Task 1: a\n- [x] s\n## Task 2: b\n- [x] s\n### Task 2.1\n- [ ] s\n## Task 3: c\n## Task list", "1:done 2 3<2 (lines-not-read: 1)"},
	{"marked headings", "## ✅ Task 1\n## Task 2: b ✅\n## ~~Task 3~~\n## Task 4 (DONE)\n## Task 5\n- [~] s\n## Task 6\n**Status:** done\n## Task 7: Show a ✓ when done\nStatus: OK",
		"1:done 2:done 3:dropped 4:done 5:unknown-mark 6:done 7"},
	{"a subtask's status", "## Task 1\n### Task 1.1\nStatus: done\n## Task 2\nStatus: in_progress\n\nStatus: done", "1 2<1"},
	{"a title is no task", "# Task 40: Brakes\n## Task 1\n## Task 2", "1 2<1"},
	{"steps", "## Phase 1\n### Step 1: a\n### Step 2: b", "1 2<1"},
	{"nested fence", "## Task 1\n´´´md\n´´´sh\nls\n´´´\n## Task 9\n´´´\n## Task 2", "1 2<1 (lines-not-read: 6)"},
	{"fence that only seems nested", "## Task 1\n´´´md\n´´´sh\n´´´\n## Task 2", "1 2<1"},
	{"fence left open", "## Task 1\n´´´\n## Task 2", "1 (lines-not-read: 3)"},

	{"stated in place of the sequence", "## Task 1\n## Task 2\n## Task 3\n**Depends on:** Task 1\n## Task 4\nDependencies: none\n## Task 5", "1 2<1 3<1 4 5<2,3,4"},
	{"a mention adds to the sequence", "## Task 1\n## Task 2\n## Task 3\nThe test requires Task 1.", "1 2<1 3<1,2"},
	{"stated against the sequence", "## Task 1\nBlocked by #3\n## Task 2\n## Task 3", "1<3 2<1 3"},
	{"stated within a phase", "## Phase 1\n- [ ] T1 a\n- [ ] T2 b\n## Phase 2\n- [ ] T3 c\n- [ ] T4 d (depends on T001)", "T1 T2<T1 T3<T2 T4<T1,T2"},
	{"by title", "- [ ] Fit the tyre\n  - Depends on: True the wheel\n- [ ] True the wheel", "fit-the-tyre<true-the-wheel true-the-wheel"},
	{"through a skipped task", "- [ ] T1 a\n- [ ] T2 Manual: b (depends on T1)\n- [ ] T3 c (depends on T2, T9)",
		"T1 T2:for-person T3<T1 (dependency-absent: T3, T9) (dependency-skipped: T3, T2)"},

	{"stories by priority", `{"userStories":[{"id":"A","title":"a","priority":2,"passes":false},{"id":"B","title":"b","priority":1},{"id":"C","title":"c","passes":true}]}`, "A<B B C:done"},
	{"stories with dependencies", `{"userStories":[{"id":"A","title":"a"},{"id":"B","title":"b","dependsOn":[]},{"id":"C","title":"c","depends_on":["A"]}]}`, "A B C<A"},
	{"tags", `{"master":{"tasks":[{"id":1,"title":"a","subtasks":[{"id":1}]},{"id":2,"title":"b","dependencies":["1.1"]}]},
		"v2":{"tasks":[{"id":1,"title":"c"},{"id":2,"title":"d","dependencies":[1]},{"id":3,"title":"e","status":"review"},{"id":4,"title":"f","status":"deferred"}]}}`,
		"1 2<1 v2-1 v2-2<v2-1 v2-3:unknown-mark v2-4:dropped"},
	{"statuses", `[{"title":"a","status":"✅"},{"title":"b","status":"?"},{"title":"c","state":{"name":"In Progress"}}]`, "a:done b:unknown-mark c"},
	{"beads", `{"id":"b-x","title":"a"}` + "\n\n" + `{"id":"b-y","title":"b","dependencies":[{"depends_on_id":"b-x","type":"blocks"},{"depends_on_id":"b-z","type":"related"}]}` + "\n{}",
		"b-x b-y<b-x task:empty"},
	{"issues", `[{"number":4,"title":"a","body":"## Blocked by\r\n- #2\r\n- [ ] #77\r\n## Notes\r\n- #3"},{"number":3,"title":"b","body":"Blocks #2"},{"number":2,"title":"c","body":null},
		{"number":1,"title":"d","state":"CLOSED","stateReason":"NOT_PLANNED"},{"number":5,"title":"e","labels":[{"name":"needs-human"}]}]`,
		"4<2 3 2<3 1:dropped 5:for-person (dependency-absent: 4, 77)"},

	{"Markdown that begins with a bracket", "[![ci](u)](u)\n\n- [ ] a", "a"},
	{"prose", "# Notes\nAn empty `[ ]` is open.\n- a", "no-tasks: "},
	{"other JSON", `{"name":"app","description":"An app","dependencies":{}}`, "no-tasks: "},
	{"broken JSON", "[\n{\"title\":\"a\"},\n]\n", "bad-json: 3, invalid character ']' looking for beginning of value"},
	{"JSON in a fence", "´´´json\n[{\"title\":\"a\"}]\n´´´", "bad-json: 1, invalid character '`' looking for beginning of value"},
	{"cut JSONL", "{\"title\":\"a\"}\n{\"title\":", "bad-json: 2, unexpected EOF"},
	{"cycle", "- [ ] T1 a (depends on T2)\n- [ ] T2 b (depends on T3)\n- [ ] T3 c (depends on T2)", "dependency-cycle: T2 → T3 → T2"},
	{"a done task breaks a cycle", "- [ ] T1 a (depends on T2)\n- [x] T2 b (depends on T1)", "T1 T2:done"},
}

func TestReadings(t *testing.T) {
	for _, tt := range readings {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			if got := reading(strings.ReplaceAll(tt.text, "\n", end), false); got != tt.want {
				t.Errorf("%s, with %q:\n got %s\nwant %s", tt.name, end, got, tt.want)
			}
		}
	}
}

func TestStatements(t *testing.T) {
	for words, want := range map[string]string{
		"Depends on 1":                            "1",
		"_Depends on: Tasks 1, 2 and 3_":          "1,2,3",
		"Requires #1 (the frame) and [#3](url)":   "1,3",
		"Blocked by Tasks 1-3":                    "1,2,3",
		"Depends on `T001`–T003":                  "1,2,3",
		"Depends on:\n- Task 2: forks\n- 3":       "2,3",
		"Depends on https://example.org/issues/2": "2",
		"Task 2 blocks Task 4":                    "2",
		"Requires 2 spanners":                     "",
		"Depends on 2 things":                     "",
		"_Requirements: 1, 2_":                    "",
		"No longer blocked by #1":                 "",
		"See <!-- depends on #1 -->":              "",
		"´´´\nDepends on #1\n´´´":                 "",
	} {
		if got, want := reading("## Task 1\n## Task 2\n## Task 3\n## Task 4\n"+words, true), strings.TrimSuffix("1 2 3 4<"+want, "<"); got != want {
			t.Errorf("%q: got %s, want %s", words, got, want)
		}
	}
}

func TestADependencyOnAPhase(t *testing.T) {
	for words, want := range map[string]string{
		"depends on Phase 1":           "d<a,b",
		"blocked by phases 1 and B":    "d<a,b,c",
		"requires Phases 1-B":          "d<a,b,c",
		"depends on M3":                "d",
		"depends on Phase 9":           "d (dependency-absent: d, Phase 9)",
		"depends on phase transitions": "d",
	} {
		text := "## Phase 1\n- [ ] a\n### Stage 1\n- [ ] b\n## Phase B\n- [ ] c\n## M3: x\n- [ ] d\n  - " + words
		if got := reading(text, true); got != "a b c "+want {
			t.Errorf("%q: got %s, want %s", words, got, want)
		}
	}
}

func TestContextAndTracker(t *testing.T) {
	for _, tt := range []struct {
		plan, context string
		tracker       bool
	}{
		{"- [ ] a\n\n---\n- [ ] b\n", "", false},
		{"# Bike\r\nNo glue.\r\n## Task 1\r\nOil.\r\n## Notes\r\nBe quick.", "# Bike\nNo glue.\n\n## Notes\nBe quick.", false},
		{"a" + strings.Repeat("é", maxContext) + "\n- [ ] a", "a" + strings.Repeat("é", maxContext/2-2) + "…", false},
		{`{"project":"Bike","branchName":"b","constraints":["No glue"],"userStories":[{"number":1,"title":"a","passes":false}]}`, "project: Bike\nconstraints:\n  - No glue", false},
		{`{"master":{"tasks":[{"id":1,"title":"a","description":"b"}],"metadata":{"description":"Bike"}}}`, "description: Bike", false},
		{`[{"number":1,"title":"a"}]`, "", true},
		{`[{"title":"a","body":""}]`, "", true},
		{`{"id":"b-x","title":"a","description":"b","issue_type":"bug"}`, "", true},
		{`{"id":"b-x","title":"a"}` + "\n" + `{"id":"b-y","title":"b"}`, "", true},
	} {
		if p, err := Read(tt.plan, false); err != nil || p.Context != tt.context || p.Tracker != tt.tracker {
			t.Errorf("%.200q: got %.200q, %t, %v", tt.plan, p.Context, p.Tracker, err)
		}
	}
}

func TestEndlessMentionsAreRefused(t *testing.T) {
	for _, words := range []string{"depends on ", "1, "} {
		if got := reading("- [ ] 1. a\n- [ ] 2. b, depends on "+strings.Repeat(words, maxMentions+1), false); !strings.Contains(got, "more than 100000 times") {
			t.Errorf("%q: got %.200s", words, got)
		}
	}
}

func TestTitleTextAndIssue(t *testing.T) {
	for _, tt := range []struct {
		plan, title, text string
		issue             int64
	}{
		{"# Bike\n- [ ] T1 [P] **Oil** the\n  `**` chain\n\n  ```\n  oil\n  ```\n\n---\n- [ ] b", "Oil the `**` chain", "- [ ] T1 [P] **Oil** the\n  `**` chain\n\n  ```\n  oil\n  ```", 0},
		{"## Task 1 - Oil\nFirst.\n### How\nThinly.\n\n## Summary", "Oil", "## Task 1 - Oil\nFirst.\n### How\nThinly.", 0},
		{`[{"id":900,"number":7,"title":"Oil","body":"a\r\nb","steps":["c"]}]`, "Oil", "id: 900\nnumber: 7\ntitle: Oil\nbody: a\nb\nsteps:\n  - c", 7},
		{`{"tasks":[{"number":7,"title":"Oil","tags":[],"subtasks":[{"title":"a \u0026 \"b\""}]}]}`, "Oil", "number: 7\ntitle: Oil\nsubtasks:\n  -\n    title: a & \"b\"", 0},
		{"1. [ ] Oil\n  - [ ] chain\n\n  Thinly.\n\nNotes", "Oil", "1. [ ] Oil\n  - [ ] chain\n\n  Thinly.", 0},
		{"- [ ] 1. Oil\n- thinly\n- [ ] 1.1 chain\n- [ ] 2. Pump", "Oil", "- [ ] 1. Oil\n- thinly\n- [ ] 1.1 chain", 0},
	} {
		p, err := Read(tt.plan, false)
		if err != nil {
			t.Fatal(err)
		}
		if got := p.Tasks[0]; got.Title != tt.title || got.Text != tt.text || (got.Issue != nil) != (tt.issue != 0) || got.Issue != nil && *got.Issue != tt.issue {
			t.Errorf("%q: got %#v", tt.plan, got)
		}
	}
}

func repeated(format string, count int) string {
	var text strings.Builder
	for i := 1; i <= count; i++ {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestTheLimitOnTasks(t *testing.T) {
	for _, format := range []string{"- [ ] a %d\n", "## Task %d\n", "{\"title\":\"a %d\"}\n"} {
		if p, err := Read(repeated(format, maxTasks), false); len(p.Tasks) != maxTasks {
			t.Errorf("%q at the limit: %d tasks, %v", format, len(p.Tasks), err)
		}
		if _, err := Read(repeated(format, maxTasks+1), false); err == nil || note.From(err).Kind != note.TooManyTasks {
			t.Errorf("%q over the limit: %v", format, err)
		}
	}
}

func TestAPlanCutShortIsRefused(t *testing.T) {
	if got := reading("- [ ] a\n\n"+strings.Repeat("***\n", maxBlocks)+"- [ ] b", false); got != "too-many-blocks: " {
		t.Errorf("got %s", got)
	}
}

var longPhases = "## Phase 1\n" + repeated("- [ ] a %d\n", 1000) + "## Phase 2\n" + repeated("- [ ] b %d\n", 1000)

func TestLongPhasesMeetAtOneTask(t *testing.T) {
	p, err := Read(longPhases, false)
	if err != nil {
		t.Fatal(err)
	}
	if first, last := p.Tasks[1000], p.Tasks[1999]; len(first.After) != 1000 || !slices.Equal(last.After, []string{first.ID}) {
		t.Errorf("the first waits for %d tasks, and the last for %d", len(first.After), len(last.After))
	}
}

func BenchmarkLongPhases(b *testing.B) {
	for b.Loop() {
		_, _ = Read(longPhases, false)
	}
}

// Whatever is read has unique ids, and an order in which every queued task can be done.
func FuzzRead(f *testing.F) {
	for _, tt := range readings {
		f.Add(strings.ReplaceAll(tt.text, "´", "`"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, _ := Read(text, false)
		ids, finished := map[string]bool{}, map[string]bool{}
		for range p.Tasks {
			for _, task := range p.Tasks {
				ids[task.ID] = true
				finished[task.ID] = task.Skipped == nil && !slices.ContainsFunc(task.After, func(id string) bool { return !finished[id] })
			}
		}
		if len(ids) != len(p.Tasks) || ids[""] || slices.ContainsFunc(p.Tasks, func(task Task) bool { return task.Skipped == nil && !finished[task.ID] }) {
			t.Errorf("read as %s", reading(text, false))
		}
	})
}
