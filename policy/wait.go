package policy

import (
	"slices"
	"time"
)

const (
	// approvalGrace lets an operator who is at the keyboard answer a dialog before a wait gives up on it.
	approvalGrace = 5 * time.Second
	// transcriptLag is well over the time that the client takes to write a record.
	transcriptLag = time.Second
)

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
	if slices.ContainsFunc(s.Mail.Items, func(m Message) bool { return m.ID == r.ID && m.Delivery != nil && m.Delivery.Busy }) {
		detail += ", and background work that it began is running"
	}
	if s.Seen != nil && len(s.Seen.Open) > 0 && s.Turn.Phase == Running {
		detail += " (" + s.Seen.Open[0].Name + ")"
	}
	return Progression{Receipt: r, Detail: detail}
}

func (w Wait) apply(p *pass) {
	mail := &p.s.Mail
	mail.Waiting = append(slices.DeleteFunc(mail.Waiting, func(old Wait) bool { return !p.facts.Alive(old.Process) }), w)
}

// Lagging is how much longer the transcript of an idle session may lack the end of its last turn. Until
// then a Watch could take the turn before it for the last.
func (s *Session) Lagging(now time.Time) time.Duration {
	if s.Turn.Phase != AtRest {
		return 0
	}
	return max(transcriptLag-now.Sub(s.Since).Abs(), 0)
}

// apply opens a receipt for the running turn. An idle session's receipt is for the message that is about
// to start a turn, or else for the turn that ended last.
func (Watch) apply(p *pass) {
	s := p.s
	p.catchUp(true)
	if next := p.deliverable(); s.Turn.Phase == AtRest && len(next) > 0 {
		p.out.Receipt = next[0].ID
		return
	}
	if len(s.Mail.Items) >= maxPending {
		p.out.Err = p.mailboxFull()
		return
	}
	m := Message{ID: idPrefix + p.facts.NewID(), Kind: KindTurn, Queued: p.now}
	m.Delivery = &Delivery{At: p.now, Entered: true, Accepted: new(p.now), Before: s.Turn.Background}
	p.out.Receipt, p.out.Durable = m.ID, true

	begun := false
	seen, answer := p.lookBack(func(r Record) { begun = begun || r.Kind == RecordPrompt || r.Kind == RecordAnswer })
	// What the look back has seen is no news for the receipt.
	if p.observe(); s.Seen == nil {
		s.Seen = seen
	}
	switch {
	case seen.Fault != "":
		p.settle(&m, Unverifiable, seen.Fault)
	case s.Turn.Phase == Running:
		// The running turn's own prompt may not be on disk yet, and is no second candidate.
		m.Delivery.OwnPromptDue = seen.Last != "" || !begun
		s.Mail.Items = append(s.Mail.Items, m)
	case seen.Last == endedWell:
		m.Delivery.Final = answerOf(answer)
		p.settle(&m, Completed, "no turn is running; this is the last one")
	case seen.Last != "":
		p.settle(&m, Failed, "the last turn ended in an "+string(seen.Last))
	case s.Turn.Phase == Exited && begun:
		p.settle(&m, Failed, "not completed: the session's process ended")
	default:
		p.settle(&m, Unverifiable, "no turn is running, and the transcript shows none that has ended")
	}
}
