package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

const (
	plan  = "# Shop\n\n- [ ] Sell apples\n- [ ] Sell pears\n- [ ] Add the tax\n"
	check = "if grep -l TODO *.txt; then echo 'FAIL: it is not finished'; exit 1; fi\n"
)

// playShift has one worker claim too early, and two change the same line.
func playShift(t rig.T) {
	w := rig.New(t, rig.HookmgrOnPath())
	dir := w.Project("shop")
	w.Commit(dir, "plan.md", plan, "check.sh", check, "stock.txt", "bread\n")
	w.HookmgrCmd(dir, "install", "--user").Must()
	w.Tick()
	stock := func(text string) []rig.Reply {
		return []rig.Reply{rig.Read("stock.txt"), rig.Write("stock.txt", text), rig.Say("DONE: it is in stock")}
	}
	applesLanded, pears := make(chan struct{}), stock("bread, pears\n")
	pears[2] = pears[2].After(applesLanded)
	w.API.Script(rig.Crew(func(task string) []rig.Reply {
		return map[string][]rig.Reply{
			"sell-apples": stock("bread, apples\n"),
			"sell-pears":  slices.Concat(pears, stock("bread, apples, pears\n")),
			"add-the-tax": {rig.Write("tax.txt", "TODO\n"), rig.Say("DONE: the tax is in"), rig.Write("tax.txt", "19%\n"), rig.Say("DONE: the tax is 19%")},
		}[task]
	}))

	fmt.Println("\nA shift. One worker will claim to be done too early, and two will change the same line.\n\n" +
		"$ hookmgr shift plan.md --check 'sh check.sh' --workers 3 --wait")
	shift, shown := w.HookmgrCmd(dir, "shift", "plan.md", "--check", "sh check.sh", "--workers", "3", "--wait").Start(), 0
	follow := func(what string, until func(said string) bool) {
		w.Eventually(what, func() bool {
			said := shift.Stdout()
			fmt.Print(said[shown:])
			shown = len(said)
			return until(said)
		})
	}
	follow("the apples to land", func(said string) bool { return strings.Contains(said, "sell-apples merged") })
	close(applesLanded)
	follow("the shift's end", func(said string) bool { return !shift.Running() && said == shift.Stdout() })

	git := func(args ...string) string { return w.Command(dir, "git", args...).Must() }
	fmt.Print("\n$ git log --oneline main..hookmgr/plan\n", git("log", "--oneline", "main..hookmgr/plan"))
	switch result := shift.Wait(); {
	case result.Code != 0:
		t.Fatalf("the shift failed: %s", result)
	case len(w.API.Heard("FAIL: it is not finished")) != 1 || len(w.API.Heard("<<<<<<<")) != 1:
		t.Fatalf("the false claim or the conflict did not go back to its worker")
	case git("show", "hookmgr/plan:stock.txt", "hookmgr/plan:tax.txt") != "bread, apples, pears\n19%\n" || git("status", "--short") != "":
		t.Fatalf("the branch or the checkout is not as it should be")
	}
}
