package faults

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

var seed = flag.Uint64("seed", 1, "chooses the commands to kill, and the moments")

// process is hookmgr for a test that has to hold the process or its output itself.
func (s scene) process(args ...string) *exec.Cmd {
	cmd := exec.Command(s.w.Binary(), args...)
	cmd.Dir, cmd.Env = s.Dir, s.w.Env()
	return cmd
}

func (s scene) hookProcess(event, object string) *exec.Cmd {
	cmd := s.process("hook")
	cmd.Env, cmd.Stdin = append(cmd.Env, s.Env()...), strings.NewReader(s.Payload(event, object))
	return cmd
}

// killAfter returns what the process printed, and whether the kill came in time.
func (s scene) killAfter(cmd *exec.Cmd, delay time.Duration) (stdout string, killed bool) {
	var out, problems strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &problems
	s.must(cmd.Start())
	// time.Sleep is too coarse for a process that lives two milliseconds.
	_, _ = unix.Select(0, nil, nil, nil, new(unix.NsecToTimeval(int64(delay))))
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	if code := cmd.ProcessState.ExitCode(); code > 0 || problems.Len() > 0 {
		s.t.Fatalf("%v: exit %d: %s", cmd.Args[1:], code, &problems)
	}
	return out.String(), !cmd.ProcessState.Exited()
}

// Each command sets the objective to one of its own, so the state has to show the last that was
// acknowledged, or a later one that was killed between its commit and its answer.
func TestKillsLoseNothing(t *testing.T) {
	eachSize(t, func(t *testing.T, goal string) {
		s, random := sceneIn(t, rig.New(t), goal), rand.New(rand.NewPCG(*seed, 0))
		s.cmd("config", "desktop", "off").Must()
		// Each kind's kills fall within its span, which follows the time that the kind takes on this machine.
		spans := slices.Repeat([]time.Duration{4 * time.Millisecond}, 6)
		standing, command := goal, ""
		var runs, kills, late int
		for kills < count(40, 500) {
			runs++
			kind, next := random.IntN(len(spans)), fmt.Sprintf("%s, take %d", goal, runs)
			var cmd *exec.Cmd
			switch kind {
			case 0:
				cmd = s.process("manage", s.ID, "set", next)
			case 1:
				s.Hook("UserPromptSubmit", fmt.Sprintf(`{"prompt":"/manage set %s"}`, next)).Must()
				cmd = s.hookProcess("UserPromptExpansion", fmt.Sprintf(`{"command_name":"manage","command_args":"set %s"}`, next))
			case 2:
				cmd = s.hookProcess("Stop", "{}")
			case 3:
				cmd = s.hookProcess("PreToolUse", `{"tool_name":"Bash","tool_input":{"command":"make"}}`)
			case 4:
				// A transcript that has grown gives the tick something to commit.
				s.Append(`{"type":"assistant","message":{"usage":{"input_tokens":100}}}`)
				cmd = s.process("tick")
			case 5:
				cmd = s.process("config", "alert-command", fmt.Sprint("true ", runs))
			}
			before := s.w.ReadFile(s.StatePath())
			answer, killed := s.killAfter(cmd, time.Duration(random.Int64N(int64(spans[kind]))))
			if killed {
				kills, spans[kind] = kills+1, spans[kind]*12/10
				if s.w.ReadFile(s.StatePath()) != before {
					late++
				}
			} else {
				spans[kind] = spans[kind] * 7 / 10
			}

			config, err := s.store.Config()
			s.must(err)
			standing = s.kept(standing, next, s.State().Goal.Objective.Text, kind <= 1, answer)
			command = s.kept(command, fmt.Sprint("true ", runs), config.AlertCommand, kind == 5, answer)
			s.sound()
		}
		t.Logf("%d runs, %d killed, %d of those after their commit", runs, kills, late)
		s.manage("now").Must()
		s.goesOn()
		s.sound()
	})
}

// kept checks a value after a process that may have been killed, and returns it.
func (s scene) kept(old, next, now string, changing bool, answer string) string {
	s.t.Helper()
	if acknowledged := changing && answer != ""; (now != old || acknowledged) && (now != next || !changing) {
		s.t.Fatalf("the value went from %.40q to %.40q, and the answer was %.300q", tail(old), tail(now), answer)
	}
	return now
}

func tail(text string) string { return text[max(0, len(text)-40):] }
