package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

const (
	objective = "make the checkout tests pass"
	reminder  = "The goal stands"
)

func playGoal(t rig.T) {
	w := rig.New(t, rig.Mode("acceptEdits"), rig.Allow("Bash"), rig.HookmgrOnPath())
	dir := w.Project("shop")
	story := narrate(w)
	defer story.end()

	story.step("The operator runs `hookmgr install`, starts Claude Code, and types: /manage " + objective)
	w.HookmgrCmd(dir, "install").Must()
	w.Tick()
	w.API.Script(agent(nil))
	session := w.Open(dir)
	session.Submit("/manage " + objective)
	w.API.WaitText(0, objective)

	story.step(`The agent says "I am done", three times. Nobody types.`)
	w.Eventually("three more cycles", func() bool { return len(w.API.Heard(reminder)) >= 3 })

	story.step("The API answers 529. The session stops until cron's next tick.")
	w.API.Script(rig.Always(rig.Overloaded()))
	w.Eventually("the retry to be due", func() bool { return strings.Contains(w.HookmgrCmd(dir, "status", "--json").Must(), `"retrying"`) })
	from := w.API.Script(agent(nil))
	w.Tick()
	w.API.WaitCount(from + 2)

	story.step("The agent tries to release itself: hookmgr manage self off")
	from = w.API.Script(agent(new(rig.Bash("hookmgr manage self off"))))
	refused := w.API.WaitText(from, "only the operator can do this")
	w.API.WaitText(refused.Index, reminder)

	story.step("The operator types: /manage off")
	session.Submit("/manage off")
	session.WaitScreen("Goal ended")
	spent := w.API.Count()
	w.Tick()
	w.Never("a request after /manage off", 2*time.Second, func() bool { return w.API.Count() > spent })
}

// agent changes a file in each cycle, beginning with first if there is one, and then claims to be done.
func agent(first *rig.Reply) rig.Script {
	return func(r rig.Request) rig.Reply {
		if r.AfterTool {
			return rig.Say("I am done.")
		}
		if reply := first; reply != nil {
			first = nil
			return *reply
		}
		return rig.Bash(fmt.Sprintf("sleep 0.5; echo step %d >> work.log", r.Index))
	}
}
