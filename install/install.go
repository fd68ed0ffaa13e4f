package install

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/client"
	"github.com/hookmgr/hookmgr/hooks"
)

// Install plans to add hookmgr to a scope, or to bring it up to date there.
func Install(o Options) (*Plan, error) { return makePlan(o, (*planner).install) }

// Uninstall plans to take hookmgr out of a scope. The scheduler and the binary go once nothing relies on them.
func Uninstall(o Options) (*Plan, error) { return makePlan(o, (*planner).uninstall) }

func (p *planner) install() {
	// An old client may drop a whole settings file over a hook event that it does not know.
	switch found := p.clientFinding(); found.Level {
	case Fail:
		p.fail(fmt.Errorf("%s. %s", found.Detail, found.Fix))
	case Warn:
		p.note("%s. %s", found.Detail, found.Fix)
	}
	p.planScheduler(true)
	p.addBinary()
	p.addCommands()
	p.editSettings(p.Settings, (*settings).addHooks)
	if p.StatusLine {
		p.planStatusLine()
	}
	p.planExcludes()
	for _, problem := range p.settingsProblems(func(file client.File) bool { return file.Path == p.Settings }) {
		p.note("%s. %s", problem.Detail, problem.Fix)
	}
	p.willWrite(p.recordFile.path)
	steps := p.steps()
	// The crontab is first, because only writing it shows whether cron accepts it;
	// then the record, so that uninstall can undo an install that was cut short.
	p.Changes = slices.Concat(p.Changes, p.saveRecord(true), steps)
}

func (p *planner) uninstall() {
	if !p.peek(p.Settings).holdsOurs() {
		p.note("%s holds nothing of hookmgr's.", p.Settings)
	}
	remove := func(s *settings) {
		s.removeStatusLine()
		s.removeHooks()
	}
	p.editSettings(p.Settings, remove)
	// A status line with no hooks beside it in the local file belongs to the project's installation.
	if local := p.peek(p.settingsPath(Local)); p.Scope == Project && local.holdsOurs() && !local.hasHooks() {
		p.editSettings(local.path, remove)
	}
	p.removeCommands()
	p.planExcludes()
	needed := p.stillNeeded()
	if !needed {
		p.planScheduler(false)
		p.removeBinary()
	}
	steps, keepRecord := p.steps(), needed && p.recordFile.before.exists
	folders := p.emptiedFolders(steps, keepRecord)
	p.Changes = slices.Concat(p.Changes, steps, p.saveRecord(keepRecord), folders)
}

// stillNeeded reports whether anything relies on the binary and the scheduler once the plan is applied, and notes what does.
// A clone with committed hooks is on no record, so only its sessions show that it needs them.
func (p *planner) stillNeeded() bool {
	installed := p.using(slices.Collect(maps.Keys(p.record.Settings)), p.ProjectDir)
	if len(installed) > 0 {
		p.note("hookmgr is still installed in %s, so its binary and its schedule stay. They go with the last `hookmgr uninstall`.",
			strings.Join(installed, ", "))
	}
	inUse := slices.DeleteFunc(p.using(nil, p.InUse...), func(path string) bool { return slices.Contains(installed, path) })
	if len(inUse) > 0 {
		p.note("A session that is running or has a goal relies on %s, so hookmgr's binary and its schedule stay. "+
			"To remove them, end its goal, close it, and run `hookmgr uninstall` here again.", strings.Join(inUse, ", "))
	}
	return len(installed)+len(inUse) > 0
}

// using returns those of paths, and of the projects' settings files, that run hookmgr.
// One that is broken for now counts if it is on record or its text holds an entry.
func (p *planner) using(paths []string, projects ...string) []string {
	for _, project := range projects {
		for _, file := range client.Files(p.ManagedDir, p.configDir(), project) {
			paths = append(paths, resolve(file.Path))
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		d := p.peek(path)
		if _, recorded := p.record.Settings[path]; d.err != nil {
			return !recorded && !hooks.OwnsHandler(p.draft(path).after.text)
		}
		enabled, _ := pluginSwitch(d.root())
		return !enabled && !d.hasHooks()
	})
}
