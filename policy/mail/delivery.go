package mail

import (
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/turn"
)

const (
	// questionPatience is how long the next question waits for the background work of the last, which may
	// be a server that never ends.
	questionPatience = 5 * time.Minute
	// cycleBytes is how much mail goes into one cycle: half of the client's cap on a hook's text.
	cycleBytes = 4750
)

// Regime is how the session's goal bears on what may go out.
type Regime int

// The regimes.
const (
	NoGoal Regime = iota
	GoalActive
	// GoalStopped is a pause, an end time or a budget, which is not lifted by way of an agent's message.
	GoalStopped
)

// MayGo reports whether a message may be handed over.
func (m *Message) MayGo(regime Regime) bool {
	switch {
	case m.Delivery != nil || m.Held != nil:
		return false
	case m.Kind == Instruction:
		return regime == GoalActive
	}
	return regime != GoalStopped || m.ForOperator()
}

// ForOperator reports whether the operator sent a message, or asked for it.
func (m *Message) ForOperator() bool { return m.From.Operator || m.Kind == Answer }

// Next lists what may go into the next cycle: one question, or else all up to the next question that fits.
func (b *Box) Next(regime Regime, now time.Time) (next []*Message) {
	asking := slices.ContainsFunc(b.Items, func(m Message) bool {
		d := m.Delivery
		return m.Kind == Question && d != nil && d.Stopped == nil && (!d.Busy || !clock.Passed(questionPatience, d.At, now))
	})
	size := 0
	for _, m := range b.Where(func(m *Message) bool { return m.MayGo(regime) && (m.Kind != Question || !asking) }) {
		if size += len(m.Text) + 400; len(next) > 0 && (m.Kind == Question || size > cycleBytes) {
			break
		}
		if next = append(next, m); m.Kind == Question {
			break
		}
	}
	return next
}

// Instructions lists what may be said in the middle of a cycle.
func (b *Box) Instructions() []*Message {
	return b.Where(func(m *Message) bool { return m.Steers() && m.MayGo(GoalActive) })
}

// Deliver gives messages to the client, and reports whether they begin new work, which is no part of an
// earlier chain. An instruction joins the work under way.
func (b *Box) Deliver(messages []*Message, stage turn.Stage, background []string, now time.Time) (newWork bool) {
	if newWork = slices.ContainsFunc(messages, func(m *Message) bool { return !m.Steers() }); newWork {
		b.NewChain()
	}
	for _, m := range messages {
		m.Tries, m.Delivery = m.Tries+1, &Delivery{At: now, Entered: stage != turn.Woken, Before: background}
		b.Hops = max(b.Hops, m.Hops)
	}
	return newWork
}

// WakeWaiting reports whether a wake with messages has yet to arrive.
func (b *Box) WakeWaiting() bool {
	return slices.ContainsFunc(b.Items, func(m Message) bool { return m.Delivery != nil && !m.Delivery.Entered })
}

// Overtaken reports whether a wake was so long on its way that one of its messages has been dropped, queued
// again or delivered another way. Or it has come to need holding: the operator can change the permission
// mode of an idle session, and no hook says so before the next prompt.
func (b *Box) Overtaken(ids []string, door Door) bool {
	return slices.ContainsFunc(ids, func(id string) bool {
		m := b.Find(id)
		return m == nil || m.Delivery == nil || m.Delivery.Accepted != nil || door.Holds(m) != nil
	})
}

// OperatorsInWake returns those of the ids that are the operator's messages, on their way by a wake.
func (b *Box) OperatorsInWake(ids []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		m := b.Find(id)
		return m == nil || !m.From.Operator || m.Delivery == nil || m.Delivery.Entered
	})
}

// WakeArrived notes that the messages of a wake have entered a cycle, or if it is dropped queues them again.
func (b *Box) WakeArrived(ids []string, dropped bool) {
	for _, m := range b.Where(func(m *Message) bool { return slices.Contains(ids, m.ID) && m.Delivery != nil && !m.Delivery.Entered }) {
		if m.Delivery.Entered = true; dropped {
			m.Delivery, m.Tries = nil, m.Tries-1
		}
	}
}
