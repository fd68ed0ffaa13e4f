package client

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/hookmgr/hookmgr/hooks"
)

func TestUncommittedInstall(t *testing.T) {
	ours := `{"hooks":{"Stop":[{"hooks":[{"command":` + strconv.Quote(hooks.Launcher("hook", "exit 0")) + `}]}]}}`
	const setUp = `set -e; git init -q; mkdir .claude; f=.claude/settings.json; printf %s "$0" >$f
		commit() { git add -A; git -c user.name=dev -c user.email=dev@example.com commit -qm x; }; `
	for script, want := range map[string]bool{
		`:`:           true,
		`git add $f`:  true,
		`commit`:      false,
		`rm -rf .git`: false,
		`rm $f`:       false,
		`echo {} >$f; commit; printf %s "$0" >$f`:                       true,
		`cp $f .claude/settings.local.json`:                             false,
		`cp $f ~/settings.json`:                                         false,
		`echo '{"enabledPlugins":{"hookmgr@a":true}}' >~/settings.json`: false,
		`mv $f shared.json; ln -s ../shared.json $f; commit`:            false,
		`rm -rf .git; cd ..; git init -q; commit`:                       false,
	} {
		home, project := t.TempDir(), filepath.Join(t.TempDir(), "shop")
		t.Setenv("HOME", home)
		cmd := exec.CommandContext(t.Context(), "/bin/sh", "-c", "mkdir shop; cd shop; "+setUp+script, ours)
		cmd.Dir, cmd.Env = filepath.Dir(project), []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", script, err, out)
		}
		if got := UncommittedInstall(home, project); (got == project+"/.claude/settings.json") != want || !want && got != "" {
			t.Errorf("after %s: got %q", script, got)
		}
	}
}
