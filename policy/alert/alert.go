// Package alert says each thing once, until it changes, and keeps it until it has reached the operator.
package alert

import (
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/note"
)

// maxAlerts bounds a list whose alerts cannot be sent or shown.
const maxAlerts = 24

// Topic is what an alert is about. A session has at most one standing alert on each.
type Topic string

// The topics of alerts.
const (
	API         Topic = "api"
	Stuck       Topic = "stuck"
	Obstacle    Topic = "waiting"
	Finished    Topic = "finished"
	Dialog      Topic = "dialog"
	Parked      Topic = "parked"
	Interrupted Topic = "interrupted"
	Hung        Topic = "hung"
	Gone        Topic = "gone"
	Doorbell    Topic = "doorbell"
	Hooks       Topic = "hooks"
	Ended       Topic = "ended"
	Moved       Topic = "moved"
	Launch      Topic = "launch"
	Config      Topic = "config"
	Rules       Topic = "rules"
	Handover    Topic = "handover"
	Link        Topic = "link"
	Held        Topic = "held"
	Agent       Topic = "agent"
	State       Topic = "state"
	Transcript  Topic = "transcript"
	Fault       Topic = "fault"
	Digest      Topic = "digest"
	Test        Topic = "test"
)

// Alert is a message for an operator who may be away.
type Alert struct {
	Topic Topic         `json:"topic"`
	Key   digest.Digest `json:"key,omitempty"`
	Note  note.Note     `json:"note"`
	At    time.Time     `json:"at"`
	// Stands means that it still holds, and is in the status.
	Stands bool `json:"stands,omitempty"`
	// Unsent lasts until it is known to have left, so that a killed process loses none, and Unshown
	// until it has reached the session's terminal.
	Unsent  bool `json:"unsent,omitempty"`
	Unshown bool `json:"unshown,omitempty"`
}

// Notice is an alert as it leaves hookmgr. The alert command gets it as JSON.
type Notice struct {
	At        time.Time `json:"at"`
	Topic     Topic     `json:"topic"`
	SessionID string    `json:"session_id"`
	Name      string    `json:"name"`
	Cwd       string    `json:"cwd"`
	Title     string    `json:"title"`
	Text      string    `json:"text"`
}

// List is a session's alerts, oldest first.
type List []Alert

// Raise adds an alert, and reports false if it is no news: one with its key stands on its topic, or it
// has no key and any stands there.
func (l *List) Raise(topic Topic, key string, n note.Note, now time.Time) (Alert, bool) {
	// The transcript's absence stops no work, so it is only shown.
	a := Alert{Topic: topic, Key: digest.Of(key), Note: n, At: now, Stands: true, Unsent: topic != Transcript, Unshown: true}
	if slices.ContainsFunc(*l, func(old Alert) bool { return old.Stands && old.Topic == topic && (key == "" || old.Key == a.Key) }) {
		return a, false
	}
	l.Clear(topic)
	*l = append((*l)[max(len(*l)+1-maxAlerts, 0):], a)
	return a, true
}

// Stands reports whether there is an alert on a topic.
func (l List) Stands(topic Topic) bool {
	return slices.ContainsFunc(l, func(a Alert) bool { return a.Stands && a.Topic == topic })
}

// Unshown reports whether an alert has yet to reach the terminal.
func (l List) Unshown() bool { return slices.ContainsFunc(l, func(a Alert) bool { return a.Unshown }) }

// Clear notes that the alerts on some topics no longer hold.
func (l *List) Clear(topics ...Topic) {
	l.Keep(func(t Topic) bool { return !slices.Contains(topics, t) })
}

// ClearAll notes that none holds.
func (l *List) ClearAll() { l.Keep(func(Topic) bool { return false }) }

// Keep leaves standing only the alerts whose topic still holds.
func (l *List) Keep(holds func(Topic) bool) {
	l.change(func(a *Alert) { a.Stands = a.Stands && holds(a.Topic) })
}

// Sent notes that an alert has left.
func (l *List) Sent(sent Alert) {
	l.change(func(a *Alert) { a.Unsent = a.Unsent && (a.Topic != sent.Topic || !a.At.Equal(sent.At)) })
}

// Show returns what has yet to reach the terminal, at most the last three, and takes it as shown.
func (l *List) Show() (notes []note.Note) {
	l.change(func(a *Alert) {
		if a.Unshown {
			notes, a.Unshown = append(notes, a.Note), false
		}
	})
	return notes[max(len(notes)-3, 0):]
}

func (l *List) change(change func(*Alert)) {
	for i := range *l {
		change(&(*l)[i])
	}
	*l = slices.DeleteFunc(*l, func(a Alert) bool { return !a.Stands && !a.Unsent && !a.Unshown })
}
