package notify

import (
	"encoding/json"
	"errors"
	"html"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/config"
)

// awkward has texts that mean something to a shell, AppleScript, markup, an option parser or a terminal.
var awkward = []string{
	"$(touch ran) `touch ran`; touch ran", "'; touch ran; '", `" & (do shell script "touch ran") & "`, `<a href="x">&amp;</a> C:\new`,
	"--help", "-e", "4;1;50", "a\a\x1b]0;title\a\x1b\\\x1b[2J\u009c\u009b\r\nb",
}

// scratch leaves the process nothing of its environment but an empty folder, as its home and its PATH.
func scratch(t *testing.T) string {
	dir := t.TempDir()
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		t.Setenv(name, "")
	}
	for _, name := range []string{"HOME", "PATH", "XDG_RUNTIME_DIR"} {
		t.Setenv(name, dir)
	}
	return dir
}

func TestASequenceIsOneNotification(t *testing.T) {
	for _, terminal := range []struct{ env, start, end string }{
		{"KITTY_WINDOW_ID=1", "\x1b]99;;hookmgr: ", "\x1b\\"},
		{"TERM_PROGRAM=iTerm.app", "\x1b]9;hookmgr: ", "\a"},
		{"WT_SESSION=1", "\x1b]9;hookmgr: ", "\a"},
		{"TMUX=1 KITTY_WINDOW_ID=1", "\x1b]99;;hookmgr: ", "\x1b\\\a"},
		{"TMUX=1 TERM_PROGRAM=tmux LC_TERMINAL=iTerm2", "\x1b]9;hookmgr: ", "\a\a"},
		{"TERM=xterm", "\x1b]777;notify;hookmgr;", "\a\a"},
	} {
		getenv := func(name string) string { return proc.Lookup(strings.Fields(terminal.env), name) }
		if got := Sequence("", getenv); got != "" {
			t.Errorf("for no text: %q", got)
		}
		for _, text := range append(awkward, strings.Repeat("x", 10_000)) {
			got := Sequence(text, getenv)
			body, starts := strings.CutPrefix(got, terminal.start)
			body, ends := strings.CutSuffix(body, terminal.end)
			if !starts || !ends || body == "" || len(body) > 1000 || strings.Contains(body, ";") || strings.ContainsFunc(body, unicode.IsControl) {
				t.Errorf("%s: %.300q", terminal.env, got)
			}
		}
	}
}

func TestTextIsNeverPartOfTheAppleScript(t *testing.T) {
	script := desktopArgs("darwin", alert.Notice{})
	script = script[:slices.Index(script, "--")+1]
	for _, text := range awkward {
		if got := desktopArgs("darwin", alert.Notice{Title: text, Text: text}); !slices.Equal(got, slices.Concat(script, []string{text, text})) {
			t.Errorf("got %q", got)
		}
	}
}

func TestTextIsNeverMarkup(t *testing.T) {
	for _, text := range awkward {
		args := desktopArgs("linux", alert.Notice{Title: "title", Text: text})
		body := args[len(args)-1]
		if args[len(args)-3] != "--" || strings.ContainsAny(body, "<>") || html.UnescapeString(body) != strings.ReplaceAll(text, `\`, `\\`) {
			t.Errorf("got %q", args)
		}
	}
}

func TestDesktopRunsTheNotifierWithNoShell(t *testing.T) {
	dir, a := scratch(t), alert.Notice{Title: "title", Text: awkward[0]}
	if err := Desktop(a); !errors.Is(err, ErrNoDesktop) {
		t.Errorf("with no notifier: %v", err)
	}
	want := desktopArgs(runtime.GOOS, a)
	standIn := "#!/bin/sh\nprintf '%s\\n' \"$DBUS_SESSION_BUS_ADDRESS\" \"$@\" >\"$HOME/call\"\n"
	if err := errors.Join(os.WriteFile(filepath.Join(dir, want[0]), []byte(standIn), 0o700), Desktop(a)); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(dir + "/call"); string(got) != "unix:path="+dir+"/bus\n"+strings.Join(want[1:], "\n")+"\n" {
		t.Errorf("got %q", got)
	}
}

func TestTheCommandGetsOneLineOfJSON(t *testing.T) {
	dir := scratch(t)
	for _, text := range awkward {
		want := alert.Notice{Topic: alert.Stuck, Name: text, Title: text, Text: text}
		if err := Command(config.Config{AlertCommand: "/bin/cat >alert"}, want); err != nil {
			t.Fatal(err)
		}
		var got alert.Notice
		line, _ := os.ReadFile(dir + "/alert")
		if err := json.Unmarshal(line, &got); err != nil || got != want || strings.IndexFunc(string(line), func(r rune) bool { return r < ' ' }) != len(line)-1 {
			t.Errorf("got %q, %v", line, err)
		}
	}
}

func TestAFailingCommandGivesItsLastWordsAsText(t *testing.T) {
	scratch(t)
	err := Command(config.Config{AlertCommand: `printf 'no route\n\033[2Jto host' >&2; exit 7`}, alert.Notice{})
	if want := "exit status 7: no route \uFFFD[2Jto host"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %q", err, want)
	}
}
