package policy_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/caller"
)

func TestGoalFollowsClearResumeAndCompaction(t *testing.T) {
	restart := func(d *desk, id string, pid int, source string) string {
		d.become(id, pid, source)
		return d.wakeBy(policy.SessionStart, source)
	}
	for name, change := range map[string]func(*desk) string{
		"clear": func(d *desk) string {
			d.hook(policy.Hook{Name: policy.SessionEnd, Reason: "clear"})
			return restart(d, "after-clear", d.pid, "clear")
		},
		"resume": func(d *desk) string {
			d.hook(policy.Hook{Name: policy.SessionEnd, Reason: "prompt_input_exit"})
			return restart(d, d.id, 101, "resume")
		},
		"compaction": func(d *desk) string {
			return d.hook(policy.Hook{Name: policy.SessionStart, Reason: "compact"}).Answer.Say
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := managed(t, "hands off")
			d.cycle()
			has(t, change(d), briefSign+objective, "hands off")
			has(t, d.cycle(), objective)
		})
	}
}

func TestAnotherSessionInTheFolderIsNotManaged(t *testing.T) {
	for _, source := range []string{"startup", "resume", "fork", "clear"} {
		t.Run(source, func(t *testing.T) {
			d := managed(t)
			first := d.id
			d.become("other", 101, source)
			same(t, "continuation", d.cycle(), "")
			d.id, d.pid = first, 100
			has(t, d.cycle(), objective)
		})
	}
}

func TestGoneSessionIsRevivedOnlyIfAskedAndNotLeft(t *testing.T) {
	for _, tt := range []struct {
		setting, exit string
		revived       bool
	}{
		{"revive off", "", false},
		{"revive on", "", true},
		{"revive on", "other", false},
		{"revive on", "prompt_input_exit", false},
	} {
		t.Run(tt.setting+" "+tt.exit, func(t *testing.T) {
			d := managed(t, tt.setting)
			if tt.exit != "" {
				d.hook(policy.Hook{Name: policy.SessionEnd, Reason: tt.exit})
			}
			d.Dead[d.pid] = true
			launch := d.tick().Launch
			d.wantState(policy.Gone)
			if same(t, "revived", launch != nil, tt.revived); launch != nil {
				same(t, "session", launch.Resume, d.id)
				same(t, "mode", launch.Mode, caller.ModeAcceptEdits)
			}
			d.sleep(time.Hour)
			d.wantAlerts(alert.Gone, 1)
		})
	}
}

func TestRevivalsAreBackedOff(t *testing.T) {
	d := managed(t, "revive on", "every 10m")
	d.Dead[d.pid] = true
	var minutes []int
	for minute := range 40 {
		if d.tick().Launch != nil {
			minutes = append(minutes, minute)
			d.do(policy.Done{Effect: policy.Launch{}, Err: errors.New("no login")})
		}
		d.wait(time.Minute)
	}
	same(t, "minutes of the tries", fmt.Sprint(minutes), "[0 1 3 7 15 25 35]")
	has(t, d.wantAlerts(alert.Launch, 1), "no login")
}

func TestRevivedSessionIsFollowedIfItsIDChanges(t *testing.T) {
	for _, id := range []string{"11111111-aaaa", "new-id"} {
		t.Run(id, func(t *testing.T) {
			d := managed(t, "revive on")
			d.Dead[d.pid] = true
			launch := d.tick().Launch
			d.become(id, 101, "resume")
			same(t, "wake beside the prompt", d.wakeBy(policy.SessionStart, "resume"), "")
			has(t, d.prompt(launch.Prompt).Answer.Say, briefSign+objective)
			has(t, d.cycle(), objective)
			same(t, "objective", d.view().Objective, objective)
		})
	}
}

func TestVanishedHooksRaiseAnAlert(t *testing.T) {
	d := managed(t)
	d.ClientSettings.HooksOff = true
	for range 10 {
		d.wait(time.Minute)
		d.tick()
	}
	d.wantAlerts(alert.Hooks, 1)
}

func TestRecipeHoldsNoCredentials(t *testing.T) {
	const secret = "hunter2hunter2"
	d := newDesk(t)
	kept := []string{"ANTHROPIC_BASE_URL=http://127.0.0.1:9", "CLAUDE_CODE_USE_BEDROCK=1", "AWS_REGION=eu-west-1", "PATH=/usr/bin"}
	d.Env = append([]string{"CLAUDE_PID=100", "CLAUDECODE=1", "CLAUDE_CODE_CHILD_SESSION=1", "HTTPS_PROXY=http://dev:" + secret + "@127.0.0.1:9"}, kept...)
	for _, name := range []string{
		"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_CUSTOM_HEADERS", "ANTHROPIC_FOUNDRY_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN",
		"CLAUDE_CODE_CLIENT_KEY_PASSPHRASE", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_BEARER_TOKEN_BEDROCK", "GITHUB_TOKEN", "DATABASE_URL",
	} {
		d.Env = append(d.Env, name+"="+secret)
	}
	d.typed(objective)
	told := d.shell("revive on").Answer.Tell
	has(t, told, "ANTHROPIC_API_KEY")
	lacks(t, told+fmt.Sprint(d.Store, d.journal), secret)
	d.Dead[d.pid] = true
	same(t, "environment", strings.Join(d.tick().Launch.Recipe.Env, " "), strings.Join(kept, " "))
}

func TestSessionIsForgottenOnceOffCanNoLongerBeUndone(t *testing.T) {
	d := managed(t, "off")
	d.hook(policy.Hook{Name: policy.SessionEnd, Reason: "prompt_input_exit"})
	d.wait(23 * time.Hour)
	same(t, "kept", d.tick().Save, policy.Usual)
	d.wait(2 * time.Hour)
	same(t, "forgotten", d.tick().Save, policy.Forget)
}

func TestRevivalThatNeverAnswersIsAlerted(t *testing.T) {
	d := managed(t, "revive on")
	d.Dead[d.pid] = true
	d.sleep(time.Hour)
	has(t, d.wantAlerts(alert.Launch, 1), "revival", "no answer")
}
