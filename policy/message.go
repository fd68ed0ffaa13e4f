package policy

import (
	"strings"
	"time"
)

// Mailbox holds a session's messages until they have their final receipts.
type Mailbox struct {
	Items []Message `json:"items,omitempty"`
	// Outgoing holds answers to /ask that have not reached their asker's mailbox yet.
	Outgoing []Letter `json:"outgoing,omitempty"`
	// Hops is the longest chain of messages behind the present work.
	Hops   int     `json:"hops,omitempty"`
	Inflow *Inflow `json:"inflow,omitempty"`
	// Waiting lists the agent's waits for other sessions.
	Waiting []Wait `json:"waiting,omitempty"`
	// Introduced means that the agent has been told about send and ask.
	Introduced bool `json:"introduced,omitempty"`
}

// Letter is a message with its address.
type Letter struct {
	To string `json:"to"`
	// Client ran that session when it asked, and runs its heir after a /clear.
	Client  Process `json:"client,omitzero"`
	Message Message `json:"message"`
}

// Inflow counts the messages from agents since some time.
type Inflow struct {
	Since time.Time `json:"since"`
	Count int       `json:"count"`
}

// Wait is a wait for another session, which lasts as long as the process that waits. As an event, it
// is recorded in the session whose agent waits.
type Wait struct {
	Session string  `json:"session"`
	Process Process `json:"process"`
}

// Kind is what a message is for.
type Kind string

// The kinds of message. A turn has no text: it is the receipt for a turn that someone else began.
const (
	KindInstruction Kind = "instruction"
	KindWork        Kind = "message"
	KindQuestion    Kind = "question"
	KindAnswer      Kind = "answer"
	KindTurn        Kind = "turn"
)

// Message is an item in a mailbox.
type Message struct {
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	From Actor  `json:"from"`
	// Text is dropped once the transcript has it.
	Text string `json:"text,omitempty"`
	// Summary, Files and Goal are the sender's context.
	Summary string   `json:"summary,omitempty"`
	Files   []string `json:"files,omitempty"`
	Goal    string   `json:"goal,omitempty"`
	// Excerpt and Digest stand for the text in receipts.
	Excerpt string `json:"excerpt,omitempty"`
	Digest  Digest `json:"digest,omitempty"`

	Hops   int       `json:"hops,omitempty"`
	Queued time.Time `json:"queued"`
	// Reply is set on a question whose answer goes back as a message.
	Reply *Reply `json:"reply,omitempty"`
	// Held says why the message waits for the operator, and Released that they have let it through.
	Held     string `json:"held,omitempty"`
	Released bool   `json:"released,omitempty"`

	Tries    int       `json:"tries,omitempty"`
	Delivery *Delivery `json:"delivery,omitempty"`
}

// Reply is the time limit of a typed /ask, and the client that it was typed into.
type Reply struct {
	By     time.Time `json:"by"`
	Client Process   `json:"client"`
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

// Verdict is where a receipt stands.
type Verdict string

// The verdicts. The last three are final.
const (
	Queued       Verdict = "queued"
	Held         Verdict = "held"
	Accepted     Verdict = "accepted"
	Completed    Verdict = "completed"
	Failed       Verdict = "failed"
	Unverifiable Verdict = "unverifiable"
)

// Final reports whether the verdict can no longer change.
func (v Verdict) Final() bool { return v == Completed || v == Failed || v == Unverifiable }

// Receipt says what has become of a message.
type Receipt struct {
	ID       string     `json:"id"`
	Kind     Kind       `json:"kind"`
	Session  string     `json:"session_id"`
	Verdict  Verdict    `json:"status"`
	Reason   string     `json:"reason,omitempty"`
	Excerpt  string     `json:"excerpt,omitempty"`
	Digest   Digest     `json:"digest,omitempty"`
	Answer   string     `json:"answer,omitempty"`
	Queued   time.Time  `json:"queued"`
	Accepted *time.Time `json:"accepted,omitempty"`
	Settled  *time.Time `json:"settled,omitempty"`
}

const (
	idPrefix = "m-"
	idLength = len(idPrefix) + 8
	// MarkPrefix begins the label by which a message is found in the transcript.
	MarkPrefix = "[hookmgr " + idPrefix
)

// IsReceiptID reports whether text has the form of a message's id.
func IsReceiptID(text string) bool {
	digits, ok := strings.CutPrefix(text, idPrefix)
	return ok && len(text) == idLength && strings.Trim(digits, "0123456789abcdef") == ""
}

func mark(id string) string { return "[hookmgr " + id + "]" }

// Marks returns the ids of the messages that a text carries.
func Marks(text string) []string {
	var ids []string
	for {
		i := strings.Index(text, MarkPrefix)
		if i < 0 {
			return ids
		}
		text = text[i+len(MarkPrefix)-len(idPrefix):]
		if len(text) > idLength && text[idLength] == ']' && IsReceiptID(text[:idLength]) {
			ids = append(ids, text[:idLength])
		}
	}
}
