// Package mail is a session's mailbox: messages and instructions, from their queueing to their final receipts.
package mail

import (
	"fmt"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/note"
)

// Kind is what a message is for.
type Kind string

// The kinds of message. A turn has no text: it is the receipt for a turn that someone else began.
const (
	Instruction Kind = "instruction"
	Work        Kind = "message"
	Question    Kind = "question"
	Answer      Kind = "answer"
	Turn        Kind = "turn"
	// Verdict is the operator's later word on a request.
	Verdict Kind = "verdict"
)

// Message is an item in a mailbox.
type Message struct {
	ID   string       `json:"id"`
	Kind Kind         `json:"kind"`
	From caller.Actor `json:"from"`
	// Text is dropped once the transcript has it.
	Text string `json:"text,omitempty"`
	// Summary, Files and Goal are the sender's context.
	Summary string   `json:"summary,omitempty"`
	Files   []string `json:"files,omitempty"`
	Goal    string   `json:"goal,omitempty"`
	// Excerpt and Digest stand for the text in receipts.
	Excerpt string        `json:"excerpt,omitempty"`
	Digest  digest.Digest `json:"digest,omitempty"`

	Hops   int       `json:"hops,omitempty"`
	Queued time.Time `json:"queued"`
	// ReplyTo is set on a question whose answer goes back as a message.
	ReplyTo *ReplyTo `json:"reply,omitempty"`
	// Held says why the message waits for the operator, and Released that they have let it through.
	Held     *note.Note `json:"held,omitempty"`
	Released bool       `json:"released,omitempty"`

	Tries    int       `json:"tries,omitempty"`
	Delivery *Delivery `json:"delivery,omitempty"`
}

// Steers reports whether a message joins the work under way, and does not begin work of its own.
func (m *Message) Steers() bool { return m.Kind == Instruction || m.Kind == Verdict }

// ReplyTo is the time limit of a typed /ask, and the client that it was typed into.
type ReplyTo struct {
	By     time.Time      `json:"by"`
	Client caller.Process `json:"client"`
}

// Delivery is a message that has been handed to the client.
type Delivery struct {
	At time.Time `json:"at"`
	// Entered means that the client took it into a cycle. A wake is not in one until its prompt comes.
	Entered bool `json:"entered,omitempty"`
	// Overtaken means that a cycle has ended while its wake was on the way.
	Overtaken bool `json:"overtaken,omitempty"`
	// Accepted is when the transcript showed it.
	Accepted *time.Time `json:"accepted,omitempty"`
	// Answered means that the transcript has shown an answer of any kind since the hand-over.
	Answered bool `json:"answered,omitempty"`
	// Before lists the background work that is not its own.
	Before []string `json:"before,omitempty"`
	// OwnPromptDue means that the prompt of a watched turn has yet to show in the transcript.
	OwnPromptDue bool `json:"own_prompt_due,omitempty"`
	// Busy means that background work of its own was running at the last stop.
	Busy bool `json:"busy,omitempty"`
	// Final is the final answer in the transcript, and Stopped the one that the Stop hook carried.
	Final   *string `json:"final,omitempty"`
	Stopped *string `json:"stopped,omitempty"`
}

// Status is where a receipt stands.
type Status string

// The statuses. The last three are final.
const (
	Queued       Status = "queued"
	Held         Status = "held"
	Accepted     Status = "accepted"
	Completed    Status = "completed"
	Failed       Status = "failed"
	Unverifiable Status = "unverifiable"
)

// Final reports whether the status can no longer change.
func (s Status) Final() bool { return s == Completed || s == Failed || s == Unverifiable }

// Receipt says what has become of a message.
type Receipt struct {
	ID       string        `json:"id"`
	Kind     Kind          `json:"kind"`
	Session  string        `json:"session_id"`
	Status   Status        `json:"status"`
	Why      note.Note     `json:"why,omitzero"`
	Excerpt  string        `json:"excerpt,omitempty"`
	Digest   digest.Digest `json:"digest,omitempty"`
	Answer   string        `json:"answer,omitempty"`
	Queued   time.Time     `json:"queued"`
	Accepted *time.Time    `json:"accepted,omitempty"`
	Settled  *time.Time    `json:"settled,omitempty"`
}

// Receipt is where a message stands while it is in the mailbox.
func (m *Message) Receipt() Receipt {
	r := Receipt{ID: m.ID, Kind: m.Kind, Status: Queued, Excerpt: m.Excerpt, Digest: m.Digest, Queued: m.Queued}
	if m.Held != nil {
		r.Status, r.Why = Held, *m.Held
	} else if m.Delivery != nil && m.Delivery.Accepted != nil {
		r.Status, r.Accepted = Accepted, m.Delivery.Accepted
	}
	return r
}

// Worded is a receipt as it is shown and kept, with its reason in words.
type Worded struct {
	Receipt
	Reason string `json:"reason,omitempty"`
}

// In gives a receipt its session.
func (r Receipt) In(session string) Receipt { r.Session = session; return r }

// Reply is the outcome of a typed /ask, on its way back to the asker's mailbox.
type Reply struct {
	ID string `json:"id"`
	To string `json:"to"`
	// Client ran that session when it asked, and runs the next one after a /clear.
	Client  caller.Process `json:"client,omitzero"`
	Hops    int            `json:"hops,omitempty"`
	Receipt Receipt        `json:"receipt"`
}

// Message is the reply as the asker gets it.
func (r Reply) Message(text string, from caller.Actor) Message {
	return Message{ID: r.ID, Kind: Answer, From: from, Text: text, Summary: r.Receipt.Excerpt, Hops: r.Hops}
}

// IDPrefix begins the id of every message, and eight hexadecimal digits follow.
const IDPrefix = "m-"

// IsID reports whether text has the form of a message's id.
func IsID(text string) bool {
	digits, ok := strings.CutPrefix(text, IDPrefix)
	return ok && len(digits) == 8 && strings.Trim(digits, "0123456789abcdef") == ""
}

func replyID(question string) string { return fmt.Sprintf("%s%08x", IDPrefix, digest.Of(question)) }
