package client

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hooks"
)

// Settings holds the client's settings that bear on hookmgr, after precedence.
type Settings struct {
	// Inbound is crossSessionInbound: "accept", "hold", "refuse", or "" when unset.
	Inbound string
	// HooksDisabled says that a setting keeps hooks in user, project and local files from running.
	HooksDisabled bool
	// HasHookmgr says that some settings file holds hookmgr's Stop entry.
	HasHookmgr bool
	// DefaultMode is the permission mode that sessions start in; "" when unset.
	DefaultMode string
}

// Source is a settings file that exists and parses.
type Source struct {
	File
	JSON gjson.Result
}

// Sources are settings files from the lowest precedence to the highest.
type Sources []Source

// LoadSettings reads the settings of a session started in project. A file that cannot be read counts as absent.
func LoadSettings(configDir, project string) Settings {
	return Read(Files(ManagedDir(), configDir, project)).Settings()
}

// Read returns those of files that hold a JSON object.
func Read(files []File) Sources {
	var sources Sources
	for _, file := range files {
		text, err := ReadFile(file.Path)
		text = strings.TrimPrefix(text, BOM)
		if root := gjson.Parse(text); err == nil && root.IsObject() && gjson.Valid(text) {
			sources = append(sources, Source{file, root})
		}
	}
	return sources
}

// Settings merges the sources.
func (sources Sources) Settings() Settings {
	var s Settings
	var trusted, fromProject string
	for _, source := range sources {
		inProject := source.Scope == Project || source.Scope == Local
		switch mode := source.JSON.Get("permissions.defaultMode").Str; {
		case mode == "manual":
			s.DefaultMode = "default"
		case mode != "" && (mode != "auto" || !inProject): // A project cannot choose auto.
			s.DefaultMode = mode
		}
		switch inbound := source.JSON.Get("crossSessionInbound").Str; {
		case inProject && strictness(inbound) > strictness(fromProject):
			fromProject = inbound
		case !inProject && (inbound == "accept" || strictness(inbound) > 0):
			trusted = inbound
		}
		s.HasHookmgr = s.HasHookmgr || source.HasHookmgr()
	}
	// A project's value counts only when it is the stricter one.
	s.Inbound = trusted
	if strictness(fromProject) > strictness(trusted) {
		s.Inbound = fromProject
	}
	key, _ := sources.HooksDisabledBy()
	s.HooksDisabled = key != ""
	return s
}

func strictness(inbound string) int {
	switch inbound {
	case "hold":
		return 1
	case "refuse":
		return 2
	}
	return 0
}

// HooksDisabledBy names the setting that keeps hooks in user, project and local files from running, and its file.
// The key is "" when they run.
func (sources Sources) HooksDisabledBy() (key, path string) {
	for _, key := range [...]string{"disableAllHooks", "allowManagedHooksOnly", "strictPluginOnlyCustomization"} {
		path := ""
		for _, source := range sources {
			value := source.JSON.Get(key)
			if key != "disableAllHooks" && source.Scope != Managed {
				continue
			}
			if value.Type == gjson.True || value.IsArray() && value.Get(`#(=="hooks")`).Exists() {
				path = source.Path
			} else if value.Type == gjson.False {
				path = ""
			}
		}
		if path != "" {
			return key, path
		}
	}
	return "", ""
}

// HasHookmgr reports whether the file holds hookmgr's Stop entry.
func (s Source) HasHookmgr() bool {
	for _, group := range s.JSON.Get("hooks.Stop").Array() {
		for _, handler := range group.Get("hooks").Array() {
			if hooks.OwnsHandler(handler.Get("command").Str) {
				return true
			}
		}
	}
	return false
}

// Compaction returns the window that is set for a model, or nil where the client chooses, and whether auto-compaction is off.
// Within a file, the model's own value counts first, by its id or its family's name.
func (sources Sources) Compaction(model string) (window *int64, off bool) {
	family, _, _ := strings.Cut(strings.TrimPrefix(model, "claude-"), "-")
	for _, source := range sources {
		models := source.JSON.Get("modelSettings").Map()
		for _, holder := range []gjson.Result{source.JSON, models[family], models[model]} {
			if value := holder.Get("autoCompactWindow"); value.Type == gjson.Number && value.Int() >= 100_000 {
				window = new(value.Int())
			} else if value.Str == "auto" {
				window = nil
			}
		}
		if enabled := source.JSON.Get("autoCompactEnabled"); enabled.IsBool() {
			off = !enabled.Bool()
		}
	}
	return window, off
}

// CompactionOffInConfig reports whether the client's own .claude.json turns auto-compaction off.
func CompactionOffInConfig(home, configDir string) bool {
	if configDir == ConfigDir(home, "") {
		configDir = home
	}
	text, _ := ReadFile(configDir + "/.claude.json")
	return gjson.Get(text, "autoCompactEnabled").Type == gjson.False
}
