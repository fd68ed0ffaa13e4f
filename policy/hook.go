package policy

import (
	"cmp"
	"slices"

	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/turn"
	"github.com/hookmgr/hookmgr/policy/words"
)

func (h Hook) apply(p *pass) {
	s := p.s
	if refusal := p.attach(h); refusal != "" {
		p.turnAway(h, refusal)
		return
	}
	if p.gather(h) {
		return
	}
	p.onScreen = !h.Wake && h.Name != SessionEnd
	if s.Alerts.Clear(alert.Hooks); h.Name == Stop || h.Name == StopFailure {
		s.Alerts.Clear(alert.Doorbell)
	}
	p.readTranscript()
	p.takeOverGoal(h)
	// These three come to an idle client too, and so are no sign that a turn goes on.
	if !s.Empty() && h.Name != FileChanged && h.Name != Notification && h.Name != CwdChanged {
		s.Turn.Hear(p.now)
	}

	switch h.Name {
	case SessionStart:
		p.sessionStarted(h)
	case SessionEnd:
		p.sessionEnded(h)
	case UserPromptSubmit:
		p.promptSubmitted(h)
	case UserPromptExpansion:
		p.commandTyped(h)
	case PreToolUse:
		p.toolCalled(h)
	case PostToolBatch:
		p.batchFinished(h)
	case PermissionRequest, Elicitation:
		p.dialogOpened(h)
	case PermissionDenied:
		p.callDenied(h)
	case ElicitationResult:
		s.Turn.CloseDialog(h.Agent)
	case Stop:
		p.stopped(h)
	case StopFailure:
		p.turnFailed(h)
	case SubagentStart:
		if s.Goal.Stands() && h.Agent != "" {
			s.Turn.StartSubagent(h.Agent, p.now)
		}
	case SubagentStop:
		p.subagentStopped(h)
	case CwdChanged:
		// A cd drops the doorbell.
		p.out.Answer.Watch = true
		s.Turn.Bell.Watch()
	case FileChanged:
		p.bellRang(h)
	case Notification:
		p.idleNoticed(h)
	}
	p.reviewRequests()
}

// attach ties the session to the client that is calling, or says why not. The call may come from an
// agent: a payload that it piped in, or a client that it started on a session that is running.
func (p *pass) attach(h Hook) (refusal note.Kind) {
	s, from := p.s, h.From
	known := s.Client.Process.PID == from.Process.PID && s.Running()
	if !known || h.Name == SessionStart {
		from.Process = p.facts.Identify(from.Process.PID)
		known = from.Process == s.Client.Process
	}
	switch {
	case !known:
		_, command := caller.CommandIn(h.Text)
		refusal = p.changeClient(from, command && h.Name == UserPromptSubmit)
	case from.Wiring.Weaker(s.Client.Wiring):
		refusal = note.NotTheClient
	case !s.Running() && (h.Name == SessionStart || s.Turn.Exit == turn.Crashed):
		s.Turn, s.Since = turn.New(p.now), p.now
	}
	if refusal != "" {
		return refusal
	}
	from.Process, from.Wiring = s.Client.Process, s.Client.Wiring
	if s.Client = from; !known || h.Name == SessionStart {
		p.do(RegisterClient{})
	}

	s.Name, s.Transcript, s.Zone = cmp.Or(h.Title, s.Name), cmp.Or(h.Transcript, s.Transcript), cmp.Or(h.Zone, s.Zone)
	project, cwd := s.Place.Project, s.Place.Cwd
	if project == "" || !known && !s.Goal.Stands() {
		project = h.Project
	}
	if h.Agent == "" {
		s.Model, s.Mode, cwd = cmp.Or(h.Model, s.Model), cmp.Or(h.Mode, s.Mode), cmp.Or(h.Cwd, cwd)
		s.Context.SetWindow(h.Window)
	}
	moved := cwd != s.Place.Cwd
	if p.locate(project, cwd); moved && s.Goal.Live() {
		p.noticeMove()
	}
	return ""
}

// changeClient leaves a goal out of a script's run of its conversation, unless that run gives a command.
func (p *pass) changeClient(to caller.Client, command bool) (refusal note.Kind) {
	s := p.s
	if link, known := p.facts.Registered(to.Process); known && to.Wiring.Weaker(link.Wiring) {
		return note.NotTheClient
	}
	if s.Client.Process.PID != 0 {
		if s.Running() && p.facts.Alive(s.Client.Process) {
			if p.facts.Nested(to.Process) {
				return note.NotTheClient
			} else if s.Goal.Stands() {
				return note.GoalIsElsewhere
			}
			p.record(s.Mail.EvidenceLost(note.SecondClient.With(), p.now))
		}
		if to.Headless && !command && s.Goal.Stands() {
			return note.ScriptHasNoGoal
		}
		p.readTranscript()
		p.record(s.Mail.Abandon(note.ProcessEnded.With(), p.now))
		s.Seen.ClientIdle()
	}
	s.Client, s.Mode, s.Turn, s.Since = to, "", turn.New(p.now), p.now
	p.save(Durable, !s.Empty())
	p.keepFlags()
	return ""
}

func (p *pass) keepFlags() {
	if err := p.s.Settings.KeepFlags(p.arguments); err != nil {
		p.alert(alert.Launch, "flags", note.FlagsAlert.Because(note.From(err)))
	}
}

func (p *pass) locate(project, cwd string) {
	if at := p.facts.Locate(project, cwd); p.s.Goal.Stands() {
		p.s.Place = at.After(p.s.Place)
	} else {
		p.s.Place = at
	}
}

func (p *pass) arguments() []string { return p.facts.Arguments(p.s.Client) }

// mode is the session's permission mode: as a hook reported it, or else as its client was started.
func (p *pass) mode() caller.Mode {
	if p.s.Mode != "" {
		return p.s.Mode
	}
	return cmp.Or(caller.ModeIn(p.arguments()), p.facts.Settings(p.s).DefaultMode)
}

func (p *pass) turnAway(h Hook, refusal note.Kind) {
	s := p.s
	_, command := caller.CommandNamed(h.Command, h.Text)
	switch {
	case h.Name == PreToolUse && slices.ContainsFunc(h.Calls, p.guard().Forbids):
		p.out.Answer.Deny = words.Guard
	case refusal == note.ScriptHasNoGoal:
	case refusal == note.GoalIsElsewhere:
		if h.Name == UserPromptSubmit {
			p.record(s.Mail.EvidenceLost(note.SecondClient.With(), p.now))
		}
		// It gets a doorbell, for when it is the only one left.
		p.out.Answer.Watch, p.out.Answer.Block = h.Name == SessionStart || h.Name == CwdChanged, command
		if command || h.Name == SessionStart {
			p.tell(note.Notice.Because(refusal.With(plain.ShortID(s.ID))))
		}
	case h.Name == UserPromptExpansion || h.Name == UserPromptSubmit:
		p.log(EntryRefused, note.PromptRefused.With(h.Text))
		p.block(note.PromptNotTheClients.Because(refusal.With()))
	default:
		p.out.Err = refusal.With()
	}
}

// noticeMove tells the operator when a cd has taken the session to another checkout.
func (p *pass) noticeMove() {
	at := p.s.Place
	switch checkout := p.facts.Locate(at.Cwd, at.Cwd).Checkout; checkout {
	case p.facts.Locate(at.Project, at.Project).Checkout:
		p.s.Alerts.Clear(alert.Moved)
	case "":
	default:
		p.alert(alert.Moved, checkout, note.MovedAlert.With(checkout, at.Project))
	}
}
