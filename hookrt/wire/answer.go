package wire

import (
	"encoding/json"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// tellLimit stays under the client's cap on a hook's strings.
const tellLimit = 9500

// Answer is the policy's answer to the client, with its words for the operator.
type Answer struct {
	policy.Answer
	// Tell is shown in the session, and Notify is for the terminal's own notification.
	Tell, Notify string
}

// Reply is what a hook process gives back.
type Reply struct {
	Stdout, Stderr []byte
	// Wake is exit status 2, by which a wake entry starts a turn with Stderr as its message.
	Wake bool
}

type output struct {
	Continue   *bool     `json:"continue,omitempty"`
	StopReason string    `json:"stopReason,omitempty"`
	Message    string    `json:"systemMessage,omitempty"`
	Terminal   string    `json:"terminalSequence,omitempty"`
	Decision   string    `json:"decision,omitempty"`
	Reason     string    `json:"reason,omitempty"`
	Suppress   bool      `json:"suppressOriginalPrompt,omitempty"`
	Specific   *specific `json:"hookSpecificOutput,omitempty"`
}

type specific struct {
	Event            policy.HookName `json:"hookEventName"`
	Context          string          `json:"additionalContext,omitempty"`
	Watch            []string        `json:"watchPaths,omitempty"`
	Suppress         bool            `json:"suppressOriginalPrompt,omitempty"`
	Permission       string          `json:"permissionDecision,omitempty"`
	PermissionReason string          `json:"permissionDecisionReason,omitempty"`
	Decision         *decision       `json:"decision,omitempty"`
	Action           string          `json:"action,omitempty"`
}

type decision struct {
	Behavior string `json:"behavior"`
	Message  string `json:"message,omitempty"`
}

// Encode puts an answer in the form that the hook's event takes. Bell is the doorbell's path, and
// sequence the terminal's notification.
func Encode(h policy.Hook, a Answer, bell, sequence string) Reply {
	if h.Wake {
		return Reply{Stderr: []byte(a.Say), Wake: a.Say != ""}
	}
	if a == (Answer{}) {
		return Reply{}
	}
	out := output{Message: plain.Head(a.Tell, tellLimit), Terminal: sequence}
	detail := specific{Event: h.Name, Context: a.Say, Suppress: a.Block}
	if a.Block {
		out.Decision, out.Reason, out.Message, out.Suppress = "block", out.Message, "", true
	}
	if a.Halt {
		out.Continue, out.StopReason, out.Message = new(false), out.Message, ""
	}
	if a.Watch {
		detail.Watch = []string{bell}
	}
	switch {
	case a.Ask:
		detail.Permission, detail.PermissionReason, out.Message = "ask", out.Message, ""
	case a.Allow && h.Name == policy.PreToolUse:
		detail.Permission = "allow"
	case a.Allow:
		detail.Decision = &decision{Behavior: "allow"}
	case a.Deny == "":
	case h.Name == policy.PermissionRequest:
		detail.Decision = &decision{Behavior: "deny", Message: a.Deny}
	case h.Name == policy.Elicitation:
		detail.Action = "decline"
	default:
		detail.Permission, detail.PermissionReason = "deny", a.Deny
	}
	if a.Say != "" || a.Block || a.Watch || a.Ask || a.Allow || a.Deny != "" {
		out.Specific = &detail
	}
	line, _ := json.Marshal(out)
	return Reply{Stdout: append(line, '\n')}
}
