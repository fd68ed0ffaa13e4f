package policy

import "time"

// approvalGrace lets an operator who is at the keyboard answer a dialog before a wait gives up on it.
const approvalGrace = 5 * time.Second

// Result is how a wait ends.
type Result string

// The results of a wait.
const (
	ResultCompleted    Result = "completed"
	ResultFailed       Result = "failed"
	ResultTimedOut     Result = "timed out"
	ResultApproval     Result = "waiting for approval"
	ResultUnverifiable Result = "unverifiable"
)

// Progression is a receipt as someone who waits for it sees it.
type Progression struct {
	Receipt Receipt `json:"receipt"`
	// Result is empty while there is more to wait for.
	Result Result `json:"result"`
	// Detail says why, or what the session is doing.
	Detail string `json:"detail,omitempty"`
}

// ProgressOf judges a receipt for a waiter. The session is needed only for one that is not final.
func ProgressOf(r Receipt, s *Session, now time.Time) Progression {
	switch {
	case r.Verdict.Final():
		return Progression{r, Result(r.Verdict), r.Reason}
	case r.Verdict == Held:
		return Progression{r, ResultApproval, "it is held for the operator, because " + r.Reason}
	case s.Turn.Phase == Exited && (s.Turn.Exit != "clear" || now.Sub(s.Since) > acceptLimit):
		return Progression{r, ResultFailed, "not completed: " + s.whyGone() + ". The message stays queued, and goes out if the session is resumed"}
	case len(s.Dialogs) > 0 && now.Sub(s.Dialogs[0].Since) >= approvalGrace:
		return Progression{r, ResultApproval, "the session is " + s.reason()}
	}
	detail := "the session is " + string(s.State())
	if s.Seen != nil && len(s.Seen.Open) > 0 && s.Turn.Phase == Running {
		detail += " (" + s.Seen.Open[0].Name + ")"
	}
	return Progression{Receipt: r, Detail: detail}
}
