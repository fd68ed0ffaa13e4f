package hookrt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/client"
	"github.com/hookmgr/hookmgr/hookrt/files"
	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/hookrt/worktree"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/launch"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/place"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/plan"
	"github.com/hookmgr/hookmgr/policy/shift"
	"github.com/hookmgr/hookmgr/statefile"
)

// treesPath, below the home folder, holds every shift's worktrees. It is outside the checkout, so that no tool there finds them,
// and outside hookmgr's own folders, which are closed to an agent.
const treesPath = ".local/share/worktrees/hookmgr"

// Progress is where the start of a shift says what it does. Output gets what setup and the check print, and may be nil.
type Progress struct {
	Say    func(line string)
	Output io.Writer
}

// StartShift starts a shift on a plan or goes on with one, and returns it once its first workers have their tasks.
func (r *Runtime) StartShift(ctx context.Context, request shift.Request, p plan.Plan, progress Progress) (*shift.Shift, error) {
	tell := func(n note.Note) { progress.Say(wording.Voice{Now: r.Now()}.Text(n)) }
	dir := files.Real(request.Dir)
	at := git.Find(dir)
	if git.Locate(r.Home, dir, dir).Checkout == "" {
		return nil, fmt.Errorf("%s is in no git repository, and a shift lands its tasks as commits. `git init` makes one", dir)
	}
	site := shift.Site{Project: at.Top, Repository: files.Real(at.CommonDir), Plan: request.Plan}
	if request.Plan != "-" {
		site.Plan = strings.TrimPrefix(files.Real(r.own().Resolve(request.Plan, dir)), at.Top+"/")
	}
	unlock, err := r.Store.Await(ctx, repositoryLock(site, "start"))
	if err != nil {
		return nil, err
	}
	defer unlock()

	inputs := shift.Inputs{Context: p.Context, Tracker: p.Tracker, Texts: map[string]string{}}
	inputs.Env, inputs.Withheld = launch.Keep(os.Environ())
	repo := r.repo(ctx, site, inputs.Env)
	earlier, unread := r.Store.Shifts()
	earlier = slices.DeleteFunc(earlier, func(s *shift.Shift) bool { return s.Site.Repository != site.Repository })
	options, known := request.OptionsAfter(earlier, strings.TrimPrefix(strings.TrimPrefix(dir, at.Top), "/"))
	if !known {
		return nil, fmt.Errorf("no check is known for this project, and only a check tells a finished task from a claim. "+
			"Give it once, as in `hookmgr shift %s --check '%s'`, or give `--check none`", plain.ShellWord(request.Plan), suggestCheck(dir))
	}
	s, from, err := r.placeShift(repo, site, request.Branch, earlier)
	if err != nil {
		return nil, errors.Join(err, unread)
	}
	// Old commits may have been rewritten, so only a branch that is gone makes a landed task open again.
	landed := func(commit string) bool { return from.tip != "" || repo.Absorbed(from.start, commit) }
	site, inputs.Former = s.Site, from.former
	stood := len(s.Tasks) > 0 && s.Stands()
	if s.Adopt(p, options, landed, r.Now()); !stood && (s.Complete() || from.tip != "" && len(s.In(shift.Queued, shift.Working, shift.Checking)) == 0) {
		s.Standing, s.Why = goal.Ended, note.NothingLeft.With()
		return s, nil
	}
	program, launchEnv, err := r.readyToLaunch(dir, s.Mode, inputs.Env)
	if err != nil {
		return nil, err
	}
	inputs.Client, inputs.Identity = program, repo.Identity()
	if inputs.Included, err = repo.Included(); err != nil {
		return nil, err
	}
	// The operator's own hooks, variables and sandbox hold for the workers too.
	if inputs.Configuration, err = repo.Untracked(filepath.Join(s.Folder, ".claude/settings.json"), filepath.Join(s.Folder, ".claude/hooks")); err != nil {
		return nil, err
	}
	for _, remark := range append(p.Remarks, r.shiftWarnings(s, repo, from)...) {
		tell(remark)
	}
	if inputs.Byproducts, err = try(r.trees(ctx, s, inputs), from.start, progress); err != nil {
		return nil, err
	}
	if err := r.storeInputs(s, inputs, p, repo, launchEnv); err != nil {
		return nil, err
	}
	// The shift is known before its branch is made, and has no tasks until after, so that a kill leaves nothing that a second run refuses.
	if _, err := r.Store.EditShift(s.ID, func(stored *shift.Shift) error { stored.Claim(site, r.Now()); return nil }); err != nil {
		return nil, err
	}
	if from.tip != from.start {
		if err := repo.Move(site.Branch, from.tip, from.start); err != nil {
			return nil, err
		}
	}
	if _, err := r.Store.EditShift(s.ID, func(s *shift.Shift) error {
		// The new budget counts from what the workers have spent by now.
		r.observeWorkers(s)
		s.Adopt(p, options, landed, r.Now())
		return nil
	}); err != nil {
		return nil, err
	}
	return r.awaitWorkers(ctx, s.ID)
}

func (r *Runtime) own() place.Own { return (&facts{Runtime: r}).Own() }

// origin is where a shift's branch is, if it exists, and where the work starts from. Former are commits of a branch that is gone.
type origin struct {
	tip, start, head string
	former           []string
}

// placeShift finds the shift that a request goes on with, or makes a new one on a branch that is free.
func (r *Runtime) placeShift(repo git.Repo, site shift.Site, asked string, earlier []*shift.Shift) (s *shift.Shift, from origin, err error) {
	if from.head, err = repo.Head(); err != nil || from.head == "" {
		return nil, from, cmp.Or(err, errors.New("the repository has no commit to start from"))
	}
	if asked != "" && !repo.ValidBranch(asked) {
		return nil, from, fmt.Errorf("%q cannot be the name of a branch", asked)
	}
	for site.Branch = range site.Branches(asked, earlier) {
		if from.tip, err = repo.Tip(site.Branch); err != nil {
			return nil, from, err
		}
		i := slices.IndexFunc(earlier, func(s *shift.Shift) bool { return s.Site.Branch == site.Branch })
		if i >= 0 && earlier[i].Site.Plan == site.Plan {
			s = earlier[i]
			break
		} else if from.tip == "" && (i < 0 || !earlier[i].Stands()) {
			s = &shift.Shift{ID: fmt.Sprintf("%s-%08x", shift.Slug(filepath.Base(site.Project)), digest.Of(site.Repository, site.Branch))}
			break
		}
	}
	if s == nil {
		return nil, from, fmt.Errorf("the branch %s exists, and is not that of a shift on this plan. Give --branch another name", asked)
	}
	if tree, err := repo.CheckedOut(site.Branch); tree != "" || err != nil {
		return nil, from, cmp.Or(err, fmt.Errorf("%s is checked out in %s, where a landing would change your files. Switch to another branch there", site.Branch, tree))
	}
	if from.tip == "" && s.Site.Base != "" {
		from.former = []string{s.Site.Base}
		for _, t := range s.In(shift.Merged) {
			from.former = append(from.former, t.Candidate.Commit)
		}
	}
	// A branch that has been merged starts again from where the operator is.
	from.start, site.Base = from.tip, s.Site.Base
	if merged, _ := repo.Has(from.head, cmp.Or(from.tip, from.head)); merged && (from.tip == "" || !s.Stands()) {
		from.start, site.Base = from.head, from.head
	}
	site.Trees = filepath.Join(files.Real(r.Home), treesPath, s.ID)
	s.Site = site
	return s, from, nil
}

// shiftWarnings name what the operator may not expect, while they are still there.
func (r *Runtime) shiftWarnings(s *shift.Shift, repo git.Repo, from origin) (warnings []note.Note) {
	add := func(when bool, n note.Note) {
		if when {
			warnings = append(warnings, n)
		}
	}
	changed, _ := repo.Uncommitted()
	changed = slices.DeleteFunc(changed, func(path string) bool { return path == s.Site.Plan || strings.Contains("/"+path, "/.claude/") })
	add(len(changed) > 0, note.LeftOutWarning.With(note.Excerpt(strings.Join(changed[:min(len(changed), 3)], ", "))).Of(int64(len(changed))))
	current, _ := repo.Has(from.start, from.head)
	add(!current, note.BehindWarning.With(s.Site.Branch))
	add(s.Width() < s.Workers, note.UnusedWorkersWarning.With(plain.Count(s.Workers, "worker")).Of(int64(s.Width())))
	add(s.Check == "", note.UncheckedWarning.With())
	return append(warnings, r.launchWarnings(s.Mode)...)
}

// try runs setup and the check before anything is spent.
func try(trees worktree.Trees, commit string, progress Progress) (byproducts map[string]string, err error) {
	s := trees.Shift
	commands := slices.DeleteFunc([]string{s.Setup, s.Check}, func(command string) bool { return command == "" })
	if trees.Echo = progress.Output; len(commands) > 0 {
		progress.Say(fmt.Sprintf("Running `%s` in a fresh worktree of %.8s.", strings.Join(commands, "` and `"), commit))
	}
	byproducts, failure, err := trees.Try(commit)
	switch {
	case trees.Repo.Context.Err() != nil:
		return nil, errors.New("it was interrupted, and nothing was started")
	case failure != nil:
		text := fmt.Sprintf("`%s` fails before any work, so nothing was started. The end of its output:\n%s\n"+
			"It ran on the commit alone, without uncommitted or ignored files; --setup and .worktreeinclude supply those.", failure.Command, failure.Output)
		if withheld := trees.Inputs.Withheld; len(withheld) > 0 {
			text += " It ran without these credentials, as hookmgr stores none: " + strings.Join(withheld, ", ") + "."
		}
		return nil, errors.New(text + "\nTo mend a red suite: hookmgr start 'make the check pass' --check " + plain.ShellWord(s.Check))
	case err == nil && len(commands) > 0:
		progress.Say("That passed.")
	}
	return byproducts, err
}

// storeInputs keeps the texts of the earlier run too, for the tasks that are still at work on them.
func (r *Runtime) storeInputs(s *shift.Shift, inputs shift.Inputs, p plan.Plan, repo git.Repo, launchEnv []string) error {
	old, _ := statefile.GetFile[shift.Inputs](r.Store, s.ID, statefile.InputsFile)
	maps.DeleteFunc(old.Texts, func(id, _ string) bool { return s.Task(id) == nil })
	maps.Copy(inputs.Texts, old.Texts)
	inputs.Former = append(inputs.Former, old.Former...)
	for _, t := range p.Tasks {
		if t.Skipped == nil {
			inputs.Texts[t.ID] = t.Text
		}
	}
	confined, err := repo.Confine(r.Store.ShiftPath(s.ID, "git"))
	if err != nil {
		return err
	}
	sources := r.clientSettings(filepath.Join(s.Site.Project, s.Folder))
	launched := client.ForLaunch(sources, launchEnv).ForWorker(s.Site.Project, sources).WithGit(confined...)
	return cmp.Or(statefile.PutFile(r.Store, s.ID, settingsFile, launched), statefile.PutFile(r.Store, s.ID, statefile.InputsFile, inputs))
}

// awaitWorkers waits until no worker is still being started. If none can be, it turns the shift off.
func (r *Runtime) awaitWorkers(ctx context.Context, id string) (s *shift.Shift, err error) {
	if err := r.tellWorkers(id); err != nil {
		return nil, err
	}
	for ; ; time.Sleep(100 * time.Millisecond) {
		if s, err = r.Attend(id); err != nil {
			return nil, err
		}
		switch underWay, failure := s.UnderWay(r.Now()); {
		case failure != nil:
			_, err := r.SteerShift(id, grammar.Off{})
			return nil, errors.Join(errors.New("no worker could be started: "+wording.Voice{}.Text(*failure)), err)
		case underWay || ctx.Err() != nil:
			return s, nil
		}
	}
}

// suggestCheck names the usual check of a project that has certain files.
func suggestCheck(dir string) string {
	for _, kind := range [...][3]string{
		{"go.mod", "", "go test ./..."}, {"Cargo.toml", "", "cargo test"},
		{"pnpm-lock.yaml", "", "pnpm test' --setup 'pnpm install"}, {"yarn.lock", "", "yarn test' --setup 'yarn install"},
		{"package-lock.json", "", "npm test' --setup 'npm ci"}, {"package.json", "", "npm test' --setup 'npm install"},
		{"uv.lock", "", "uv run pytest"}, {"Makefile", "\ntest:", "make test"}, {"Makefile", "\ncheck:", "make check"},
		{"pyproject.toml", "", "python3 -m pytest"}, {"pytest.ini", "", "python3 -m pytest"}, {"setup.py", "", "python3 -m pytest"},
		{"Gemfile", "rspec", "bundle exec rspec"}, {"Gemfile", "", "bundle exec rake test"}, {"mix.exs", "", "mix test"},
		{"gradlew", "", "./gradlew test"}, {"pom.xml", "", "mvn -q test"}, {"Package.swift", "", "swift test"},
	} {
		if text, err := files.Read(filepath.Join(dir, kind[0]), 16<<20); err == nil && strings.Contains("\n"+string(text), kind[1]) {
			return kind[2]
		}
	}
	return "<your test command>"
}
