package policy

import "time"

const (
	// launchLimit is how long a launched client has to give its first answer.
	launchLimit = 5 * time.Minute
	// steadyRun is how long after a revival the next crash counts as a first one.
	steadyRun = 30 * time.Minute
	// leastLife is the growth in context that a successor needs before it is rolled over in its turn.
	leastLife = 20_000
)

// LaunchKind is why hookmgr starts a client.
type LaunchKind string

// The reasons to start a client.
const (
	Revival  LaunchKind = "revival"
	Rollover LaunchKind = "rollover"
)

// Pending is a launch whose client has not answered yet. A goal has at most one.
type Pending struct {
	Kind  LaunchKind `json:"kind"`
	Nonce string     `json:"nonce"`
	At    time.Time  `json:"at"`
}

// Revivals is a run of revivals with no steady work between them.
type Revivals struct {
	Count int       `json:"count"`
	Last  time.Time `json:"last"`
}

// Launch is an order to start a background client.
type Launch struct {
	// Resume is the session to resume, or empty for a fresh one.
	Resume string
	// Recipe is nil when the environment of the hook will do.
	Recipe                   *Recipe
	Dir, Model, Name, Prompt string
	Mode                     Mode
	Flags                    *Flags
	// PluginDir is where the hooks come from, if they are not in the settings.
	PluginDir string
}

func (p *pass) launch(kind LaunchKind) *Launch {
	s := p.s
	s.Goal.Launch = &Pending{Kind: kind, Nonce: p.facts.NewID(), At: p.now}
	p.out.Durable = true
	p.out.Launch = &Launch{Dir: s.Project, Mode: s.Mode, Name: s.Name, Flags: s.Options.Flags, PluginDir: s.Client.PluginDir, Prompt: launchText(Ticket{Session: s.ID, Nonce: s.Goal.Launch.Nonce})}
	return p.out.Launch
}

// revive resumes a session that died, with a wait that doubles while it keeps dying.
func (p *pass) revive() {
	s, g := p.s, p.s.Goal
	if s.Options.Revive == nil || s.leftByOperator() || !g.is(Active) || !p.due() && !g.held(HoldBackground) {
		return
	}
	if g.Launch != nil && !p.passed(g.Launch.At, launchLimit) {
		return
	}
	run := Revivals{Count: 1, Last: p.now}
	if last := g.Revivals; last != nil && s.Since.Sub(last.Last) < steadyRun {
		if !p.passed(last.Last, min(time.Minute<<min(last.Count-1, 10), s.Options.every())-tickSlack) {
			return
		}
		run.Count += last.Count
	}
	g.Revivals = &run
	p.log(EntrySession, "reviving the session in the background (try %d)", run.Count)
	launch := p.launch(Revival)
	launch.Resume, launch.Recipe = s.ID, s.Options.Revive
}

// rollOver hands the goal to a fresh session once a handover has been written in this context.
func (p *pass) rollOver() {
	s, g := p.s, p.s.Goal
	if !s.Options.Rollover || !g.Handover.Fresh || g.Launch != nil || s.Client.Headless {
		return
	}
	g.Handover.Fresh = false
	if first := g.Handover.First; first != nil && valueOr(s.Context.Tokens, 0)-*first < leastLife {
		p.alert(TopicLaunch, "short", "a fresh session starts too near its handover for a rollover to gain anything, so this one goes on. Lower `handover-at`.")
		return
	}
	p.hold(HoldRollover, new(p.now.Add(launchLimit)), "a fresh session is taking the goal over")
	launch := p.launch(Rollover)
	launch.Model, launch.Dir = s.Model, p.workingTree()
}

func (e LaunchFailed) apply(p *pass) {
	p.launchFailed(e.Cause)
	p.ringIfWanted()
}

func (p *pass) launchFailed(cause string) {
	g := p.s.Goal
	if g == nil || g.Launch == nil {
		return
	}
	p.alert(TopicLaunch, cause, "the %s failed: %s", g.Launch.Kind, cause)
	if g.Launch = nil; g.held(HoldRollover) {
		g.Hold = nil
	}
}
