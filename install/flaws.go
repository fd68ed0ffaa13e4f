package install

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// maxFlaws bounds the report on one file.
const maxFlaws = 10

// A flaw is a value that the client's schema rejects.
type flaw struct {
	err error
	// fatal says that the client then ignores the whole file. Otherwise 2.1.358 skips the entry, and an older client may ignore the file.
	fatal bool
}

// flaws checks the shape of the hook entries and of the settings that people most often write by hand.
// `claude doctor` knows the whole schema.
func (d *document) flaws() (found []flaw) {
	fatal := true
	expect := func(ok bool, at gjson.Result, name, want string) bool {
		if !ok && len(found) < maxFlaws {
			found = append(found, flaw{d.errorAt(at.Index, "%s must %s", name, want), fatal})
		}
		return ok
	}
	for _, setting := range [...]struct{ name, kind string }{
		{"model", "a string"}, {"env", "an object"}, {"statusLine", "an object"}, {"permissions", "an object"},
		{"permissions.allow", "a list"}, {"permissions.ask", "a list"}, {"permissions.deny", "a list"},
	} {
		value := d.get(strings.Split(setting.name, ".")...)
		expect(value.Type == gjson.Null || kind(value) == setting.kind, value, setting.name, "be "+setting.kind)
	}
	mode := d.get("permissions", "defaultMode")
	modes := []string{"default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"}
	expect(!mode.Exists() || slices.Contains(modes, mode.Str), mode, "permissions.defaultMode", "be one of "+strings.Join(modes, ", "))

	// Each type of hook has one key that it cannot do without.
	required := map[string]string{"command": "command", "http": "url", "mcp_tool": "tool", "prompt": "prompt", "agent": "prompt"}
	all := d.get("hooks")
	if !expect(all.Type == gjson.Null || all.IsObject(), all, "hooks", "be an object") {
		return found
	}
	for event, groups := range all.ForEach {
		// The client does not run the rest of a file without one of its guards.
		fatal = event.Str == "PreToolUse" || event.Str == "PermissionRequest"
		name := "hooks." + event.Str
		expect(groups.Type == gjson.Null || groups.IsArray(), groups, name, "be a list")
		for _, group := range items(groups) {
			matcher, handlers := field(group, "matcher"), field(group, "hooks")
			expect(!matcher.Exists() || matcher.Type == gjson.String, matcher, "a matcher in "+name, "be a string")
			expect(handlers.IsArray(), group, "an entry of "+name, `have a "hooks" list`)
			for _, handler := range items(handlers) {
				key, timeout := required[field(handler, "type").Str], field(handler, "timeout")
				if expect(key != "", handler, "a hook in "+name, "have the type command, http, mcp_tool, prompt or agent") {
					expect(field(handler, key).Type == gjson.String, handler, "a hook in "+name, "have a "+jsonString(key))
				}
				expect(!timeout.Exists() || timeout.Num > 0, timeout, "a timeout in "+name, "be a number above 0")
			}
		}
	}
	return found
}
