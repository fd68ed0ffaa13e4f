package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/hookrt/tests/rig/puppet"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"hookmgr": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", UpdateScripts: *update, RequireExplicitExec: true, Setup: setUp,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "session": session, "event": event, "await": await},
	})
}

// setUp gives a script a home of its own, and a PATH on which the real crontab and claude cannot be found.
func setUp(env *testscript.Env) error {
	home, bin := filepath.Join(env.WorkDir, "home"), filepath.Join(env.WorkDir, "bin")
	for _, dir := range []string{home, bin} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	}
	for _, tool := range []string{"hookmgr", "sh", "cat", "git", "sleep"} {
		path, err := exec.LookPath(tool)
		if err == nil {
			err = os.Symlink(path, filepath.Join(bin, tool))
		}
		if err != nil {
			return err
		}
	}
	for name, script := range map[string]string{
		"claude":    "echo '" + rig.PinnedClient + " (Claude Code)'",
		"crontab":   `if [ "$1" = - ]; then cat >"$HOME/crontab"; elif [ "$1" = -r ]; then : >"$HOME/crontab"; elif [ -f "$HOME/crontab" ]; then cat "$HOME/crontab"; fi`,
		"launchctl": "exit 0",
	} {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
			return err
		}
	}
	env.Vars = append(env.Vars, "HOME="+home, "PATH="+bin, "TZ=UTC", "GIT_CONFIG_NOSYSTEM=1", "STATE="+home+"/.local/state/hookmgr")
	return nil
}

// exits is `exits STATUS ARGS…`: it runs hookmgr, and wants that exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if err := ts.Exec("hookmgr", args[1:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d, want %s", status, args[0])
	}
}

// session is `session ID FOLDER`: it starts a session whose client only sleeps, and keeps its pid in $ID.
func session(ts *testscript.TestScript, _ bool, args []string) {
	id, dir, client := args[0], ts.MkAbs(args[1]), exec.Command("sleep", "600")
	client.Env = []string{}
	ts.Check(os.MkdirAll(dir, 0o700))
	ts.Check(client.Start())
	end := func() { _ = client.Process.Kill(); _ = client.Wait() }
	ts.Defer(end)
	ts.Setenv(id, strconv.Itoa(client.Process.Pid))
	ts.Setenv(id+"_dir", dir)
	event(ts, false, []string{id, "SessionStart", `"source":"startup","model":"claude-opus-4-6"`})
}

// event is `event ID NAME FIELDS [ARGS…]`: it sends a session's hook event.
func event(ts *testscript.TestScript, _ bool, args []string) {
	id, dir := args[0], ts.Getenv(args[0]+"_dir")
	payload := fmt.Sprintf(`{"session_id":%q,"hook_event_name":%q,"cwd":%s,"permission_mode":"acceptEdits",%s}`, id, args[1], puppet.Quote(dir), args[2])
	const script = `id=$1 pid=$2 dir=$3 payload=$4; shift 4; printf %s "$payload" |
		CLAUDE_CODE_SESSION_ID=$id CLAUDE_PID=$pid CLAUDE_PROJECT_DIR=$dir CLAUDE_CODE_CHILD_SESSION=1 hookmgr hook "$@"`
	ts.Check(ts.Exec("sh", append([]string{"-c", script, "sh", id, ts.Getenv(id), dir, payload}, args[3:]...)...))
}

// await is `await FILE TEXT`: it waits until the file holds the text.
func await(ts *testscript.TestScript, _ bool, args []string) {
	var data []byte
	if !rig.Poll(time.Minute, func() bool { data, _ = os.ReadFile(ts.MkAbs(args[0])); return strings.Contains(string(data), args[1]) }) {
		ts.Fatalf("%s never came to hold %q:\n%s", args[0], args[1], data)
	}
}

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	for _, command := range kong.Must(&cli{}).Model.Children {
		_, examples, _ := strings.Cut(command.Detail, "Examples:")
		if !command.Hidden && !strings.Contains(examples, "hookmgr "+command.Name) {
			t.Errorf("the help of %s has no example", command.Name)
		}
		for _, match := range regexp.MustCompile(`hookmgr ((?:'[^']*'|"[^"]*"|[^\n|<>&;)'"])*)`).FindAllStringSubmatch(examples, -1) {
			args := regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`).FindAllString(match[1], -1)
			if _, err := kong.Must(&cli{}).Parse(args); err != nil {
				t.Errorf("%s: %v", match[0], err)
			}
		}
	}
}
