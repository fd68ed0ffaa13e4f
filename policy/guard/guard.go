// Package guard finds the tool calls that would get round the operator.
package guard

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/place"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// Guard knows what is out of an agent's reach in one session.
type Guard struct {
	Own   place.Own
	Place place.Place
	// UnderGoal widens the reach to the files that hold the hooks, the commands and the rules.
	UnderGoal            bool
	ConfigDir, RulesFile string
	// Real resolves the links in a path.
	Real func(path string) string
}

// Forbids reports whether a call reaches for hookmgr's controls.
func (g Guard) Forbids(call turn.Call) bool {
	switch {
	case call.Tool == "Skill":
		name, _ := plain.CutWord(call.Subject)
		command, _ := caller.CommandNamed(strings.TrimPrefix(name, "/"), "")
		return g.UnderGoal && command.Name == "manage"
	case call.Schedules():
		command, own := caller.CommandIn(call.Subject)
		return own && command.Name == "manage"
	case call.Tool == "Bash":
		// What is posted to the session's own inbox looks typed.
		return g.UnderGoal && (g.namesOwnFolder(call.Subject) || strings.Contains(call.Subject, "CLAUDE_CODE_MESSAGING_"))
	}
	return call.Path != "" && g.protects(call.Path)
}

// namesOwnFolder reports whether a shell command names hookmgr's state, or its program other than to run it.
func (g Guard) namesOwnFolder(command string) bool {
	own := g.Own
	command = strings.NewReplacer(`"`, "", "'", "", "${HOME}", own.Home, "$HOME", own.Home, "~/", own.Home+"/").Replace(command)
	for _, verb := range [...]string{"status", "log", "report", "doctor", "manage", "sessions", "send", "ask", "wait", "approvals", "tasks", "help", "--"} {
		command = strings.ReplaceAll(command, own.Program+"/bin/hookmgr "+verb, "")
	}
	onPath := strings.ReplaceAll(command, own.Program+"/bin:", "")
	return strings.Contains(command, own.State) || strings.Contains(onPath, own.Program)
}

func (g Guard) protects(path string) bool {
	own := []string{g.Own.State, g.Own.Program}
	if g.UnderGoal {
		for _, dir := range [...]string{filepath.Join(g.Place.Project, ".claude"), filepath.Join(g.Place.Tree, ".claude"), g.ConfigDir} {
			own = append(own, dir+"/settings.json", dir+"/settings.local.json", dir+"/commands/manage.md")
		}
		if g.RulesFile != "" {
			own = append(own, g.Own.Resolve(g.RulesFile, ""))
		}
	}
	path = g.Real(g.Own.Resolve(path, g.Place.Cwd))
	return slices.ContainsFunc(own, func(dir string) bool { return place.Within(path, g.Real(dir)) })
}
