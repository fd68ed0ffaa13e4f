package launch

import (
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/policy/redact"
)

// Recipe is what cron lacks to start a session's client.
type Recipe struct {
	Program string `json:"program"`
	// Env holds the provider's settings as NAME=value, and Withheld the names of the credentials left out.
	Env      []string `json:"env,omitempty"`
	Withheld []string `json:"withheld,omitempty"`
}

// NewRecipe keeps the variables that choose the provider and find the tools. It keeps no credential.
func NewRecipe(program string, env []string) Recipe {
	r := Recipe{Program: program}
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		switch {
		case MarksChild(name) || !shapesClient(name):
		case holdsCredential(name) || redact.Text(value) != value:
			r.Withheld = append(r.Withheld, name)
		default:
			r.Env = append(r.Env, pair)
		}
	}
	return r
}

// Keep splits an environment into what can be stored for later commands, and the names of its credentials. It leaves out
// what belongs to one process, folder or repository.
func Keep(env []string) (kept, withheld []string) {
	const own = "_ PWD OLDPWD SHLVL GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_PREFIX GIT_AUTHOR_DATE GIT_COMMITTER_DATE"
	for _, pair := range env {
		switch name, _, _ := strings.Cut(pair, "="); {
		case MarksChild(name) || slices.Contains(strings.Fields(own), name):
		case name != "PATH" && !strings.HasPrefix(name, "GIT_CONFIG_KEY_") && (holdsCredential(strings.ToUpper(name)) || redact.Text(pair) != pair):
			withheld = append(withheld, name)
		default:
			kept = append(kept, pair)
		}
	}
	return kept, withheld
}

func shapesClient(name string) bool {
	switch strings.ToUpper(name) {
	case "PATH", "SHELL", "LANG", "TZ", "TMPDIR", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "NODE_EXTRA_CA_CERTS", "CLOUD_ML_REGION",
		"GOOGLE_APPLICATION_CREDENTIALS", "HOOKMGR_HOME":
		return true
	}
	return slices.ContainsFunc([]string{"ANTHROPIC_", "CLAUDE_", "AWS_", "VERTEX_", "DISABLE_", "XDG_"}, func(prefix string) bool {
		return strings.HasPrefix(name, prefix)
	})
}

func holdsCredential(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "_"), func(word string) bool {
		return slices.Contains([]string{"KEY", "TOKEN", "SECRET", "PASSWORD", "PASSPHRASE", "HEADERS", "PASS", "PASSWD", "APIKEY", "PAT", "COOKIE"}, word)
	})
}

// MarksChild reports whether a variable is one that a client sets for its children. A client that is
// launched with these would count as an agent's, and would not be resumable.
func MarksChild(name string) bool {
	switch name {
	case "CLAUDECODE", "CLAUDE_PID", "CLAUDE_PROJECT_DIR", "CLAUDE_ENV_FILE", "CLAUDE_EFFORT", "CLAUDE_CODE_ENTRYPOINT",
		"CLAUDE_JOB_DIR", "CLAUDE_CODE_EXECPATH", "CLAUDE_CODE_OWN_RESTART":
		return true
	}
	return slices.ContainsFunc([]string{"CLAUDE_CODE_CHILD_", "CLAUDE_CODE_SESSION_", "CLAUDE_CODE_MESSAGING_", "CLAUDE_PLUGIN_", "CLAUDE_BG_"},
		func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
