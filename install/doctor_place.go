package install

import (
	"path/filepath"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/client"
	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/policy/place"
)

// projectFolders returns the project's folder, those above it in its checkout, and the repository's main checkout.
// The client takes slash commands from all of them, and settings.json from the first alone.
func (o Options) projectFolders() []string {
	dirs, repo := []string{o.ProjectDir}, git.Find(o.ProjectDir)
	for dir := o.ProjectDir; repo.Top != "" && dir != repo.Top; {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	if repo.Main != "" && repo.Main != repo.Top {
		dirs = append(dirs, repo.Main)
	}
	return dirs
}

// absentFinding says why a session started here has no hooks.
func (p *planner) absentFinding() Finding {
	detail := "No settings file for " + p.ProjectDir + " has hookmgr's entries or enables its plugin"
	for _, dir := range p.projectFolders()[1:] {
		if d := p.peek(filepath.Join(dir, ".claude", "settings.json")); d.hasHooks() {
			detail += ". Those in " + d.path + " do not reach a subfolder or another worktree"
			break
		}
	}
	return Finding{"hooks", Fail, detail, "Run " + installCommand(User) + "."}
}

func (o Options) uncommittedFindings() []Finding {
	path := client.UncommittedInstall(o.configDir(), o.ProjectDir)
	if path == "" {
		return nil
	}
	return []Finding{{"hooks", Warn, "The entries in " + path + " are not committed, so `git clean` or `git stash` takes them away, and `claude -w` starts without them",
		"Run " + installCommand(User) + ", which covers subfolders too, or commit and push that file and .claude/commands."}}
}

// consentFindings covers the folders that macOS keeps from a launchd job. Only the job could tell whether it has consent.
func (o Options) consentFindings() []Finding {
	if o.GOOS != "darwin" {
		return nil
	}
	for _, name := range [...]string{"Desktop", "Documents", "Downloads", "Library/Mobile Documents", "Library/CloudStorage"} {
		guarded := strings.ToLower(filepath.Join(resolve(o.Home), name)) // The file system ignores case.
		for _, dir := range [...]string{o.ProjectDir, o.StateDir} {
			if place.Within(strings.ToLower(resolve(dir)), guarded) {
				return []Finding{{"consent", Warn, dir + " is in ~/" + name + ", which a launchd job cannot read without your consent. Until then the tick cannot check on or revive a session there",
					"Move it out, or add " + resolve(o.binaryPath()) + " to Full Disk Access in System Settings, under Privacy & Security."}}
			}
		}
	}
	return nil
}

// tmuxFindings covers terminal alerts in tmux. The client wraps them for passthrough, which tmux has off by default from 3.3.
func (o Options) tmuxFindings() []Finding {
	if !o.InTmux {
		return nil
	}
	if value, _ := run("", "tmux", "show-options", "-Apv", "allow-passthrough"); strings.TrimSpace(value) != "off" {
		return nil
	}
	return []Finding{{"alerts", Warn, "tmux drops terminal notifications, and passes on only their bell",
		"Put `set -g allow-passthrough all` in ~/.tmux.conf (`on` in tmux 3.3), and load it with `tmux source ~/.tmux.conf`."}}
}
