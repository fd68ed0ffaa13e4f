// Package client reads what Claude Code keeps on disk: its settings, its program and its version.
package client

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/files"
	"github.com/hookmgr/hookmgr/hookrt/git"
)

// MaxSettingsSize is the largest settings file that hookmgr reads.
const MaxSettingsSize = 16 << 20

// BOM is the byte order mark that some editors put before a file's text.
const BOM = "\uFEFF"

// Scope says whom a settings file applies to.
type Scope string

// The scopes, from the lowest precedence to the highest.
const (
	User    Scope = "user"
	Project Scope = "project"
	Local   Scope = "local"
	Managed Scope = "managed"
)

// File is a place where the client looks for settings. It need not exist.
type File struct {
	Scope Scope
	Path  string
}

// ConfigDir returns the client's configuration folder, given the value of CLAUDE_CONFIG_DIR.
func ConfigDir(home, claudeConfigDirEnv string) string {
	if claudeConfigDirEnv != "" {
		return claudeConfigDirEnv
	}
	return filepath.Join(home, ".claude")
}

// ManagedDir returns the folder of an organisation's managed settings on this system.
func ManagedDir() string {
	if runtime.GOOS == "darwin" {
		return "/Library/Application Support/ClaudeCode"
	}
	return "/etc/claude-code"
}

// Files lists the settings files of a session started in project, from the lowest precedence to the highest.
// An empty folder name leaves that folder's files out.
func Files(managedDir, configDir, project string) []File {
	var files []File
	if configDir != "" {
		files = append(files, File{User, filepath.Join(configDir, "settings.json")})
	}
	if project != "" {
		files = append(files,
			File{Project, filepath.Join(project, ".claude", "settings.json")},
			File{Local, filepath.Join(project, ".claude", "settings.local.json")})
		// Below a repository's root, or in a worktree, the main checkout's local file applies too, and wins.
		if root := git.Find(project).Main; root != "" {
			if dir := filepath.Join(root, ".claude"); root != filepath.Clean(project) && dir != configDir {
				files = append(files, File{Local, filepath.Join(dir, "settings.local.json")})
			}
		}
	}
	if managedDir != "" {
		files = append(files, File{Managed, filepath.Join(managedDir, "managed-settings.json")})
		dropIns := filepath.Join(managedDir, "managed-settings.d")
		entries, _ := os.ReadDir(dropIns)
		for _, entry := range entries {
			if name := entry.Name(); strings.HasSuffix(name, ".json") && !strings.HasPrefix(name, ".") {
				files = append(files, File{Managed, filepath.Join(dropIns, name)})
			}
		}
	}
	return files
}

// ReadFile returns the text of a regular file of at most MaxSettingsSize bytes. It never waits on a pipe.
func ReadFile(path string) (string, error) {
	data, err := files.Read(path, MaxSettingsSize)
	return string(data), err
}
