package install

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Install plans to add hookmgr to a scope, or to bring it up to date there.
func Install(o Options) (*Plan, error) {
	p, err := newPlanner(o)
	if err != nil {
		return nil, err
	}
	steps := []func() error{p.checkClient, p.addScheduler, p.addBinary, p.addCommands,
		func() error { return p.editSettings(p.Settings, (*settings).addHooks) }}
	if p.StatusLine {
		steps = append(steps, p.planStatusLine)
	}
	if err := runSteps(append(steps, p.planExcludes)...); err != nil {
		return nil, err
	}
	for _, problem := range p.settingsProblems() {
		p.note("%s. %s", problem.Detail, problem.Fix)
	}
	return p.finishInstall()
}

// Uninstall plans to take hookmgr out of a scope. The scheduler and the binary go with the machine's last installation.
func Uninstall(o Options) (*Plan, error) {
	p, err := newPlanner(o)
	if err != nil {
		return nil, err
	}
	if err := runSteps(p.removeEntries, p.removeCommands, p.planExcludes); err != nil {
		return nil, err
	}
	others := p.installations()
	if len(others) > 0 {
		p.note("hookmgr is still installed in %s, so its binary and its schedule stay.", strings.Join(others, ", "))
	} else if err := runSteps(p.removeScheduler, p.removeBinary); err != nil {
		return nil, err
	}
	return p.finishUninstall(len(others) > 0 && p.recordFile.before.exists)
}

// checkClient refuses an old client, which may drop a whole settings file over a hook event that it does not know.
func (p *planner) checkClient() error {
	finding := p.clientFinding()
	switch finding.Level {
	case Fail:
		return fmt.Errorf("%s. %s", finding.Detail, finding.Fix)
	case Warn:
		p.note("%s. %s", finding.Detail, finding.Fix)
	}
	return nil
}

func (p *planner) removeEntries() error {
	if !p.peek(p.Settings).holdsOurs() {
		p.note("%s holds nothing of hookmgr's.", p.Settings)
	}
	remove := func(s *settings) error {
		s.removeStatusLine()
		s.removeHooks()
		return s.err
	}
	if err := p.editSettings(p.Settings, remove); err != nil {
		return err
	}
	// A status line with no hooks beside it in the local file belongs to the project's installation.
	if local := p.peek(p.settingsPath(Local)); p.Scope == Project && local.holdsOurs() && !local.hasHooks() {
		return p.editSettings(local.path, remove)
	}
	return nil
}

// installations lists the settings files that still use hookmgr once the plan is applied.
// One on record that is broken for now still counts.
func (p *planner) installations() []string {
	paths := slices.Collect(maps.Keys(p.record.Settings))
	for _, file := range p.settingsFiles() {
		paths = append(paths, resolve(file.Path))
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		var d *document
		file, err := p.drafts.open(path)
		if err == nil {
			d, err = parseDocument(path, file.after.text)
		}
		if err != nil {
			_, recorded := p.record.Settings[path]
			return !recorded
		}
		enabled, _ := pluginSwitch(d.root())
		return !d.hasHooks() && !enabled
	})
}
