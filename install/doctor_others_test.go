package install

import (
	"fmt"
	"testing"
)

func TestOtherHookFindings(t *testing.T) {
	const enabled = `{"enabledPlugins":{"helper@tools":true}}`
	on := func(event, command string) string {
		return fmt.Sprintf(`{"hooks":{%q:[{"hooks":[{"type":"command","command":%q}]}]}}`, event, command)
	}
	loop := on("Stop", `python3 "${CLAUDE_PLUGIN_ROOT}/loop-until-done.py"`)
	for _, c := range []struct {
		user, local, manifest string
		level                 Level
		text                  string
	}{
		{user: on("Stop", "bash ~/.claude/hooks/taskmaster/check.sh"), level: Warn, text: "~/.claude/hooks/taskmaster/check.sh in"},
		{user: on("Stop", "ralph-loop --stop"), level: Warn, text: "ralph-loop in"},
		{user: on("Stop", "eslint --rule no-await-in-loop ."), level: OK, text: "settings.json"},
		{user: on("Stop", "curl -d 'Done, Ralph' https://example.com/ralph"), level: OK, text: "settings.json"},
		{user: on("Stop", "/home/ralph/bin/notify"), level: OK, text: "settings.json"},
		{user: on("PreToolUse", "ralph-loop")},
		{user: enabled, manifest: loop, level: Warn, text: "`claude plugin disable helper@tools`"},
		{user: enabled, manifest: `{"hooks":["./more.json"]}`, level: OK, text: "from helper@tools"},
		{user: enabled, local: `{"enabledPlugins":{"helper@tools":false}}`, manifest: loop},
		{user: on("FileChanged", "direnv export"), level: Warn, text: "drop the doorbell"},
		{user: on("FileChanged", "direnv export"), local: on("Stop", "~/.local/share/hookmgr/bin/hookmgr; exec hookmgr hook")},
	} {
		w := newWorld(t)
		w.ConfigDir, w.Home = t.TempDir(), "/home/ralph"
		w.write(w.settingsPath(User), c.user)
		w.write(w.settingsPath(Local), c.local)
		w.write(w.ConfigDir+"/plugins/installed_plugins.json", fmt.Sprintf(`{"plugins":{"helper@tools":[{"installPath":%q}]}}`, w.bin))
		w.write(w.bin+"/.claude-plugin/plugin.json", c.manifest)
		w.write(w.bin+"/more.json", on("Stop", "notify-send done"))
		got := append(w.otherHookFindings(), Finding{})
		if w.contains(got[0].Detail+got[0].Fix, c.text); got[0].Level != c.level || len(got) > 2 {
			t.Errorf("%+v gives %+v", c, got)
		}
	}
}
