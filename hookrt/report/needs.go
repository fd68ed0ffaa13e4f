package report

import (
	"cmp"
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
	Blocker          NeedKind = "blocker"
	LostSession      NeedKind = "lost session"
	FailingDoneWhen  NeedKind = "failing done-when"
	UncommittedFile  NeedKind = "uncommitted file"
	ParkedTask       NeedKind = "parked task"
	UnlandedTask     NeedKind = "unlanded task"
	WaitingTask      NeedKind = "waiting task"
	OpenRequest      NeedKind = "open request"
	ParkedRequest    NeedKind = "parked request"
	DeclinedQuestion NeedKind = "declined question"
	// Alert is any other that stands.
	Alert NeedKind = "alert"
)

// Need is something that only the operator can settle.
type Need struct {
	Kind NeedKind `json:"kind"`
	// Count is how many of its kind it stands for.
	Count int `json:"count"`
	// SessionID is empty if it belongs to no session, and ShiftID if to no shift. Name says whose it is either way.
	SessionID string `json:"session_id"`
	ShiftID   string `json:"shift_id"`
	Name      string `json:"name"`
	Text      string `json:"text"`
	// Command settles it, or is empty. The operator puts words of their own in place of any <…>.
	Command string `json:"command"`

	rules []string
}

// Need adds to what the session needs from the operator.
func (s *Session) Need(kind NeedKind, count int, text string) {
	s.AddNeeds(Need{Kind: kind, Count: count, Text: text})
}

// AddNeeds is Need for those that are made already.
func (s *Session) AddNeeds(needs ...Need) {
	for _, need := range needs {
		s.needs, s.Attention = append(s.needs, need), append(s.Attention, need.Text)
	}
}

// Run is the needs of one kind that a session or a shift has: the first few, and the rest.
type Run struct{ Shown, Rest []Need }

// Runs groups the needs, so that many of one kind do not hide the others. It never leaves a single one for the rest.
func (r Report) Runs() (runs []Run) {
	const shown = 5
	for _, need := range r.Needs {
		i := slices.IndexFunc(runs, func(run Run) bool {
			first := run.Shown[0]
			return first.Kind == need.Kind && first.ShiftID == need.ShiftID && (need.ShiftID != "" || first.SessionID == need.SessionID)
		})
		if i < 0 {
			i, runs = len(runs), append(runs, Run{})
		}
		runs[i].Shown = append(runs[i].Shown, need)
	}
	for i, run := range runs {
		if len(run.Shown) > shown+1 {
			runs[i] = Run{run.Shown[:shown], run.Shown[shown:]}
		}
	}
	return runs
}

// More counts the rest.
func (r Run) More() string { return plain.Count(len(r.Rest), "more "+string(r.Shown[0].Kind)) }

// Conclude orders the sessions, lists their needs after any others and those of the shifts, and words the verdict from that list.
func (r *Report) Conclude(others ...Need) {
	slices.SortStableFunc(r.Sessions, func(a, b Session) int { return cmp.Compare(a.Urgency(), b.Urgency()) })
	r.Needs = append([]Need{}, others...)
	for _, s := range r.Shifts {
		for _, need := range s.needs {
			need.ShiftID, need.Name = s.ID, s.Name
			r.Needs = append(r.Needs, need)
		}
	}
	for _, s := range r.Sessions {
		for _, need := range s.needs {
			need.SessionID, need.Name = s.SessionID, s.Name
			r.Needs = append(r.Needs, need)
		}
	}
	r.Verdict, r.SuggestedRules = strings.TrimSpace(r.Wanted()+" "+r.Achieved()), r.suggestedRules()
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

// Achieved is the rest of it.
func (r Report) Achieved() string {
	switch {
	case r.Empty():
		return "No session had a goal in this time."
	case len(r.Shifts) == 0:
		return r.sessionsAchieved()
	case len(r.Sessions) == 0:
		return shiftsAchieved(r.Shifts)
	}
	return shiftsAchieved(r.Shifts) + " " + r.sessionsAchieved()
}

// sessionsAchieved counts a commit once, though sessions share a working tree.
func (r Report) sessionsAchieved() string {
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
	if len(r.Sessions)+len(r.Shifts) > 1 {
		return plain.Count(len(r.Sessions), "session") + ", " + work + "."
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
		// Requests are needs of their own, and an open one is all that blocks its session.
		needs := slices.DeleteFunc(Needs(present.View), func(text string) bool {
			return slices.Contains(present.Asks, text) || present.Asking && text == present.Reason
		})
		if present.Asking {
			kind = ""
		}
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
	case note.LimitAlert, note.RescueAlert, note.MenuAlert:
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
