package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/policy/clock"
)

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
	return append(figures, Count(s.Cycles, "cycle"), Figure{clock.Tokens(s.Tokens), "tokens"},
		Count(len(s.Handovers), "handover"), Count(len(s.Compactions), "compaction"), Count(len(s.Outages), "outage"))
}

// List is one kind of event, oldest first, as the terminal and the page both show it.
type List struct {
	Title string
	Total int
	Items []Item
}

// Item is a row of a list. Tag goes before its text, and Aside after it.
type Item struct {
	At               time.Time
	Tag, Text, Aside string
}

// Lists returns those of the session's lists that have anything in them.
func (s *Session) Lists() (lists []List) {
	for _, list := range []List{
		listOf("Commits", s.Commits, func(c git.Commit) Item { return Item{At: c.At, Tag: c.Hash, Text: c.Subject} }),
		NoteList("Questions declined", s.Questions),
		NoteList("Denied", s.Denials),
		listOf("Outages", s.Outages, func(o Outage) Item { return Item{At: o.From, Text: o.Text, Aside: clock.Length(o.To.Sub(o.From))} }),
		NoteList("Alerts", s.Alerts),
		NoteList("Handovers", s.handoverFiles()),
		NoteList("Faults", s.Faults),
	} {
		if list.Total > 0 {
			lists = append(lists, list)
		}
	}
	return lists
}

// handoverFiles has a note for each run of handovers to one file, at the time of its latest.
func (s *Session) handoverFiles() (notes []Note) {
	for _, h := range s.Handovers {
		file := strings.TrimPrefix(strings.TrimPrefix(h.Text, "the handover was written to "), s.Project+"/")
		if n := len(notes); n == 0 || notes[n-1].Text != file {
			notes = append(notes, Note{Text: file})
		}
		latest := &notes[len(notes)-1]
		latest.At, latest.Count = h.At, latest.Count+1
	}
	return notes
}

// NoteList lists notes, with how often each came.
func NoteList(title string, notes []Note) List {
	list := listOf(title, notes, func(n Note) Item {
		item := Item{At: n.At, Text: n.Text}
		if n.Count > 1 {
			item.Aside = fmt.Sprintf("%d times", n.Count)
		}
		return item
	})
	list.Total = Total(notes)
	return list
}

func listOf[T any](title string, values []T, item func(T) Item) List {
	list := List{Title: title, Total: len(values), Items: make([]Item, len(values))}
	for i, value := range values {
		list.Items[i] = item(value)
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
