package bench

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/settings"
	"github.com/hookmgr/hookmgr/statefile"
)

// BenchmarkJournal reads a month of journal, at two sizes.
func BenchmarkJournal(b *testing.B) {
	for _, size := range []struct {
		entries int
		report  target
	}{{entries: 10_000}, {100_000, target{ratio: 300}}} {
		alone(b, fmt.Sprint(size.entries), func(m *machine) {
			last := m.month(size.entries)
			m.row("report", func(m *machine) { m.repeat(size.report, m.command(fmt.Sprint(size.entries-1, " cycles"), "report")) })
			m.row("report-html", func(m *machine) { m.repeat(target{}, m.command(objective, "report", "--html")) })
			m.row("log", func(m *machine) { m.repeat(target{}, m.command(last, "log")) })
			m.row("status", func(m *machine) { m.repeat(target{}, m.command("working", "status", "shop")) })
		})
	}
}

// month gives a goal a journal of n entries over the last 30 days, and returns the text of the last.
func (m *machine) month(n int) string {
	const span = 30 * 24 * time.Hour
	s, store, start := m.managed(), statefile.Store{Dir: m.StateDir()}, time.Now().Add(-span)
	entries := make([]policy.Entry, n)
	for i := range entries {
		cycles := int64(i)
		e := policy.Entry{
			At: start.Add(span / time.Duration(n) * time.Duration(i)), Kind: policy.EntryArmed, Text: "armed the goal: the agent stopped",
			State: policy.Working, Context: new(20_000 + 700*(cycles%200)), Trigger: new(int64(167_000)),
			Spent: settings.Spent{Cycles: cycles, Tokens: 90_000 * cycles},
		}
		switch {
		case i == 0:
			e.Kind, e.Text = policy.EntryStarted, objective
		case i == n-1:
			e.Kind, e.Text = policy.EntryAlert, "the last entry of the month"
		case i%200 == 0:
			e.Kind, e.Text = policy.EntryCompaction, "the context was compacted"
		case i%200 == 190:
			e.Kind, e.Text = policy.EntryHandover, "the handover was written to .hookmgr/handover.md"
		case i%500 == 77:
			e.Kind, e.Text, e.State = policy.EntryOutage, "the API failed: overloaded", policy.Retrying
		case i%500 == 133:
			e.Kind, e.Text = policy.EntryQuestion, fmt.Sprintf("Should migration %d keep the old column?", i)
		case i%20 == 9:
			e.Kind, e.Text = policy.EntryContext, fmt.Sprintf("the context is at %dk", *e.Context/1000)
		}
		entries[i] = e
	}
	m.WriteFile(m.StateDir()+"/journal/"+s.ID+".jsonl", "")
	check(m.b, store.Append(s.ID, entries))
	return entries[n-1].Text
}

// BenchmarkPast lists 1,000 transcripts of 1 MB. Its base is `wc -l`, about the least that reading them through can cost.
func BenchmarkPast(b *testing.B) {
	alone(b, "sessions-past-against-wc", func(m *machine) {
		folder := m.Home + "/.claude/projects/" + regexp.MustCompile("[^a-zA-Z0-9]").ReplaceAllString(m.project, "-")
		start, against := strings.ReplaceAll(turn(m.b), "/home/dev/shop", m.project), []string{"/usr/bin/wc", "-l"}
		for i := range 1000 {
			path := fmt.Sprintf("%s/%08x-0000-4000-8000-000000000000.jsonl", folder, i)
			fill(m.b, path, start, mB)
			against = append(against, path)
		}
		if listed := strings.Count(m.HookmgrCmd(m.project, "sessions", "--past", "--json").Must(), "run the tests"); listed < 1000 {
			m.b.Fatalf("%d sessions are listed", listed)
		}
		m.repeat(target{ratio: 0.1, against: against}, m.command("run the tests", "sessions", "--past"))
	})
}
