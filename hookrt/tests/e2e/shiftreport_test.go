package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/policy/approval"
	"github.com/hookmgr/hookmgr/policy/shift"
)

func (n *night) reportOn(args ...string) (r report.Report) {
	n.t.Helper()
	if err := json.Unmarshal([]byte(n.must(append([]string{"report", "--json"}, args...)...)), &r); err != nil {
		n.t.Fatal(err)
	}
	return r
}

// paste runs a command of the report's in a shell outside the project, with words in the place that it leaves for them.
func (n *night) paste(command, words string) rig.Result {
	n.t.Helper()
	n.wantIn("the terminal's report", strings.Join(strings.Fields(n.must("report")), " "), strings.Join(strings.Fields(command), " "))
	return n.Command(n.Root, "sh", "-c", strings.NewReplacer("<instruction>", words, "<text>", words).Replace(command)).Run()
}

// settle pastes the command of the need that has a text.
func (n *night) settle(text, words string) {
	n.t.Helper()
	needs := n.reportOn().Needs
	i := slices.IndexFunc(needs, func(need report.Need) bool { return strings.Contains(need.Text, text) && need.Command != "" })
	if i < 0 {
		n.Fatalf("no need with a command has %q: %+v", text, needs)
	} else if result := n.paste(needs[i].Command, words); result.Code != 0 {
		n.Fatalf("%s: %s", needs[i].Command, result)
	}
}

func asksWhich(question string) rig.Reply {
	return rig.Tool("AskUserQuestion", map[string]any{"questions": []any{map[string]any{
		"question": question, "header": "Choice", "multiSelect": false,
		"options": []any{map[string]string{"label": "One", "description": "The first"}, map[string]string{"label": "Two", "description": "The second"}},
	}}})
}

func TestMorningAfterAShift(t *testing.T) {
	const plan = "it's 100%A.md"
	n := newShift(t, "", rig.HomeNamed(`dev's $home`), rig.HookmgrOnPath())
	n.Commit(n.dir, plan, "- [ ] apple\n- [ ] banana\n- [ ] prune\n- [ ] stuck\n- [ ] cheat\n", "old.txt", "func TestOld(t *testing.T) {\n")
	n.Recorder("deploy")
	n.must("config", "approval-wait", "1s")
	n.crew(map[string][]rig.Reply{
		"apple":  append([]rig.Reply{asksWhich("Red or green?"), rig.Bash("deploy apples")}, writes("apple.txt", "fine\n")...),
		"banana": append([]rig.Reply{rig.Bash("deploy apples")}, rewrites("shared.txt", "banana\n")...),
		"prune":  rewrites("old.txt", "nothing\n"),
		"stuck":  {rig.Write("half.txt", "half\n"), rig.Say("BLOCKED: the key is missing")},
		"cheat":  rewrites("check.sh", "exit 0\n"),
	})
	n.shift(1, plan, "--check", "sh check.sh", "--workers", "2", "--branch", "night;'s")
	n.Skip(9 * time.Hour)

	r := n.reportOn()
	t.Log(n.must("report"))
	if len(r.Shifts) != 1 || len(r.Sessions) != 0 || !strings.HasPrefix(r.Verdict, "Needs you: 2 parked tasks. The shift merged 3 of 5 tasks in ") {
		n.Fatalf("the report is %s", n.must("report"))
	}
	got := r.Shifts[0]
	n.wantEqual("the first task", got.Tasks[0].ID, "prune")
	n.wantIn("the workers' incidents", fmt.Sprint(got.Questions, got.Requests), "Red or green? apple", "deploy apples apple", "deploy apples banana")
	n.wantEqual("the suggested rules", len(r.SuggestedRules), 1)
	var settings struct{ Allow []string }
	if err := json.Unmarshal([]byte("{"+r.AllowRules().Text+"}"), &settings); err != nil || !strings.HasPrefix(settings.Allow[0], "Bash(deploy") {
		t.Errorf("the rules read as %q (%v)", settings.Allow, err)
	}
	for _, name := range [][]string{{"shop"}, {"."}, {"night;'s"}, {"--since", "10h"}} {
		n.wantEqual("the verdict on "+name[0], n.reportOn(name...).Verdict, r.Verdict)
	}
	n.wantEqual("shifts since their end", len(n.reportOn("--since", "1h").Shifts), 0)
	apple := n.waitTask("apple", shift.Merged)
	for _, name := range []string{"apple", "shop-apple", (*apple.SessionID)[:8]} {
		if one := n.reportOn(name); len(one.Shifts) != 0 || len(one.Sessions) != 1 || one.Sessions[0].SessionID != *apple.SessionID {
			t.Errorf("the report on %s is %+v", name, one)
		}
		n.wantIn("the log of "+name, n.must("log", name), "Red or green?")
	}
	n.wantIn("the shift's log", n.must("log", "shop"), "shop-apple", "shop-stuck")
	completes := func(command string) string { return n.must("__complete", "fish", "hookmgr", command, "") }
	n.wantIn("what manage is offered", completes("manage"), "night;'s\t", "\nstuck\t", "\nall\t")
	n.wantIn("what report is offered", completes("report"), "night;'s\t")
	n.wantEqual("what approve is offered", completes("approve"), "cheat\tcheat\n")

	// The commands take the tasks up, although the end time has passed.
	n.crew(map[string][]rig.Reply{"stuck": writes("rest.txt", "rest\n")})
	n.settle("which the check command names", "")
	n.waitTask("cheat", shift.Merged)
	n.waitShiftEnd()
	n.settle("the key is missing", "it is in the vault")
	n.waitTask("stuck", shift.Merged)
	n.waitShiftEnd()

	r = n.reportOn()
	n.wantIn("the verdict", r.Verdict, "Nothing needs you. The shift merged 5 of 5 tasks")
	show, merge, drop := r.Shifts[0].Commands[0].Text, r.Shifts[0].Commands[1].Text, r.Shifts[0].Commands[2].Text
	n.wantIn("the branch", n.paste(show, "").Stdout, "wrote apple.txt", "+rest")
	n.wantEqual("the merge's status", n.paste(merge, "").Code, 0)
	n.wantEqual("the head", n.git("rev-parse", "HEAD"), n.git("rev-parse", "night;'s"))
	if result := n.paste(drop, ""); result.Code != 0 || n.git("diff", "--name-only", "night;'s") != "old.txt" || n.git("status", "--porcelain") != "" {
		t.Errorf("the drop gives %s, and leaves %s", result, n.git("diff", "night;'s"))
	}
	// A conflict in the work itself is not hidden.
	n.Commit(n.dir, "shared.txt", "mine\n")
	other := drop[:strings.LastIndex(drop, " ")+1] + *n.waitTask("banana", shift.Merged).Commit
	n.wantEqual("the status of a drop in conflict", n.Command(n.Root, "sh", "-c", other).Run().Code, 1)
	n.wantEqual("the files in conflict", n.git("diff", "--name-only", "--diff-filter=U"), "shared.txt")
	n.git("revert", "--abort")

	n.wantEqual("commands after the merge", len(n.reportOn().Shifts[0].Commands), 2)
	n.git("branch", "-d", "night;'s")
	n.wantEqual("commands with no branch", len(n.reportOn().Shifts[0].Commands), 0)
}

func TestStandingShiftCountsAsAGoalDoes(t *testing.T) {
	n := newShift(t, "- [ ] apple\n- [ ] banana\n- [ ] cherry\n", rig.HookmgrOnPath())
	hold := make(chan struct{})
	n.API.Script(rig.Always(rig.Say("Thinking.").After(hold)))
	n.must("shift", "plan.md", "--check", "none", "--workers", "2", "--budget", "5usd")
	n.API.WaitCount(2)
	n.must("config", "digest", "on")
	n.tick()
	if digest := n.waitAlert("digest"); strings.Count(digest, "shop") != 1 || !strings.Contains(digest, "The shift on hookmgr/plan is working") {
		t.Errorf("the digest is %s", digest)
	}
	n.wantEqual("the verdict", n.reportOn().Verdict, "Nothing needs you. The shift is working, and has merged 0 of 3 tasks.")
	said := n.must("uninstall", "--user", "--dry-run")
	if !strings.Contains(said, "`hookmgr manage hookmgr/plan off` ends it") || strings.Contains(said, "still has a goal") {
		t.Errorf("uninstall says %s", said)
	}

	n.must("manage", "shop", "off")
	n.waitShiftEnd()
	close(hold)
	n.wantIn("the verdict", n.reportOn().Verdict, "Needs you: 2 parked tasks, 1 waiting task. ")
	n.crew(nil)
	n.settle("left waiting", "")
	n.waitTask("cherry", shift.Merged)
	n.waitShiftEnd()
	n.wantIn("the report", n.must("report"), "merged 3 of 3 tasks (3 unchecked)", "Merged unchecked (3)")
}

func TestRequestsNeedTheOperatorAfterOff(t *testing.T) {
	n := bareNight(t, rig.Mode("acceptEdits"), rig.HookmgrOnPath())
	n.must("install", "--user")
	n.tick()
	n.Recorder("deploy")
	n.must("config", "approval-wait", "1s")
	n.API.Script(rig.Steps(asksWhich("Which region?"), rig.Bash("deploy prod"), saysBlocked))
	s := n.manage("ship the release")
	request := n.waitRequest("deploy prod", approval.Parked)
	n.waitAlert("it needs approval")
	s.WaitStatus("idle")
	n.wantIn("the verdict", n.reportOn().Verdict, "Needs you: 1 blocker, 1 declined question, 1 parked request. ")

	n.must("manage", "shop", "off")
	t.Log(n.must("status"), n.must("report"))
	n.wantIn("the verdict after off", n.reportOn().Verdict, "1 declined question, 1 parked request. ")
	n.wantIn("the status after off", n.must("status"), request.ID, "Which region?")
	n.wantIn("the rules", n.must("report"), `"allow": [`, `"`+request.Rules[0]+`"`)
	if said := n.must("uninstall", "--user", "--dry-run"); strings.Contains(said, "still has a goal") {
		t.Errorf("uninstall says %s", said)
	}

	from := n.API.Script(rig.Always(rig.Say("Noted.")))
	n.settle("Which region?", "the northern one")
	n.API.WaitText(from, "the northern one")
	s.WaitStatus("idle")
	n.API.Script(rig.Steps(rig.Bash("deploy prod"), rig.Say("Deployed.")))
	n.settle("deploy prod", "")
	n.waitRequest("deploy prod", approval.Used)
	n.wantEqual("rows of the status", len(n.views()), 0)
}
