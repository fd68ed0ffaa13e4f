package policy

import (
	"errors"
	"slices"
)

func (h Hook) apply(p *pass) {
	if err := p.attach(h); err != nil {
		p.turnAway(h, err)
		return
	}
	if h.Name == Stop && h.Checked == nil && p.s.Goal.is(Active) && p.s.Options.DoneWhen != "" {
		p.out.Check, p.out.CheckDir = p.s.Options.DoneWhen, p.workingTree()
		return
	}
	p.onScreen = !h.Wake && h.Name != SessionEnd
	p.observe()
	p.succeed(h)
	if !p.s.Plain() && h.Name != FileChanged && h.Name != Notification {
		p.s.Turn.Heard = p.now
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
	case ElicitationResult:
		p.closeDialog(h.Agent)
	case Stop:
		p.stopped(h)
	case StopFailure:
		p.turnFailed(h)
	case SubagentStart:
		p.workerStarted(h)
	case SubagentStop:
		p.workerStopped(h)
	case CwdChanged:
		p.watchBell()
	case FileChanged:
		p.bellRang(h)
	case Notification:
		p.idleNoticed(h)
	}
}

var (
	errNotTheClient = errors.New("this did not come from the session's own client, so it changes nothing")
	errSecondClient = errors.New("another client is running this conversation, and the goal stays with that one")
)

const secondClient = "a second client opened the conversation"

// attach ties the session to the client that is calling, unless the call comes from an agent: a
// payload that it piped in, or a client that it started on a session that is running.
func (p *pass) attach(h Hook) error {
	s := p.s
	known := s.Client.Process.PID == h.From.Process.PID && s.Turn.Phase != Exited
	if !known || h.Name == SessionStart {
		from := h.From
		from.Process = p.facts.Identify(from.Process.PID)
		if known = from.Process == s.Client.Process; !known {
			if err := p.changeClient(from); err != nil {
				return err
			}
		}
	}
	if known && weaker(h.From.Wiring, s.Client.Wiring) {
		return errNotTheClient
	}
	if s.Turn.Phase == "" || s.Turn.Phase == Exited && (!known || h.Name == SessionStart || s.Turn.Exit == "") {
		s.Turn = Turn{Phase: AtRest, Heard: p.now}
		s.Since = p.now
		p.calm(TopicGone)
	}
	p.out.Attached = !known || h.Name == SessionStart

	if s.Project == "" || !known {
		s.Project = h.Project
	}
	keep(&s.Name, h.Title)
	keep(&s.Transcript, h.Transcript)
	keep(&s.Zone, h.Zone)
	if h.Agent == "" {
		if h.Cwd != "" && h.Cwd != s.Cwd {
			s.Cwd = h.Cwd
			p.noticeMove()
		}
		keep(&s.Model, h.Model)
		keep(&s.Mode, h.Mode)
		p.noteWindow(h.Window)
	}
	return nil
}

func (p *pass) changeClient(to Client) error {
	s := p.s
	if wiring := p.facts.WiringOf(to.Process); wiring != nil && weaker(to.Wiring, *wiring) {
		return errNotTheClient
	}
	if s.Client.Process.PID != 0 {
		if s.Turn.Phase != Exited && p.facts.Alive(s.Client.Process) {
			if p.facts.Nested(to.Process) {
				return errNotTheClient
			}
			if s.Goal.stands() {
				return errSecondClient
			}
			p.doubtMail(secondClient)
		}
		p.observe()
		p.abandonMail("the session's process ended")
		if s.Seen != nil {
			s.Seen.Open = nil
		}
	}
	s.Client, s.Mode, s.Bell, s.Dialogs, s.Workers = to, "", Bell{}, nil, nil
	s.Turn.Phase = ""
	p.out.Durable = !s.Plain()
	if (s.Options.Rollover || s.Options.Revive != nil) && p.noteFlags() != nil {
		s.Options.Rollover, s.Options.Revive = false, nil
		p.alert(TopicLaunch, "flags", "revival and rollover are off, because the client's command line now holds a credential.")
	}
	return nil
}

func weaker(w, than Wiring) bool { return than.Direct && !w.Direct || than.Socket && !w.Socket }

func (p *pass) turnAway(h Hook, err error) {
	if h.Name == PreToolUse && slices.ContainsFunc(h.Calls, func(c Call) bool { return p.guard(c) != "" }) {
		p.out.Answer.Deny = guardText
		return
	}
	if errors.Is(err, errSecondClient) {
		if h.Name == UserPromptSubmit {
			p.doubtMail(secondClient)
		}
		// It gets a doorbell, for when it is the only one left.
		command := h.Name == UserPromptExpansion && ownCommand(h.Command) != ""
		p.out.Answer.Watch, p.out.Answer.Block = h.Name == SessionStart || h.Name == CwdChanged, command
		if command || h.Name == SessionStart {
			p.tell("hookmgr: %v. Command it there, or by `hookmgr manage %s <words>` in a shell.", err, ShortID(p.s.ID))
		}
		return
	}
	if h.Name != UserPromptExpansion && h.Name != UserPromptSubmit {
		p.out.Err = err
		return
	}
	p.log(EntryRefused, "a prompt from an agent's process: %s", h.Text)
	p.out.Answer.Block = true
	p.tell("hookmgr: %v. Only the operator can command this session, by typing /manage in it.", err)
}

func keep[T ~string](field *T, value T) {
	if value != "" {
		*field = value
	}
}
