package install

import (
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hookrt/client"
	"github.com/hookmgr/hookmgr/hooks"
)

// A statusLine is hookmgr's status line command, with the user's own that it keeps running.
type statusLine struct {
	theirs string
	// inherited says that theirs comes from a file of lower precedence, so uninstall has nothing to put back.
	inherited bool
}

// command spells out the shell line. The name of its variable tells uninstall where theirs came from.
func (l statusLine) command() string {
	name := "own"
	if l.inherited {
		name = "inherited"
	}
	if l.theirs == "" {
		return hooks.Launcher("statusline", "exit 0")
	}
	return name + "=" + shellQuote(l.theirs) + "; " + hooks.Launcher(`statusline --with "$`+name+`"`, `eval "$`+name+`"`)
}

// parseStatusLine undoes command. A line that someone has rewritten is no longer hookmgr's.
func parseStatusLine(command string) (line statusLine, ours bool) {
	name, rest, _ := strings.Cut(command, "='")
	if end := strings.LastIndex(rest, "'; "); end >= 0 {
		line = statusLine{strings.ReplaceAll(rest[:end], `'\''`, "'"), name == "inherited"}
	}
	return line, line.command() == command
}

// shellQuote makes text one word of sh. parseStatusLine relies on this one form.
func shellQuote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// refreshInterval has the client run the line while subagents work, which gives a budget its readings. It is spelled
// so that uninstall can tell it from the user's own.
const refreshInterval = "2.0"

func (s *settings) addStatusLine(shadowed gjson.Result) {
	if s.wrapStatusLine(shadowed); s.err == nil && !s.get("statusLine", "refreshInterval").Exists() {
		s.add(s.get("statusLine"), "refreshInterval", refreshInterval)
	}
}

// wrapStatusLine puts hookmgr's status line around the file's own, or else around shadowed,
// the statusLine object that applies without this file.
func (s *settings) wrapStatusLine(shadowed gjson.Result) {
	s.checkSlot(s.root(), "statusLine", "an object")
	object, command := s.get("statusLine"), s.get("statusLine", "command")
	if line, ours := parseStatusLine(command.Str); ours && !line.inherited && line.theirs != "" {
		return
	} else if !ours && size(object) > 0 {
		if command.Str == "" {
			s.refuse(object, `"statusLine" has no command`)
		} else if !utf8.ValidString(command.Raw) {
			s.refuse(command, "the status line's command is not UTF-8; save the file as UTF-8")
		}
		s.Replaced["statusLine.command"] = command.Raw
		s.replace(command, jsonString(statusLine{theirs: command.Str}.command()))
		return
	}
	if field(shadowed, "command").Str == "" {
		shadowed = gjson.Parse(`{"type":"command","command":""}`)
	}
	theirs := field(shadowed, "command").Str
	if line, ours := parseStatusLine(theirs); ours {
		theirs = line.theirs
	}
	want := statusLine{theirs, true}.command()
	if !command.Exists() {
		s.fill(s.root(), "statusLine", "statusLine", "{}")
		for key := range shadowed.ForEach {
			if key.Str != "" && !s.get("statusLine", key.Str).Exists() {
				s.add(s.get("statusLine"), key.Str, field(shadowed, key.Str).Raw)
			}
		}
	}
	if command := s.get("statusLine", "command"); command.Str != want {
		s.replace(command, jsonString(want))
	}
}

// removeStatusLine gives the file its own status line back, or leaves it none.
func (s *settings) removeStatusLine() {
	if _, ours := parseStatusLine(s.get("statusLine", "command").Str); ours && s.get("statusLine", "refreshInterval").Raw == refreshInterval {
		s.remove(s.get("statusLine", "refreshInterval"))
	}
	object, command := s.get("statusLine"), s.get("statusLine", "command")
	switch line, ours := parseStatusLine(command.Str); {
	case !ours:
	case line.theirs != "" && !line.inherited:
		// The record keeps the user's choice of JSON escapes.
		if gjson.Parse(s.Replaced["statusLine.command"]).Str != line.theirs || !s.restore("statusLine.command", command) {
			s.replace(command, jsonString(line.theirs))
		}
	case !s.restore("statusLine", object):
		s.remove(object)
	}
}

// planStatusLine adds the status line. A committed file gets it only around a status line that is shared already:
// a new one there would hide each teammate's own, or publish this user's.
func (p *planner) planStatusLine() {
	scope := p.Scope
	if scope == Project && (p.peek(p.settingsPath(Local)).get("statusLine").IsObject() ||
		!p.peek(p.settingsPath(Project)).get("statusLine").IsObject()) {
		scope = Local
		p.note("The status line is in %s, so that it hides no teammate's own.", p.settingsPath(Local))
	}
	var shadowed gjson.Result
	if scope == Local {
		for _, lower := range []client.Scope{User, Project} {
			if line := p.peek(p.settingsPath(lower)).get("statusLine"); line.IsObject() {
				shadowed = line
			}
		}
	}
	p.editSettings(p.settingsPath(scope), func(s *settings) { s.addStatusLine(shadowed) })
}
