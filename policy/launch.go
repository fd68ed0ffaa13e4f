package policy

import (
	"cmp"

	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/launch"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/turn"
	"github.com/hookmgr/hookmgr/policy/words"
)

// launch records a launch, and returns the order for it.
func (p *pass) launch(kind launch.Kind) Launch {
	s, ticket := p.s, launch.Ticket{Session: p.s.ID, Nonce: p.facts.NewID()}
	s.Launch.Begin(kind, ticket.Nonce, p.now)
	p.save(Durable, true)
	return Launch{
		Dir: s.Place.Project, Mode: p.mode(), Model: s.Model, Name: s.Name,
		Flags: s.Settings.Flags, PluginDir: s.Client.PluginDir, Prompt: words.Launch(ticket),
	}
}

// revive resumes a session that crashed, or that was stopped for waiting. An exit that the client reported is neither.
func (p *pass) revive() {
	s := p.s
	wanted := (s.Settings.Revive != nil && s.Turn.Exit == turn.Crashed || s.Turn.Exit == turn.Retired) && (p.due() || s.Goal.HeldFor(note.BackgroundWork))
	if wanted && s.Launch.Revive(s.Since, s.Settings.Interval(), p.now) {
		p.log(EntrySession, note.Reviving.With().Of(int64(s.Launch.Revivals.Count)))
		order := p.launch(launch.Revival)
		order.Resume, order.Recipe, order.AsItWas = s.ID, cmp.Or(s.Launch.Recipe, s.Settings.Revive), s.Client.JobDir != ""
		p.do(order)
	}
}

// silentExit tells a crash from the supervisor's stop of a session that hookmgr launched and was keeping idle.
func (s *Session) silentExit() turn.Exit {
	if hold := s.Hold(); s.Client.JobDir != "" && s.Launch.Recipe != nil && s.Turn.Phase == turn.AtRest && hold != nil && hold.Due != nil {
		return turn.Retired
	}
	return turn.Crashed
}

// launchAnswered ends a launch in the session that it started.
func (p *pass) launchAnswered() {
	p.s.Launch.Arrive(p.recipe())
	p.s.Alerts.Clear(alert.Launch)
}

// recipe is nil if the client's program cannot be found.
func (p *pass) recipe() *launch.Recipe {
	if recipe, err := p.facts.Recipe(p.s); err == nil {
		return &recipe
	}
	return nil
}

// rollOver hands the goal to a fresh session once a handover has been written in this context.
func (p *pass) rollOver() {
	switch s := p.s; {
	case !s.Settings.Rollover || s.Client.Headless || !s.Handovers.Use():
	case !s.Context.WorthRollingOver():
		p.alert(alert.Launch, "short", note.ShortLifeAlert.With())
	default:
		p.launchFreshSession(s.Settings.Flags)
	}
}

func (p *pass) launchFreshSession(flags *launch.Flags) {
	order := p.launch(launch.Rollover)
	order.Dir, order.Flags, order.Recipe = p.s.Place.Tree, flags, p.recipe()
	p.holdOff(goal.Outcome{Held: p.s.Hold()}, alert.Launch)
	p.do(order)
}

// leaveBrokenConversation rolls over to a fresh session if it can, and else waits long.
func (p *pass) leaveBrokenConversation(failure goal.Failure) {
	flags, possible := p.rescueFlags()
	held, rescue := p.s.Goal.Abandon(failure, possible, p.s.Settings.Interval(), p.now)
	if p.holdOff(held, alert.API); rescue {
		p.launchFreshSession(flags)
	}
}

// leaveLimitMenu rolls over if a usage limit has ended with the client's menu about it open. No wake gets past that menu.
func (p *pass) leaveLimitMenu() {
	s := p.s
	if !s.Goal.HeldFor(note.UsageLimit) || !p.due() || len(s.Turn.Dialogs) > 0 || p.askClient() != turn.StatusWaiting {
		return
	}
	if flags, possible := p.rescueFlags(); possible && s.Goal.Rescue(p.now) {
		p.alert(alert.API, "menu", note.MenuAlert.With())
		p.launchFreshSession(flags)
	}
}

// rescueFlags returns the running client's options, and whether a fresh session can be given them.
func (p *pass) rescueFlags() (flags *launch.Flags, possible bool) {
	args := p.arguments()
	flags, err := launch.FlagsOf(args)
	return flags, err == nil && len(args) > 0 && !p.s.Client.Headless
}

// launchFailed alerts once for each rollover, and once for each cause that a revival fails by.
func (p *pass) launchFailed(key string, cause note.Note) {
	if failed := p.s.Launch.End(); failed != nil {
		if failed.Kind == launch.Rollover {
			key = failed.Nonce
		}
		p.alert(alert.Launch, key, note.LaunchAlert.Because(cause, string(failed.Kind)))
	}
}

// awaits reports whether the session waits for the client that was launched with this ticket.
func (s *Session) awaits(t launch.Ticket) bool {
	return s != nil && s.Goal.Is(goal.Active) && s.Launch.Honours(t)
}

// launchArrived deals with the prompt that hookmgr gave a client at its launch.
func (p *pass) launchArrived(ticket launch.Ticket, previous *Session) {
	s := p.s
	if s.awaits(ticket) {
		s.Goal.Restart(true)
		why := note.Revived
		if s.Turn.End(); s.AwaitsClient() {
			why = note.Commanded
			p.launchAnswered()
			p.followShift()
			p.estimateTrigger()
			if s.Worker == nil {
				p.do(RecordStart{})
			}
		}
		if p.enforceLimits(); p.speak(why, turn.Prompted) {
			return
		}
	} else if previous.awaits(ticket) && s.Goal == nil {
		if _, over := previous.limitReached(p.now); !over {
			// The goal stays where it is until this session has shown that it can answer.
			p.sayBrief(previous, p.rulesInForce(), true)
			s.Launch.Hold(&ticket)
			p.beginTurn(turn.ByGoal, turn.Prompted)
			return
		}
	}
	p.block(note.NotNeeded.With())
}
