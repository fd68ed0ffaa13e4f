// Package approval is what a session's agent has asked of the operator: permission for a call, or an answer.
// An approval is for one use of exactly one call.
package approval

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/redact"
)

const (
	// Life is how long an approval waits to be used.
	Life = time.Hour
	// Kept is how long a parked request waits, and how long a settled one stays in the list.
	Kept = 7 * 24 * time.Hour
	// QuestionTool is the tool by which the agent asks a question.
	QuestionTool = "AskUserQuestion"
	// IDPrefix begins the id of every request, and eight hexadecimal digits follow.
	IDPrefix = "a-"

	maxRules = 20
)

// IsID reports whether text has the form of a request's id.
func IsID(text string) bool {
	digits, ok := strings.CutPrefix(text, IDPrefix)
	return ok && len(digits) == 8 && strings.Trim(digits, "0123456789abcdef") == ""
}

// State is where a request stands.
type State string

// The states of a request. All but the first three are settled.
const (
	// Open holds the agent up.
	Open State = "open"
	// Parked was declined for now, and can still be answered.
	Parked State = "parked"
	// Approved has yet to be used.
	Approved State = "approved"
	Used     State = "used"
	Denied   State = "denied"
	Answered State = "answered"
	// Declined was refused by `permissions deny`, or for want of room.
	Declined State = "declined"
	// Closed was left to the client's own dialog or rules.
	Closed  State = "closed"
	Expired State = "expired"
)

// Settled reports whether nothing more can come of a request.
func (s State) Settled() bool { return s != Open && s != Parked && s != Approved }

// Call is a tool call, with all that decides what it does.
type Call struct {
	Tool string `json:"tool"`
	// Input is the tool's arguments as JSON. It may hold secrets, and is dropped once the request is settled.
	Input string `json:"input,omitempty"`
	Cwd   string `json:"cwd,omitempty"`
}

// Same reports whether two calls do exactly the same.
func (c Call) Same(other Call) bool {
	return c.Tool == other.Tool && c.Cwd == other.Cwd && (c.Input == other.Input || c.arguments() == other.arguments())
}

// arguments is the input with its keys in order. A shell command's description has no effect, and the model rewords it freely.
func (c Call) arguments() string {
	var fields map[string]any
	decoder := json.NewDecoder(strings.NewReader(c.Input))
	if decoder.UseNumber(); decoder.Decode(&fields) != nil {
		return c.Input
	}
	if c.Tool == "Bash" {
		delete(fields, "description")
	}
	ordered, err := json.Marshal(fields)
	if err != nil {
		return c.Input
	}
	return string(ordered)
}

// Request is a call that needs the operator.
type Request struct {
	ID string `json:"id"`
	Call
	// Summary is one line with no secrets in it.
	Summary string `json:"summary"`
	// Rules are the allow rules that the client suggested.
	Rules []string `json:"rules,omitempty"`
	// Agent is the subagent that asked, or empty for the main one.
	Agent string    `json:"agent,omitempty"`
	Asked time.Time `json:"asked"`

	State State     `json:"state"`
	Since time.Time `json:"since"`
	// Wait is set while a hook holds the call.
	Wait *Wait `json:"wait,omitempty"`
	// Message is the one that tells the agent of a later approval.
	Message string `json:"message,omitempty"`
}

// Wait is a hook that holds a call until the operator answers.
type Wait struct {
	Hook   caller.Process `json:"hook"`
	Client caller.Process `json:"client"`
	Length time.Duration  `json:"length"`
	// Shown means that the client has been seen to show the dialog.
	Shown bool `json:"shown,omitempty"`
	// Reason is the operator's for a denial, until the hook has passed it on.
	Reason string `json:"reason,omitempty"`
}

// New describes a call. Subject is what it is about. A rule with a secret in it is not worth passing on.
func New(newID string, call Call, subject, agent string, rules []string, now time.Time) Request {
	r := Request{ID: IDPrefix + newID, Call: call, Agent: agent, Asked: now}
	if r.Summary = redact.Line(call.Tool+": "+subject, 185); r.IsQuestion() {
		r.Summary = redact.Line(subject, 185)
	} else if subject == "" {
		r.Summary = redact.Line(call.Tool+": "+call.Input, 185)
	}
	for _, rule := range rules {
		if len(r.Rules) < maxRules && redact.Line(rule, 300) == rule {
			r.Rules = append(r.Rules, rule)
		}
	}
	return r
}

// IsQuestion reports whether the request takes an answer rather than an approval.
func (r *Request) IsQuestion() bool { return r.Tool == QuestionTool }

// NeedsOperator reports whether the request waits for their word.
func (r *Request) NeedsOperator() bool { return r.State == Open || r.State == Parked }

// Held reports whether a hook holds the call.
func (r *Request) Held() bool { return r.Wait != nil }

// Become moves the request on.
func (r *Request) Become(state State, now time.Time) {
	if r.State, r.Since = state, now; state.Settled() {
		r.Input = ""
	}
}

// Deadline is when the request leaves its state by itself, or nil if it is settled.
func (r *Request) Deadline() *time.Time {
	if r.State.Settled() {
		return nil
	}
	return new(r.Since.Add(r.term()))
}

// Overdue reports whether the request has had all the time that its state allows. A clock that is set back ends
// a wait or an approval, which is safe, and loses no request.
func (r *Request) Overdue(now time.Time) bool {
	if r.State == Open || r.State == Approved {
		return clock.Passed(r.term(), r.Since, now)
	}
	return now.Sub(r.Since) >= Kept
}

func (r *Request) term() time.Duration {
	switch {
	case r.State == Open && r.Wait != nil:
		return r.Wait.Length
	case r.State == Approved:
		return Life
	}
	return Kept
}
