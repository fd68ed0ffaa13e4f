package policy

import "time"

// Outcome is what a pass decided, beyond the changes to the session itself.
type Outcome struct {
	Answer Answer
	// Err is the refusal of a command or a message.
	Err error

	// Durable means that the session must be on disk before anyone is answered.
	Durable bool
	// Backup means that the copy kept against damage has to follow, as it does when Durable is set.
	Backup bool
	// Moved means that the hook's donor has given up its goal, and has to be stored too.
	Moved bool
	// Forget means that the session's files can go.
	Forget bool
	// Attached means that the session has a new client process.
	Attached bool
	// Check is the done-when command. It has to run in CheckDir, and the event come again with its result,
	// before anything is decided.
	Check, CheckDir string

	// These are stored with the session.
	Journal    []Entry
	Receipts   []Receipt
	Rules      *Rules
	Compaction *Compaction
	// Folder is the project's .hookmgr folder, when the agent is about to need it.
	Folder string

	// These follow the answer.
	Ring bool
	// RingAfter is how long to wait before the ring, for a client that has only just started.
	RingAfter time.Duration
	Alerts    []Alert
	Copy      *Copy
	Launch    *Launch
	Send      *Send

	// Receipt is the id of the receipt that the event opened.
	Receipt string
}

// Answer is what goes back to the client or the shell.
type Answer struct {
	// Say is for the model. At a stop it continues the turn; from a wake entry it starts one.
	Say string
	// Spill is the file that Say points at, when the whole text is too long for the client.
	Spill *Spill
	// Tell is for the operator.
	Tell string
	// Block ends a prompt with no model call.
	Block bool
	// Deny refuses a tool call or a dialog, with the reason for the model.
	Deny string
	// Halt ends a running turn.
	Halt bool
	// Watch registers the doorbell.
	Watch bool
	// Notify is for the terminal's own notification.
	Notify string
}

// Spill is a text for the model that goes by file.
type Spill struct{ Path, Text string }

// Copy appends a written handover to a place that the agent cannot write to without a dialog.
type Copy struct{ From, To string }

// Compaction is an automatic compaction to learn the trigger from.
type Compaction struct {
	Root   string `json:"root"`
	Window int64  `json:"window"`
	Tokens int64  `json:"tokens"`
}

// Send is a typed /send or /ask, whose target is still to be found.
type Send struct {
	Target, Text string
	Ask          bool
	By           Actor
}

// EntryKind is the kind of decision that a journal entry records.
type EntryKind string

// The kinds of journal entry.
const (
	EntryStarted    EntryKind = "started"
	EntryObjective  EntryKind = "objective"
	EntryCommand    EntryKind = "command"
	EntryRefused    EntryKind = "refused"
	EntryArmed      EntryKind = "armed"
	EntryHeld       EntryKind = "held"
	EntryOutage     EntryKind = "outage"
	EntryLimit      EntryKind = "limit"
	EntryCompaction EntryKind = "compaction"
	EntryAsked      EntryKind = "asked"
	EntryHandover   EntryKind = "handover"
	EntryQuestion   EntryKind = "question"
	EntryDenied     EntryKind = "denied"
	EntryMessage    EntryKind = "message"
	EntryAlert      EntryKind = "alert"
	EntrySession    EntryKind = "session"
	EntryContext    EntryKind = "context"
	EntryFault      EntryKind = "fault"
	EntryEnded      EntryKind = "ended"
)

// Entry is one line of a session's journal. The figures are those after the decision, and are absent
// while the session has no goal.
type Entry struct {
	At      time.Time `json:"at"`
	Kind    EntryKind `json:"kind"`
	Text    string    `json:"text"`
	State   State     `json:"state,omitempty"`
	Context *int64    `json:"context,omitempty"`
	Trigger *int64    `json:"trigger,omitempty"`
	// Spent counts from the goal's start.
	Spent Spent `json:"spent,omitzero"`
}
