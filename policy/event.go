package policy

import "github.com/hookmgr/hookmgr/policy/grammar"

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
		Elicitation, ElicitationResult, Notification, Stop, StopFailure, SubagentStart, SubagentStop, CwdChanged, FileChanged:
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
	From Client

	SessionID, Title, Project, Cwd, Transcript, Model, Zone string
	Mode                                                    Mode
	Window                                                  *int64
	// Agent is set inside a subagent.
	Agent, AgentTranscript string

	// Reason is the source of a start, the reason for an end, or the type of an error or a notification.
	Reason string
	// Text is the prompt, the last message, or what an elicitation asks.
	Text string
	// Command is the slash command being expanded, and Text then its arguments.
	Command    string
	Calls      []Call
	Background []Task
	Scheduled  []string

	// Checked is the result of the done-when command that an earlier Outcome asked for.
	Checked *Checked
	// Donor is the session named by DonorOf, locked along with this one.
	Donor *Session
}

// Call is one tool call.
type Call struct {
	Tool string
	// Digest is equal for calls that do the same.
	Digest Digest
	// Path is the file that the call writes, if it is a file tool.
	Path string
	// Subject is the command, prompt, question or address that the call is about.
	Subject string
}

// Task is a piece of background work.
type Task struct{ ID, What string }

// Checked is the result of a done-when command.
type Checked struct {
	Command string
	Passed  bool
	Output  string
}

// Actor is whoever gives a command or sends a message.
type Actor struct {
	Operator bool `json:"operator,omitempty"`
	// Session, Name and Mode describe the session that they act from, if any.
	Session string `json:"session,omitempty"`
	Name    string `json:"name,omitempty"`
	Mode    Mode   `json:"mode,omitempty"`
}

// Order is a command from a shell.
type Order struct {
	Line string
	By   Actor
	// Dir is the shell's folder, and Zone its TZ.
	Dir, Zone string
}

// NeedsGoal reports whether a command makes sense only for a managed session, so that only those are its candidates.
func NeedsGoal(c grammar.Command) bool {
	switch c.(type) {
	case grammar.Off, grammar.Pause, grammar.Resume, grammar.Now, grammar.Undo, grammar.Until, grammar.ShiftOff:
		return true
	}
	return false
}

// Tick is the once-a-minute look at a session.
type Tick struct{}

// Look brings a session up to date for someone who is watching it.
type Look struct{}

// Post puts a message in the session's mailbox.
type Post struct{ Message Message }

// Posted reports that an outgoing message has left.
type Posted struct{ ID string }

// Watch opens a receipt for the turn that is running.
type Watch struct{}

// LaunchFailed reports that a Launch did not start a client.
type LaunchFailed struct{ Cause string }

// CopyFailed reports that a Copy could not be made.
type CopyFailed struct{ Cause string }

// Recovered reports that the state file was damaged and has been set aside.
type Recovered struct {
	Cause, KeptAs string
	Restored      bool
	// Then is the event that found it so.
	Then Event
}
