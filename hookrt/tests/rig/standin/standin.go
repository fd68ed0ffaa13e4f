// Package standin is a background client with no model, for shifts that are too long or too harsh for the real one. What it shows
// is a fact about hookmgr, never about the client.
//
// Its worker adds a line of its own to <task>.txt, and notes that line in ~/written. Tasks are numbered. Each fifth claims to be done
// with a bug in the tree, and each third also adds to shared.txt, where tasks conflict. It mends what hookmgr sends back.
package standin

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/google/renameio/v2"
	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/hookrt/tests/rig/puppet"
	"github.com/hookmgr/hookmgr/hooks"
	"github.com/hookmgr/hookmgr/policy/caller"
)

// Check fails while a task's bug is in the tree.
const Check = `test -z "$(find . -maxdepth 1 -name '*.bug')"`

// World has this test program for its client, whose TestMain calls Main. The project has a committed plan of so many tasks.
func World(t rig.T, tasks int, opts ...rig.Option) (w *rig.World, project string) {
	self, err := os.Executable()
	if err != nil {
		t.Fatalf("%v", err)
	}
	w = rig.New(t, append(opts, rig.UseClient(self))...)
	project, plan := w.Project("shop"), ""
	for i := range tasks {
		plan += fmt.Sprintf("## Task %d: Add part %[1]d\n\n- [ ] Write %[1]d.txt\n\n", i+1)
	}
	w.Commit(project, "plan.md", plan, "shared.txt", "start\n")
	w.HookmgrCmd(project, "install", "--user").Must()
	return w, project
}

// Main plays the client and exits, if the program was started under its name.
func Main() {
	if filepath.Base(os.Args[0]) != "claude" {
		return
	}
	switch args := os.Args[1:]; args[0] {
	case "--version":
		fmt.Println(rig.ClientVersion())
	case "--bg":
		background(args[1:len(args)-2], args[len(args)-1])
	case "session":
		serve(args[1], args[2], args[3])
	case "rm":
		if pid := int(gjson.Get(read(job(args[1])+"/state.json"), "pid").Int()); pid > 0 {
			// A killed session's id may be another process's by now.
			if command, _ := proc.Invocation(pid); len(command) > 2 && command[1] == "session" && strings.HasPrefix(command[2], args[1]) {
				_ = syscall.Kill(pid, syscall.SIGTERM)
			}
		}
		must(os.RemoveAll(job(args[1])))
	}
	os.Exit(0)
}

func must(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func read(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func add(path, line string) {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	must(err)
	_, err = f.WriteString(line + "\n")
	must(err)
	must(f.Close())
}

func job(id string) string { return os.Getenv("HOME") + "/.claude/jobs/" + id[:8] }

func background(flags []string, prompt string) {
	id, resumed := caller.FlagValue(flags, "--resume")
	source := "resume"
	if !resumed {
		id, source = strings.ToLower(rand.Text()), "startup"
	}
	cmd := exec.Command(os.Args[0], "session", id, source, prompt)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	must(cmd.Start())
}

type session struct{ id, dir, transcript, task string }

// hook returns what hookmgr says to the model, and the whole answer.
func (s session) hook(event, fields string, args ...string) (said string, answer gjson.Result) {
	cmd := exec.Command(filepath.Join(os.Getenv("HOME"), hooks.BinaryPath), append([]string{"hook"}, args...)...)
	cmd.Env = append(os.Environ(), "CLAUDE_PID="+strconv.Itoa(os.Getpid()), "CLAUDE_CODE_CHILD_SESSION=1", "CLAUDE_PROJECT_DIR="+s.dir, "CLAUDE_JOB_DIR="+job(s.id))
	cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":%q,"session_id":%q,"cwd":%q,"transcript_path":%q,"permission_mode":"acceptEdits",%s}`,
		event, s.id, s.dir, s.transcript, fields))
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, _ := cmd.Output()
	if answer = gjson.ParseBytes(stdout); cmd.ProcessState != nil && cmd.ProcessState.ExitCode() == 2 {
		return stderr.String(), answer
	}
	return answer.Get("hookSpecificOutput.additionalContext").Str, answer
}

func serve(id, source, prompt string) {
	dir, err := os.Getwd()
	must(err)
	s := session{id: id, dir: dir, transcript: os.Getenv("HOME") + "/.claude/" + id + ".jsonl", task: filepath.Base(dir)}
	s.task, _, _ = strings.Cut(s.task, "-")
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM)
	must(os.MkdirAll(job(id), 0o700))
	must(os.WriteFile(job(id)+"/state.json", fmt.Appendf(nil, `{"cwd":%q,"pid":%d}`, dir, os.Getpid()), 0o600))
	add(s.transcript, "{}")
	// The real client lists itself, with its status.
	status := func(status string) {
		must(os.MkdirAll(os.Getenv("HOME")+"/.claude/sessions", 0o700))
		must(os.WriteFile(fmt.Sprintf("%s/.claude/sessions/%d.json", os.Getenv("HOME"), os.Getpid()), fmt.Appendf(nil, `{"sessionId":%q,"status":%q}`, id, status), 0o600))
	}
	s.hook("SessionStart", `"source":"`+source+`"`)
	bell := os.Getenv("HOME") + "/.local/state/hookmgr/bells/" + id
	for rung := read(bell); ; {
		if prompt != "" {
			status("busy")
			s.turn(prompt)
			status("idle")
		}
		select {
		case <-stop:
			s.hook("SessionEnd", `"reason":"other"`)
			return
		case <-time.After(20 * time.Millisecond):
		}
		last := rung
		if rung, prompt = read(bell), ""; rung != last {
			if said, _ := s.hook("FileChanged", `"file_path":"`+bell+`"`, "--wake"); said != "" {
				prompt = "<task-notification>\n" + said
			}
		}
	}
}

func (s session) turn(prompt string) {
	said, answer := s.hook("UserPromptSubmit", `"prompt":`+puppet.Quote(prompt))
	if answer.Get("decision").Str == "block" || said == "" && !strings.HasPrefix(prompt, "<") {
		return
	}
	for said += prompt; said != ""; {
		s.work()
		add(s.transcript, `{"type":"assistant","message":{"role":"assistant","stop_reason":"end_turn","content":[]}}`)
		said, _ = s.hook("Stop", `"last_assistant_message":"DONE: part `+s.task+`"`)
	}
}

var marker = regexp.MustCompile(`(?m)^(<{7}|={7}|>{7}).*\n`)

func (s session) work() {
	number, _ := strconv.Atoi(s.task)
	first, line := read(s.task+".txt") == "", s.task+" "+rand.Text()
	if first && number%5 == 0 {
		add(s.task+".bug", "bug")
	} else if !first {
		_ = os.Remove(s.task + ".bug")
	}
	if first && number%3 == 0 {
		add("shared.txt", line)
	} else if marker.MatchString(read("shared.txt")) {
		must(renameio.WriteFile("shared.txt", []byte(marker.ReplaceAllString(read("shared.txt"), "")), 0o644, renameio.WithTempDir(os.TempDir())))
	}
	add(s.task+".txt", line)
	add(os.Getenv("HOME")+"/written", line)
}
