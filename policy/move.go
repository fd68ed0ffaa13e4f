package policy

import (
	"cmp"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/approval"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/handover"
	"github.com/hookmgr/hookmgr/policy/launch"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/meter"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/settings"
	"github.com/hookmgr/hookmgr/policy/turn"
	"github.com/hookmgr/hookmgr/policy/words"
)

// A goal moves to another session in three commits: the previous session's offer, the next session's
// taking it, and the previous one's giving it up. Every pass settles a standing offer first, so a
// process that is killed in between leaves the goal with exactly one of them.

// firstAnswer also holds for an error of the conversation's own, which comes from an API that has let the client in.
func firstAnswer(h Hook) bool {
	rejected := h.Name == StopFailure && goal.Failure{Type: h.Reason, Message: h.Text}.OfConversation()
	return h.Agent == "" && (h.Name == PreToolUse || h.Name == PostToolBatch || h.Name == Stop || rejected)
}

// PreviousOf names the session whose goal may pass to s with this hook, or "".
func PreviousOf(s *Session, h Hook, facts Facts, now time.Time) string {
	switch ticket := words.TicketIn(h.Text); {
	case h.Name == SessionStart && h.Reason == "clear":
		link, _ := facts.Registered(facts.Identify(h.From.Process.PID))
		return link.Session
	case h.Name == SessionStart && h.Reason == "fork":
		for _, id := range facts.IDs() {
			if other := facts.Peek(id); other != nil && !other.Empty() {
				if Decide(other, Look{}, facts, now); other.Seen.ContinuesAs == s.ID {
					return id
				}
			}
		}
	case h.Name == UserPromptSubmit && ticket != nil:
		return ticket.Session
	case s.Launch.Ticket != nil && firstAnswer(h):
		return s.Launch.Ticket.Session
	}
	return ""
}

// takeOverGoal moves a goal into this session: after /clear, after a move to the background, or at the
// first answer of a launched session.
func (p *pass) takeOverGoal(h Hook) {
	s, previous := p.s, h.Previous
	from := p.on(previous)
	if previous != nil {
		from.settleOffer()
		from.readMeter()
		from.readTranscript()
	}
	switch ticket := s.Launch.Ticket; {
	case h.Name == StopFailure && (previous == nil || !previous.Goal.IsBroken()):
		// A conversation that works is not left for one that does not.
		return
	case ticket != nil && firstAnswer(h):
		if s.Launch.Hold(nil); !previous.awaits(*ticket) || s.Goal != nil {
			p.standDown(note.NotNeeded.With(), &p.now, false)
			p.out.Answer.Halt = true
			p.tell(note.Notice.Because(note.NotNeeded.With()))
			return
		}
		kind := previous.Launch.Pending.Kind
		p.take(from, "the "+string(kind), kind == launch.Rollover)
		s.Context = s.Context.Fresh(kind == launch.Rollover)
		p.launchAnswered()
		s.Goal.NewConversation()
		s.Goal.Restart(true)
		s.Goal.Brief(words.BriefDigest(s.Goal, s.Settings, p.rulesInForce()))
	case h.Name == UserPromptSubmit && previous != nil && previous.AwaitsClient() && previous.awaits(*words.TicketIn(h.Text)) && s.Goal == nil:
		// There is no conversation for the goal to stay in meanwhile.
		s.Name = previous.Name
		p.take(from, "the launch", true)
	case h.Name != SessionStart || previous == nil || previous.Empty() || !s.Empty():
		return
	case h.Reason == "fork" && previous.Seen.ContinuesAs == s.ID:
		s.Mode = previous.Mode
		p.take(from, "the move to the background", false)
	case h.Reason == "clear" && previous.Client.Process == s.Client.Process && previous.Client.Wiring == s.Client.Wiring:
		s.Mode, s.Name = previous.Mode, previous.Name
		previous.Turn.Leave(turn.Cleared)
		p.take(from, "/clear", true)
		s.Goal.NewConversation()
	}
	p.readTranscript()
}

// take copies what moves with a goal, and marks the previous session's offer. All of a fresh transcript
// counts, while one that begins with a copy of the old one has been counted.
func (p *pass) take(from *pass, how string, freshTranscript bool) {
	s, previous := p.s, from.s
	from.record(previous.Mail.Abandon(note.LeftBehind.With(how), p.now))
	previous.OfferedTo = s.ID

	s.Settings, s.Launch, s.Thread, s.Zone = previous.Settings, previous.Launch, previous.Journal(), cmp.Or(previous.Zone, s.Zone)
	s.Context, s.Handovers, s.Seen = previous.Context.Fresh(false), previous.Handovers.NewContext(), record.Seen{}
	s.Place = p.facts.Locate(previous.Place.Project, s.Place.Cwd)
	s.TurnedOff, s.Schedule, s.Worker = previous.TurnedOff, previous.Schedule, previous.Worker
	s.Meter = previous.Meter.InNextSession()
	s.Mail.TakeOver(previous.Mail)
	s.Requests.TakeOver(previous.Requests)
	for _, r := range s.Requests.Where((*approval.Request).Held) {
		p.endWait(r)
	}
	if p.save(Durable, true); freshTranscript {
		s.Seen = record.FromStart()
	} else {
		s.Meter = meter.Start(p.facts.Reading(s.ID), false)
	}
	if previous.Goal != nil {
		s.Goal = new(*previous.Goal)
		p.log(EntrySession, note.Followed.With(how, plain.ShortID(previous.ID), plain.ShortID(s.ID)))
	}
}

// settleOffer gives the goal up if the session that it was offered to has taken it, and else keeps it.
func (p *pass) settleOffer() {
	s, to := p.s, p.s.OfferedTo
	if to == "" {
		return
	}
	s.OfferedTo = ""
	if !p.taken(to) {
		return
	}
	if s.Goal.Stands() {
		p.standDown(note.GoalMoved.With(plain.ShortID(to)), &p.now, false)
	}
	p.dropGoal()
	s.Mail, s.TurnedOff, s.MovedTo, s.Thread = mail.Box{}, nil, to, s.ID+"-after"
	s.Requests = approval.List{}
	p.save(Durable, true)
	p.save(Forget, !s.Running())
}

// taken reports whether a session has taken this one's goal. It may have passed it on since, and been forgotten.
func (p *pass) taken(by string) bool {
	if next := p.facts.Peek(by); next != nil {
		return next.Journal() == p.s.Journal() || next.MovedTo != ""
	}
	return slices.ContainsFunc(p.facts.IDs(), func(id string) bool {
		other := p.facts.Peek(id)
		return id != p.s.ID && other != nil && other.Journal() == p.s.Journal() && other.OfferedTo == ""
	})
}

// dropGoal removes the goal and all that is kept for it.
func (p *pass) dropGoal() {
	s := p.s
	s.Goal, s.Settings, s.Launch, s.Handovers, s.Context = nil, settings.Settings{}, launch.State{}, handover.Handovers{}, s.Context.Fresh(false)
	s.Meter, s.Worker = meter.Meter{}, nil
	s.Turn.ForgetSubagents()
	s.Alerts.ClearAll()
	s.Alerts.Show()
}
