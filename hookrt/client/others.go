package client

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hooks"
)

// OtherHook is a handler that is not hookmgr's.
type OtherHook struct {
	// Command is empty for a handler that runs none.
	Command string
	// File is the settings file that holds the handler, or that enables its Plugin.
	File, Plugin string
}

// OtherHooks lists other tools' handlers for an event, in the settings and in the installed plugins that those enable.
func (sources Sources) OtherHooks(configDir, event string) (found []OtherHook) {
	add := func(config gjson.Result, file, plugin string) {
		for _, group := range config.Get("hooks." + event).Array() {
			for _, handler := range group.Get("hooks").Array() {
				if command := handler.Get("command").Str; !hooks.OwnsHandler(command) {
					found = append(found, OtherHook{command, file, plugin})
				}
			}
		}
	}
	enabledIn := map[string]string{}
	for _, source := range sources {
		add(source.JSON, source.Path, "")
		for plugin, enabled := range source.JSON.Get("enabledPlugins").ForEach {
			if enabledIn[plugin.Str] = source.Path; !enabled.Bool() {
				delete(enabledIn, plugin.Str)
			}
		}
	}
	installed := readJSON(configDir, "plugins/installed_plugins.json").Get("plugins").Map()
	for _, plugin := range slices.Sorted(maps.Keys(enabledIn)) {
		root := installed[plugin].Get("0.installPath").Str
		if root == "" {
			continue
		}
		add(readJSON(root, "hooks/hooks.json"), enabledIn[plugin], plugin)
		// The manifest gives more hooks inline, or the paths of their files.
		manifest := readJSON(root, ".claude-plugin/plugin.json")
		add(manifest, enabledIn[plugin], plugin)
		for _, more := range manifest.Get("hooks").Array() {
			if more.Str != "" {
				more = readJSON(root, more.Str)
			}
			add(more, enabledIn[plugin], plugin)
		}
	}
	return slices.Compact(found)
}

// readJSON takes a file that cannot be read for an empty one.
func readJSON(dir, name string) gjson.Result {
	text, _ := ReadFile(filepath.Join(dir, name))
	return gjson.Parse(text)
}

// RequestTimeLimit is how long the client lets hookmgr's PermissionRequest hook run, which no payload says. Of entries with equal
// commands it runs one, so the shortest counts. Launched means that the client has this program's own entries too.
func (sources Sources) RequestTimeLimit(pluginDir string, launched bool) time.Duration {
	var configs []gjson.Result
	for _, source := range sources {
		configs = append(configs, source.JSON.Get("hooks"))
	}
	if pluginDir != "" {
		configs = append(configs, readJSON(pluginDir, "hooks.json").Get("hooks"))
	}
	if launched {
		configs = append(configs, gjson.Parse(hooks.JSON()))
	}
	var limits []time.Duration
	for _, config := range configs {
		for _, handler := range config.Get("PermissionRequest.#.hooks|@flatten").Array() {
			if hooks.OwnsHandler(handler.Get("command").Str) {
				limits = append(limits, cmp.Or(time.Duration(handler.Get("timeout").Int())*time.Second, hooks.UsualTimeLimit))
			}
		}
	}
	if len(limits) == 0 {
		return hooks.UsualTimeLimit
	}
	return slices.Min(limits)
}
