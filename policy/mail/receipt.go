package mail

import (
	"cmp"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/turn"
)

const (
	// AcceptLimit is how long the transcript may take to show a message.
	AcceptLimit = 10 * time.Second
	maxTries    = 3
	maxAnswer   = 64 << 10
)

// verdict is a change in a message's receipt. The zero value is none.
type verdict struct {
	status Status
	why    note.Note
}

// review asks for a verdict on each message, and returns the receipts that have changed. A message
// whose receipt is final leaves the box.
func (b *Box) review(now time.Time, judge func(*Message) verdict) (changed []Receipt) {
	kept := b.Items[:0]
	for _, m := range b.Items {
		v := judge(&m)
		if v.status != "" {
			changed = append(changed, b.apply(&m, v, now))
		}
		if !v.status.Final() {
			kept = append(kept, m)
		}
	}
	b.Items = kept
	return changed
}

func (b *Box) apply(m *Message, v verdict, now time.Time) Receipt {
	receipt := m.Receipt()
	if receipt.Status, receipt.Why = v.status, v.why; !v.status.Final() {
		return receipt
	}
	if receipt.Settled = &now; v.status == Completed {
		receipt.Answer = *cmp.Or(m.Delivery.Stopped, m.Delivery.Final, new(""))
	}
	if m.ReplyTo != nil {
		b.Outgoing = append(b.Outgoing, Reply{ID: replyID(m.ID), To: m.From.Session, Client: m.ReplyTo.Client, Hops: m.Hops + 1, Receipt: receipt})
	}
	return receipt
}

func (b *Box) fail(status Status, why note.Note, now time.Time, match func(*Message) bool) []Receipt {
	return b.review(now, func(m *Message) verdict {
		if match(m) {
			return verdict{status, why}
		}
		return verdict{}
	})
}

func answerOf(text string) *string {
	text = redact.Text(plain.Head(text, 2*maxAnswer))
	if len(text) > maxAnswer {
		text = plain.Head(text, maxAnswer) + "\n[cut at 64 KiB]"
	}
	return &text
}

// TakeRecord weighs a transcript record as evidence. While a goal retries, a typed prompt is its next try.
func (b *Box) TakeRecord(r record.Record, t *turn.Turn, retrying bool, now time.Time) []Receipt {
	return b.review(now, func(m *Message) verdict {
		marked := slices.Contains(r.Marks, m.ID)
		if marked && m.Delivery == nil {
			// It was taken back, and has arrived all the same.
			m.Delivery = &Delivery{At: now, Before: t.Background}
		}
		switch d := m.Delivery; {
		case d == nil:
		case marked && d.Accepted == nil:
			d.Accepted, d.Entered, m.Text = &now, true, ""
			return verdict{status: Accepted}
		case r.Kind == record.Answer:
			// A transcript whose answers have no ids is in a form that may not show messages either.
			if d.Answered, d.Final = d.Answered || r.Message != 0, nil; r.Final && d.Accepted != nil {
				d.Final = answerOf(r.Text)
			}
		case d.Accepted == nil || d.Stopped != nil || r.Kind != record.Prompt:
		case d.OwnPromptDue && !d.Answered:
			d.OwnPromptDue = false
		case r.Rewound:
			return verdict{Unverifiable, note.Rewound.With()}
		case marked || r.Typed && !d.Busy && !retrying:
			return verdict{Unverifiable, note.AnotherTurn.With()}
		}
		return verdict{}
	})
}

// CycleStopped notes the stop for the messages that this cycle took. Their receipts wait for the transcript.
// It also reports whether one of those is a reply that nobody polls for.
func (b *Box) CycleStopped(final string, t *turn.Turn, now time.Time) (changed []Receipt, lookAgain bool) {
	changed = b.review(now, func(m *Message) verdict {
		d := m.Delivery
		if d != nil && !d.Entered && !d.Overtaken {
			d.Overtaken, d.At = true, now
		}
		if d == nil || !d.Entered || d.Stopped != nil {
			return verdict{}
		}
		wasBusy := d.Busy
		if d.Busy = d.ownsWork(t); d.Busy {
			return verdict{}
		} else if wasBusy && (t.Cause == turn.ByOperator || t.Cause == turn.ByMail) {
			return verdict{Unverifiable, note.WorkEndedLater.With()}
		}
		lookAgain = lookAgain || m.ReplyTo != nil && d.Accepted == nil
		if d.Stopped = answerOf(final); d.Accepted == nil && !d.Answered {
			// The transcript gets its time from the stop, since this cycle's only answer may be on its way.
			d.At = now
		}
		return verdict{}
	})
	return changed, lookAgain
}

// ownsWork reports whether background work that began after the hand-over ran at the last stop.
func (d *Delivery) ownsWork(t *turn.Turn) bool {
	return slices.ContainsFunc(t.Background, func(id string) bool { return !slices.Contains(d.Before, id) })
}

// Settle gives each message the receipt that the evidence allows, and queues again what was not accepted.
func (b *Box) Settle(t *turn.Turn, seen record.Seen, goalRetries bool, door Door, now time.Time) (changed []Receipt) {
	if t.Phase == turn.Exited {
		changed = b.Abandon(note.ProcessEnded.With(), now)
	}
	idle := t.Phase == turn.AtRest
	return append(changed, b.review(now, func(m *Message) verdict {
		switch d := m.Delivery; {
		case d != nil && d.Accepted != nil && d.Stopped != nil:
			return verdict{status: Completed}
		case m.ReplyTo != nil && now.After(m.ReplyTo.By):
			return verdict{Failed, note.NoAnswerInTime.With()}
		case d == nil:
			m.Held = door.Holds(m)
		case d.Entered && seen.Fault != "":
			return verdict{Unverifiable, note.Verbatim.With(seen.Fault)}
		case d.Final != nil && idle && !d.ownsWork(t):
			// Its stop came before the transcript showed which cycle had taken it.
			return verdict{status: Completed}
		case d.Accepted != nil && idle && !goalRetries && seen.Last == record.EndedInError:
			return verdict{Failed, note.NoRetry.With()}
		case d.Accepted == nil && (d.Stopped != nil || idle) && clock.Passed(AcceptLimit, d.At, now):
			return m.notAccepted()
		}
		return verdict{}
	})...)
}

// notAccepted deals with a message that was handed over and is not in the transcript.
func (m *Message) notAccepted() verdict {
	switch d := m.Delivery; {
	case d.Stopped != nil && !d.Answered:
		return verdict{Unverifiable, note.NotInTranscript.With()}
	case m.Tries >= maxTries:
		return verdict{Unverifiable, note.NeverAccepted.With().Of(int64(m.Tries))}
	}
	m.Delivery = nil
	return verdict{status: Queued}
}

// Abandon closes the receipts of a conversation that goes no further. What it never accepted is kept.
func (b *Box) Abandon(why note.Note, now time.Time) []Receipt {
	return append(b.CycleEndedUnseen(note.NotCompleted.Because(why), now), b.review(now, func(m *Message) verdict {
		if m.Delivery != nil {
			return m.notAccepted()
		}
		return verdict{}
	})...)
}

// CycleEndedUnseen judges by the transcript the accepted messages whose cycle ended with no Stop hook.
func (b *Box) CycleEndedUnseen(failure note.Note, now time.Time) []Receipt {
	return b.review(now, func(m *Message) verdict {
		switch d := m.Delivery; {
		case d == nil || d.Accepted == nil:
			return verdict{}
		case d.Stopped != nil || d.Final != nil && !d.Busy:
			return verdict{status: Completed}
		}
		return verdict{Failed, failure}
	})
}

// CycleCutShort fails the messages that the cycle had taken.
func (b *Box) CycleCutShort(why note.Note, now time.Time) []Receipt {
	return b.fail(Failed, why, now, func(m *Message) bool {
		d := m.Delivery
		return d != nil && d.Entered && d.Stopped == nil && (d.Accepted != nil || !clock.Passed(record.Lag, d.At, now))
	})
}

// EvidenceLost makes unverifiable the receipts that depend on a transcript which can no longer be trusted.
func (b *Box) EvidenceLost(why note.Note, now time.Time) []Receipt {
	return b.fail(Unverifiable, why, now, func(m *Message) bool {
		return m.Delivery != nil && (m.Delivery.Accepted == nil || m.Delivery.Stopped == nil)
	})
}

// LastTurn is the end of a transcript, for someone who waits for a turn.
type LastTurn struct {
	Seen record.Seen
	// Begun means that it shows a turn, and Answer is its last final answer.
	Begun  bool
	Answer string
}

// Take notes one of its records.
func (l *LastTurn) Take(r record.Record) {
	if l.Begun = l.Begun || r.Kind == record.Prompt || r.Kind == record.Answer; r.Kind == record.Answer {
		l.Answer = r.Text
	}
}

// Watch opens a receipt for the running turn, or else gives the final one of the turn that ended last.
func (b *Box) Watch(newID string, t *turn.Turn, last LastTurn, now time.Time) (Receipt, error) {
	if len(b.Items) >= maxPending {
		return Receipt{}, note.MailboxFull.With().Of(maxPending)
	}
	m := Message{ID: IDPrefix + newID, Kind: Turn, Queued: now, Delivery: &Delivery{At: now, Entered: true, Accepted: &now, Before: t.Background}}
	v := verdict{Unverifiable, note.NoTurn.With()}
	switch seen := last.Seen; {
	case seen.Fault != "":
		v.why = note.Verbatim.With(seen.Fault)
	case t.Phase == turn.Running:
		// The running turn's own prompt may not be on disk yet, and is no second candidate.
		m.Delivery.OwnPromptDue = seen.Last != "" || !last.Begun
		b.Items = append(b.Items, m)
		return m.Receipt(), nil
	case seen.Last == record.EndedWell:
		m.Delivery.Final, v = answerOf(last.Answer), verdict{Completed, note.LastTurn.With()}
	case seen.Last != "":
		v = verdict{Failed, note.LastTurnFailed.With(string(seen.Last))}
	case t.Phase == turn.Exited && last.Begun:
		v = verdict{Failed, note.NotCompleted.Because(note.ProcessEnded.With())}
	}
	return b.apply(&m, v, now), nil
}
