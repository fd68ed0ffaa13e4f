package git

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy/plain"
)

// output returns what a script prints.
func (r repo) output(script string) string {
	r.Helper()
	r.sh("{ " + script + "\n} >~/output")
	data, err := os.ReadFile(os.Getenv("HOME") + "/output")
	if err != nil {
		r.Fatal(err)
	}
	return string(data)
}

// standing is all that the operator can see of a checkout, but for its commits.
func (r repo) standing() string {
	r.Helper()
	return r.output(`git branch --show-current; git status --porcelain -uall; git diff --binary; git diff --cached --binary; git stash list
		find . -name .git -prune -o -type f -exec cksum {} + | sort`)
}

func (s Script) shell() string {
	var lines []string
	for _, args := range s {
		var line string
		for _, arg := range args {
			line += plain.ShellWord(arg) + " "
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "&&\n")
}

// untidy leaves every kind of uncommitted change.
const untidy = `for f in staged both edited removed unstaged tool 'q"\ ü'; do seq 9 >"$f"; done; ln -s both link; echo secret >.gitignore; save; git push -q
	echo 1 >>staged; echo 1 >>both; echo 1 >added; git add staged both added; echo 2 >>both; echo 1 >>edited; echo 1 >>'q"\ ü'
	git rm -q removed; rm unstaged; chmod +x tool; ln -sf edited link; mkdir notes; echo 1 >notes/mine; echo 1 >'[x]'; echo 1 >secret; `

func TestSnapshotLeavesNoTraceAndOutlastsGC(t *testing.T) {
	r := newClone(t, untidy)
	const refs = "git for-each-ref refs/heads refs/tags refs/stash; git reflog; cksum .git/index .git/HEAD"
	standing, before := r.standing(), r.output(refs)
	start := r.start()
	if after := r.output(refs); after != before || r.standing() != standing || start.Changed != 9 {
		t.Errorf("%d files changed. Before:\n%s\nafter:\n%s", start.Changed, before, after)
	}
	// Git's own stash is the measure of what a snapshot holds.
	r.sh("git stash -q")
	trees := func(commit string) string {
		return r.output("git rev-parse " + commit + "^{tree} " + commit + "^2^{tree} " + commit + "^1")
	}
	want := trees("stash")
	r.sh("git stash drop -q; git remote remove origin; git commit -q --amend -m Other; git reflog expire --expire=now --all; git gc -q --prune=now; git fsck --strict")
	if got := trees(start.Snapshot); got != want {
		t.Errorf("the snapshot is\n%s, and a stash\n%s", got, want)
	}
}

func TestSnapshotTakesOnlyWhatIsTracked(t *testing.T) {
	r := newRepo(t, `mkdir dir; echo 1 >dir/key; echo 1 >local; echo 1 >file; git init -q lib; (cd lib; save); save
		mkdir ~/private; echo outside >~/private/key; rm -r dir file; ln -s ~/private dir; mkdir file; echo 1 >file/new; echo 1 >lib/new
		git update-index --assume-unchanged local; echo 2 >local`)
	if got := r.output("git diff --name-status HEAD " + r.start().Snapshot); got != "D\tdir/key\nD\tfile\n" {
		t.Errorf("the snapshot has\n%s", got)
	}
}

func TestSnapshotThatCannotBeTakenSaysWhy(t *testing.T) {
	for script, want := range map[string]string{
		"mkfifo .gitignore":                                errLate.Error(),
		"dd if=/dev/null of=a bs=1048576 seek=65":          "over 64 MiB",
		"git config hook.mine.event reference-transaction": "names a hook",
	} {
		r, limit := newRepo(t, "echo 1 >a; save; echo 2 >a; "+script), time.Minute
		if want == errLate.Error() {
			limit = 2 * time.Second
		}
		start := NewReader(limit).Start(r.top, "journal", time.Now())
		if !strings.Contains(start.Failure, want) || start.Head == "" || start.Snapshot != "" || r.output("git for-each-ref refs/hookmgr") != "" {
			t.Errorf("after %s: %+v", script, start)
		}
		r.sh("rm -f .gitignore")
		if back, err := NewReader(time.Minute).TakeBack(start, nil, nil, "night"); err == nil || back.Script != nil {
			t.Errorf("with no snapshot: %v, %v", back, err)
		}
	}
}

func TestSnapshotsGoWithTheirJournals(t *testing.T) {
	r, now := newRepo(t, "save"), time.Now()
	for journal, age := range map[string]time.Duration{"kept": 2 * snapshotLife, "swept": 2 * snapshotLife, "elsewhere": snapshotLife / 2} {
		NewReader(time.Minute).Start(r.top, journal, now.Add(-age))
	}
	NewReader(time.Minute).DropSnapshots(r.top, now, func(journal string) bool { return journal == "kept" })
	if got := r.output("git for-each-ref --format='%(refname)' refs/hookmgr | cut -d/ -f3"); got != "elsewhere\nkept\n" {
		t.Errorf("left:\n%s", got)
	}
}

func TestUncommittedIsWhatChangedUnderTheGoal(t *testing.T) {
	r := newClone(t, untidy+"git worktree add -q .claude/worktrees/other")
	start := r.start()
	r.sh("echo 3 >>both; echo 2 >notes/mine; git add edited; rm base; echo 1 >new; echo 1 >.claude/worktrees/other/theirs")
	for until, want := range map[time.Time][]string{time.Now().Add(time.Minute): {"base", "both", "new", "notes/mine"}, start.Seen: {}} {
		if got, err := NewReader(time.Minute).Uncommitted(r.top, &start, until); err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestCommandsDoWhatTheySay(t *testing.T) {
	for name, c := range map[string]struct {
		before, night string
		reverts       bool
	}{
		"commits":                  {before: "true", night: "c a; c b"},
		"only uncommitted work":    {before: untidy, night: "echo 3 >>both; mkdir -p web/src; echo 1 >web/src/a; echo 1 >notes/new; echo 1 >'*'; echo 1 >-x; rm base"},
		"all of it committed":      {before: untidy, night: "echo 1 >a; save; echo 2 >a"},
		"all of it staged":         {before: untidy, night: "echo 1 >a; git add -A"},
		"all of it thrown away":    {before: untidy, night: "git reset -q --hard"},
		"a commit thrown away":     {before: "c mine", night: "git reset -q --hard HEAD~"},
		"on another branch":        {before: untidy, night: "git switch -qc fix; save; c a"},
		"on both branches":         {before: "true", night: "c a; git switch -qc fix; c b"},
		"on diverging branches":    {before: "true", night: "c a; git switch -qc fix HEAD~; c b", reverts: true},
		"the branch deleted":       {before: "true", night: "git switch -qc fix; git branch -qD main; c a"},
		"detached":                 {before: untidy + "git switch -q --detach", night: "c a"},
		"an earlier one amended":   {before: "c mine", night: "echo 1 >a; git add a; git commit -q --amend -m b"},
		"an ignored file revealed": {before: untidy, night: "rm .gitignore; echo 1 >a"},
		"a file no longer tracked": {before: "true", night: "git rm -q --cached base; git commit -qm untrack"},
		"converted line ends":      {before: `git config core.autocrlf true; printf '1\r\n' >a; save; printf '2\r\n' >>a`, night: "save; c b"},
		"pushed":                   {before: untidy, night: "save; c a; git push -q", reverts: true},
		"pulled":                   {before: "echo 1 >>base", night: "c a; theirs x; git pull -q --no-rebase; c b", reverts: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newClone(t, c.before)
			// A file that is older than the start is the operator's.
			for written := time.Now(); time.Since(written) < 40*time.Millisecond; {
				r.sh("git status")
			}
			want, start := r.standing(), r.start()
			r.sh(prelude + c.night)
			reader, commits := NewReader(time.Minute), r.made(start)
			uncommitted, err := reader.Uncommitted(r.top, &start, time.Now().Add(time.Minute))
			back, backErr := reader.TakeBack(start, commits, uncommitted, "night")
			if err := errors.Join(err, backErr); err != nil || back.Reverts != c.reverts || !reader.Differs(start, commits, uncommitted) {
				t.Fatalf("%v, or no difference, or the wrong way:\n%s", err, back.Script.shell())
			}
			if len(commits) > 0 {
				shown := r.output(reader.ShowCommits(r.top, start.Head, commits).shell())
				if strings.Count("\n"+shown, "\ncommit ") != len(commits) || slices.ContainsFunc(commits, func(c Commit) bool { return !strings.Contains(shown, c.ID) }) {
					t.Errorf("%d commits are shown as\n%s", len(commits), shown)
				}
			}
			// What the night left in its tracked and its new files, by way of a spare index.
			var added []string
			for _, name := range uncommitted {
				added = append(added, plain.ShellWord(name))
			}
			night := r.output("cp .git/index ~/index; (export GIT_INDEX_FILE=~/index; git add -u; git update-index --add --remove -- " + strings.Join(added, " ") + "; git write-tree)")

			r.sh("cd /; " + back.Script.shell())
			if name == "pulled" {
				r.sh("grep -qx x x; git rm -q x; git commit -qm 'Leave theirs out of the comparison' x")
			}
			if got := r.standing(); got != want {
				t.Errorf("%s\nleads to\n%s\nwant\n%s", back.Script.shell(), got, want)
			}
			if head := strings.TrimSpace(r.output("git rev-parse HEAD")); (head == start.Head) == c.reverts {
				t.Errorf("HEAD is %s, and began as %s", head, start.Head)
			}
			if changes := r.output(ShowChanges(start).shell()); changes != "" && name != "converted line ends" {
				t.Errorf("back at the start, the changes are\n%s", changes)
			}
			if kept := r.output("git rev-parse night^{tree}"); kept != night {
				t.Errorf("the branch differs from the night:\n%s", r.output("git diff night "+night))
			}
			if _, err := NewReader(time.Minute).TakeBack(start, commits, nil, "night"); err == nil {
				t.Error("it is offered a second time")
			}
		})
	}
}
