package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/hookrt/tests/rig/puppet"
)

// tty is a program on a terminal, and all that it has written there.
type tty struct {
	*os.File
	t       *testing.T
	mu      sync.Mutex
	written strings.Builder
}

// newWorld runs the test binary as hookmgr.
func newWorld(t *testing.T) *rig.World {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a world")
	}
	program, err := exec.LookPath("hookmgr")
	if err != nil {
		t.Fatal(err)
	}
	return rig.New(t, rig.UseBinary(program), rig.HookmgrOnPath())
}

func onTerminal(t *testing.T, w *rig.World, env []string, args ...string) *tty {
	t.Helper()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = w.Home, append(w.Env(), env...)
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 6, Cols: 200})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _, _ = cmd.Process.Kill(), cmd.Wait(), file.Close() })
	terminal := &tty{File: file, t: t}
	go func() { _, _ = io.Copy(recorder{terminal}, file) }()
	return terminal
}

type recorder struct{ to *tty }

func (r recorder) Write(p []byte) (int, error) {
	r.to.mu.Lock()
	defer r.to.mu.Unlock()
	return r.to.written.Write(p)
}

func (y *tty) await(text string) (all string) {
	y.t.Helper()
	if !rig.Poll(time.Minute, func() bool {
		y.mu.Lock()
		defer y.mu.Unlock()
		all = y.written.String()
		return strings.Contains(all, text)
	}) {
		y.t.Fatalf("the terminal never showed %q:\n%q", text, all[max(len(all)-1500, 0):])
	}
	return all
}

func TestOnATerminal(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"api", "docs", "web"} {
		puppet.Start(w, w.Project(name))
		w.HookmgrCmd(w.Home, "manage", name, "finish "+name).Must()
	}
	onTerminal(t, w, []string{"TERM=xterm"}, w.Binary(), "status").await("\x1b[33midle")
	for _, setting := range []string{"NO_COLOR=1", "TERM=dumb"} {
		if got := onTerminal(t, w, []string{"TERM=xterm", setting}, w.Binary(), "status").await("finish web"); strings.Contains(got, "\x1b") {
			t.Errorf("with %s: %q", setting, got)
		}
	}

	watch := onTerminal(t, w, []string{"TERM=xterm"}, w.Binary(), "status", "--watch")
	watch.await("more lines")
	w.HookmgrCmd(w.Home, "manage", "api", "set", "something else").Must()
	if got := watch.await("something else"); strings.Count(got, "\x1b[H") < 2 {
		t.Errorf("--watch did not draw over its last frame: %q", got)
	}

	onTerminal(t, w, nil, w.Binary(), "statusline").await("for Claude Code to run")
	onTerminal(t, w, nil, w.Binary(), "report", "--html").await("Wrote ")
	if page := w.ReadFile(filepath.Join(w.Home, defaultPage)); !strings.Contains(page, "finish web") {
		t.Errorf("the page is %q", page)
	}
}

func TestCompletionInRealShells(t *testing.T) {
	const awkward = `my "shop's" $(touch taken) a:b=c;*!\größe"`
	w := newWorld(t)
	puppet.Start(w, w.Project(awkward))
	puppet.Start(w, w.Project("billing"))
	for _, shell := range []struct {
		start []string
		// setUp loads the script, and has the function hookmgr print what it is called with.
		setUp string
	}{
		{[]string{"bash", "--norc", "-i"}, `eval "$(hookmgr completion bash)"; ` + echoFunction},
		{[]string{"zsh", "-f", "-i"}, `autoload compinit; compinit -u -D; eval "$(hookmgr completion zsh)"; ` + echoFunction},
		{[]string{"fish", "--no-config", "-i"}, `hookmgr completion fish | source; ` +
			`function hookmgr; if test $argv[1] = __complete; command hookmgr $argv; else; printf '<%s>' $argv; echo end; end; end`},
	} {
		t.Run(shell.start[0], func(t *testing.T) {
			if _, err := exec.LookPath(shell.start[0]); err != nil {
				t.Skip(err)
			}
			for typed, want := range map[string]string{
				"repo\t":                     "<report>",
				"status bi\t--wa\t":          "<status><billing><--watch>",
				"send my\t":                  "<send><" + awkward + ">",
				`send my\ \"s` + "\t":        "<send><" + awkward + ">",
				"send 'my \t":                "<send><" + awkward + ">",
				`send "my ` + "\t":           "<send><" + awkward + ">",
				"wait --timeout 1h bi\t":     "<wait><--timeout><1h><billing>",
				"manage billing quest\tde\t": "<manage><billing><questions><decline>",
				"config dig\t":               "<config><digest>",
				"completion z\t":             "<completion><zsh>",
				"sessions --past bil\t":      "<sessions><--past><billing",
			} {
				terminal := onTerminal(t, w, []string{"TERM=xterm", "LANG=C.UTF-8"}, shell.start...)
				_, _ = fmt.Fprintf(terminal, "%s; printf 'set%%s\\n' up\n", shell.setUp)
				terminal.await("setup")
				_, _ = fmt.Fprintf(terminal, "hookmgr %s\n", typed)
				if got := terminal.await(">end"); !strings.Contains(got, want) {
					t.Errorf("%q did not become %s:\n%q", typed, want, got[max(len(got)-400, 0):])
				}
			}
			if _, err := os.Stat(filepath.Join(w.Home, "taken")); err == nil {
				t.Error("the shell ran a part of a session's name")
			}
		})
	}
}

const echoFunction = `hookmgr() { if [ "$1" = __complete ]; then command hookmgr "$@"; else printf '<%s>' "$@"; echo end; fi; }`
