package report

import (
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/approval"
	"github.com/hookmgr/hookmgr/policy/clock"
)

// Incidents are what held up a session, or a shift's workers. Each list is oldest first.
type Incidents struct {
	Outages   []Outage `json:"outages"`
	Questions []Note   `json:"questions"`
	Denials   []Note   `json:"denials"`
	// Requests has the last word on each.
	Requests []Note `json:"requests"`
	Alerts   []Note `json:"alerts"`
	Faults   []Note `json:"faults"`

	// rules are the allow rules that the client suggested.
	rules []string
}

// incidentsOf leaves the outages empty, since they follow from the states.
func incidentsOf(entries []policy.Entry, since time.Time) Incidents {
	in := Incidents{
		Outages: []Outage{}, Requests: []Note{},
		Questions: Notes(entries, since, policy.EntryQuestion),
		Denials:   Notes(entries, since, policy.EntryDenied, policy.EntryRefused),
		Alerts:    Notes(entries, since, policy.EntryAlert),
		Faults:    Notes(entries, since, policy.EntryFault),
	}
	for i := range entries {
		if e := &entries[i]; e.At.Before(since) {
			continue
		} else if in.rules = append(in.rules, e.Rules...); e.Kind == policy.EntryApproval {
			at, id := e.At.In(since.Location()), requestIn(e.Text)
			in.Requests = slices.DeleteFunc(in.Requests, func(n Note) bool { return id != "" && strings.Contains(n.Text, id) })
			in.Requests = append(in.Requests, Note{At: at, Last: at, Count: 1, Text: e.Text})
		}
	}
	return in
}

// requestIn returns the first request's id in a sentence, or "".
func requestIn(text string) string {
	for word := range strings.FieldsSeq(text) {
		if id := strings.TrimRight(word, ":,"); approval.IsID(id) {
			return id
		}
	}
	return ""
}

// add takes in those of a task's worker. An outage that several workers met counts once.
func (in *Incidents) add(task string, other Incidents) {
	for to, notes := range map[*[]Note][]Note{
		&in.Questions: other.Questions, &in.Denials: other.Denials, &in.Requests: other.Requests, &in.Alerts: other.Alerts, &in.Faults: other.Faults,
	} {
		for _, n := range notes {
			n.Task = task
			*to = slices.Insert(*to, after(*to, n.At, func(n Note) time.Time { return n.At }), n)
		}
	}
	for _, o := range other.Outages {
		in.Outages = slices.DeleteFunc(in.Outages, func(known Outage) bool {
			same := known.Text == o.Text && !known.From.After(o.To) && !o.From.After(known.To)
			if same {
				o.From, o.To = earliest(o.From, known.From), latest(o.To, known.To)
			}
			return same
		})
		in.Outages = slices.Insert(in.Outages, after(in.Outages, o.From, func(o Outage) time.Time { return o.From }), o)
	}
	in.rules = append(in.rules, other.rules...)
}

// after returns the place, among items in the order of their times, that follows all those up to t.
func after[T any](items []T, t time.Time, at func(T) time.Time) int {
	return sort.Search(len(items), func(i int) bool { return at(items[i]).After(t) })
}

// lists puts others before the faults, and leaves out the empty ones.
func (in *Incidents) lists(others ...List) []List {
	outages := List{Title: "Outages"}
	for _, o := range in.Outages {
		outages.add(Item{At: o.From, Text: o.Text, Aside: clock.Length(o.To.Sub(o.From))}, 1)
	}
	return filled(slices.Concat(
		[]List{noteList("Questions declined", in.Questions), noteList("Requests", in.Requests), noteList("Denied", in.Denials), outages, noteList("Alerts", in.Alerts)},
		others, []List{noteList("Faults", in.Faults)})...)
}

func filled(lists ...List) []List {
	return slices.DeleteFunc(lists, func(l List) bool { return l.Total == 0 })
}
