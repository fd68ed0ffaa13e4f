package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/settings"
)

func minute(n int) time.Time { return time.Date(2026, 3, 10, 22, n, 0, 0, time.UTC) }

func minutes(t time.Time) int { return int(t.Sub(minute(0)).Minutes()) }

// journal reads entries such as "10 armed working 2 500": minute, kind, state or "-", cycles, tokens.
func journal(text string) (entries []policy.Entry) {
	for line := range strings.SplitSeq(text, ";") {
		var at int
		var e policy.Entry
		_, _ = fmt.Sscan(line, &at, &e.Kind, &e.State, &e.Spent.Cycles, &e.Spent.Tokens)
		if e.At, e.Text = minute(at), string(e.Kind); e.State == "-" {
			e.State = ""
		}
		entries = append(entries, e)
	}
	return entries
}

func outline(s Session) string {
	var parts []string
	for _, span := range s.Timeline {
		parts = append(parts, fmt.Sprintf("%s %d-%d", span.Activity, minutes(span.From), minutes(span.To)))
	}
	for _, o := range s.Outages {
		parts = append(parts, fmt.Sprintf("(%s %d-%d)", o.Text, minutes(o.From), minutes(o.To)))
	}
	return fmt.Sprintf("%s: %s; %d cycles, %d tokens", s.State, strings.Join(parts, ", "), s.Cycles, s.Tokens)
}

func TestBuild(t *testing.T) {
	present := func(state policy.State, since, heard int) *Present {
		return &Present{View: wording.View{State: state, Since: minute(since)}, Heard: minute(heard), Spent: settings.Spent{Cycles: 9, Tokens: 900}}
	}
	for _, c := range []struct {
		name, journal string
		since         int
		present       *Present
		want          string
	}{
		{name: "a goal that was turned off", journal: "0 started idle; 1 armed working; 30 held backoff 3 300; 34 armed working 3 300; 50 ended - 5 700; 50 command -",
			want: "ended: waiting 0-1, working 1-30, waiting 30-34, working 34-50; 5 cycles, 700 tokens"},
		{name: "counts start again with each goal", journal: "0 started working; 10 ended - 4 400; 40 started working; 50 ended ended 2 100",
			want: "ended: working 0-10, working 40-50; 6 cycles, 500 tokens"},
		{name: "an entry with no goal does not reset the counts", journal: "0 started working; 5 armed working 2 200; 5 fault working; 10 ended - 3 300",
			want: "ended: working 0-10; 3 cycles, 300 tokens"},
		{name: "since cuts time and counts", journal: "0 started working; 10 armed working 4 400; 30 armed working 6 650; 40 ended - 7 700", since: 20,
			want: "ended: working 20-40; 3 cycles, 300 tokens"},
		{name: "a journal whose start was rotated away", journal: "0 armed working 900 90000; 10 ended - 902 90500",
			want: "ended: working 0-10; 2 cycles, 500 tokens"},
		{name: "failed tries belong to the outage", journal: "0 started working; 10 outage retrying 1 50; 11 armed working 1 50; 14 held retrying 1 50; 15 armed working 1 50; 40 ended - 2 90",
			want: "ended: working 0-10, waiting 10-15, working 15-40, (outage 10-15); 2 cycles, 90 tokens"},
		{name: "work between two outages stays work", journal: "0 started working; 10 outage retrying; 12 armed working; 30 context retrying 1 50; 30 outage retrying 1 50; 33 ended - 1 50",
			want: "ended: working 0-10, waiting 10-12, working 12-30, waiting 30-33, (outage 10-12), (outage 30-33); 1 cycles, 50 tokens"},
		{name: "an error that turns out to be a limit is one outage", journal: "0 started working; 10 outage retrying 1 50; 11 limit limited 1 50; 40 armed working 1 50; 45 limit limited 2 80; 50 ended - 2 80",
			want: "ended: working 0-10, waiting 10-40, working 40-45, waiting 45-50, (limit 10-40), (limit 45-50); 2 cycles, 80 tokens"},
		{name: "since cuts an outage", journal: "0 started working; 10 limit limited; 40 ended -", since: 25,
			want: "ended: waiting 25-40, (limit 25-40); 0 cycles, 0 tokens"},
		{name: "a standing goal runs to now", journal: "0 started working; 10 alert blocked 1 100", present: present(policy.Blocked, 10, 10),
			want: "blocked: working 0-10, blocked 10-60; 9 cycles, 900 tokens"},
		{name: "an unseen death ends the work at the last sign of life", journal: "0 started working", present: present(policy.Gone, 60, 20),
			want: "gone: working 0-20, gone 20-60; 9 cycles, 900 tokens"},
		{name: "an ended goal gains no time", journal: "0 started working; 10 ended ended 9 900", present: present(policy.Ended, 10, 10),
			want: "ended: working 0-10; 9 cycles, 900 tokens"},
		{name: "a pruned session stops at its last entry", journal: "0 started working; 10 command paused; 20 alert gone",
			want: "gone: working 0-10, paused 10-20; 0 cycles, 0 tokens"},
		{name: "a clock that is set back takes no time away", journal: "0 started working; 30 armed working; 10 held backoff; 40 ended -",
			want: "ended: working 0-30, waiting 30-40; 0 cycles, 0 tokens"},
		{name: "no goal", journal: "0 message -; 10 message -", want: "ended: ; 0 cycles, 0 tokens"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, found := Build(journal(c.journal), c.present, minute(c.since), minute(60))
			if got := outline(s); got != c.want || found != (c.name != "no goal") {
				t.Errorf("found is %t, and\n got %s\nwant %s", found, got, c.want)
			}
		})
	}
}

func TestEventsAreListedOnceWithTheirCounts(t *testing.T) {
	s, _ := Build(journal("0 started working; 1 question working; 1 compaction working; 1 handover working; 5 question working; 6 question working;"+
		"7 denied working; 8 refused working; 9 compaction working; 10 handover working; 11 handover working; 12 ended -"), nil, minute(2), minute(60))
	var got []string
	for _, list := range s.Lists() {
		got = append(got, fmt.Sprintf("%s %d in %d", list.Title, list.Total, len(list.Items)))
	}
	if want := []string{"Questions declined 2 in 1", "Denied 2 in 2", "Handovers 2 in 1"}; !slices.Equal(got, want) || len(s.Compactions) != 1 {
		t.Errorf("got %q and %d compactions, want %q and one", got, len(s.Compactions), want)
	}
}

func TestNeeds(t *testing.T) {
	for _, c := range []struct {
		view wording.View
		want []string
	}{
		{wording.View{State: policy.Blocked, Reason: "waiting on Bash"}, []string{"waiting on Bash"}},
		{wording.View{State: policy.Blocked, Reason: "waiting on Bash", Attention: []string{"waiting for you on Bash"}}, []string{"waiting for you on Bash"}},
		{wording.View{State: policy.Gone, Reason: "it crashed", Attention: []string{"ticks stopped"}}, []string{"it crashed", "ticks stopped"}},
		{wording.View{State: policy.Backoff, Reason: "nothing new"}, nil},
		{wording.View{State: policy.Ended, Attention: []string{"the goal ended"}}, nil},
	} {
		if got := Needs(c.view); !slices.Equal(got, c.want) {
			t.Errorf("%+v needs %q, want %q", c.view, got, c.want)
		}
	}
}

func TestAnyJournalGivesAnOrderlyTimeline(t *testing.T) {
	kinds := rapid.SampledFrom([]policy.EntryKind{policy.EntryStarted, policy.EntryArmed, policy.EntryOutage, policy.EntryLimit, policy.EntryEnded})
	states := rapid.SampledFrom([]policy.State{"", policy.Working, policy.Retrying, policy.Limited, policy.Blocked, policy.Ended})
	rapid.Check(t, func(t *rapid.T) {
		var entries []policy.Entry
		at, peak := 0, int64(0)
		for range rapid.IntRange(0, 60).Draw(t, "entries") {
			at += rapid.IntRange(-2, 9).Draw(t, "step")
			entries = append(entries, policy.Entry{
				At: minute(at), Kind: kinds.Draw(t, "kind"), State: states.Draw(t, "state"), Context: new(rapid.Int64Range(0, 999).Draw(t, "context")),
			})
		}
		since := minute(rapid.IntRange(0, 50).Draw(t, "since"))
		s, _ := Build(entries, nil, since, minute(600))
		for _, timeline := range [][]Span{s.Timeline, s.Coarse(5)} {
			last := since
			for _, span := range timeline {
				if span.From.Before(last) || !span.To.After(span.From) || span.Activity == "" {
					t.Fatalf("out of order: %v", timeline)
				}
				last = span.To
			}
		}
		for _, reading := range s.Context {
			peak = max(peak, reading.Tokens)
		}
		curve := s.Curve(6)
		if len(s.Coarse(5)) > 5 || len(curve) > 6 || peak > 0 && !slices.ContainsFunc(curve, func(r Reading) bool { return r.Tokens == peak }) {
			t.Fatalf("too long, or without its peak of %d: %v, %v", peak, s.Coarse(5), curve)
		}
	})
}

func TestCovers(t *testing.T) {
	s, _ := Build(journal("0 started working; 10 ended -; 20 started working; 30 ended -"), nil, minute(0), minute(60))
	for at, want := range map[int]bool{-1: false, 0: true, 10: true, 15: false, 25: true, 31: false} {
		if s.Covers(minute(at)) != want {
			t.Errorf("minute %d: want %t", at, want)
		}
	}
}
