package e2e

import (
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/tidwall/gjson"
)

// goalField reads one field of the first goal in `status --json`. It is empty when there is none.
func (n *night) goalField(name string) string {
	n.t.Helper()
	return gjson.Get(n.must("status", "--json"), "0."+name).String()
}

func (n *night) waitGoalField(name, want string) {
	n.t.Helper()
	var got string
	if !rig.Poll(n.Patience, func() bool { got = n.goalField(name); return got == want }) {
		n.Fatalf("the goal's %s is %q, want %q", name, got, want)
	}
}

// waitListed waits until hookmgr knows the session.
func (n *night) waitListed(id string) {
	n.t.Helper()
	n.Eventually("hookmgr to list the session", func() bool { return strings.Contains(n.must("sessions", "--json"), id) })
}

// loginInSettings puts the dummy key or token in a settings file, where a client that cron starts finds it.
// The proxy goes with it, so that a client that has lost the API's address still stays on loopback.
func (n *night) loginInSettings(set func(key string, value any)) {
	for _, pair := range n.Env() {
		switch name, value, _ := strings.Cut(pair, "="); name {
		case "ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY":
			set("env."+name, value)
		}
	}
}
