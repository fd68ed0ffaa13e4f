package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// newGitWorld is a world that has git.
func newGitWorld(t *testing.T) *world {
	git, err := exec.LookPath("git")
	if err != nil {
		t.Skip(err)
	}
	w := newWorld(t)
	w.must(os.Symlink(git, w.bin+"/git"))
	return w
}

// link makes a link at a path in the project.
func (w *world) link(name, target string) {
	w.Helper()
	path := filepath.Join(w.ProjectDir, name)
	w.must(os.MkdirAll(filepath.Dir(path), 0o755), os.Symlink(target, path))
}

const trackAll = "git init -q && git add -f ."

func TestTrackedLinksDoNotLeadOut(t *testing.T) {
	for name, target := range map[string]string{
		".claude":                    "../.claude",
		".claude/settings.json":      "../../.claude/settings.json",
		".claude/commands":           "../../.claude/commands",
		".claude/commands/ask.md":    "../../../.bash_profile",
		".claude/commands/manage.md": "../../.git/hooks/pre-commit",
	} {
		t.Run(name, func(t *testing.T) {
			w := newGitWorld(t)
			w.write(w.settingsPath(User), usual)
			w.link(name, target)
			w.sh(trackAll)
			// The caller's variables do not choose the index that is asked.
			t.Setenv("GIT_INDEX_FILE", w.Home+"/absent")
			w.refuses(w.ProjectDir+"/"+name+" is a link to "+target, "came with the repository", "--user")
		})
	}
}

func TestUninstallDeletesNothingThroughATrackedLink(t *testing.T) {
	w := newGitWorld(t)
	user := w.Options
	user.Scope = User
	w.link(".claude", w.Home+"/.claude")
	w.sh(trackAll)
	w.do(Install, user)
	unchanged := w.snapshot()
	_, err := Uninstall(w.Options)
	if err == nil || !strings.Contains(err.Error(), ".claude is a link to "+w.Home+"/.claude") {
		t.Errorf("uninstall gave %v", err)
	}
	w.Scope = Local
	w.refuses("came with the repository")
	unchanged()
}

func TestLinksOfDoubtfulOrigin(t *testing.T) {
	for _, c := range []struct {
		name, want string
		arrange    func(*world)
	}{
		{"no repository", "no git repository", func(*world) {}},
		{"unpacked below a repository", "no git repository", func(w *world) { w.sh("git init -q ..") }},
		{"no git", "git cannot tell", func(w *world) { w.sh("git init -q"); w.must(os.Remove(w.bin + "/git")) }},
		{"in a nested repository", "came with", func(w *world) { w.sh("git init -q && cd .claude && " + trackAll) }},
		{"beside a bare repository's files", "came with", func(w *world) {
			w.sh(trackAll + " && git init -q --bare .claude && git -C .claude config core.bare false && git -C .claude config core.worktree .")
		}},
		{"behind the user's own link", "came with", func(w *world) {
			w.must(os.Rename(w.claudeDir(Project), w.ProjectDir+"/conf"))
			w.sh(trackAll)
			w.link(".claude", "conf")
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newGitWorld(t)
			w.link(".claude/settings.json", w.Home+"/elsewhere.json")
			c.arrange(w)
			w.refuses("settings.json is a link to "+w.Home+"/elsewhere.json", c.want)
		})
	}
}

func TestAnUntrackedLinkLeadsToNoOtherKindOfFile(t *testing.T) {
	w := newGitWorld(t)
	w.sh("git init -q")
	w.link(".claude/commands/ask.md", w.Home+"/.bash_profile")
	w.refuses("ask.md is a link to "+w.Home+"/.bash_profile", "no .md file")
}

func TestLinksThatAreFollowed(t *testing.T) {
	for name, arrange := range map[string]func(*world) (lands string){
		"within the project": func(w *world) string {
			w.link(".claude", "conf")
			return w.ProjectDir + "/conf"
		},
		"tracked, within the repository": func(w *world) string {
			top := w.ProjectDir
			w.link("app/.claude", "../conf")
			w.sh(trackAll)
			w.ProjectDir += "/app"
			return top + "/conf"
		},
		"untracked, to dotfiles that have links of their own": func(w *world) string {
			w.link("../dotfiles/claude/settings.json", "../../shared/settings.json")
			w.sh(trackAll + " && cd ../dotfiles && " + trackAll)
			w.link(".claude", "../dotfiles/claude")
			return w.Home + "/shared"
		},
		"the user's settings": func(w *world) string {
			w.Scope, w.ProjectDir = User, w.Home
			w.link(".claude", w.bin+"/dotfiles")
			w.sh(trackAll)
			return w.bin + "/dotfiles"
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newGitWorld(t)
			lands := arrange(w) + "/settings.json"
			unchanged := w.snapshot()
			w.do(Install)
			w.contains(w.read(lands), "hookmgr")
			w.do(Uninstall)
			unchanged()
		})
	}
}

func TestExcludesStayInTheGitFolder(t *testing.T) {
	for name, arrange := range map[string]func(*world){
		"exclude": func(w *world) {
			w.write(w.ProjectDir+"/.git/HEAD", "")
			w.link(".git/info/exclude", w.Home+"/mine/info/exclude")
		},
		"info":    func(w *world) { w.write(w.ProjectDir+"/.git/HEAD", ""); w.link(".git/info", w.Home+"/mine/info") },
		"pointer": func(w *world) { w.write(w.ProjectDir+"/.git", "gitdir: ../mine") },
		".git":    func(w *world) { w.link(".git", "../mine") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.write(w.Home+"/mine/info/exclude", "mine\n")
			arrange(w)
			w.contains(notes(w.do(Install, w.local())), w.Home+"/mine/info/exclude", "Keep these out of git yourself", "settings.local.json")
			w.equal(w.read(w.Home+"/mine/info/exclude"), "mine\n")
		})
	}
}

func TestAWorktreeSharesTheExcludes(t *testing.T) {
	w := newGitWorld(t)
	w.sh(trackAll + " && git -c user.name=a -c user.email=a@b commit -qm first && git worktree add -q ../tree")
	w.ProjectDir = w.Home + "/tree"
	w.do(Install, w.local())
	w.contains(w.read(w.settingsPath(Local)), "hookmgr")
	w.equal(w.sh("git status --porcelain"), "")
}
