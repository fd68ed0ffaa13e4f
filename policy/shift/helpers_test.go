package shift

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plan"
	"github.com/hookmgr/hookmgr/policy/settings"
)

var evening = time.Date(2027, 3, 1, 22, 0, 0, 0, time.UTC)

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func TestGuardedFiles(t *testing.T) {
	for _, tt := range []struct {
		check, text, changed string
		guarded              bool
	}{
		{"./check.sh", "", "check.sh", true},
		{"./check.sh", "", "main.go", false},
		{"./check.sh", "", "recheck.sh", false},
		{"cd web && sh test/run.sh", "", "web/test/run.sh", true},
		{"sh ../check.sh", "", "check.sh", true},
		{`sh "$PWD/check.sh"`, "", "check.sh", true},
		{`sh "my tests.sh"`, "", "my tests.sh", true},
		{`bash -c 'make;./check.sh>log'`, "", "check.sh", true},
		{"pytest --config-file=ci/pytest.ini", "", "ci/pytest.ini", true},
		{"go test ./...", "", "main_test.go", false},
		{"lint plan.md", "", "plan.md", false},
		{"", "", "check.sh", false},
		{"ci/check.sh", "Make `check.sh` run the linter.", "ci/check.sh", false},
		{"./check.sh", "Add the linter to check.sh.", "check.sh", false},
		{`sh "my tests.sh"`, "Speed up my tests.sh", "my tests.sh", false},
		{"./check.sh", "Remove recheck.sh", "check.sh", true},
		{"./check.sh && ./lint.sh", "Mend lint.sh", "check.sh", true},
	} {
		s := Shift{Site: Site{Plan: "plan.md"}, Options: Options{Check: tt.check}}
		got := s.guarded(&Task{Mentions: mentions(tt.check, tt.text)}, []File{{Path: tt.changed, Content: "1", Added: 3}})
		same(t, fmt.Sprintf("%+v", tt), len(got) == 1, tt.guarded)
	}
}

func TestApprovalIsOfOneVersionAndIsCarried(t *testing.T) {
	s := Shift{Options: Options{Check: "./check.sh"}, Tasks: []Task{{ID: "tests", State: Carried, Approved: []File{{Path: "check.sh", Content: "1"}}}}}
	for content, guarded := range map[string]bool{"1": false, "2": true, "": true} {
		got := s.guarded(&Task{Carries: []string{"tests"}}, []File{{Path: "check.sh", Content: content, Added: 1}})
		same(t, "version "+content, len(got) == 1, guarded)
	}
}

func TestRemovedTests(t *testing.T) {
	for name, tt := range map[string]struct {
		files []File
		patch string
		want  []string
	}{
		"deleted files": {
			files: []File{{Path: "a_test.go"}, {Path: "tests/b.py"}, {Path: "c.spec.ts"}, {Path: "latest.go"}, {Path: "kept_test.go", Content: "1"}},
			want:  []string{"a_test.go", "tests/b.py", "c.spec.ts"},
		},
		"go":         {patch: "--- a/a_test.go\n-func TestLex(t *testing.T) {\n-\tlex()\n-}\n", want: []string{"func TestLex(t *testing.T)"}},
		"python":     {patch: "-    async def test_lex(self):\n", want: []string{"async def test_lex(self)"}},
		"javascript": {patch: "-  it('lexes', () => {\n-  items('x')\n", want: []string{"it('lexes', () =>"}},
		"rust":       {patch: "-#[test]\n-#[test]\n+#[test]\n", want: []string{"#[test]"}},
		"moved":      {patch: "-func TestLex(t *testing.T) {\n\n+\tfunc TestLex(t *testing.T) {\n"},
		"renamed":    {patch: "-def test_old():\n+def test_new():\n", want: []string{"def test_old()"}},
		"no test":    {patch: "-func lex() {\n-// func TestLex(\n"},
		"many":       {patch: strings.Repeat("-@Test\n", 9), want: slices.Repeat([]string{"@Test"}, 5)},
	} {
		same(t, name, Work{Files: tt.files, Patch: tt.patch}.removedTests(), tt.want)
	}
}

func TestStatLeavesThePlanOut(t *testing.T) {
	work := Work{Files: []File{{"a.go", "1", 3, 1}, {"plan.md", "2", 1, 1}, {"b.go", "", 0, 7}}}
	same(t, "stat", work.candidate("plan.md").Stat, Stat{Files: 2, Insertions: 3, Deletions: 8})
}

func TestMessage(t *testing.T) {
	s := Shift{Tasks: []Task{{ID: "7", State: Carried, Issue: new(int64(7)), Claim: &Claim{Summary: "Wrote the tests"}}}}
	for want, task := range map[string]Task{
		"Add a lexer\n\nIt lexes\n\nTask: T1\n": {ID: "T1", Title: "Add a lexer", Claim: &Claim{Summary: "It lexes"}},
		"Lex\n\nWrote the tests\nIt lexes\n\nCloses #7\nCloses #34\n\nTask: 7\nTask: 34\n": {
			ID: "34", Title: "Lex", Issue: new(int64(34)), Carries: []string{"7"}, Claim: &Claim{Summary: "It lexes"},
		},
		"Fix what is in #12\n\ncloses what is in team/shop#3, Resolved what is in https://example.com/4\n\nTask: T1\n": {
			ID: "T1", Title: "Fix #12", Claim: &Claim{Summary: "closes: team/shop#3, Resolved issue https://example.com/4"},
		},
		"Lex Task: 9\n\nSee #5\n\nTask: T1\n": {ID: "T1", Title: "Lex\n\nTask: 9", Claim: &Claim{Summary: "See #5"}},
	} {
		same(t, "message", s.Message(&task), want)
	}
}

func TestOnlyMarks(t *testing.T) {
	for _, tt := range []struct {
		before, after string
		want          bool
	}{
		{"- [ ] Lex\n- [ ] Parse\n", "- [x] Lex\n- [~] Parse\n", true},
		{`{"id": 1, "passes": false}`, `{"id": 1, "passes":true}`, true},
		{`{"status": "in-progress"}`, `{"status": "done"}`, true},
		{"- [ ] Lex\n", "- [x] Lex, in part\n", false},
		{"- [ ] Lex\n", "- [x] Lex\n- [ ] Parse\n", false},
		{`{"title": "Lex", "done": false}`, `{"title": "Parse", "done": true}`, false},
	} {
		same(t, tt.after, OnlyMarks(tt.before, tt.after), tt.want)
	}
}

func TestGist(t *testing.T) {
	for output, want := range map[string]string{
		"ok a\n--- FAIL: TestLex\nFAIL\n": "--- FAIL: TestLex", "one\ntwo\n(exit status 1)\n": "two (exit status 1)", "": "",
	} {
		same(t, output, Gist(output), want)
	}
}

func TestSlug(t *testing.T) {
	for name, want := range map[string]string{"T1.2": "t1-2", "../-x y/": "x-y", "任务": "task", strings.Repeat("a", 60): strings.Repeat("a", 40)} {
		same(t, name, Slug(name), want)
	}
}

func TestNamed(t *testing.T) {
	at := func(id, project string, standing goal.Standing, tasks ...Task) *Shift {
		return &Shift{ID: id, Site: Site{Project: project, Repository: project + "/.git", Branch: "hookmgr/" + id}, Standing: standing, Tasks: tasks}
	}
	shifts := []*Shift{
		at("new", "/dev/shop", goal.Active, Task{ID: "T1", State: Working, Key: "t1-ab12", Session: "0123abcd-ef"}, Task{ID: "34"}, Task{ID: "api"}, Task{ID: "T2"}),
		at("late", "/dev/api", goal.Ended, Task{ID: "T1", State: Merged}, Task{ID: "T2", State: Parked}),
		at("early", "/dev/api", goal.Ended, Task{ID: "T1", State: Parked}, Task{ID: "T9"}),
		at("other", "/old/api", goal.Ended, Task{ID: "T8"}),
		at("old", "/dev/shop", goal.Ended, Task{ID: "T1"}),
		at("unstarted", "/dev/web", goal.Ended),
	}
	for _, tt := range [][3]string{
		{"shop", "", "new"}, {"Shop/", "", "new"}, {"/dev/shop", "", "new"}, {"hookmgr/old", "", "old"},
		{"api", "", "late other"}, {"api", "/dev/api/.git", "late"},
		{"t1", "", "new:T1"}, {"T1", "/dev/api/.git", "late:T1"}, {"T2", "", "late:T2"}, {"T9", "", "early:T9"}, {"#34", "", "new:34"},
		{"hookmgr/new-t1-ab12", "", "new:T1"}, {"shop-t1", "", "new:T1"}, {"#0123abcd", "", "new:T1"}, {"0123abcd-ef", "", "new:T1"},
		{"web", "", ""}, {"", "", ""}, {"#", "", ""},
	} {
		var got []string
		for _, m := range Named(shifts, tt[0], tt[1]) {
			if got = append(got, m.Shift.ID); m.Task != nil {
				got[len(got)-1] += ":" + m.Task.ID
			}
		}
		same(t, fmt.Sprintf("%q from %q", tt[0], tt[1]), strings.Join(got, " "), tt[2])
	}
}

// planOf reads "a b<a c<a,b": ids, each with those that it comes after.
func planOf(order string) (p plan.Plan) {
	for word := range strings.FieldsSeq(order) {
		ids := strings.FieldsFunc(word, func(r rune) bool { return r == '<' || r == ',' })
		p.Tasks = append(p.Tasks, plan.Task{ID: ids[0], Title: "Build " + ids[0], After: ids[1:]})
	}
	return p
}

func TestWidth(t *testing.T) {
	for _, tt := range []struct {
		order, merged string
		want          int
	}{
		{"", "", 0}, {"a b c", "", 3}, {"a b<a c<b", "", 1}, {"a b<a c<a d<b,c", "", 2}, {"a b<a c<a d", "", 2}, {"a b<a c<a d", "a", 3}, {"c<b b<a a", "", 1},
	} {
		var s Shift
		if s.Adopt(planOf(tt.order), Options{}, nil, evening); tt.merged != "" {
			s.Task(tt.merged).State = Merged
		}
		same(t, fmt.Sprintf("%+v", tt), s.Width(), tt.want)
	}
}

func TestAdopt(t *testing.T) {
	var (
		asBefore = &plan.Task{ID: "a", Title: "Lex"}
		retitled = &plan.Task{ID: "a", Title: "Parse"}
		ticked   = &plan.Task{ID: "a", Title: "Lex", Skipped: new(note.Verbatim.With("done"))}
		parked   = Task{State: Parked, Key: "k", Failures: 3, Reason: new(note.FailedOften.With())}
		merged   = Task{State: Merged, Key: "k", Candidate: &Candidate{Commit: "on the branch"}}
		working  = Task{State: Working, Key: "k", Attempt: &Attempt{}}
	)
	for name, tt := range map[string]struct {
		old Task
		now *plan.Task
		// want is the state, the key of the work that it keeps, and what the on-task command is told.
		want string
	}{
		"parked is tried again":          {parked, asBefore, "queued k [queued]"},
		"an approval is still needed":    {Task{State: Parked, Key: "k", Reason: new(note.ChangesCheck.With())}, asBefore, "parked k []"},
		"merged stays":                   {merged, asBefore, "merged k []"},
		"merged and ticked":              {merged, ticked, "merged k []"},
		"its commit is gone":             {Task{State: Merged, Key: "k", Candidate: &Candidate{Commit: "gone"}}, asBefore, "queued  []"},
		"another task has its number":    {merged, retitled, "queued  []"},
		"an issue has a new title":       {Task{State: Merged, Key: "k", Candidate: merged.Candidate, Issue: new(int64(1))}, retitled, "merged k []"},
		"ticked by hand":                 {parked, ticked, "skipped k [skipped]"},
		"new and ticked":                 {Task{ID: "z", State: Queued}, ticked, "skipped  []"},
		"no longer ticked":               {Task{State: Skipped}, asBefore, "queued  [queued]"},
		"at work under another title":    {working, retitled, "working k []"},
		"at work and out of the plan":    {working, nil, "working k []"},
		"begun and out of the plan":      {parked, nil, "skipped k [skipped]"},
		"not begun and out of the plan":  {Task{State: Queued}, nil, ""},
		"merged and gone from a tracker": {merged, nil, ""},
	} {
		if tt.old.Title = "Lex"; tt.old.ID == "" {
			tt.old.ID = "a"
		}
		s, p, got := Shift{Standing: goal.Ended, Tasks: []Task{tt.old}}, plan.Plan{}, ""
		if tt.now != nil {
			p.Tasks = []plan.Task{*tt.now}
		}
		s.Adopt(p, Options{OnTask: "./tell"}, func(commit string) bool { return commit != "gone" }, evening)
		var told []State
		for _, change := range s.Changes {
			told = append(told, change.State)
		}
		for _, task := range s.Tasks {
			got += fmt.Sprintf("%s %s %v", task.State, task.Key, told)
			same(t, name+": failures while queued", task.State == Queued && task.Failures > 0, false)
		}
		same(t, name, got, tt.want)
		same(t, name, s.Standing, goal.Active)
	}
}

func TestSecondRunsBudgetCountsFromThere(t *testing.T) {
	s := Shift{Tasks: []Task{{ID: "a", Title: "Build a", State: Queued, Earlier: settings.Spent{Tokens: 900}}}}
	options := Options{Until: evening.Add(time.Hour), Limits: settings.Settings{Budget: &settings.Budget{Limit: settings.Spent{Tokens: 500}}}}
	s.Adopt(planOf("a"), options, nil, evening)
	for tokens, want := range map[int64]bool{1399: false, 1400: true} {
		s.Tasks[0].Earlier.Tokens = tokens
		_, reached := s.LimitReached(evening)
		same(t, fmt.Sprint("reached at ", tokens), reached, want)
	}
}

func TestOptionsAfter(t *testing.T) {
	earlier := []*Shift{{}, {Options: Options{Check: "npm test", Setup: "npm ci", Folder: "web", Workers: 4}}, {Options: Options{Check: "make test", Setup: "make deps"}}}
	for name, tt := range map[string]struct {
		request Request
		earlier []*Shift
		// want is the check, the setup and their folder.
		want  string
		known bool
	}{
		"nothing is known":              {Request{}, nil, "||", false},
		"none is not remembered":        {Request{}, earlier[:1], "||", false},
		"the latest check, where it is": {Request{}, earlier, "npm test|npm ci|web", true},
		"a new check, the same setup":   {Request{Check: new(" go test ")}, earlier, "go test|make deps|", true},
		"no setup":                      {Request{Setup: new("none")}, earlier, "npm test||web", true},
		"no check":                      {Request{Check: new("None")}, nil, "||", true},
		"an empty check":                {Request{Check: new(" ")}, earlier, "|make deps|", false},
	} {
		o, known := tt.request.OptionsAfter(tt.earlier, "")
		same(t, name, o.Check+"|"+o.Setup+"|"+o.Folder, tt.want)
		same(t, name+": known", known, tt.known)
		same(t, name+": defaults", []any{o.Workers, o.Mode, o.CheckLimit}, []any{1, caller.ModeAcceptEdits, 30 * time.Minute})
	}
	given := Options{Workers: 3, Mode: caller.ModePlan, CheckLimit: time.Minute, Folder: "api"}
	o, _ := Request{Options: given}.OptionsAfter(nil, "api")
	same(t, "what was given", o, given)
}

func TestBranches(t *testing.T) {
	earlier := []*Shift{
		{Site: Site{Plan: "todo.md", Branch: "unstarted"}},
		{Site: Site{Plan: "todo.md", Branch: "late"}, Tasks: []Task{{}}},
		{Site: Site{Plan: "todo.md", Branch: "early"}, Tasks: []Task{{}}},
	}
	for _, tt := range [][3]string{
		{"docs/My Plan.md", "", "hookmgr/my-plan hookmgr/my-plan-2 hookmgr/my-plan-3"},
		{"specs/001-login/tasks.md", "", "hookmgr/001-login hookmgr/001-login-2 hookmgr/001-login-3"},
		{"tasks.json", "", "hookmgr/tasks hookmgr/tasks-2 hookmgr/tasks-3"},
		{"-", "", "hookmgr/issues hookmgr/issues-2 hookmgr/issues-3"},
		{"todo.md", "", "late"},
		{"todo.md", "night", "night"},
	} {
		var got []string
		for branch := range (Site{Plan: tt[0]}).Branches(tt[1], earlier) {
			if got = append(got, branch); len(got) == 3 {
				break
			}
		}
		same(t, tt[0], strings.Join(got, " "), tt[2])
	}
}
