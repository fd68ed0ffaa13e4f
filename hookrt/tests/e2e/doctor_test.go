package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

// doctorSays checks the findings of one check that are not ok, each as "level: detail". With no want, there must be none.
func (n *night) doctorSays(doctor *rig.Cmd, check string, want ...string) {
	n.t.Helper()
	var said string
	result := doctor.Run()
	for _, finding := range gjson.Get(result.Stdout, `#(check=="`+check+`")#|#(level!="ok")#`).Array() {
		said += finding.Get("level").Str + ": " + finding.Get("detail").Str + "\n"
	}
	if n.wantIn("doctor's findings", said, want...); !gjson.Valid(result.Stdout) || want == nil && said != "" {
		n.t.Errorf("doctor: %s", result)
	}
}

// hooksRun reports whether a session started in dir has /manage and the hook that answers it.
func (n *night) hooksRun(dir string, args ...string) bool {
	n.t.Helper()
	return strings.Contains(n.Print(dir, "/manage status", rig.Args(args...)).Run().Stdout, "starts a goal")
}

func TestDoctorAsksTheClientAboutSettings(t *testing.T) {
	n := newNight(t, rig.HomeNamed("dev größe 100%"), rig.Mode("bypassPermissions"))
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("a request for %s", r.RequestURI) }))
	defer server.Close()
	doctor := func() *rig.Cmd {
		return n.HookmgrCmd(n.dir, "doctor", "--json").Env("ANTHROPIC_BASE_URL="+server.URL, "HTTPS_PROXY="+server.URL, "HTTP_PROXY="+server.URL)
	}
	files := func() string {
		return n.Command(n.Root, "sh", "-c", "find home tmp | sort; find home -type f -exec cksum {} +").Must()
	}
	path := filepath.Join(n.dir, ".claude", "settings.json")
	sound := n.ReadFile(path)
	n.doctorSays(doctor(), "settings")

	for _, c := range []struct{ from, to, want string }{
		{"{", `{"cleanupPeriodDays":"30",`, "fail: " + path + ":1:22: cleanupPeriodDays: "},
		{`"PreToolUse": [`, `"PreToolUse": [{"hooks":[{"type":"command"}]},`, "fail: " + path},
		{"{", `{"apiKeyHelper":"touch ~/ran","permissions":{"allow":["Bash(("]},`, "warn: " + path + ":1:54: permissions.allow: "},
	} {
		n.WriteFile(path, strings.Replace(sound, c.from, c.to, 1))
		before := files()
		n.doctorSays(doctor(), "settings", c.want)
		if after := files(); after != before {
			t.Errorf("doctor left a trace:\n%s\nbecame\n%s", before, after)
		}
		if runs := n.hooksRun(n.dir); runs != strings.HasPrefix(c.want, "warn") {
			t.Errorf("with %s, the hooks run: %t", c.to, runs)
		}
	}
	n.SetSetting("cleanupPeriodDays", "30")
	n.wantIn("install", n.must("install", "--user"), "cleanupPeriodDays: ", "ignores the whole file")
}

func TestDoctorKnowsWhereAnInstallReaches(t *testing.T) {
	n := newNight(t)
	sub := filepath.Join(n.dir, "web")
	n.WriteFile(filepath.Join(sub, "index.html"), "")
	doctor := func(dir string) *rig.Cmd { return n.HookmgrCmd(dir, "doctor", "--json") }
	git := func(args ...string) { n.Command(n.dir, "git", args...).Must() }

	if n.hooksRun(sub) || n.hooksRun(n.dir, "-w", "early") {
		t.Error("an uncommitted install reaches a subfolder or a worktree")
	}
	early := filepath.Join(n.dir, ".claude", "worktrees", "early")
	n.doctorSays(doctor(n.dir), "hooks", "warn: ", "not committed")
	n.doctorSays(doctor(sub), "hooks", "fail: ", "do not reach")
	n.doctorSays(doctor(early), "hooks", "fail: ", "do not reach")

	n.must("install", "--local")
	for _, dir := range []string{sub, early} {
		if n.doctorSays(doctor(dir), "commands"); !n.hooksRun(dir) {
			t.Errorf("a local install does not reach %s", dir)
		}
	}
	n.must("uninstall", "--local")

	git("add", ".claude/settings.json", ".claude/commands")
	git("commit", "-qm", "Add hookmgr")
	if n.doctorSays(doctor(n.dir), "hooks"); !n.hooksRun(n.dir, "-w", "late") {
		t.Error("a committed install does not reach a worktree")
	}
}

func TestTerminalAlertsPassThroughTmux(t *testing.T) {
	if _, err := exec.LookPath("/usr/bin/tmux"); err != nil {
		t.Skip("needs tmux 3.3 or later")
	}
	n := newNight(t, rig.WorldEnv("LC_TERMINAL=iTerm2"))
	n.API.Script(rig.Always(rig.Say("BLOCKED: the key is missing")))
	socket := filepath.Join(n.Root, "tmux")
	tmux := func(args ...string) *rig.Cmd {
		return n.Command(n.dir, "tmux", append([]string{"-S", socket, "-f", "/dev/null"}, args...)...)
	}
	server := tmux("-D").Start()
	defer server.Kill()
	n.Eventually("tmux", func() bool { return tmux("-N", "new-session", "-d", "sh").Run().Code == 0 })

	doctor := func() *rig.Cmd { return n.HookmgrCmd(n.dir, "doctor", "--json").Env("TMUX=" + socket + ",0,0") }
	n.doctorSays(doctor(), "alerts", "tmux drops")
	tmux("set", "-g", "allow-passthrough", "on").Must()
	n.doctorSays(doctor(), "alerts")

	// This terminal is the one outside tmux.
	attach := exec.CommandContext(t.Context(), "/usr/bin/tmux", "-S", socket, "attach")
	attach.Env = n.Env()
	terminal, err := pty.StartWithSize(attach, &pty.Winsize{Rows: 40, Cols: 120})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = terminal.Close(), attach.Wait() })
	shown := filepath.Join(n.Root, "shown")
	go func() {
		if out, err := os.Create(shown); err == nil {
			_, _ = io.Copy(out, terminal)
			_ = out.Close()
		}
	}()
	tmux("send-keys", "exec claude '/manage ship it'", "Enter").Must()
	n.Eventually("the notification outside tmux", func() bool {
		_, notification, _ := strings.Cut(n.ReadFile(shown), "\x1b]9;hookmgr: ")
		notification, _, ended := strings.Cut(notification, "\a")
		return ended && strings.Contains(notification, "the key is missing")
	})
}
