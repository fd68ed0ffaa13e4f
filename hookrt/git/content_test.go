package git

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy/digest"
)

type repo struct {
	testing.TB
	top string
}

// newRepo runs script in a new repository, in a scratch home. In scripts, `save` commits everything.
func newRepo(t testing.TB, script string) repo {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	r := repo{t, filepath.Join(home, "shop größe")}
	if err := os.Mkdir(r.top, 0o700); err != nil {
		t.Fatal(err)
	}
	r.sh(`git config --global user.name dev; git config --global user.email dev@example.com; git config --global gc.auto 0
		git config --global protocol.file.allow always; git init -q -b main; ` + script)
	return r
}

func (r repo) sh(script string) {
	r.Helper()
	cmd := exec.Command("sh", "-ec", "save() { git add -A; git commit -q --allow-empty -m Save; }; "+script)
	cmd.Dir, cmd.Env = r.top, []string{"HOME=" + os.Getenv("HOME"), "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func (r repo) content() digest.Digest {
	r.Helper()
	d, err := Content(r.top, filepath.Join(r.top, "HANDOVER.md"))
	if err != nil {
		r.Fatal(err)
	}
	return d
}

func TestContent(t *testing.T) {
	// A step is a letter and a script. Two steps end with equal content if and only if their letters are equal.
	for name, steps := range map[string][]string{
		"staging":   {"A true", "B echo 1 >a; echo 2 >z", "B git add z", "B save", "B touch a", "B git rm -q --cached a", "B git add -N a", "B save"},
		"flipping":  {"A echo 1 >a; save", "B echo 2 >a; save", "A echo 1 >a; save", "B echo 2 >a", "A git stash -q"},
		"sha256":    {"A rm -rf .git; git init -q --object-format=sha256; echo 1 >a; save", "B echo 2 >b", "B save"},
		"old times": {"A echo 1 >a; touch -t 202001010000 a; save", "B echo 2 >a; touch -t 202001010000 a"},
		"assumed":   {"A echo 1 >a; save; git update-index --assume-unchanged a", "B echo 2 >a"},
		"aside":     {"A echo out >.gitignore", "A echo 1 >out; mkdir -p .hookmgr web/.hookmgr; touch .hookmgr/a web/.hookmgr/a HANDOVER.md", "A save", "A echo 2 >HANDOVER.md"},
		"deleting":  {"A echo 1 >a", "B echo 2 >b; save", "A rm b", "A save", "C mv a b", "D rm b; mkdir a; echo 1 >a/a", "D save"},
		"swapping":  {"A echo 1 >a; echo 2 >b", "B echo 2 >a; echo 1 >b"},
		"names":     {`A echo 1 >"$(printf '  a\n\tb ü')"; echo 1 >'? x'`, "A save", "B echo 2 >'? x'", "B save"},
		"kinds":     {"A printf b >a", "B chmod +x a", "B save", "C rm a; ln -s b a", "C save", "D rm a; ln -s . a", "D save", "E rm a", "E mkfifo a b"},
		"huge":      {"A dd if=/dev/null of=a bs=1024 seek=20000", "A save", "B echo 1 >>a", "B save", "C dd if=/dev/null of=b bs=1048576 seek=100000"},
		"conflict": {"A echo 0 >a; save", "B git checkout -qb side; echo 1 >a; save", "C git checkout -q main; echo 2 >a; save",
			"D git merge side || true", "B echo 1 >a", "B save"},
		"nested": {"A true", "A git init -q lib", "B echo 1 >lib/a", "B cd lib; save", "B save", "C echo 2 >lib/a", "C cd lib; save", "A rm -rf lib; mkdir lib"},
		"worktree": {"A echo 1 >a; save", `A top=$PWD; mv "$top" ../first; cd ../first; git worktree add -q -b side "$top"`,
			"B echo 2 >a", "B save", "B echo 3 >../first/a"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t, "true")
			var got []digest.Digest
			for i, step := range steps {
				r.sh(step[2:])
				got = append(got, r.content())
				for j := range i {
					if same := got[i] == got[j]; same != (step[0] == steps[j][0]) {
						t.Errorf("after %q and after %q: same is %v", steps[j], step, same)
					}
				}
			}
		})
	}
}

func TestChanged(t *testing.T) {
	r := newRepo(t, "echo 1 >staged; git add staged; echo 1 >new")
	want := func(names ...string) {
		t.Helper()
		if got, err := Changed(r.top); err != nil || !slices.Equal(got, names) {
			t.Errorf("got %q, %v; want %q", got, err, names)
		}
	}
	want("new", "staged")
	r.sh("touch gone sparse touched; save; git update-index --skip-worktree sparse; rm sparse")
	want()
	r.sh("echo 2 >staged; git add staged; echo 3 >staged; rm gone; touch touched; mkdir .hookmgr web; touch .hookmgr/a 'web/a b'")
	want("gone", "staged", "web/a b")
}

// Files are hashed only when the index does not describe them, so a change in git's wording would go unseen but for this.
func TestTheIndexSparesHashing(t *testing.T) {
	r := newRepo(t, `git config core.autocrlf true; printf '1\r\n' >a; touch -t 202001010000 a; save`)
	if got, err := Changed(r.top); err != nil || len(got) > 0 {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestUnknown(t *testing.T) {
	r := newRepo(t, "mkfifo .gitignore")
	defer func(limit time.Duration) { treeLimit = limit }(treeLimit)
	treeLimit = 200 * time.Millisecond
	if d, err := Content(r.top); d != 0 || err == nil || !strings.Contains(err.Error(), "time limit") {
		t.Errorf("with a git that hangs: %d, %v", d, err)
	}
	r.sh("rm .gitignore")
	t.Setenv("GIT_DIR", filepath.Join(r.top, ".git"))
	for _, top := range []string{t.TempDir(), filepath.Join(r.top, "gone")} {
		if d, err := Content(top); d != 0 || err == nil {
			t.Errorf("with no repository: %d, %v", d, err)
		}
	}
}

func TestNothingIsRunOrWritten(t *testing.T) {
	const dirty = `echo 1 >a; save; echo 2 >a; touch -t 202001010000 a; `
	for name, c := range map[string]struct{ setUp, plainGit string }{
		"fsmonitor":      {dirty + `git config core.fsmonitor ~/program`, "git ls-files"},
		"clean filter":   {dirty + `echo '* filter=x' >.git/info/attributes; git config filter.x.clean ~/program`, "git status"},
		"process filter": {dirty + `echo '* filter=x' >.gitattributes; git config filter.x.process ~/program`, "git status"},
		"textconv":       {dirty + `git add a; echo '* diff=x' >.gitattributes; git config diff.x.textconv ~/program`, "git diff --cached"},
		"external diff":  {dirty + `git add a; git config diff.external ~/program`, "git diff --cached"},
		"hook":           {dirty + `echo 1 >a; touch -t 202101010000 a; cp ~/program .git/hooks/post-index-change`, "git status"},
		"hook on refs":   {dirty + `cp ~/program .git/hooks/reference-transaction`, "git branch side"},
		"submodule": {`git init -q ~/lib; (cd ~/lib; echo 1 >a; save); git submodule -q add ~/lib lib; save; git config submodule.recurse true
			cd lib; echo 2 >a; echo '* filter=x' >.gitattributes; git config filter.x.clean ~/program; git config core.fsmonitor ~/program`, "git status"},
		"signature": {dirty + `git config log.showSignature true; git config gpg.program ~/program
			git update-ref HEAD $(git cat-file commit HEAD | awk '{print} /^committer/ {print "gpgsig -----BEGIN PGP SIGNATURE-----"}' | git hash-object -wt commit --stdin)`, "git log"},
		"sparse index": {`mkdir in out; echo 1 >in/a; echo 2 >out/a; save; git sparse-checkout set --sparse-index in; echo 3 >in/a; git add in
			git config core.fsmonitor ~/program`, "git ls-files"},
		"lazy fetch": {`echo out >.gitignore; save; git update-index --skip-worktree .gitignore; touch new
			rm -f .gitignore .git/objects/$(git rev-parse HEAD:.gitignore | sed 's,..,&/,')
			git config remote.origin.url ~/origin; git config remote.origin.promisor true; git config remote.origin.uploadpack ~/program`, "git ls-files -o --exclude-standard"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t, `printf '#!/bin/sh\ntouch "$HOME/ran"; exit 1\n' >~/program; chmod +x ~/program; `+c.setUp)
			// A folder's time shows a lock file that came and went.
			files := func() (all []string) {
				err := filepath.Walk(os.Getenv("HOME"), func(path string, info os.FileInfo, err error) error {
					if err == nil {
						all = append(all, fmt.Sprint(path, info.Size(), info.ModTime()))
					}
					return err
				})
				if err != nil {
					t.Fatal(err)
				}
				return all
			}
			before := files()
			_, contentErr := Content(r.top)
			_, changedErr := Changed(r.top)
			_, logErr := run(r.top, treeLimit, "log", "--format=%h %s")
			reader := NewReader(time.Minute)
			made, madeErr := reader.Made(r.top, []string{"HEAD"}, Period{To: time.Now()})
			_, describeErr := reader.Describe(r.top, made, time.UTC)
			_, uncommittedErr := reader.Uncommitted(r.top, nil, time.Now())
			if err := errors.Join(contentErr, changedErr, logErr, madeErr, describeErr, uncommittedErr); name != "lazy fetch" && err != nil {
				t.Error(err)
			}
			if written := slices.DeleteFunc(files(), func(f string) bool { return slices.Contains(before, f) }); len(written) > 0 {
				t.Errorf("written: %q", written)
			}
			if start := NewReader(time.Minute).Start(r.top, "journal", time.Now()); start.Failure != "" && name != "lazy fetch" {
				t.Error(start.Failure)
			}
			r.sh("test ! -e ~/ran")
			// Left to itself, git does run the program.
			r.sh(c.plainGit + " || true; test -e ~/ran")
		})
	}
}
