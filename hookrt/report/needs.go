package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// NeedKind is the noun by which the verdict counts needs.
type NeedKind string

// The kinds of need.
const (
	Blocker         NeedKind = "blocker"
	LostSession     NeedKind = "lost session"
	FailingDoneWhen NeedKind = "failing done-when"
	UncommittedFile NeedKind = "uncommitted file"
	// Alert is any other that stands.
	Alert NeedKind = "alert"
)

// Need is something that only the operator can settle.
type Need struct {
	Kind NeedKind `json:"kind"`
	// Count is how many of its kind it stands for.
	Count int `json:"count"`
	// SessionID is empty if it belongs to no session. Name says whose it is either way.
	SessionID string `json:"session_id"`
	Name      string `json:"name"`
	Text      string `json:"text"`
}

// Need adds to what the session needs from the operator.
func (s *Session) Need(kind NeedKind, count int, text string) {
	s.needs, s.Attention = append(s.needs, Need{Kind: kind, Count: count, Text: text}), append(s.Attention, text)
}

// Conclude orders the sessions, lists their needs after any others, and words the verdict from that list.
func (r *Report) Conclude(others ...Need) {
	slices.SortStableFunc(r.Sessions, func(a, b Session) int { return cmp.Compare(a.Urgency(), b.Urgency()) })
	r.Needs = append([]Need{}, others...)
	for _, s := range r.Sessions {
		for _, need := range s.needs {
			need.SessionID, need.Name = s.SessionID, s.Name
			r.Needs = append(r.Needs, need)
		}
	}
	r.Verdict = strings.TrimSpace(r.Wanted() + " " + r.Achieved())
}

// Wanted is the verdict's first sentence.
func (r Report) Wanted() string {
	if len(r.Needs) == 0 {
		return "Nothing needs you."
	}
	var kinds []NeedKind
	counts := map[NeedKind]int{}
	for _, need := range r.Needs {
		if _, known := counts[need.Kind]; !known {
			kinds = append(kinds, need.Kind)
		}
		counts[need.Kind] += need.Count
	}
	var parts []string
	for _, kind := range kinds {
		parts = append(parts, plain.Count(counts[kind], string(kind)))
	}
	return "Needs you: " + strings.Join(parts, ", ") + "."
}

// Achieved is its second. Sessions that share a working tree share its commits.
func (r Report) Achieved() string {
	var worked time.Duration
	commits, known := map[string]bool{}, false
	for _, s := range r.Sessions {
		worked, known = worked+time.Duration(s.Seconds.Working)*time.Second, known || s.Commits != nil
		for _, c := range s.Commits {
			commits[c.Hash] = true
		}
	}
	work := clock.Length(worked) + " of work"
	if known {
		work = plain.Count(len(commits), "commit") + " in " + work
	}
	if len(r.Sessions) != 1 {
		if len(r.Sessions) == 0 {
			return "No session had a goal in this time."
		}
		return fmt.Sprintf("%d sessions, %s.", len(r.Sessions), work)
	}
	standing := cmp.Or(string(r.Sessions[0].State), "unknown")
	if check := r.Sessions[0].DoneWhen; check != nil && check.Passed && r.Sessions[0].State == policy.Ended {
		standing = "done"
	}
	return strings.ToUpper(standing[:1]) + standing[1:] + ", " + work + "."
}

// findNeeds goes by the session's own alerts while its goal is live, and else by what the journal last saw of it.
func (b *builder) findNeeds(g *Goal, present *Present, now time.Time) {
	if present != nil {
		kind := map[policy.State]NeedKind{policy.Blocked: Blocker, policy.Backoff: Blocker, policy.Gone: LostSession}[present.State]
		needs := Needs(present.View)
		// Alerts come oldest first, so the state's cause is the one that names it, or else the first.
		cause := max(slices.IndexFunc(needs, func(text string) bool { return Explains([]string{text}, present.Reason) }), 0)
		for i, text := range needs {
			if i == cause && kind != "" {
				b.Need(kind, 1, text)
			} else {
				b.Need(Alert, 1, text)
			}
		}
	}
	if present == nil || !present.Live {
		for _, blocker := range g.blockers {
			if kind, text := pastNeed(blocker, now); text != "" && (kind != LostSession || b.State != policy.Gone) {
				b.Need(kind, 1, text)
			}
		}
	}
	if present == nil && b.State == policy.Gone {
		b.Need(LostSession, 1, "the session was lost after "+Clock(g.seen, now)+", with its goal standing")
	}
	if check := g.doneWhen; check != nil && !check.Passed {
		b.Need(FailingDoneWhen, 1, "done-when failed at "+Clock(check.At, now)+": "+check.Command)
	}
}

// pastNeed words a blocker with nothing about the next try. It has no text for one that was the operator's own doing, or
// that would have passed by itself.
func pastNeed(b policy.Blocker, now time.Time) (NeedKind, string) {
	n, voice, since := b.Note, wording.Voice{Now: now}, " since "+Clock(b.At, now)
	cause, quoted := *cmp.Or(n.Cause, &note.Note{}), strings.Join(n.Texts, ", ")
	switch n.Kind {
	case note.LimitAlert, note.RescueAlert:
		return "", ""
	case note.GoneAlert:
		if cause.Kind == note.OperatorLeft {
			return "", ""
		}
		return LostSession, "the session was lost at " + Clock(b.At, now) + ": " + voice.Line(cause)
	case note.BlockedAlert:
		return Blocker, "the agent was blocked" + since + ": " + quoted
	case note.DialogAlert:
		return Blocker, "it was left waiting for you on " + voice.Line(cause)
	case note.NoProgressAlert, note.LoopAlert:
		return Blocker, strings.TrimSuffix("it did nothing new"+since+". The last failure: "+quoted, ". The last failure: ")
	case note.OutageAlert, note.RefusalsAlert, note.BrokenAlert:
		return Blocker, "its requests failed" + since + ": " + quoted
	case note.ObstacleAlert, note.FloorAlert:
		if cause.Kind == note.Reserved {
			return "", ""
		}
		return Blocker, "it stood still" + since + ": " + voice.Line(cause)
	}
	return Blocker, "at " + Clock(b.At, now) + ": " + voice.Line(n)
}
