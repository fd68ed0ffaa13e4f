package git

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy/place"
)

// prelude defines `c NAME`, which commits a file of that name under that subject, and `theirs NAME`, which
// does so in another clone and pushes it.
const prelude = `c() { echo "$1" >>"$1"; git add -- "$1"; git commit -qm "$1"; }
	theirs() { (cd ~/theirs; git pull -q; c "$1"; git push -q); }; export GIT_EDITOR=true; `

// newClone has one commit, which its remote has too.
func newClone(t *testing.T, script string) repo {
	return newRepo(t, prelude+`c base; git clone -q --bare . ~/origin; git clone -q ~/origin ~/theirs
		git remote add origin ~/origin; git push -qu origin main; `+script)
}

func (r repo) start() place.Start {
	r.Helper()
	start := NewReader(time.Minute).Start(r.top, "journal", time.Now())
	if start.Failure != "" {
		r.Fatal(start.Failure)
	}
	return start
}

// made returns the commits since a start.
func (r repo) made(start place.Start) []Commit {
	r.Helper()
	reader := NewReader(time.Minute)
	ids, err := reader.Made(r.top, []string{"HEAD"}, Period{start.Seen.Add(20 * time.Millisecond), time.Now(), start.Earlier})
	commits, describeErr := reader.Describe(r.top, ids, time.UTC)
	if err := errors.Join(err, describeErr); err != nil {
		r.Fatal(err)
	}
	return commits
}

func TestMade(t *testing.T) {
	const edit = `GIT_SEQUENCE_EDITOR="perl -pi -e '%s'" git rebase -qi HEAD~2`
	for name, c := range map[string]struct{ before, night, want string }{
		"nothing":            {"c mine", "true", ""},
		"on two branches":    {"c mine", "c a; git switch -qc fix; c b; git switch -q main", "a b"},
		"detached":           {"true", "git switch -q --detach; c a", "a"},
		"another worktree":   {"git worktree add -q ~/other", "c a; (cd ~/other; c b); git merge -q --no-ff -m merged other", "a merged"},
		"a checkout":         {"git switch -qc old; c mine; git switch -q main", "git switch -q old", ""},
		"a fast-forward":     {"true", "theirs x; git pull -q; c a", "a"},
		"a pull that merges": {"true", "c a; theirs x; git pull -q --no-rebase", "a Merge"},
		"a pull that rebases": {"c mine", "c a; c b; theirs x; git pull -q --rebase; theirs y; git pull -q --rebase origin main",
			"a b"},
		"a rebase of what was pushed": {"true", "git switch -qc fix; c a; git push -q origin fix; theirs x; git fetch -q; git rebase -q origin/main", "a"},
		"a conflict":                  {"true", "echo 1 >x; c x; theirs x; git pull -q --rebase || { echo 2 >x; git add x; git rebase --continue; }", "x"},
		"an aborted rebase":           {"true", "c a; echo 1 >x; c x; theirs x; git pull -q --rebase || git rebase --abort", "a x"},
		"amends":                      {"true", "c a; git push -q; git commit -q --amend -m b; git commit -q --amend -m c", "c"},
		"a fixup":                     {"true", "c a; c b; " + fmt.Sprintf(edit, "s/^pick/fixup/ if $.==2"), "a"},
		"a rewording":                 {"true", `c a; c b; GIT_EDITOR="echo new >"; ` + fmt.Sprintf(edit, "s/^pick/reword/ if $.==1"), "new b"},
		"a reset":                     {"true", "c a; c b; git reset -q --hard HEAD~", "a"},
		"a pick and a revert":         {"git switch -qc old; c mine; git switch -q main; c later", "git cherry-pick old; git revert --no-edit HEAD", "mine Revert"},
		"a stash":                     {"true", "echo 1 >>base; git stash -q", ""},
		"pushed and deleted":          {"true", "git switch -qc fix; c a; git push -q origin fix; git switch -q main; git branch -qD fix", "a"},
		"one subject twice":           {"true", "c a; c a; theirs x; git pull -q --rebase", "a a"},
		"the first commit":            {"rm -rf .git; git init -q", "c a", "a"},
		"sha256":                      {"rm -rf .git; git init -q --object-format=sha256; c mine", "c a", "a"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newClone(t, c.before)
			start := r.start()
			r.sh(prelude + c.night)
			var got []string
			for _, commit := range r.made(start) {
				got = append(got, strings.Fields(commit.Subject)[0])
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %q, want %q\n%s", got, c.want, r.output("git reflog"))
			}
		})
	}
}

func TestNoReflogIsNotNoCommits(t *testing.T) {
	r := newRepo(t, "git config core.logAllRefUpdates false; save")
	if made, err := NewReader(time.Minute).Made(r.top, []string{"HEAD"}, Period{To: time.Now()}); !errors.Is(err, errNoReflog) {
		t.Errorf("got %q, %v", made, err)
	}
}

func TestDiffstat(t *testing.T) {
	r := newRepo(t, "seq 50 >old; seq 3 >gone; save")
	start := r.start()
	r.sh(`mv old 'new	name'; echo 51 >>'new	name'; rm gone; printf '\0' >binary; save; save`)
	commits := r.made(start)
	if len(commits) != 2 || commits[1].Files != 0 {
		t.Fatalf("got %+v", commits)
	}
	want := []FileStat{{"binary", Lines{}}, {"gone", Lines{0, 3}}, {"new\tname", Lines{1, 0}}}
	if c := commits[0]; !slices.Equal(c.Changes, want) || c.Files != 3 || c.Lines != (Lines{1, 3}) {
		t.Errorf("got %+v", c)
	}
}
