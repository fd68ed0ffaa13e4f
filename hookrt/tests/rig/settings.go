package rig

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// UserSettings is the path of the user's settings.json.
func (w *World) UserSettings() string { return filepath.Join(w.configDir(), "settings.json") }

// SetSetting sets one value in the user's settings and keeps the rest. The
// key is an sjson path such as "permissions.defaultMode".
func (w *World) SetSetting(key string, value any) {
	w.t.Helper()
	w.setJSON(w.UserSettings(), key, value)
}

// SetConfig does the same for ~/.claude.json, which a client reads as it starts.
func (w *World) SetConfig(key string, value any) {
	w.t.Helper()
	path := filepath.Join(w.Home, ".claude.json")
	// A running client rewrites the file, under a lock that is a folder. A
	// killed one leaves the folder behind, and it then counts for 10 seconds.
	lock := path + ".lock"
	w.Eventually("the lock on "+path, func() bool {
		if info, err := os.Stat(lock); err == nil && time.Since(info.ModTime()) > 10*time.Second {
			_ = os.Remove(lock) // a client may get there first
		}
		return os.Mkdir(lock, 0o700) == nil
	})
	defer func() { w.must(os.Remove(lock)) }()
	w.setJSON(path, key, value)
}

// Trust lets a client start in dir without asking.
func (w *World) Trust(dir string) {
	w.t.Helper()
	project := "projects." + gjson.Escape(dir)
	w.SetConfig(project+".hasTrustDialogAccepted", true)
	w.SetConfig(project+".hasCompletedProjectOnboarding", true)
}

// AddHook has the client run a shell command at each such event, through the user's settings.
func (w *World) AddHook(event, command string) {
	w.t.Helper()
	type hook struct {
		Type    string `json:"type"`
		Command string `json:"command"`
	}
	w.SetSetting("hooks."+event+".-1.hooks", []hook{{"command", command}})
}

// writeConfig answers every question that the client asks on a first start.
func (w *World) writeConfig() {
	w.t.Helper()
	w.WriteFile(filepath.Join(w.Home, ".gitconfig"),
		"[user]\n\tname = dev\n\temail = dev@example.com\n[init]\n\tdefaultBranch = main\n")

	w.SetConfig("hasCompletedOnboarding", true)
	w.SetConfig("theme", "dark")
	w.SetConfig("hasSeenAutoDefaultNudge", true)
	w.SetConfig("hasSeenAutoDefaultNotice", true)
	// The client knows an approved key by its last 20 characters.
	w.SetConfig("customApiKeyResponses.approved", []string{dummyKey[len(dummyKey)-20:]})
	if w.options.idleAfter > 0 {
		w.SetConfig("messageIdleNotifThresholdMs", w.options.idleAfter.Milliseconds())
	}

	w.SetSetting("skipDangerousModePermissionPrompt", true)
	w.SetSetting("permissions.defaultMode", w.options.mode)
	for _, rule := range w.options.allow {
		w.SetSetting("permissions.allow.-1", rule)
	}
}

// setJSON replaces the file in one step, since a client may be reading it.
func (w *World) setJSON(path, key string, value any) {
	w.t.Helper()
	edited, err := sjson.Set(cmp.Or(w.ReadFile(path), "{}"), key, value)
	w.must(err)
	w.must(renameio.WriteFile(path, []byte(edited), 0o600, renameio.WithTempDir(w.tempDir())))
}
