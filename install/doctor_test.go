package install

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestDoctor(t *testing.T) {
	edit := func(w *world, from, to string) {
		w.write(w.settingsPath(Project), strings.Replace(w.read(w.settingsPath(Project)), from, to, 1))
	}
	for _, c := range []struct {
		check  string
		level  Level
		detail string
		spoil  func(*world, *State)
	}{
		{"client", Fail, "needs 2.1.299", func(w *world, _ *State) { w.script(w.bin+"/claude", "echo 1.0.0") }},
		{"hooks", Fail, "No settings file", func(w *world, _ *State) { w.write(w.settingsPath(Project), "{}") }},
		{"hooks", OK, "plugin", func(w *world, _ *State) { w.write(w.settingsPath(Project), `{"enabledPlugins":{"hookmgr@a":true}}`) }},
		{"hooks", Fail, "another release", func(w *world, _ *State) { edit(w, "660", "60") }},
		{"commands", Fail, "/manage has no", func(w *world, _ *State) { w.must(os.Remove(w.commandPath(Project, "manage"))) }},
		{"commands", Warn, "is not hookmgr's", func(w *world, _ *State) { w.write(w.commandPath(User, "ask"), "Mine.") }},
		{"settings", Fail, "disableAllHooks in", func(w *world, _ *State) { w.write(w.settingsPath(User), `{"disableAllHooks":true}`) }},
		{"settings", Fail, "allowManagedHooksOnly in", func(w *world, _ *State) {
			w.write(w.ManagedDir+"/managed-settings.json", `{"allowManagedHooksOnly":true}`)
		}},
		{"settings", Warn, "local.json:1:2", func(w *world, _ *State) { w.write(w.settingsPath(Local), "{x") }},
		{"settings", Fail, "settings.json:1:2", func(w *world, _ *State) { edit(w, "{", "{x") }},
		{"settings", Warn, "unchecked: `claude doctor`: it gave no report", func(w *world, _ *State) { w.script(w.bin+"/claude", "echo 2.1.358") }},
		{"binary", Fail, "cannot be run", func(w *world, _ *State) { w.must(os.Chmod(w.binaryPath(), 0o644)) }},
		{"binary", Warn, "differs", func(w *world, _ *State) { w.script(w.Executable, "true") }},
		{"scheduler", Fail, "no line", func(w *world, s *State) { w.write(w.crontab, ""); s.LastTick = nil }},
		{"scheduler", Fail, "no crontab", func(w *world, s *State) { w.must(os.Remove(w.bin + "/crontab")); s.LastTick = nil }},
		{"scheduler", OK, "but ticks arrive", func(w *world, _ *State) { w.write(w.crontab, "") }},
		{"tick", Warn, "No tick", func(_ *world, s *State) { s.LastTick = nil }},
		{"tick", Fail, "10m0s ago", func(_ *world, s *State) { s.Now = s.Now.Add(10 * time.Minute) }},
		{"doorbell", Warn, "api has no doorbell", func(_ *world, s *State) { s.Sessions[0].Doorbell = false }},
		{"doorbell", Fail, "ring for 5m", func(_ *world, s *State) { s.Sessions[0].UnansweredRing = 5 * time.Minute }},
		{"doorbell", Fail, "do not fire", func(_ *world, s *State) { s.Sessions[0].HooksSilent = true }},
		{"state folder", Warn, "0750", func(w *world, _ *State) { w.must(os.Mkdir(w.StateDir, 0o700), os.Chmod(w.StateDir, 0o750)) }},
		{"state folder", Fail, "state", func(w *world, _ *State) { w.write(w.StateDir, "") }},
		{"config", Fail, "bad key", func(_ *world, s *State) { s.ConfigError = errors.New("bad key") }},
		{"state files", Warn, "a.json", func(_ *world, s *State) { s.Damaged = []string{"a.json"} }},
		{"alerts", Warn, "no alert command", func(_ *world, s *State) { s.AlertCommand = false }},
		{"alerts", Warn, "tmux drops", func(w *world, _ *State) { w.InTmux = true; w.script(w.bin+"/tmux", "echo off") }},
		{"consent", Warn, "is in ~/Documents", func(w *world, _ *State) {
			w.GOOS = "darwin"
			w.must(os.Rename(w.ProjectDir, w.Home+"/documents"), os.Symlink("documents", w.ProjectDir))
		}},
		{"sleep", Warn, "has a battery", func(w *world, _ *State) { w.write(w.powerSupplies+"/BAT0/type", "Battery\n") }},
		{"sleep", Warn, "for 10 min", func(w *world, _ *State) {
			w.GOOS = "darwin"
			w.script(w.bin+"/pmset", `printf ' displaysleep 0\n sleep 10 (sleep prevented by powerd)\n'`)
		}},
	} {
		t.Run(c.check, func(t *testing.T) {
			w := newWorld(t)
			w.do(Install)
			now := time.Date(2026, 3, 1, 22, 0, 0, 0, time.UTC)
			state := State{Now: now, LastTick: &now, AlertCommand: true, Sessions: []Session{{Name: "api", Doorbell: true}}}
			for _, finding := range Doctor(w.Options, state) {
				if finding.Level != OK {
					t.Fatalf("a fresh install has %+v", finding)
				}
			}
			c.spoil(w, &state)
			findings := Doctor(w.Options, state)
			if Failed(findings) != (c.level == Fail) || !slices.ContainsFunc(findings, func(f Finding) bool {
				return f.Check == c.check && f.Level == c.level && strings.Contains(f.Detail, c.detail) && (f.Fix == "") == (c.level == OK)
			}) {
				t.Errorf("want %s with %q; got %+v", c.level, c.detail, findings)
			}
		})
	}
}
