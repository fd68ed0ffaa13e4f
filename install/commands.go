package install

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/client"
	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/hooks"
)

func (p *planner) addCommands() {
	for _, command := range hooks.Commands() {
		path := p.commandPath(p.Scope, command.Name)
		switch file := p.edit(path); {
		case file.after.exists && !hooks.OwnsCommand(file.after.text):
			p.note("%s is your own and stays as it is. For hookmgr's /%s, rename it and install again.", path, command.Name)
		case !commandCurrent(file.after.text, command):
			file.after = content{command.Text, true}
		}
	}
}

// commandCurrent overlooks the line ends that git may give a checked-out file.
func commandCurrent(text string, command hooks.Command) bool {
	return strings.ReplaceAll(text, "\r\n", "\n") == command.Text
}

// removeCommands leaves the files while another scope that shares their folder is installed.
func (p *planner) removeCommands() {
	for _, scope := range []client.Scope{User, Project, Local} {
		if resolve(p.claudeDir(scope)) == resolve(p.claudeDir(p.Scope)) && p.peek(p.settingsPath(scope)).hasHooks() {
			return
		}
	}
	for _, command := range hooks.Commands() {
		if file := p.draft(p.commandPath(p.Scope, command.Name)); hooks.OwnsCommand(file.after.text) {
			file.after = content{}
		}
	}
}

// privateFiles lists what hookmgr has in the project for this user alone.
func (p *planner) privateFiles() (paths []string) {
	local := p.peek(p.settingsPath(Local))
	if local.holdsOurs() {
		paths = append(paths, local.path)
	}
	if local.hasHooks() && !p.peek(p.settingsPath(Project)).hasHooks() {
		for _, command := range hooks.Commands() {
			if path := p.commandPath(Local, command.Name); hooks.OwnsCommand(p.draft(path).after.text) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// planExcludes keeps the private files out of git, in the repository's own list, which is never committed.
func (p *planner) planExcludes() {
	project := resolve(p.ProjectDir)
	repo := git.Find(project)
	if repo.Top == "" || p.Scope == User {
		return
	}
	// Worktrees and subfolders share the list, so each pattern follows a comment that names its project.
	mark := "# hookmgr's private file in " + jsonString(project)
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "\n", "?")
	var block string
	for _, path := range p.privateFiles() {
		inRepo := filepath.Join("/", strings.TrimPrefix(project, repo.Top), strings.TrimPrefix(path, p.ProjectDir))
		block += mark + "\n" + literal.Replace(inRepo) + "\n"
	}
	// An archive can hold a .git that is, or has in it, a pointer to anywhere.
	gitDir := resolve(repo.CommonDir)
	list := filepath.Join(gitDir, "info", "exclude")
	if _, err := os.Stat(filepath.Join(gitDir, "HEAD")); err != nil || resolve(list) != list {
		if block != "" {
			p.note("Git's list of excluded files leads out of the git folder to %s, which stays as it is. Keep these out of git yourself: %s.",
				resolve(list), strings.Join(p.privateFiles(), ", "))
		}
		return
	}
	file := p.edit(list)
	var previous string
	text := setLines(file.after.text, block, func(line string) bool {
		ours := line == mark || previous == mark && strings.Contains(line, "/.claude/")
		previous = line
		return ours
	})
	if text != file.after.text {
		if !file.before.exists {
			p.record.Created = append(p.record.Created, file.path)
		}
		file.after = content{text, text != "" || !slices.Contains(p.record.Created, file.path)}
	}
}

func (p *planner) commandFindings(fix string) (findings []Finding) {
	for _, command := range hooks.Commands() {
		path := p.commandPath(User, command.Name)
		for _, dir := range p.projectFolders() {
			if !p.draft(path).before.exists { // The user's command hides the project's.
				path = filepath.Join(dir, ".claude", "commands", command.Name+".md")
			}
		}
		level := Warn
		if command.Name == "manage" {
			level = Fail
		}
		switch file := p.draft(path).before; {
		case !file.exists:
			findings = append(findings, Finding{"commands", level, "/" + command.Name + " has no command file", "To add it, " + fix})
		case !hooks.OwnsCommand(file.text):
			findings = append(findings, Finding{"commands", Warn, path + " is not hookmgr's", "For hookmgr's command, rename it and " + fix})
		case !commandCurrent(file.text, command):
			findings = append(findings, Finding{"commands", Warn, path + " is edited or from another release", "To renew it, " + fix})
		}
	}
	if len(findings) == 0 {
		return []Finding{passed("commands", "/manage, /send and /ask are current")}
	}
	return findings
}
