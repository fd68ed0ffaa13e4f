package bench

import (
	"fmt"
	"os"
	"testing"
)

func BenchmarkSessions(b *testing.B) {
	for _, crowd := range []struct {
		size          int
		tick, listing float64
	}{{size: 1}, {size: 10, tick: 2}, {size: 100, listing: 10}, {size: 1000, tick: 30}} {
		alone(b, fmt.Sprint(crowd.size), func(m *machine) {
			last := m.crowd(crowd.size)
			m.row("tick", func(m *machine) { m.quietTick(target{ratio: crowd.tick}, last) })
			listing := target{ratio: crowd.listing}
			m.row("status", func(m *machine) { m.repeat(listing, m.command("working", "status")) })
			m.row("sessions", func(m *machine) { m.repeat(listing, m.command("project-0", "sessions")) })
			m.row("send", func(m *machine) {
				m.measure(listing, func() call {
					c := m.command("Queued", "send", last.ID[:8], "The API now returns cursors. Update the client.")
					c.after = last.takeMail
					return c
				})
			})
			for _, e := range cycleEvents() {
				m.row(e.name, func(m *machine) { session{last.Session, m}.measure(e) })
			}
		})
	}
}

// quietTick measures a tick with nothing due, and proves that on one of the sessions.
func (m *machine) quietTick(t target, s session) {
	written := func() int64 {
		info, err := os.Stat(s.StatePath())
		check(m.b, err)
		return info.ModTime().UnixNano()
	}
	c, before := m.command("", "tick"), written()
	c.after = func() {
		if written() != before {
			m.b.Fatal("the tick found something to do")
		}
	}
	m.repeat(t, c)
}

// takeMail plays the cycle that takes the pending message, so that the mailbox is empty again.
func (s session) takeMail() {
	s.Work()
	answer := s.Hook("Stop", payload(s.m.b, "Stop")).Must()
	s.Accept(answer)
	s.send(s.stop())
	if left := s.State().Mail.Items; len(left) > 0 {
		s.m.b.Fatalf("still in the mailbox: %+v", left)
	}
}
