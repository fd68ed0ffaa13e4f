// Package report turns journal entries into figures and a timeline. It does no I/O.
package report

import (
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/meter"
)

// Report is what `hookmgr report` shows, and its JSON.
type Report struct {
	At time.Time `json:"at"`
	// Verdict is one line, and Needs all that needs the operator. Conclude sets both.
	Verdict string `json:"verdict"`
	Needs   []Need `json:"needs"`
	// Since is nil when each session's span is that of its recent goals.
	Since    *time.Time `json:"since"`
	Shifts   []Shift    `json:"shifts"`
	Sessions []Session  `json:"sessions"`
	// SuggestedRules are the allow rules that the client suggested for the requests of this time. Conclude sets them.
	SuggestedRules []string `json:"suggested_rules"`
	// Faults are hookmgr's own failures that belong to no session.
	Faults []Note `json:"faults"`
}

// Empty reports whether the report has neither a shift nor a session.
func (r Report) Empty() bool { return len(r.Shifts)+len(r.Sessions) == 0 }

// Session is what happened in one journal between From and To.
type Session struct {
	SessionID string       `json:"session_id"`
	Name      string       `json:"name"`
	Project   string       `json:"project"`
	Objective string       `json:"objective"`
	State     policy.State `json:"state"`
	// Reason says why the session is in a state other than working.
	Reason string `json:"reason"`
	// Attention is the texts of its needs.
	Attention []string `json:"attention"`
	needs     []Need

	// These are of the latest goal, and nil if it has none.
	LastWord     *Event    `json:"last_word"`
	LastHandover *Handover `json:"last_handover"`
	DoneWhen     *DoneWhen `json:"done_when"`
	Start        *Start    `json:"start"`
	// Goals are all those of the time, oldest first.
	Goals []Goal `json:"-"`

	// These are nil outside a repository, and where git cannot tell, for a reason that Unknown gives. Uncommitted is
	// also nil if another session has worked in the checkout since.
	Commits     []git.Commit `json:"commits"`
	Diffstat    *Diffstat    `json:"diffstat"`
	Uncommitted []string     `json:"uncommitted"`
	Unknown     []string     `json:"unknown"`
	Commands    []Command    `json:"commands"`

	From    time.Time `json:"from"`
	To      time.Time `json:"to"`
	Seconds Seconds   `json:"seconds"`
	Cycles  int64     `json:"cycles"`
	Tokens  int64     `json:"tokens"`
	// CostUSD is nil when it is unknown, and so is Quota, the subscription's use at present or at the end.
	CostUSD *float64     `json:"cost_usd"`
	Quota   *meter.Quota `json:"quota"`

	Incidents
	Compactions []time.Time `json:"compactions"`
	Handovers   []Event     `json:"handovers"`

	Timeline []Span    `json:"timeline"`
	Context  []Reading `json:"context"`
}

// Outage is a time in which the API did not answer, or a usage limit held.
type Outage struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
	Text string    `json:"text"`
}

// Event is something that happened once.
type Event struct {
	At   time.Time `json:"at"`
	Text string    `json:"text"`
}

// Reading is the context in use, and where compaction was expected at the time.
type Reading struct {
	At      time.Time `json:"at"`
	Tokens  int64     `json:"tokens"`
	Trigger *int64    `json:"trigger"`
}

// Urgency orders sessions as status does, but for an ended goal that needs the operator.
func (s *Session) Urgency() int {
	if s.State == policy.Ended && len(s.Attention) > 0 {
		return wording.View{Attention: s.Attention}.Urgency()
	}
	return wording.View{State: s.State, Attention: s.Attention}.Urgency()
}

// Needs lists what status says that a session needs from the operator. With its goal ended or off, that is only its requests.
func Needs(v wording.View) []string {
	switch {
	case v.State == policy.Ended, v.Objective == "" && len(v.Asks) > 0:
		return append([]string{}, v.Asks...)
	case (v.State == policy.Blocked || v.State == policy.Gone) && !Explains(v.Attention, v.Reason):
		return append([]string{v.Reason}, v.Attention...)
	}
	return append([]string{}, v.Attention...)
}

// Explains reports whether showing the reason beside the notes would add nothing.
func Explains(notes []string, reason string) bool {
	reason = strings.TrimPrefix(strings.TrimPrefix(reason, "waiting on "), "the agent ")
	return reason == "" || slices.ContainsFunc(notes, func(note string) bool { return strings.Contains(note, reason) })
}
