package install

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/client"
	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/hooks"
)

func (p *planner) addCommands() error {
	for _, command := range hooks.Commands() {
		path := p.commandPath(p.Scope, command.Name)
		switch file, err := p.drafts.open(path); {
		case err != nil:
			return err
		case file.after.exists && !hooks.OwnsCommand(file.after.text):
			p.note("%s is your own and stays as it is. For hookmgr's /%s, rename it and install again.", path, command.Name)
		case !commandCurrent(file.after.text, command):
			file.after = content{command.Text, true}
		}
	}
	return nil
}

// commandCurrent overlooks the line ends that git may give a checked-out file.
func commandCurrent(text string, command hooks.Command) bool {
	return strings.ReplaceAll(text, "\r\n", "\n") == command.Text
}

// removeCommands leaves the files while another scope that shares their folder is installed.
func (p *planner) removeCommands() error {
	for _, scope := range []client.Scope{User, Project, Local} {
		if resolve(p.claudeDir(scope)) == resolve(p.claudeDir(p.Scope)) && p.peek(p.settingsPath(scope)).hasHooks() {
			return nil
		}
	}
	for _, command := range hooks.Commands() {
		if file := p.ourCommand(p.Scope, command.Name); file != nil {
			file.after = content{}
		}
	}
	return nil
}

// ourCommand returns the draft of a command file that is hookmgr's, or nil.
func (p *planner) ourCommand(scope client.Scope, name string) *draft {
	if file, err := p.drafts.open(p.commandPath(scope, name)); err == nil && hooks.OwnsCommand(file.after.text) {
		return file
	}
	return nil
}

// privateFiles lists what hookmgr has in the project for this user alone.
func (p *planner) privateFiles() (paths []string) {
	local := p.peek(p.settingsPath(Local))
	if local.holdsOurs() {
		paths = append(paths, local.path)
	}
	if local.hasHooks() && !p.peek(p.settingsPath(Project)).hasHooks() {
		for _, command := range hooks.Commands() {
			if p.ourCommand(Local, command.Name) != nil {
				paths = append(paths, p.commandPath(Local, command.Name))
			}
		}
	}
	return paths
}

// planExcludes keeps the private files out of git, in the repository's own list, which is never committed.
func (p *planner) planExcludes() error {
	project := resolve(p.ProjectDir)
	repo := git.Find(project)
	if repo.Top == "" || p.Scope == User {
		return nil
	}
	// Worktrees and subfolders share the list, so each pattern follows a comment that names its project.
	mark := "# hookmgr's private file in " + jsonString(project)
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "\n", "?")
	var block string
	for _, path := range p.privateFiles() {
		inRepo, err := filepath.Rel(repo.Top, filepath.Join(project, strings.TrimPrefix(path, p.ProjectDir)))
		if err != nil {
			return err
		}
		block += mark + "\n/" + literal.Replace(inRepo) + "\n"
	}
	file, err := p.drafts.open(filepath.Join(repo.CommonDir, "info", "exclude"))
	if err != nil {
		return err
	}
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
	return nil
}
