package policy

import "time"

// Facts answers the policy's questions about the world. Nothing here changes anything, and a question
// is asked only when its answer matters, which keeps the usual pass short.
type Facts interface {
	// Transcript reports the records after from. With no cursor it reports those near the end.
	Transcript(path string, from *Cursor, each func(Record)) Scan

	// Identify returns the process that has this pid now.
	Identify(pid int) Process
	Alive(Process) bool
	// Nested reports whether the calling hook's client was started by another client.
	Nested(Process) bool
	// WiringOf is how a known client's hooks are wired, or nil for any other process.
	WiringOf(Process) *Wiring
	// Activity is the client's own account of a session, where it gives one.
	Activity(*Session) Activity
	// Arguments is the command line of a process that still runs.
	Arguments(Process) []string
	Settings(*Session) Settings
	// Recipe is what it takes to start the session's client again from cron.
	Recipe(*Session) (Recipe, error)
	// OthersLive reports whether any other session is running.
	OthersLive(*Session) bool

	Config() (Config, error)
	LastTick() *time.Time
	// Compactions lists the sizes at which the project's latest automatic compactions came.
	Compactions(root string, window int64) []int64
	Places() Places
	// Command is what runs hookmgr from the agent's shell.
	Command() string
	// Checkout is the top of the repository that holds dir, or "".
	Checkout(dir string) string
	// Sink is where the project wants its handovers.
	Sink(root string) (Sink, error)
	// Real resolves the links in a path that need not exist.
	Real(path string) string
	ReadText(path string, limit int) (string, error)
	// FileDigest is the digest of a file's content, or 0 if there is none.
	FileDigest(path string) Digest
	Writable(path string) error

	Zone(name string) *time.Location
	// Settled reports whether a message already has its final receipt.
	Settled(id string) bool
	// NewID returns eight random hexadecimal digits.
	NewID() string
}

// Activity is what a client says that it is doing.
type Activity struct {
	Name   string
	Status Status
}

// Status is a client's own word for its state. It is empty when the client does not say.
type Status string

// The statuses that decisions depend on.
const (
	StatusIdle    Status = "idle"
	StatusBusy    Status = "busy"
	StatusWaiting Status = "waiting"
)

// Settings are the client's settings that bear on hookmgr.
type Settings struct {
	CompactWindow *int64
	// DefaultMode is the permission mode that a client starts in.
	DefaultMode Mode
	// Inbound is crossSessionInbound.
	Inbound string
	// HooksOff means that the settings hold no entries of hookmgr's, or disable them.
	HooksOff bool
}

// Places are the user's and hookmgr's own folders.
type Places struct {
	Home string
	// State and Program are the folders that hold hookmgr's state and its installed binary.
	State, Program string
}

// Sink is a project's own place for handovers.
type Sink struct {
	// Repo and Anchor name the forge issue to post to.
	Repo, Anchor string
	// Notes means that the project has a Notes folder.
	Notes bool
}

// Cursor is a position in one transcript file.
type Cursor struct {
	Device uint64 `json:"dev,omitempty"`
	Inode  uint64 `json:"ino,omitempty"`
	Offset int64  `json:"offset"`
	// Seal is the digest of the bytes before Offset, which shows a file that was rewritten in place.
	Seal Digest `json:"seal,omitempty"`
	// Leaf is the digest of the last record's id. A prompt that hangs from another record is a rewind.
	Leaf Digest `json:"leaf,omitempty"`
}

// Scan is the result of reading a transcript.
type Scan struct {
	Cursor   Cursor
	Modified *time.Time
	// Fault says why the cursor no longer holds, or the file cannot be read. Nothing was reported.
	Fault string
}

// RecordKind is what a transcript record means to hookmgr.
type RecordKind string

// The kinds of record.
const (
	RecordAnswer       RecordKind = "answer"
	RecordResult       RecordKind = "result"
	RecordPrompt       RecordKind = "prompt"
	RecordContext      RecordKind = "context"
	RecordInterrupt    RecordKind = "interrupt"
	RecordError        RecordKind = "error"
	RecordCompaction   RecordKind = "compaction"
	RecordMoved        RecordKind = "moved"
	RecordQueued       RecordKind = "queued"
	RecordUnqueued     RecordKind = "unqueued"
	RecordQueueEmptied RecordKind = "queue-emptied"
)

// Record is one transcript record.
type Record struct {
	Kind RecordKind
	// Sidechain marks a subagent's record.
	Sidechain bool
	At        *time.Time
	// Message is equal for the records of one API message.
	Message Digest
	// Context is the context in use: at an answer, or before a compaction.
	Context *int64
	// Tokens is all that an answer's API message used.
	Tokens int64
	// Final marks an answer that ends its cycle.
	Final bool
	// Text is a final answer, or the session that a conversation moved to.
	Text string
	// Error is the type of an error.
	Error string
	// Tools are the calls that an answer opens or a result closes.
	Tools []Tool
	// Marks are the ids of the messages that a prompt or hook context carries.
	Marks []string
	// Typed marks a prompt that the client did not make up, and Rewound one that leaves the last record behind.
	Typed, Rewound bool
	// Automatic marks a compaction that the client began.
	Automatic bool
	// Reset is when a usage limit ends.
	Reset *time.Time
}

// Tool is a tool call in the transcript.
type Tool struct {
	ID   Digest `json:"id"`
	Name string `json:"name,omitempty"`
}
