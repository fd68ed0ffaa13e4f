package install

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A world is a scratch machine whose PATH holds only stand-ins.
type world struct {
	*testing.T
	Options
	bin, crontab string
}

func newWorld(t *testing.T) *world {
	root, outside := resolve(t.TempDir()), resolve(t.TempDir())
	home := filepath.Join(root, `dev größe 100% it's \\ \% & "$x"`)
	w := &world{T: t, bin: outside + "/bin", crontab: outside + "/table", Options: Options{
		Scope: Project, Home: home, ProjectDir: home + "/project", StateDir: home + "/state", GOOS: "linux",
		Executable: outside + "/build/hookmgr", ManagedDir: outside + "/managed", powerSupplies: outside + "/power",
		findClient: func(string, ...string) (string, error) { return exec.LookPath("claude") },
	}}
	t.Setenv("PATH", w.bin)
	t.Setenv("HOME", home)
	w.write(w.ProjectDir+"/README", "")
	w.script(w.Executable, `printf '%s|' "$HOOKMGR_HOME" "$CLAUDE_CONFIG_DIR" "$@" > "$HOME/../ran"; printf '%s|' "$@"`)
	w.script(w.bin+"/claude", `echo '2.1.358 (Claude Code)'; echo 'Claude Code doctor'`)
	w.script(w.bin+"/crontab", "table="+shellQuote(w.crontab)+`
		[ "$1" = - ] && exec /bin/cat > "$table"
		[ -f "$table" ] && exec /bin/cat "$table"
		echo 'no crontab for dev' >&2; exit 1`)
	return w
}

func (w *world) must(errs ...error) {
	w.Helper()
	if err := errors.Join(errs...); err != nil {
		w.Fatal(err)
	}
}

func (w *world) write(path, text string) {
	w.Helper()
	w.must(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
}

func (w *world) script(path, body string) {
	w.Helper()
	w.write(path, "#!/bin/sh\n"+body+"\n")
	w.must(os.Chmod(path, 0o755))
}

func (w *world) read(path string) string {
	w.Helper()
	file := newDraft(path)
	w.must(file.err)
	return file.before.text
}

func (w *world) sh(line string) string {
	w.Helper()
	cmd := exec.Command("/bin/sh", "-c", line)
	cmd.Dir, cmd.Env = w.ProjectDir, []string{"HOME=" + w.Home, "PATH=" + w.bin, "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.Fatalf("%s: %v\n%s", line, err, out)
	}
	return string(out)
}

func (w *world) do(makePlan func(Options) (*Plan, error), scope ...Options) *Plan {
	w.Helper()
	plan, err := makePlan(append(scope, w.Options)[0])
	w.must(err)
	w.must(plan.Apply())
	return plan
}

func (w *world) contains(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func (w *world) equal(got, want string) {
	w.Helper()
	if got != want {
		w.Errorf("got  %q\nwant %q", got, want)
	}
}

// snapshot returns a function that fails unless the home folder and the crontab are again as they are now.
func (w *world) snapshot() func() {
	take := func() map[string]string {
		all := map[string]string{"crontab": w.read(w.crontab)}
		w.must(filepath.WalkDir(w.Home, func(path string, entry fs.DirEntry, _ error) error {
			info, err := entry.Info()
			text, _ := os.ReadFile(path)
			all[strings.TrimPrefix(path, w.Home)] = info.Mode().String() + string(text)
			return err
		}))
		return all
	}
	before := take()
	return func() {
		w.Helper()
		if after := take(); !maps.Equal(before, after) {
			w.Errorf("the machine changed\nbefore %q\nafter  %q", before, after)
		}
	}
}

func (w *world) refuses(parts ...string) {
	w.Helper()
	unchanged := w.snapshot()
	plan, err := Install(w.Options)
	if err == nil {
		err = plan.Apply()
	}
	if err == nil {
		w.Fatalf("install succeeded; want %q", parts)
	}
	w.contains(err.Error(), parts...)
	unchanged()
}
