// Package record is what a transcript's records mean, and the picture that they add up to.
package record

import (
	"time"

	"github.com/hookmgr/hookmgr/policy/digest"
)

// Lag is how long the client may take to show what a hook has just decided.
const Lag = 3 * time.Second

// Reader reports the records of a transcript after from. With no cursor it reports those near the end.
type Reader func(path string, from *Cursor, each func(Record)) Scan

// Cursor is a position in one transcript file.
type Cursor struct {
	Device uint64 `json:"dev,omitempty"`
	Inode  uint64 `json:"ino,omitempty"`
	Offset int64  `json:"offset"`
	// Seal is the digest of the bytes before Offset, which shows a file that was rewritten in place.
	Seal digest.Digest `json:"seal,omitempty"`
	// Leaf is the digest of the last record's id. A prompt that hangs from another record is a rewind.
	Leaf digest.Digest `json:"leaf,omitempty"`
}

// Scan is the result of reading a transcript.
type Scan struct {
	Cursor   Cursor
	Modified *time.Time
	// Fault says why the cursor no longer holds, or the file cannot be read. Nothing was reported.
	Fault string
}

// Kind is what a transcript record means to hookmgr.
type Kind string

// The kinds of record.
const (
	Answer       Kind = "answer"
	Result       Kind = "result"
	Prompt       Kind = "prompt"
	Context      Kind = "context"
	Interrupt    Kind = "interrupt"
	Error        Kind = "error"
	Compaction   Kind = "compaction"
	Moved        Kind = "moved"
	Queued       Kind = "queued"
	Unqueued     Kind = "unqueued"
	QueueEmptied Kind = "queue-emptied"
)

// Record is one transcript record.
type Record struct {
	Kind Kind
	// Sidechain marks a subagent's record.
	Sidechain bool
	At        *time.Time
	// Message is equal for the records of one API message.
	Message digest.Digest
	// Context is the context in use: at an answer, or before a compaction.
	Context *int64
	// Tokens is all that an answer's API message used.
	Tokens int64
	// Final marks an answer that ends its cycle.
	Final bool
	// Text is a final answer, a queued prompt, or the session that a conversation moved to.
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
	ID   digest.Digest `json:"id"`
	Name string        `json:"name,omitempty"`
}
