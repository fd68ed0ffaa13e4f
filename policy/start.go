package policy

import (
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/launch"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/settings"
	"github.com/hookmgr/hookmgr/policy/shift"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// Start gives the operator's goal to a session that has no client, and launches one. The goal moves to that client's own session as
// in a rollover, so that it is in one place whatever is killed, and a second client finds nothing to do.
type Start struct {
	Objective              string
	End                    *grammar.End
	Settings               settings.Settings
	Dir, Name, Model, Zone string
	Mode                   caller.Mode
	// Worker is set for a shift's task.
	Worker *shift.Worker
	// Away has its requests parked at once.
	Away bool
}

func (e Start) apply(p *pass) {
	s := p.s
	s.Name, s.Model, s.Mode, s.Zone, s.Since = e.Name, e.Model, e.Mode, e.Zone, p.now
	s.Place, s.Turn, s.Settings, s.Worker = p.facts.Locate(e.Dir, e.Dir), turn.New(p.now), e.Settings, e.Worker
	s.Turn.Leave(turn.Unstarted)
	s.Requests.Away = e.Away
	s.Goal = goal.New(goal.Objective{Text: e.Objective}, e.End, false, false, p.now)
	order := p.launch(launch.Start)
	order.Recipe = s.Settings.Revive
	p.log(EntryStarted, note.Verbatim.With(e.Objective))
	p.do(order)
}

// AwaitsClient reports whether the session's goal is for a client that has yet to take it.
func (s *Session) AwaitsClient() bool { return s.Launch.Is(launch.Start) }
