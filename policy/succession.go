package policy

import (
	"slices"
	"strings"
	"time"
)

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

// Ticket entitles a launched session to the goal of the one that it succeeds.
type Ticket struct {
	Session string `json:"session"`
	Nonce   string `json:"nonce"`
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

func ticketIn(prompt string) *Ticket {
	rest, ok := strings.CutPrefix(prompt, launchPrefix)
	if !ok {
		return nil
	}
	word, _ := cutWord(rest)
	session, nonce, _ := strings.Cut(strings.TrimSuffix(word, "."), "/")
	return &Ticket{Session: session, Nonce: nonce}
}

func firstAnswer(h Hook) bool {
	return h.Agent == "" && (h.Name == PreToolUse || h.Name == PostToolBatch || h.Name == Stop)
}

// DonorOf names the session whose goal may pass to s with this hook, or "". Previous is the session
// that s goes on from: after /clear the one that its client ran, and after a fork the one that moved to it.
func DonorOf(s *Session, h Hook, previous func() string) string {
	var id string
	if h.Name == SessionStart && (h.Reason == "clear" || h.Reason == "fork") {
		id = previous()
	} else if ticket := ticketIn(h.Text); h.Name == UserPromptSubmit && ticket != nil {
		id = ticket.Session
	} else if s.Succeeds != nil && firstAnswer(h) {
		id = s.Succeeds.Session
	}
	if id == s.ID {
		return ""
	}
	return id
}

func (t Ticket) opens(s *Session) bool {
	return s != nil && s.Goal.is(Active) && s.Goal.Launch != nil && s.Goal.Launch.Nonce == t.Nonce
}

// launchArrived deals with the prompt that hookmgr gave a client at its launch.
func (p *pass) launchArrived(h Hook) bool {
	s, ticket := p.s, ticketIn(h.Text)
	switch {
	case ticket == nil:
		return false
	case ticket.opens(s):
		s.Goal.Hold, s.Goal.Briefed, s.Turn.Phase = nil, 0, AtRest
		p.enforceLimits()
		p.out.Answer.Block = !p.speak("the session was revived", Prompted)
	case ticket.opens(h.Donor) && s.Goal == nil && p.on(h.Donor).limitReached() == "":
		// The goal stays where it is until this session has shown that it can answer.
		heir := *h.Donor
		heir.Goal = new(*heir.Goal)
		heir.Goal.Briefed, heir.Notices = 0, nil
		loan := &pass{s: &heir, facts: p.facts, now: p.now, out: &Outcome{}}
		loan.brief()
		p.said, s.Succeeds = loan.said, ticket
		p.beginTurn(ByGoal, Prompted)
	default:
		p.out.Answer.Block = true
	}
	if p.out.Answer.Block {
		p.tell("hookmgr: the goal that this session was started for no longer needs it.")
	}
	return true
}

// succeed moves a goal into this session: after /clear, or at the first answer of a launched successor.
func (p *pass) succeed(h Hook) {
	s := p.s
	switch {
	case h.Name == SessionStart && h.Donor != nil && h.Reason == "fork":
		d := h.Donor
		if p.on(d).observe(); d.ContinuesAs() == s.ID && s.Plain() {
			s.Mode = d.Mode
			p.inherit(d, "the move to the background")
			p.observe()
		}
	case h.Name == SessionStart && h.Donor != nil:
		if d := h.Donor; d.Client.Process == s.Client.Process && d.Client.Wiring == s.Client.Wiring && !d.Plain() && s.Plain() {
			s.Mode, s.Name = d.Mode, d.Name
			p.inherit(d, "/clear")
			d.Turn = Turn{Phase: Exited, Exit: "clear", Heard: p.now}
			if p.readFromStart(); s.Goal != nil {
				s.Goal.Briefed = 0
			}
		}
	case s.Succeeds != nil && firstAnswer(h):
		ticket := *s.Succeeds
		if s.Succeeds = nil; !ticket.opens(h.Donor) || s.Goal != nil {
			p.out.Answer.Halt = true
			p.tell("hookmgr: the goal that this session was started for no longer needs it.")
			return
		}
		kind := h.Donor.Goal.Launch.Kind
		p.inherit(h.Donor, "the "+string(kind))
		if s.Goal.Hold, s.Goal.Launch, s.Goal.Rolled = nil, nil, kind == Rollover; kind == Rollover {
			p.readFromStart()
		}
		p.observe()
	}
}

// on is this pass for another session.
func (p *pass) on(other *Session) *pass {
	return &pass{s: other, facts: p.facts, now: p.now, out: p.out}
}

// readFromStart takes in a fresh session's transcript, all of which counts.
func (p *pass) readFromStart() {
	p.s.Seen = &Seen{}
	p.observe()
}

// ContinuesAs is the background session that the operator moved this conversation to, or "".
func (s *Session) ContinuesAs() string { return valueOr(s.Seen, Seen{}).ContinuesAs }

func (p *pass) inherit(d *Session, how string) {
	s := p.s
	giver := p.on(d)
	giver.observe()
	giver.abandonMail("the conversation was left behind by " + how)

	s.Goal, s.Options, s.Thread, s.Context = d.Goal, d.Options, d.Journal(), Context{Window: d.Context.Window}
	s.Mail.Items, s.Mail.Outgoing = slices.Concat(d.Mail.Items, s.Mail.Items), slices.Concat(d.Mail.Outgoing, s.Mail.Outgoing)
	keep(&s.Zone, d.Zone)
	d.Goal, d.Options, d.Mail, d.Seen, d.Notices, d.Unshown = nil, Options{}, Mailbox{}, nil, nil, nil
	d.MovedTo, d.Thread = s.ID, d.ID+"-after"

	p.out.Durable, p.out.Moved = true, true
	p.forgetContext()
	// A transcript that begins with a copy of the old one has been counted.
	s.Seen = nil
	if s.Goal != nil {
		p.log(EntrySession, "the goal followed %s from #%s to #%s", how, ShortID(d.ID), ShortID(s.ID))
	}
}
