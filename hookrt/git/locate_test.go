package git

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/hookmgr/hookmgr/policy/place"
)

func TestLocate(t *testing.T) {
	home := t.TempDir()
	shop, confined := home+"/shop", home+"/shop/.claude/worktrees/fix"
	for path, text := range map[string]string{
		home + "/.git/HEAD":                    "ref: refs/heads/dotfiles\n",
		home + "/table/.git/HEAD":              "ref: refs/heads/.invalid\n",
		shop + "/web/main.go":                  "",
		shop + "/.git/HEAD":                    "ref: refs/heads/main\n",
		shop + "/.git/worktrees/fix/HEAD":      "0123abcd\n",
		shop + "/.git/worktrees/fix/commondir": "../..\n",
		confined + "/.git":                     "gitdir: " + shop + "/.git/worktrees/fix\n",
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for _, want := range []place.Place{
		{Project: shop + "/web", Cwd: home, Tree: shop + "/web", Checkout: shop, Repository: "shop", Branch: "main"},
		{Project: shop, Cwd: confined + "/web", Tree: confined, Checkout: confined, Repository: "shop"},
		{Project: home + "/table", Cwd: home, Tree: home + "/table", Checkout: home + "/table", Repository: "table"},
		{Project: home + "/notes", Cwd: shop, Tree: home + "/notes", Removed: true},
	} {
		if got := Locate(home, want.Project, want.Cwd); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
