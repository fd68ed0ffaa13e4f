package install

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/hookmgr/hookmgr/hookrt/client"
)

func (w *world) local() Options {
	o := w.Options
	o.Scope = Local
	return o
}

func notes(plan *Plan) string { return strings.Join(plan.Notes, "\n") }

func TestEachScopeLeavesNoTrace(t *testing.T) {
	for _, scope := range []client.Scope{Project, User, Local} {
		w := newWorld(t)
		w.Scope, w.StatusLine, w.ConfigDir = scope, true, w.Home+"/config/claude"
		w.write(w.ProjectDir+"/.git/HEAD", "")
		unchanged := w.snapshot()
		plan, err := Install(w.Options)
		w.must(err)
		w.contains(plan.Diff(), "--- /dev/null\n+++ "+w.settingsPath(scope), "+* * * * * ", `+    "Stop": [`)
		unchanged()
		w.must(plan.Apply())
		if text := w.read(plan.Settings); strings.Contains(text, "größe") {
			t.Errorf("the settings name this home folder: %s", text)
		}
		w.equal(w.do(Install).Diff(), "")
		w.do(Uninstall)
		unchanged()
		w.equal(w.do(Uninstall).Diff(), "")
	}
}

func TestLinksAndModesStay(t *testing.T) {
	w := newGitWorld(t)
	w.sh("git init -q")
	w.write(w.Home+"/dotfiles/settings.json", usual)
	w.must(os.Chmod(w.Home+"/dotfiles/settings.json", 0o600), os.Mkdir(w.claudeDir(Project), 0o700),
		os.Symlink("../../dotfiles/settings.json", w.settingsPath(Project)), os.Symlink("../../dotfiles/absent.json", w.settingsPath(Local)))
	unchanged := w.snapshot()
	w.do(Install)
	w.do(Install, w.local())
	w.contains(w.read(w.Home+"/dotfiles/settings.json"), "hookmgr")
	w.contains(w.read(w.Home+"/dotfiles/absent.json"), "hookmgr")
	w.do(Uninstall)
	w.do(Uninstall, w.local())
	unchanged()
}

func TestOwnCommandFileStays(t *testing.T) {
	w := newWorld(t)
	w.write(w.commandPath(Project, "ask"), "Mine.\n")
	unchanged := w.snapshot()
	w.contains(notes(w.do(Install)), "ask.md is your own")
	w.equal(w.read(w.commandPath(Project, "ask")), "Mine.\n")
	w.do(Uninstall)
	unchanged()
}

func TestLocalOffersGitNothing(t *testing.T) {
	git, err := exec.LookPath("git")
	if err != nil {
		t.Skip(err)
	}
	w := newWorld(t)
	w.sh(shellQuote(git) + " init -q && " + shellQuote(git) + " add README")
	w.ProjectDir += "/app [1]"
	w.must(os.Mkdir(w.ProjectDir, 0o755))
	untracked := func() string { return w.sh(shellQuote(git) + " ls-files --others --exclude-standard") }
	unchanged := w.snapshot()
	w.do(Install, w.local())
	w.equal(untracked(), "")
	w.do(Install)
	w.equal(untracked(), ".claude/commands/ask.md\n.claude/commands/manage.md\n.claude/commands/send.md\n.claude/settings.json\n")
	w.do(Uninstall)
	w.equal(untracked(), "")
	w.contains(w.read(w.commandPath(Local, "manage")), "hookmgr")
	w.do(Uninstall, w.local())
	unchanged()
}

func TestTheLastInstallationTakesTheRest(t *testing.T) {
	w := newWorld(t)
	second := w.Options
	second.ProjectDir = w.Home + "/second"
	w.write(second.ProjectDir+"/README", "")
	unchanged := w.snapshot()
	w.do(Install)
	w.do(Install, second)
	w.contains(notes(w.do(Uninstall)), "still installed in "+second.settingsPath(Project))
	w.contains(w.read(w.crontab), cronMark)
	w.equal(w.read(w.binaryPath()), w.read(w.Executable))
	w.do(Uninstall, second)
	unchanged()
}

func TestASessionInAnotherCloneKeepsTheProgram(t *testing.T) {
	for name, settings := range map[string]func(committed string) string{
		"committed hooks": func(committed string) string { return committed },
		"in a conflict":   func(committed string) string { return "<<<<<<< HEAD\n" + committed },
		"the plugin":      func(string) string { return `{"enabledPlugins":{"hookmgr@a":true}}` },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			clone, plain := w.Home+"/clone", w.Home+"/plain"
			w.write(plain+"/.claude/settings.json", "{broken")
			w.do(Install)
			w.write(clone+"/.claude/settings.json", settings(w.read(w.settingsPath(Project))))
			w.do(Uninstall)
			unchanged := w.snapshot()

			w.do(Install)
			w.InUse = []string{w.ProjectDir, plain, clone, w.Home + "/deleted", clone}
			for range 2 {
				w.contains(notes(w.do(Uninstall)), "relies on "+clone+"/.claude/settings.json, so", "`hookmgr uninstall` here again")
				w.equal(w.read(w.settingsPath(Project)), "")
				w.contains(w.read(w.crontab), cronMark)
				w.equal(w.read(w.binaryPath()), w.read(w.Executable))
			}
			w.InUse = []string{w.ProjectDir, plain}
			w.do(Uninstall)
			unchanged()
		})
	}
}

func TestUninstallWithADamagedRecord(t *testing.T) {
	w := newWorld(t)
	w.write(w.settingsPath(Project), usual)
	w.do(Install)
	w.write(w.recordPath(), "{")
	w.contains(notes(w.do(Uninstall)), "was damaged")
	w.equal(w.read(w.settingsPath(Project)), usual)
}

func TestBinary(t *testing.T) {
	w := newWorld(t)
	w.do(Install)
	w.script(w.Executable, "echo upgraded")
	w.do(Install)
	w.must(os.Remove(w.Executable))
	w.equal(w.sh(shellQuote(w.binaryPath())), "upgraded\n")

	// A link on PATH to the copy must not become a loop.
	w.Executable = w.bin + "/hookmgr"
	w.must(os.Symlink(w.binaryPath(), w.Executable))
	w.equal(w.do(Install).Diff(), "")

	w.must(os.Remove(w.Executable))
	w.script(w.Executable, "echo packaged")
	w.do(Install)
	w.script(w.Executable, "echo newer")
	w.equal(w.sh(shellQuote(w.binaryPath())), "newer\n")
	w.do(Uninstall)
	w.equal(w.sh("hookmgr"), "newer\n")
}

func TestClientVersion(t *testing.T) {
	w := newWorld(t)
	w.script(w.bin+"/claude", "echo '2.1.296 (Claude Code)'")
	w.refuses("2.1.296", "needs 2.1.299")
	w.must(os.Remove(w.bin + "/claude"))
	w.contains(notes(w.do(Install)), "version is unknown")
}

func TestApplyNoticesAnotherWriter(t *testing.T) {
	w := newWorld(t)
	for _, path := range []string{w.settingsPath(Project), w.crontab} {
		plan, err := Install(w.Options)
		w.must(err)
		w.write(path, "{}\n")
		unchanged := w.snapshot()
		if plan.Apply() == nil {
			t.Errorf("a change to %s went unnoticed", path)
		}
		unchanged()
	}
}

func TestStatusLineKeepsTheirs(t *testing.T) {
	const theirs = `echo "it's mine" # '; `
	for _, c := range []struct{ from, scope, lands client.Scope }{
		{User, User, User}, {Project, Project, Project}, {User, Project, Local}, {Local, Project, Local}, {Project, Local, Local},
	} {
		w := newWorld(t)
		w.Scope, w.StatusLine = c.scope, true
		w.write(w.settingsPath(c.from), `{"statusLine":{"type":"command","command":`+jsonString(theirs)+`,"padding":2}}`)
		unchanged := w.snapshot()
		w.do(Install)
		w.equal(w.do(Install).Diff(), "")
		d := parseDocument("", w.read(w.settingsPath(c.lands)))
		w.must(d.err)
		w.equal(d.get("statusLine", "padding").Raw, "2")
		line := d.get("statusLine", "command").Str
		w.equal(w.sh(line), "statusline|--with|"+theirs+"|")
		if c.from != Project && strings.Contains(w.read(w.settingsPath(Project)), "mine") {
			t.Errorf("%v: a private command is in the committed file", c)
		}
		w.do(Uninstall)
		unchanged()
		w.equal(w.sh(line), "it's mine\n")
	}
}
