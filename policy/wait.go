package policy

import (
	"time"

	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/turn"
)

const (
	// approvalGrace lets an operator who is at the keyboard answer a dialog before a wait gives up on it.
	approvalGrace = 5 * time.Second
	// transcriptLag is well over the time that the client takes to write a record.
	transcriptLag = time.Second
)

// Result is how a wait ends. It is empty while there is more to wait for.
type Result string

// The results of a wait, besides a receipt's final statuses.
const (
	ResultCompleted           = Result(mail.Completed)
	ResultFailed              = Result(mail.Failed)
	ResultUnverifiable        = Result(mail.Unverifiable)
	ResultTimedOut     Result = "timed out"
	ResultApproval     Result = "waiting for approval"
)

// ResultOf judges a message that is still in the mailbox for someone who waits for it.
func (s *Session) ResultOf(m *mail.Message, now time.Time) (Result, note.Note) {
	switch t := &s.Turn; {
	case m.Held != nil:
		return ResultApproval, note.HeldForOperator.Because(*m.Held)
	case !s.Running() && (t.Exit != turn.Cleared || now.Sub(s.Since) > mail.AcceptLimit):
		return ResultFailed, note.StaysQueued.Because(s.WhyGone())
	case len(t.Dialogs) > 0 && now.Sub(t.Dialogs[0].Since) >= approvalGrace:
		return ResultApproval, note.SessionIs.Because(s.Reason())
	case m.Delivery != nil && m.Delivery.Busy:
		return "", note.OwnWorkRuns.With(string(s.State()))
	case t.Phase == turn.Running:
		return "", note.SessionIs.With(string(s.State()), s.Seen.OpenTool())
	}
	return "", note.SessionIs.With(string(s.State()))
}

func (w Wait) apply(p *pass) { p.s.Mail.Await(mail.Wait(w), p.facts.Alive) }

// Lagging is how much longer the transcript of an idle session may lack the end of its last turn. Until
// then a Watch could take the turn before it for the last.
func (s *Session) Lagging(now time.Time) time.Duration {
	if s.Turn.Phase != turn.AtRest {
		return 0
	}
	return max(transcriptLag-now.Sub(s.Since).Abs(), 0)
}

// apply opens a receipt for the running turn. An idle session's receipt is for the message that is about
// to start a turn, or else for the turn that ended last.
func (Watch) apply(p *pass) {
	s := p.s
	p.catchUp(true)
	if next := p.nextMail(); s.Turn.Phase == turn.AtRest && len(next) > 0 {
		p.out.Receipt = next[0].ID
		return
	}
	var last mail.LastTurn
	last.Seen = record.LookBack(p.facts.Transcript, s.Transcript, last.Take)
	// What the look back has seen is no news for the receipt.
	if p.readTranscript(); !s.Seen.Anchored {
		s.Seen = last.Seen
	}
	receipt, err := s.Mail.Watch(p.facts.NewID(), &s.Turn, last, p.now)
	if p.out.Receipt, p.out.Err = receipt.ID, err; err == nil {
		p.record([]mail.Receipt{receipt})
		p.save(Durable, true)
	}
}
