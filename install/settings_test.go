package install

import (
	"encoding/json"
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/hookmgr/hookmgr/hookrt/client"
	"github.com/hookmgr/hookmgr/hooks"
)

const usual = `{
  "env": {"GREETING": "héllo <&>"},
  "hooks": {
    "PreToolUse": [
      {
        "matcher": "Bash",
        "hooks": [{"type": "command", "command": "make check >&2", "timeout": 1.50}]
      }
    ]
  },
  "statusLine": {"type": "command", "command": "echo 'a'; echo \u0062"},
  "big": 1e400
}
`

func samples() map[string]string {
	return map[string]string{
		"two spaces": usual, "four spaces": strings.ReplaceAll(usual, "  ", "    "),
		"tabs":         strings.TrimSpace(strings.ReplaceAll(usual, "  ", "\t")),
		"CRLF and BOM": client.BOM + strings.ReplaceAll(usual, "\n", "\r\n"),
		"one line":     `{"model":"haiku"}`, "empty": "", "only a BOM": client.BOM, "blank": " \n", "no settings": "{ }",
		"null": `{"hooks": null, "statusLine": null}`, "no hooks": "{\n \"hooks\": {\n }\n}", "no entries": `{"hooks":{"Stop":[ ],"SessionEnd":null}}`,
		"escaped key": `{"\u0068ooks":{"Stop":[1]}}`,
	}
}

// roundTrip installs twice and uninstalls, passing the origin through JSON as the record does.
func roundTrip(t interface{ Fatalf(string, ...any) }, text string) (installed string, err error) {
	var saved []byte
	edit := func(text string, install bool) (string, error) {
		var recorded origin
		_ = json.Unmarshal(saved, &recorded)
		s := openSettings("f", content{text, true}, recorded)
		if install {
			s.addHooks()
			s.addStatusLine(gjson.Result{})
		} else {
			s.removeStatusLine()
			s.removeHooks()
		}
		saved, _ = json.Marshal(s.origin)
		return s.content().text, s.err
	}
	if installed, err = edit(text, true); err != nil {
		return "", err
	}
	if d := parseDocument("f", installed); d.err != nil || !d.hooksCurrent() {
		t.Fatalf("install gave %q, %v", installed, d.err)
	}
	if again, err := edit(installed, true); again != installed {
		t.Fatalf("a second install gave %q, %v", again, err)
	}
	if !parseDocument("f", text).holdsOurs() {
		if back, err := edit(installed, false); back != text {
			t.Fatalf("uninstall gave %q, %v; want %q", back, err, text)
		}
	}
	return installed, nil
}

func TestAdditionsFollowTheLayout(t *testing.T) {
	for name, want := range map[string]string{
		"two spaces":   "    ],\n    \"SessionStart\": [\n      {\n        \"hooks\"",
		"four spaces":  "        ],\n        \"SessionStart\": [\n            {\n",
		"tabs":         "\t\t\t},\n\t\t\t{\n\t\t\t\t\"hooks\": [\n",
		"CRLF and BOM": "    ],\r\n    \"SessionStart\": [\r\n      {\r\n",
		"one line":     `{"model":"haiku","hooks":{"SessionStart":[{"hooks":[{"type"`,
		"empty":        "{\n  \"hooks\": {\n    \"SessionStart\": [\n",
	} {
		if got, err := roundTrip(t, samples()[name]); !strings.Contains(got, want) {
			t.Errorf("%s: %v: %q is not in %q", name, err, want, got)
		}
	}
}

func TestSamplesComeBack(t *testing.T) {
	for name, text := range samples() {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.StatusLine = true
			w.write(w.settingsPath(Project), text)
			unchanged := w.snapshot()
			w.do(Install)
			w.equal(w.do(Install).Diff(), "")
			w.do(Uninstall)
			unchanged()
		})
	}
}

func TestRefusalsNameThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"{\n \"é\": 1,\n}":                  ":2:8: JSON allows no trailing comma",
		client.BOM + "{ // mine\n}":         ":1:3: JSON allows no comments",
		"{\"a\": [":                         ":1:8: the file ends",
		"\xff\xfe{\x00}\x00":                ":1:1: the file is not UTF-8",
		"{'a': 1}":                          ":1:2: not valid JSON",
		" []":                               ":1:2: the settings are a list",
		"{\n\t\"hooks\": []}":               `:2:11: "hooks" is a list, but must be an object`,
		`{"hooks":{"Stop":"x"}}`:            `:1:18: "Stop" is a string, but must be a list`,
		`{"hooks":{},"hooks":{}}`:           `:1:13: "hooks" appears twice`,
		strings.Repeat(" ", 16<<20) + "{ }": ": larger than the limit of 16 MiB",
	} {
		w := newWorld(t)
		w.write(w.settingsPath(Project), text)
		w.refuses(w.settingsPath(Project) + want)
	}
}

func TestUpgradeAndLaterEdits(t *testing.T) {
	w := newWorld(t)
	path := w.settingsPath(Project)
	w.write(path, `{"hooks":{}}`)
	w.do(Install)
	current := w.read(path)
	w.write(path, strings.NewReplacer("660", "60", "CwdChanged", "Retired").Replace(current))
	w.do(Install)
	w.equal(w.read(path), current)

	const theirs = `{"type":"command","command":"hookmgr status"}`
	w.write(path, strings.Replace(current, `"timeout":660}`, `"timeout":660},`+theirs, 1))
	w.equal(w.do(Install).Diff(), "")
	w.do(Uninstall)
	w.equal(w.read(path), `{"hooks":{"Stop":[{"hooks":[`+theirs+`]}]}}`)
}

func TestInstallThenUninstallIsTheIdentity(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" && os.Getenv("RAPID_SEED") == "" {
		if err := seed.Value.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "") }
		space := func() string { return pick("", " ", "\n", "\r\n\t", "\n    ") }
		some := func(brackets string, parts ...string) string {
			var kept []string
			for _, part := range rapid.Permutation(parts).Draw(t, "")[:rapid.IntRange(0, len(parts)).Draw(t, "")] {
				kept = append(kept, space()+part+space())
			}
			return brackets[:1] + strings.Join(kept, ",") + space() + brackets[1:]
		}
		pair := func(key string, values ...string) string {
			return jsonString(key) + space() + ":" + space() + pick(values...)
		}
		groups := func(event string) string {
			return pair(event, "null", some("[]", `{"hooks":[]}`, `{"hooks":[{"command":"]}"}]}`))
		}
		text := pick("", client.BOM) + space() + some("{}",
			pair("hooks", "null", some("{}", groups("Stop"), groups("FileChanged"), groups("Setup"))),
			pair("statusLine", "null", "{ }", `{"command":`+jsonString(rapid.StringN(1, 9, -1).Draw(t, "")+pick("", "'; "))+`}`),
			pair("other", "-0.10", `"\"hooks\""`, `{"hooks":[]}`)) + space()
		if _, err := roundTrip(t, text); err != nil {
			t.Fatal(err)
		}
	})
}

func FuzzSettingsEdit(f *testing.F) {
	for _, text := range samples() {
		f.Add(text)
	}
	f.Add("{\"statusLine\":{\"command\":\"caf\xe9\"}}")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := roundTrip(t, text); err != nil {
			if !regexp.MustCompile(`^f:\d+:\d+: `).MatchString(err.Error()) {
				t.Errorf("the refusal names no place: %v", err)
			}
		}
	})
}

func TestUninstallAmongOddKeys(t *testing.T) {
	ours := `[{"hooks":[{"command":` + jsonString(hooks.Launcher("hook", "exit 0")) + `}]}]`
	for _, key := range []string{":Stop", "", "a.b", "*", "-1", "0", "#", `"`, `\`, "@this", "a|b"} {
		w := newWorld(t)
		w.write(w.settingsPath(Project), `{"hooks":{"Stop":[1],`+jsonString(key)+`:`+ours+`},"a":1,"a":2}`)
		w.do(Uninstall)
		w.equal(w.read(w.settingsPath(Project)), `{"hooks":{"Stop":[1]},"a":1,"a":2}`)
	}
	w := newWorld(t)
	w.write(w.settingsPath(Project), `{"hooks":{"Stop":[1],"Stop":`+ours+`}}`)
	if _, err := Uninstall(w.Options); err == nil || !strings.Contains(err.Error(), ":1:29: a key in hooks.Stop appears twice") {
		t.Errorf("uninstall with a doubled key gave %v", err)
	}
}
