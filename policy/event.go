package policy

import (
	"cmp"
	"time"

	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// Event is something that happened to a session.
type Event interface{ apply(*pass) }

// HookName is one of the client's hook events.
type HookName string

// The hook events that hookmgr listens to.
const (
	SessionStart        HookName = "SessionStart"
	SessionEnd          HookName = "SessionEnd"
	UserPromptSubmit    HookName = "UserPromptSubmit"
	UserPromptExpansion HookName = "UserPromptExpansion"
	PreToolUse          HookName = "PreToolUse"
	PostToolBatch       HookName = "PostToolBatch"
	PermissionRequest   HookName = "PermissionRequest"
	PermissionDenied    HookName = "PermissionDenied"
	Elicitation         HookName = "Elicitation"
	ElicitationResult   HookName = "ElicitationResult"
	Notification        HookName = "Notification"
	Stop                HookName = "Stop"
	StopFailure         HookName = "StopFailure"
	SubagentStart       HookName = "SubagentStart"
	SubagentStop        HookName = "SubagentStop"
	CwdChanged          HookName = "CwdChanged"
	FileChanged         HookName = "FileChanged"
)

// Known reports whether hookmgr listens to the event.
func (n HookName) Known() bool {
	switch n {
	case SessionStart, SessionEnd, UserPromptSubmit, UserPromptExpansion, PreToolUse, PostToolBatch, PermissionRequest,
		PermissionDenied, Elicitation, ElicitationResult, Notification, Stop, StopFailure, SubagentStart, SubagentStop, CwdChanged, FileChanged:
		return true
	}
	return false
}

// Hook is a call from the client. Fields that its event does not carry are empty.
type Hook struct {
	Name HookName
	// Wake marks the entries whose answer can start a turn.
	Wake bool
	// From is the calling client, without its start time.
	From caller.Client
	// PID is the hook's own process, and TimeLimit how long the client lets it run.
	PID       int
	TimeLimit time.Duration

	SessionID, Title, Project, Cwd, Transcript, Model, Zone string
	Mode                                                    caller.Mode
	Window                                                  *int64
	// Agent is set inside a subagent.
	Agent, AgentTranscript string

	// Reason is the source of a start, the reason for an end, or the type of an error or a notification.
	Reason string
	// Text is the prompt, the last message, or what an elicitation asks.
	Text string
	// Command is the slash command being expanded, and Text then its arguments.
	Command    string
	Calls      []turn.Call
	Background []turn.Task
	Scheduled  []string
	// Rules are the allow rules that the client suggests with a request for permission.
	Rules []string

	// Continued marks a stop after a hook's continuation or wake.
	Continued bool
	// Evidence is what an earlier pass had gathered.
	Evidence *Evidence
	// Previous is the session named by PreviousOf, locked along with this one.
	Previous *Session
}

// Evidence is the result of a Gather.
type Evidence struct {
	// Content is 0 if it is unknown.
	Content digest.Digest
	Checked *Checked
	// NoReading means that the status line did not run in time.
	NoReading bool
}

func (e *Evidence) content() digest.Digest { return cmp.Or(e, &Evidence{}).Content }

// Checked is the result of a done-when command.
type Checked struct {
	Command string
	Passed  bool
	Output  string
}

// Order is a command from a shell.
type Order struct {
	Line string
	By   caller.Actor
	// Dir is the shell's folder, and Zone its TZ.
	Dir, Zone string
}

// Tick is the once-a-minute look at a session.
type Tick struct{}

// Look brings a session up to date for someone who is watching it.
type Look struct{}

// Post puts a message in the session's mailbox.
type Post struct{ Message mail.Message }

// Watch opens a receipt for the turn that is running.
type Watch struct{}

// Wait records that the session's agent waits for another session.
type Wait mail.Wait

// Done reports how an effect went. With none, it only settles an offer.
type Done struct {
	Effect Effect
	Err    error
}

// Recovered reports that the state file was damaged and has been set aside.
type Recovered struct {
	Cause, KeptAs string
	Restored      bool
	// Then is the event that found it so.
	Then Event
}
