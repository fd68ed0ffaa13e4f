package e2e

import (
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/policy"
)

// mainJob runs a goal through "I am done", an outage and `off`, and checks that each stop is armed once.
func (n *night) mainJob(opts ...rig.ClientOption) {
	n.t.Helper()
	n.API.Script(diligent())
	s := n.manage("keep the build green", opts...)
	n.goesOn()
	n.API.Script(rig.Always(rig.Overloaded()))
	n.waitState(policy.Retrying)
	n.API.Script(diligent())
	n.must("tick")
	n.goesOn()
	s.Submit("/manage off")
	s.WaitScreen("Goal ended")
	for _, r := range n.API.Requests() {
		if said := strings.Count(r.New(), "[hookmgr] The"); said > 1 {
			n.t.Errorf("request %d was armed %d times:\n%s", r.Index, said, r.New())
		}
	}
}

func plainNight(t *testing.T, opts ...rig.Option) *night {
	t.Helper()
	return bareNight(t, append(opts, rig.Mode("acceptEdits"), rig.Allow("Bash"))...)
}

func checkout(t *testing.T, elem ...string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join(append([]string{"..", "..", ".."}, elem...)...))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestPluginValidatesAndRunsTheMainJob(t *testing.T) {
	n := plainNight(t, rig.HookmgrOnPath())
	n.wantIn("the validation", n.Command(n.dir, "claude", "plugin", "validate", checkout(t, "hooks")).Must(), "passed")
	n.mainJob(rig.Args("--plugin-dir", checkout(t, "hooks")))
}

// The client refuses a file:// URL, so git's own server gives the repository on loopback.
func TestPluginInstallsFromAGitURL(t *testing.T) {
	n := plainNight(t, rig.HookmgrOnPath())
	market := n.Project("hookmgr.git")
	n.Command(market, "cp", "-R", checkout(t, ".claude-plugin"), checkout(t, "hooks"), ".").Must()
	n.Command(market, "git", "add", ".").Must()
	n.Command(market, "git", "commit", "-qm", "Add the plugin").Must()
	n.wantIn("the validation", n.Command(market, "claude", "plugin", "validate", ".").Must(), "Validation passed")
	server := httptest.NewServer(&cgi.Handler{
		Path: "/usr/bin/git", Args: []string{"http-backend"}, Env: append(n.Env(), "GIT_PROJECT_ROOT="+n.Home, "GIT_HTTP_EXPORT_ALL=1"),
	})
	defer server.Close()

	n.Command(n.dir, "claude", "plugin", "marketplace", "add", server.URL+"/hookmgr.git").Must()
	n.Command(n.dir, "claude", "plugin", "install", "hookmgr@hookmgr").Must()
	n.wantIn("doctor", n.Hookmgr(n.dir, "doctor").Stdout, "The plugin is enabled")
	n.mainJob()
}

func TestPluginUserAndProjectTogetherArmOnce(t *testing.T) {
	n := newNight(t)
	n.must("install", "--user")
	n.mainJob(rig.Args("--plugin-dir", checkout(t, "hooks")))
}

func TestCommittedSettingsAreSilentWithoutHookmgr(t *testing.T) {
	n := newNight(t)
	if settings := n.ReadFile(filepath.Join(n.dir, ".claude", "settings.json")); strings.Contains(settings, n.Root) {
		t.Errorf("the project's settings name this machine:\n%s", settings)
	}
	if err := os.RemoveAll(filepath.Join(n.Home, ".local")); err != nil {
		t.Fatal(err)
	}
	n.API.Script(rig.Work("echo hello", "All done."))
	s := n.Open(n.dir)
	s.Submit("say hello")
	s.WaitScreen("All done.")
	// The spinner names the Stop hook while it runs, and is drawn until the turn's closing line replaces it.
	n.Eventually("the turn's closing line", func() bool { return regexp.MustCompile(`✻ \S+ for \d+s`).MatchString(s.Screen()) })
	if shown := s.Shown(); strings.Contains(strings.ToLower(shown), "hook") {
		t.Errorf("a teammate sees:\n%s", shown)
	}
}

// goTool runs the go command with the caller's module and build caches.
func goTool(t *testing.T, dir string, env []string, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

func TestHooksOutliveTheProgramThatGoRunBuilt(t *testing.T) {
	n := plainNight(t)
	// The go command keeps its own environment, and gives the program the world's.
	launcher := filepath.Join(n.Root, "in-world")
	script := "#!/bin/sh\ncd '" + n.dir + "' && exec env -i '" + strings.Join(n.Env(), "' '") + `' "$@"` + "\n"
	n.WriteFile(launcher, script)
	goTool(t, checkout(t), nil, "run", "-exec", "sh "+launcher, "./cmd/hookmgr", "install")
	if info, err := os.Lstat(filepath.Join(n.Home, ".local/share/hookmgr/bin/hookmgr")); err != nil || !info.Mode().IsRegular() {
		t.Fatalf("the program was not copied: %v", err)
	}
	n.mainJob()
}

func optIn(t *testing.T, variable, what string) string {
	t.Helper()
	value := os.Getenv(variable)
	if value == "" {
		t.Skipf("set %s to %s", variable, what)
	}
	return value
}

func TestReleaseArchiveRunsTheMainJob(t *testing.T) {
	dist := optIn(t, "HOOKMGR_TEST_DIST", "GoReleaser's dist folder")
	archives, _ := filepath.Glob(filepath.Join(dist, "*_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz"))
	if len(archives) != 1 {
		t.Fatalf("archives for this machine: %q", archives)
	}
	unpacked := t.TempDir()
	if out, err := exec.Command("tar", "-xzf", archives[0], "-C", unpacked, "--strip-components=1").CombinedOutput(); err != nil {
		t.Fatalf("tar: %v\n%s", err, out)
	}
	n := plainNight(t, rig.UseBinary(filepath.Join(unpacked, "hookmgr")))
	version := strings.Fields(n.must("--version"))
	n.wantIn("the archive's name", archives[0], version[len(version)-1])
	n.wantIn("the validation", n.Command(n.dir, "claude", "plugin", "validate", filepath.Join(unpacked, "hooks")).Must(), "passed")
	n.must("install")
	n.mainJob()
}

func TestInstallFromAGitURLRunsTheMainJob(t *testing.T) {
	optIn(t, "HOOKMGR_TEST_GIT", "1, to `go install` the last commit through a file:// URL")
	module, scratch := goTool(t, checkout(t), nil, "list", "-m"), t.TempDir()
	goTool(t, scratch, []string{
		"GOBIN=" + scratch, "CGO_ENABLED=0", "GOPRIVATE=" + module, "GIT_ALLOW_PROTOCOL=file",
		"GOMODCACHE=" + filepath.Join(scratch, "modules"), "GOFLAGS=-modcacherw",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + checkout(t) + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
	}, "install", module+"/cmd/hookmgr@HEAD")
	n := plainNight(t, rig.UseBinary(filepath.Join(scratch, "hookmgr")))
	n.must("install")
	n.mainJob()
}
