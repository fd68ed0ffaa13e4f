package client

import (
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/files"
	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/hooks"
)

// UncommittedInstall returns a project's settings.json if hookmgr's hooks come from that file alone and the last commit
// lacks them, and otherwise "". Such hooks go with `git clean` or `git stash`, and `claude -w` starts without them.
// It runs git at most once, and only for a project that has no other source of the hooks.
func UncommittedInstall(configDir, project string) (settingsFile string) {
	for _, source := range Read(Files(ManagedDir(), configDir, project)) {
		switch {
		case source.HasHookmgr() && source.Scope == Project:
			settingsFile = source.Path
		case source.HasHookmgr(), source.enablesPlugin():
			return ""
		}
	}
	if settingsFile == "" {
		return ""
	}
	// The file may be a link to another in the repository.
	top := git.Find(files.Real(project)).Top
	path, inside := strings.CutPrefix(files.Real(settingsFile), top+"/")
	if top == "" || !inside {
		return ""
	}
	if committed, err := git.FileAtHead(top, path, 2*time.Second); err != nil || hooks.OwnsHandler(committed) {
		return ""
	}
	return settingsFile
}

func (s Source) enablesPlugin() bool {
	for name, enabled := range s.JSON.Get("enabledPlugins").ForEach {
		if strings.HasPrefix(name.Str, "hookmgr@") && enabled.Bool() {
			return true
		}
	}
	return false
}
