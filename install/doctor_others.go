package install

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/client"
)

// otherHookFindings covers other tools' hooks that bear on a goal.
func (o Options) otherHookFindings() (findings []Finding) {
	const check = "other hooks"
	sources := client.Read(o.settingsFiles())
	var plain []string
	for _, hook := range sources.OtherHooks(o.configDir(), "Stop") {
		name := o.loopTool(hook)
		if name == "" {
			if origin := cmp.Or(hook.Plugin, hook.File); !slices.Contains(plain, origin) {
				plain = append(plain, origin)
			}
			continue
		}
		fix := "Take its Stop hook out of that file"
		if hook.Plugin != "" {
			fix = "Run `claude plugin disable " + hook.Plugin + "`"
		}
		findings = append(findings, Finding{check, Warn,
			name + " in " + hook.File + " looks like a second loop tool, which can keep a session working after its goal has ended",
			fix + ", or start no loop with it in a session that has a goal."})
	}
	if watchers := sources.OtherHooks(o.configDir(), "FileChanged"); len(watchers) > 0 && !sources.Settings().HasHookmgr {
		findings = append(findings, Finding{check, Warn,
			"The FileChanged hook in " + cmp.Or(watchers[0].Plugin, watchers[0].File) + " can drop the doorbell unless hookmgr's entries are in a settings file", "Run " + installCommand(User) + "."})
	}
	if len(plain) > 0 {
		findings = append(findings, passed(check, "Stop also runs hooks from %s", strings.Join(plain, ", ")))
	}
	return slices.Compact(findings)
}

// loopTool returns the name of a hook's plugin or program, if it is one that loop tools go by.
// What a hook does cannot tell: a linter too refuses a stop.
func (o Options) loopTool(hook client.OtherHook) string {
	names := regexp.MustCompile(`(?i)ralph|taskmaster|(\b|_)(loop|keep[-_]?(going|working)|auto[-_]?continue)(\b|_)`)
	if plugin, _, _ := strings.Cut(hook.Plugin, "@"); names.MatchString(plugin) {
		return hook.Plugin
	}
	// The names of the user and the project, and what a hook prints or calls, say nothing.
	command := strings.NewReplacer(o.ProjectDir, ".", o.Home, "~", `"`, "", "'", "").Replace(hook.Command)
	for i, word := range strings.Fields(command) {
		if (i == 0 || strings.Contains(word, "/")) && !strings.ContainsAny(word, ":=") && names.MatchString(word) {
			return cmp.Or(hook.Plugin, word)
		}
	}
	return ""
}
