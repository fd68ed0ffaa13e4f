package e2e

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig/puppet"
)

// senders are the ways to send from a desk's session to the session api. Each returns what the sender is told.
var senders = map[string]func(d desk, text string) string{
	"typed": func(d desk, text string) string { return shown(d.s.Type("send", "api "+text)) },
	"by the agent": func(d desk, text string) string {
		got := d.HookmgrCmd(d.s.Cwd, "send", "api", text).Env(d.s.Env()...).Run()
		return got.Stdout + got.Stderr
	},
}

func TestSenderIsToldOfARemovedSecret(t *testing.T) {
	const secret = "tiger" + "lily42"
	for how, send := range senders {
		for _, text := range []string{
			"password=" + secret, "DB_PASSWORD_PROD=" + secret, "STRIPE_KEY=" + secret, "https://" + secret + "@example.com/repo.git",
			"curl -sSu admin:" + secret + " example.com", "echo " + secret + " | sudo -S true", "token = sha256(data)",
		} {
			t.Run(how+" "+text, func(t *testing.T) {
				d := newDesk(t)
				api := d.session("api")
				answer, heard := send(d, "Try this:\n"+text), saidNext(api)
				d.wantIn("the message", heard, "Try this:")
				if strings.Contains(text, secret) {
					d.wantNotIn("the message", heard, secret)
					d.wantIn("the answer", answer, "removed")
				} else {
					d.wantIn("the message", heard, text)
					d.wantNotIn("the answer", answer, "removed")
				}
			})
		}
	}
}

func TestSenderInAWorktreeListsItsChangedFiles(t *testing.T) {
	for how, send := range senders {
		t.Run(how, func(t *testing.T) {
			d := newDesk(t)
			api := d.session("api")
			d.sh("git worktree add -q ../shop-fix; touch in-main.go ../shop-fix/in-worktree.go")
			d.s.Cwd = filepath.Join(d.Home, "shop-fix")
			d.s.Hook("CwdChanged", `{"new_cwd":`+puppet.Quote(d.s.Cwd)+`}`).Must()
			send(d, "Have a look.")
			heard := saidNext(api)
			d.wantIn("the message", heard, "in-worktree.go")
			d.wantNotIn("the message", heard, "in-main.go")
		})
	}
}

func TestUninstallLeavesTheProgramToAGoalInAnotherClone(t *testing.T) {
	d := newDesk(t)
	d.must("install")
	d.sh("git add .claude; git commit -q -m 'Add the hooks'; git clone -q . ../clone")
	clone, program := filepath.Join(d.Home, "clone"), filepath.Join(d.Home, ".local/share/hookmgr/bin/hookmgr")
	s := puppet.Start(d.World, clone)
	typed(s, "fix lint")

	d.must("uninstall")
	d.wantNotIn("this clone's settings", d.ReadFile(filepath.Join(d.dir, ".claude/settings.json")), "hookmgr")
	d.wantIn("the crontab", d.Crontab(), "tick")
	if !exists(program) {
		t.Error("the program is gone from under a goal")
	}

	typed(s, "off")
	d.HookmgrCmd(clone, "uninstall").Must()
	if exists(program) {
		t.Error("the program outlives the last installation")
	}
}

func TestResetThatHasJustPassedIsNotTomorrows(t *testing.T) {
	for _, message := range []string{"You've hit your session limit · resets 9:30pm (UTC)", "You've hit your limit · resets 9:45pm (UTC)"} {
		t.Run(message, func(t *testing.T) {
			d := newDesk(t)
			typed(d.s, "fix lint")
			d.s.Hook("StopFailure", `{"error":"rate_limit","last_assistant_message":`+puppet.Quote(message)+`}`).Must()
			goal := d.goal(d.s)
			if due := goal.Get("next_due"); goal.Get("state").Str != "limited" || due.Str == "" || due.Time().Sub(d.Now()) > time.Hour {
				t.Errorf("want a try within the hour: %s", goal.Raw)
			}
			d.wantNotIn("the status", d.must("status"), "tomorrow")
		})
	}
}

func TestStatusShowsOnlyTheLatestEndedGoals(t *testing.T) {
	d := newDesk(t)
	typed(d.s, "fix lint")
	// They end in an order that is not that of their names.
	ended := strings.Fields("kiwi apple mango cherry lemon peach banana quince")
	for _, name := range ended {
		s := d.session(name)
		typed(s, "done-when true")
		typed(s, "fix the docs")
		s.Hook("Stop", `{}`).Must()
		d.Skip(time.Minute)
	}
	status := d.must("status")
	d.wantIn("status", status, append([]string{"shop", "3 more"}, ended[3:]...)...)
	d.wantNotIn("status", status, ended[:3]...)
	if rows := gjson.Get(d.must("status", "--json"), `#(state=="ended")#`).Array(); len(rows) != len(ended) {
		t.Errorf("status --json has %d ended goals, want %d", len(rows), len(ended))
	}
	d.wantIn("status --all", d.must("status", "--all"), ended...)
}
