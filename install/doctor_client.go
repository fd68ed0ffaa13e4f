package install

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hookrt/client"
	"github.com/hookmgr/hookmgr/hooks"
)

func (o Options) clientFinding() Finding {
	var release client.Release
	path, err := o.findClient(o.Home)
	if err == nil {
		release, err = client.Version(path)
	}
	switch oldest := client.Oldest(); {
	case err != nil:
		return Finding{"client", Warn, "Claude Code's version is unknown: " + err.Error(),
			fmt.Sprintf("Make sure that you use %s or later.", oldest)}
	case release.Before(oldest):
		return Finding{"client", Fail, fmt.Sprintf("%s is Claude Code %s, and hookmgr needs %s or later", path, release, oldest),
			"Run `claude update`."}
	}
	return passed("client", "Claude Code %s at %s", release, path)
}

// pluginSwitch returns what a settings file says about the hookmgr plugin, from any marketplace.
func pluginSwitch(root gjson.Result) (enabled, set bool) {
	for name, value := range field(root, "enabledPlugins").ForEach {
		if strings.HasPrefix(name.Str, "hookmgr@") {
			enabled, set = enabled || value.Type == gjson.True, true
		}
	}
	return enabled, set
}

func installCommand(scope client.Scope) string {
	if scope == User || scope == Local {
		return "`hookmgr install --" + string(scope) + "`"
	}
	return "`hookmgr install`"
}

// entryFindings covers the hook entries and the slash commands that go with them.
func (p *planner) entryFindings() (findings []Finding) {
	var plugin, seen string
	scope := Project
	for _, file := range p.settingsFiles() {
		if file.Path == seen { // In the home folder, the project's file is the user's.
			continue
		}
		seen = file.Path
		d := p.peek(file.Path)
		if enabled, set := pluginSwitch(d.root()); enabled {
			plugin = file.Path
		} else if set {
			plugin = ""
		}
		if !d.hasHooks() {
			continue
		}
		if scope = file.Scope; d.hooksCurrent() {
			findings = append(findings, passed("hooks", "The entries in %s are current", file.Path))
		} else {
			findings = append(findings, Finding{"hooks", Fail,
				"The entries in " + file.Path + " are incomplete, edited or from another release", "Run " + installCommand(scope) + "."})
		}
	}
	switch {
	case len(findings) > 0:
		return append(findings, p.commandFindings("run "+installCommand(scope)+".")...)
	case plugin != "":
		return []Finding{passed("hooks", "The plugin is enabled in %s", plugin)}
	}
	return []Finding{{"hooks", Fail, "No settings file for " + p.ProjectDir + " has hookmgr's entries or enables its plugin", fixInstall}}
}

// settingsProblems lists what, in any settings file, may keep the client from running hookmgr's entries.
func (p *planner) settingsProblems() (findings []Finding) {
	var sources client.Sources
	for _, file := range p.settingsFiles() {
		d := p.peek(file.Path)
		// A broken file takes only its own hooks with it.
		level := Warn
		if hooks.OwnsHandler(p.draft(file.Path).after.text) {
			level = Fail
		}
		if d.err != nil {
			findings = append(findings, Finding{"settings", level, d.err.Error(), "Mend it: the client ignores the whole file, hooks included."})
		}
		sources = append(sources, client.Source{File: file, JSON: d.root()})
		for _, flaw := range d.flaws() {
			finding := Finding{"settings", level, flaw.err.Error(), "Mend it: the client ignores the whole file over it, hooks included."}
			if !flaw.fatal {
				finding.Level, finding.Fix = Warn, "Mend it: the client skips that entry, and older clients may ignore the whole file."
			}
			findings = append(findings, finding)
		}
	}
	if key, path := sources.HooksDisabledBy(); key != "" {
		findings = append(findings, Finding{"settings", Fail, key + " in " + path + " turns hookmgr's hooks off",
			"Remove that setting, or ask whoever manages the file."})
	}
	return slices.Compact(findings)
}
