package install

import (
	"fmt"
	"maps"
	"slices"
	"strings"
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
	for _, problem := range p.settingsProblems() {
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
	remove := func(s *settings) error {
		s.removeStatusLine()
		s.removeHooks()
		return s.err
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

// stillNeeded reports whether a settings file uses hookmgr once the plan is applied. One on record that is broken for now still counts.
func (p *planner) stillNeeded() bool {
	paths := slices.Collect(maps.Keys(p.record.Settings))
	for _, file := range p.settingsFiles() {
		paths = append(paths, resolve(file.Path))
	}
	slices.Sort(paths)
	paths = slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		d := p.peek(path)
		_, recorded := p.record.Settings[path]
		enabled, _ := pluginSwitch(d.root())
		return !d.hasHooks() && !enabled && (d.err == nil || !recorded)
	})
	if len(paths) > 0 {
		p.note("hookmgr is still installed in %s, so its binary and its schedule stay.", strings.Join(paths, ", "))
	}
	return len(paths) > 0
}
