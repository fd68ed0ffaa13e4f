package client

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hooks"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSettings(t *testing.T) {
	const (
		user    = "config/settings.json"
		project = "tree/.claude/settings.json"
		local   = "tree/.claude/settings.local.json"
		managed = "etc/managed-settings.json"
	)
	type files = map[string]string
	mode := func(value string) string { return `{"permissions":{"defaultMode":"` + value + `"}}` }
	inbound := func(value string) string { return `{"crossSessionInbound":"` + value + `"}` }
	for name, c := range map[string]struct {
		files files
		want  Settings
	}{
		"none": {},
		"local wins": {files{user: mode("1"), project: mode("2"), local: BOM + mode("3")},
			Settings{DefaultMode: "3"}},
		"drop-ins win": {files{managed: mode("1"), "etc/managed-settings.d/a.json": mode("2"), "etc/managed-settings.d/b.off": mode("3")},
			Settings{DefaultMode: "2"}},
		"a worktree reads the main checkout": {files{"tree/.git": "gitdir: ../main/.git/worktrees/w\n", "main/.git/worktrees/w/commondir": "../..\n",
			local: mode("1"), "main/.claude/settings.local.json": mode("2")}, Settings{DefaultMode: "2"}},
		"a broken file is absent":    {files{user: mode("1"), project: `{"permissions":{"defaultMode":"2"},}`}, Settings{DefaultMode: "1"}},
		"a stricter project counts":  {files{managed: inbound("accept"), project: inbound("refuse"), local: inbound("hold")}, Settings{Inbound: "refuse"}},
		"a project cannot accept":    {files{project: inbound("accept")}, Settings{}},
		"managed is above the user":  {files{managed: inbound("accept"), user: inbound("refuse")}, Settings{Inbound: "accept"}},
		"a project cannot pick auto": {files{user: `{"permissions":{"defaultMode":"manual"}}`, project: `{"permissions":{"defaultMode":"auto"}}`}, Settings{DefaultMode: "default"}},
		"hooks off":                  {files{user: `{"disableAllHooks":true}`}, Settings{HooksDisabled: true}},
		"hooks on again":             {files{user: `{"disableAllHooks":true,"allowManagedHooksOnly":true}`, local: `{"disableAllHooks":false}`}, Settings{}},
		"managed hooks only":         {files{managed: `{"allowManagedHooksOnly":true}`}, Settings{HooksDisabled: true}},
		"plugin hooks only":          {files{managed: `{"strictPluginOnlyCustomization":["hooks"]}`}, Settings{HooksDisabled: true}},
		"installed":                  {files{user: `{"hooks":{"Stop":[{"hooks":[{"command":` + strconv.Quote(hooks.Launcher("hook", "exit 0")) + `}]}]}}`}, Settings{HasHookmgr: true}},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			for path, text := range c.files {
				write(t, filepath.Join(root, path), text)
			}
			if got := Read(Files(root+"/etc", root+"/config", root+"/tree")).Settings(); got != c.want {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
		})
	}
}

func TestReadFileRefuses(t *testing.T) {
	pipe, large := filepath.Join(t.TempDir(), "pipe"), write(t, filepath.Join(t.TempDir(), "large"), "")
	if err := errors.Join(syscall.Mkfifo(pipe, 0o600), os.Truncate(large, MaxSettingsSize+1)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{pipe: "not a regular file", large: "16 MiB"} {
		if _, err := ReadFile(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func TestFindAndVersion(t *testing.T) {
	home, bin := t.TempDir(), t.TempDir()
	t.Setenv("PATH", bin)
	if path, err := find(home); !errors.Is(err, ErrNotFound) {
		t.Fatalf("found %q, %v", path, err)
	}
	for _, c := range []struct {
		path, says string
		old        bool
	}{{home + "/.local/bin/claude", "2.1.99 (Claude Code)", true}, {bin + "/claude", "note: 2.1.299-beta", false}} {
		write(t, c.path, "#!/bin/sh\necho '"+c.says+"'")
		if path, err := find(home); path != c.path {
			t.Fatalf("found %q, %v; want %s", path, err, c.path)
		}
		if release, err := Version(c.path); err != nil || release.Before(Oldest()) != c.old {
			t.Errorf("%q: got %v, %v", c.says, release, err)
		}
	}
	hangs := write(t, bin+"/hangs", "#!/bin/sh\nexec /bin/sleep 60")
	if _, err := version(hangs, 10*time.Millisecond); err == nil || !strings.Contains(err.Error(), "time limit of 10ms") {
		t.Errorf("a client that hangs gave %v", err)
	}
}
