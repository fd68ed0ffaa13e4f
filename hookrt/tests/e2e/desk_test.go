package e2e

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/hookrt/tests/rig/puppet"
)

// desk is a world whose clients are puppets. Its clock starts at 22:00 UTC, with a session in the project.
type desk struct {
	*night
	s *puppet.Session
}

func newDesk(t *testing.T) desk {
	t.Helper()
	n := bareNight(t, rig.WorldEnv("TZ=UTC"))
	n.Skip(time.Until(time.Now().Truncate(24 * time.Hour).Add(46 * time.Hour)))
	return desk{n, puppet.Start(n.World, n.dir)}
}

// session starts a puppet in a new project.
func (d desk) session(project string) *puppet.Session {
	return puppet.Start(d.World, d.Project(project))
}

// shown is the part of a hook's answer that the operator sees.
func shown(answer string) string {
	return cmp.Or(gjson.Get(answer, "reason").Str, gjson.Get(answer, "systemMessage").Str)
}

// said is the part of a hook's answer that the model gets.
func said(answer string) string { return gjson.Get(answer, "hookSpecificOutput.additionalContext").Str }

// typed types /manage with the words, and returns what the operator sees.
func typed(s *puppet.Session, words string) string { return shown(s.Type("manage", words)) }

// startGoal types the words, and has the agent begin. A command that came before that would look like Esc.
func startGoal(s *puppet.Session, words string) {
	typed(s, words)
	s.Work()
}

// saidNext returns what the model gets next, whether the session is idle or in a turn.
func saidNext(s *puppet.Session) string {
	return s.Hook("FileChanged", `{}`, "--wake").Run().Stderr + said(s.Work())
}

// goal is the session's row in `status --json`. Its fields are empty when it has none.
func (d desk) goal(s *puppet.Session) gjson.Result {
	d.t.Helper()
	return gjson.Get(d.must("status", "--json"), `#(session_id=="`+s.ID+`")`)
}

// wantObjective checks the objective of the goal that stands. With "", none may stand.
func (d desk) wantObjective(s *puppet.Session, want string) {
	d.t.Helper()
	var got string
	if goal := d.goal(s); goal.Get("state").Str != "ended" {
		got = goal.Get("objective").Str
	}
	if got != want {
		d.t.Errorf("the objective in %s is %q, want %q", s.Dir, got, want)
	}
}

// wantEnd checks how far off the goal's end is. With 0, it may have none.
func (d desk) wantEnd(s *puppet.Session, in time.Duration) {
	d.t.Helper()
	until := d.goal(s).Get("until")
	if (until.Str == "") != (in == 0) || in != 0 && (until.Time().Sub(d.Now())-in).Abs() > 4*time.Minute {
		d.t.Errorf("the goal's end is %q at %s, want it in %v", until.Str, d.Now().UTC().Format(time.RFC3339), in)
	}
}

func (n *night) wantNotIn(what, got string, unwanted ...string) {
	n.t.Helper()
	for _, text := range unwanted {
		if strings.Contains(got, text) {
			n.t.Errorf("%s has %q:\n%s", what, text, got)
		}
	}
}

// sh runs a script in the project.
func (n *night) sh(script string) string {
	n.t.Helper()
	return n.Command(n.dir, "sh", "-ec", script).Must()
}
