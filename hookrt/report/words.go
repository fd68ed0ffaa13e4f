package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy/clock"
)

const handoverPrefix = "the handover was written to "

// Figure is a number and what it counts.
type Figure struct{ Value, Label string }

func (f Figure) String() string { return f.Value + " " + f.Label }

// Count is a figure with its noun in the singular or the plural.
func Count[N int | int64](n N, noun string) Figure {
	if n != 1 {
		noun += "s"
	}
	return Figure{strconv.FormatInt(int64(n), 10), noun}
}

// Figures lists the session's counts. That of the commits is absent if it is unknown.
func (s *Session) Figures() (figures []Figure) {
	if s.Commits != nil {
		figures = append(figures, Count(len(s.Commits), "commit"))
	}
	if cost := wording.Cost(s.CostUSD, s.Quota); cost != "" {
		figures = append(figures, Figure{cost, "used"})
	}
	return append(figures, Count(s.Cycles, "cycle"), Figure{clock.Tokens(s.Tokens), "tokens"},
		Count(len(s.Handovers), "handover"), Count(len(s.Compactions), "compaction"), Count(len(s.Outages), "outage"))
}

// List is one kind of event, oldest first, as the terminal and the page both show it.
type List struct {
	Title, Aside string
	Total        int
	Items        []Item
	// Untimed items have no time, and the first of them matter most.
	Untimed bool
}

// Item is a row of a list. Tag goes before its text, and Aside after it.
type Item struct {
	At               time.Time
	Tag, Text, Aside string
}

// add appends an item that stands for count events.
func (l *List) add(item Item, count int) {
	if count > 1 {
		item.Aside = fmt.Sprintf("%d times", count)
	}
	l.Items, l.Total = append(l.Items, item), l.Total+count
}

// Earlier returns how many items to leave out so that about n are shown. It never hides a single one.
func (l List) Earlier(n int) int {
	if len(l.Items) <= n+1 {
		return 0
	}
	return len(l.Items) - n
}

// Lists returns those of the session's lists that have anything in them.
func (s *Session) Lists() []List {
	commits := List{Title: "Commits"}
	for _, c := range s.Commits {
		commits.add(Item{At: c.At, Tag: c.Hash, Text: c.Subject, Aside: lines(c.Lines)}, 1)
	}
	uncommitted, changed := s.fileLists()
	return append(filled(commits, changed, uncommitted), s.lists(noteList("Handovers", s.handoverFiles()))...)
}

// FaultList lists the faults that belong to no session.
func (r Report) FaultList() List { return noteList("Faults outside any session", r.Faults) }

// handoverFiles has a note for each run of handovers to one file, at the time of its latest.
func (s *Session) handoverFiles() (notes []Note) {
	for _, h := range s.Handovers {
		file := strings.TrimPrefix(strings.TrimPrefix(h.Text, handoverPrefix), s.Project+"/")
		if n := len(notes); n == 0 || notes[n-1].Text != file {
			notes = append(notes, Note{Text: file})
		}
		run := &notes[len(notes)-1]
		run.At, run.Count = h.At, run.Count+1
	}
	return notes
}

func noteList(title string, notes []Note) List {
	list := List{Title: title}
	for _, n := range notes {
		if n.Task != "" {
			n.Text = "task " + n.Task + ": " + n.Text
		}
		list.add(Item{At: n.At, Text: n.Text}, n.Count)
	}
	return list
}

// Period writes the time from one moment to another, with the days and the length.
func Period(from, to time.Time) string {
	const layout = "Mon Jan 2 15:04"
	end := to.Format(layout)
	if from.Format(time.DateOnly) == to.Format(time.DateOnly) {
		end = to.Format("15:04")
	}
	return fmt.Sprintf("%s to %s (%s)", from.Format(layout), end, clock.Length(to.Sub(from)))
}

// Clock writes a moment of a report made at now. It names the day only when that is over a day ago.
func Clock(t, now time.Time) string {
	if now.Sub(t).Abs() < 24*time.Hour {
		return t.In(now.Location()).Format("15:04")
	}
	return t.In(now.Location()).Format("Jan 2 15:04")
}
