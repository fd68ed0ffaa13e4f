package client

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hooks"
	"github.com/hookmgr/hookmgr/policy/place"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// OwnHooksVariable is set in a client that has hookmgr's hooks by --settings, so that the plugin's do not answer too.
const OwnHooksVariable = "HOOKMGR_OWN_HOOKS"

// Launched is the --settings of a client that hookmgr starts afresh.
type Launched struct {
	Hooks      json.RawMessage `json:"hooks"`
	StatusLine struct {
		Type            string `json:"type"`
		Command         string `json:"command"`
		RefreshInterval int    `json:"refreshInterval"`
	} `json:"statusLine"`
	Worktree struct {
		Isolation string `json:"bgIsolation"`
	} `json:"worktree"`
	Env         map[string]string   `json:"env"`
	Permissions map[string][]string `json:"permissions,omitempty"`
	// Declined are MCP servers.
	Declined []string `json:"disabledMcpjsonServers,omitempty"`
}

// ForLaunch gives a client the hooks and the status line however hookmgr was installed. It also gives it the launcher's
// variables, in whose place a background session has those of whoever started the supervisor.
func ForLaunch(sources Sources, env []string) Launched {
	l := Launched{Hooks: json.RawMessage(hooks.JSON()), Env: map[string]string{OwnHooksVariable: "1"}}
	l.StatusLine.Type, l.StatusLine.Command, l.StatusLine.RefreshInterval = "command", hooks.Launcher("statusline", "exit 0"), 2
	l.Worktree.Isolation = "none"
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		ofTerminal := plain.Pattern(`^(TERM|TMUX|COLORTERM$|COLUMNS$|LINES$|STY$)`).MatchString(name)
		// A variable in a settings file comes before the shell's.
		if !ofTerminal && !slices.ContainsFunc(sources, func(s Source) bool { return s.JSON.Get("env").Map()[name].Exists() }) {
			l.Env[name] = value
		}
	}
	return l
}

// In fits the settings to the folder that the client starts in, whose own are the sources.
func (l Launched) In(dir string, sources Sources) Launched {
	// The client would wait at a dialog for each MCP server that is not approved, before any hook runs.
	approved := func(name string) bool {
		return slices.ContainsFunc(sources, func(s Source) bool {
			return s.JSON.Get("enableAllProjectMcpServers").Bool() ||
				slices.ContainsFunc(s.JSON.Get("enabledMcpjsonServers").Array(), func(r gjson.Result) bool { return r.Str == name })
		})
	}
	for below := ""; dir != below; dir, below = filepath.Dir(dir), dir {
		text, _ := ReadFile(filepath.Join(dir, ".mcp.json"))
		for name := range gjson.Get(text, "mcpServers").ForEach {
			if !approved(name.Str) {
				l.Declined = append(l.Declined, name.Str)
			}
		}
	}
	return l
}

// ForWorker closes the operator's checkout to edits. It adds the project's permission rules, which a worktree lacks if they are
// not committed.
func (l Launched) ForWorker(checkout string, sources Sources) Launched {
	theirs := "Edit(/" + plain.GlobQuote(checkout) + "/**)"
	// The stash is one for all worktrees.
	l.Permissions = map[string][]string{"deny": {theirs, "EnterWorktree", "Bash(git push *)", "Bash(git stash *)", "Bash(gh pr create *)"}}
	for _, source := range sources {
		for _, list := range []string{"allow", "ask", "deny"} {
			for _, rule := range source.JSON.Get("permissions." + list).Array() {
				if rule.Str != "" && (source.Scope == Project || source.Scope == Local) {
					// One slash begins a path at the file that holds the rule.
					l.Permissions[list] = append(l.Permissions[list], plain.Pattern(`^(Read|Edit|Write)\(/([^/])`).ReplaceAllString(rule.Str, "$1(./$2"))
				}
			}
		}
	}
	return l
}

// WithGit adds git settings, as keys and values, to every command of the client's.
func (l Launched) WithGit(git ...[2]string) Launched {
	count, _ := strconv.Atoi(l.Env["GIT_CONFIG_COUNT"])
	for i, setting := range git {
		n := strconv.Itoa(count + i)
		l.Env["GIT_CONFIG_KEY_"+n], l.Env["GIT_CONFIG_VALUE_"+n] = setting[0], setting[1]
	}
	l.Env["GIT_CONFIG_COUNT"] = strconv.Itoa(count + len(git))
	return l
}

// JobsIn lists the background sessions that were started in a folder or below it, by the supervisor's records.
func JobsIn(configDir, dir string) (ids []string) {
	jobs, _ := os.ReadDir(configDir + "/jobs")
	for _, job := range jobs {
		if text, _ := ReadFile(configDir + "/jobs/" + job.Name() + "/state.json"); place.Within(gjson.Get(text, "cwd").Str, dir) {
			ids = append(ids, job.Name())
		}
	}
	return ids
}
