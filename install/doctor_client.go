package install

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hookrt/client"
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

// reinstall returns the command that renews the installation in force here, or else makes the user's.
func (o Options) reinstall() string {
	sources := client.Read(o.settingsFiles())
	if i := slices.IndexFunc(sources, client.Source.HasHookmgr); i >= 0 {
		return installCommand(sources[i].Scope)
	}
	return installCommand(User)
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
		return slices.Concat(findings, p.uncommittedFindings(), p.commandFindings("run "+installCommand(scope)+"."))
	case plugin != "":
		return []Finding{passed("hooks", "The plugin is enabled in %s", plugin)}
	}
	return []Finding{p.absentFinding()}
}
