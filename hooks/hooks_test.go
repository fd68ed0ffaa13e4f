package hooks

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/policy/config"
	"github.com/hookmgr/hookmgr/policy/turn"
)

func TestEveryEntryRunsTheLauncher(t *testing.T) {
	var waking []string
	for _, event := range Events() {
		for _, group := range event.Groups {
			handlers := gjson.Get(group, "hooks").Array()
			if len(handlers) != 1 {
				t.Fatalf("%s: a group has %d handlers", event.Name, len(handlers))
			}
			args := "hook"
			if handlers[0].Get("asyncRewake").Bool() {
				args = "hook --wake"
				waking = append(waking, event.Name)
			}
			want, limit := Launcher(args, "exit 0"), handlers[0].Get("timeout")
			if event.Name == "PermissionRequest" && limit.Float() < (config.MaxApprovalTime+UsualTimeLimit).Seconds() {
				t.Errorf("a timeout of %s does not outlast the longest wait for an approval", limit)
			}
			if command := handlers[0].Get("command").Str; command != want || !OwnsHandler(command) {
				t.Errorf("%s runs %s", event.Name, command)
			}
		}
	}
	if got := strings.Join(waking, " "); got != "SessionStart FileChanged Notification" {
		t.Errorf("the waking entries are %s", got)
	}
	if OwnsHandler("~/" + BinaryPath + " status") {
		t.Error("a hook that only calls hookmgr counts as hookmgr's")
	}
}

func TestLauncher(t *testing.T) {
	home, bin := filepath.Join(t.TempDir(), "dev größe 100%"), t.TempDir()
	for _, step := range []struct {
		add, script, want string
		status            int
	}{
		{"", "", "", 0},
		{filepath.Join(bin, "hookmgr"), `echo "path $*"`, "path hook --wake\n", 0},
		{filepath.Join(home, BinaryPath), `read -r payload; echo "home $* $payload"; exit 2`, "home hook --wake {}\n", 2},
	} {
		if step.add != "" {
			if err := os.MkdirAll(filepath.Dir(step.add), 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(step.add, []byte("#!/bin/sh\n"+step.script), 0o755); err != nil {
				t.Fatal(err)
			}
		}
		cmd := exec.Command("/bin/sh", "-c", Launcher("hook --wake", "exit 0"))
		cmd.Env, cmd.Stdin = []string{"HOME=" + home, "PATH=" + bin}, strings.NewReader("{}\n")
		if out, err := cmd.CombinedOutput(); string(out) != step.want || cmd.ProcessState.ExitCode() != step.status {
			t.Errorf("with %q: got %q, %v; want %q and status %d", step.add, out, err, step.want, step.status)
		}
	}
}

func TestCommands(t *testing.T) {
	matcher := regexp.MustCompile(gjson.Get(hooksJSON, "hooks.UserPromptExpansion.0.matcher").Str)
	for _, command := range Commands() {
		// Without a name, the plugin answers only to /hookmgr:manage.
		for _, line := range []string{"name: " + command.Name, "disable-model-invocation: true"} {
			if !strings.Contains(command.Text, "\n"+line+"\n") {
				t.Errorf("%s lacks %q", command.Name, line)
			}
		}
		if !OwnsCommand(command.Text) || strings.Contains(command.Text, "$ARGUMENTS") {
			t.Errorf("%s is unmarked or expands its arguments", command.Name)
		}
		if !matcher.MatchString(command.Name) || !matcher.MatchString("hookmgr:"+command.Name) || matcher.MatchString("other:"+command.Name) {
			t.Errorf("%s does not single out %s", matcher, command.Name)
		}
	}
}

func TestOnlyUnguardedToolsGoWithoutPreToolUse(t *testing.T) {
	want := "^(?!(" + strings.Join(turn.Unguarded, "|") + ")$)"
	if got := gjson.Get(hooksJSON, "hooks.PreToolUse.0.matcher").Str; got != want {
		t.Errorf("the matcher is %s, want %s", got, want)
	}
}
