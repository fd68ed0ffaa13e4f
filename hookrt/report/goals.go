package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/meter"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/place"
)

// Goal is what a journal tells of one goal: where it worked, and how it was left.
type Goal struct {
	// From is its start, and Start is nil if the checkout was not recorded then.
	From  time.Time
	Start *place.Start
	// Stays has at least one, and the last is the present one.
	Stays []Stay

	blockers []policy.Blocker
	lastWord *Event
	handover *Handover
	doneWhen *DoneWhen
	quota    *meter.Quota
	// seen is the time of the latest decision.
	seen  time.Time
	ended bool
}

// Stay is a time that a goal spent in one checkout.
type Stay struct {
	// Worktree is empty for the project's own checkout.
	Worktree string
	// Branches are those that it was seen on.
	Branches []string
	// To is nil while the goal has not moved on.
	From time.Time
	To   *time.Time
	// End is nil unless the goal ended here, and has not gone on since.
	End *place.End
}

// Here is the goal's latest stay.
func (g *Goal) Here() *Stay { return &g.Stays[len(g.Stays)-1] }

func (s *Stay) onBranch(branch string) {
	if branch != "" && !slices.Contains(s.Branches, branch) {
		s.Branches = append(s.Branches, branch)
	}
}

// goalsOf returns the goals that stood from since on. A journal whose start was rotated away begins with one.
func goalsOf(entries []policy.Entry, since time.Time) (goals []Goal) {
	for i := range entries {
		e := &entries[i]
		if e.Kind == policy.EntryStarted && !e.Restored || len(goals) == 0 && e.State != "" {
			if n := len(goals); n > 0 && (!e.At.After(since) || goals[n-1].seen.Before(since)) {
				goals = goals[:n-1]
			} else if n > 0 {
				goals[n-1].Here().To = &e.At
			}
			goals = append(goals, Goal{From: e.At, Stays: []Stay{{From: e.At, Worktree: cmp.Or(e.Worktree, &policy.Worktree{}).Checkout}}})
		}
		if n := len(goals); n > 0 && e.Kind.Observed() {
			goals[n-1].observe(e, since.Location())
		} else if n > 0 {
			goals[n-1].decide(e, since.Location())
		}
	}
	return goals
}

func (g *Goal) observe(e *policy.Entry, zone *time.Location) {
	switch c := e.Cycle; {
	case e.Start != nil:
		g.Start = e.Start
		g.Stays[0].onBranch(e.Start.Branch)
	case e.End != nil:
		g.Here().End = cmp.Or(g.Here().End, e.End)
	case c != nil:
		g.Here().onBranch(c.Branch)
		if c.Said != "" {
			g.lastWord = &Event{e.At.In(zone), c.Said}
		}
		if c.Check != nil {
			g.doneWhen = &DoneWhen{e.At.In(zone), c.DoneWhen, c.Check.Passed, c.Check.Output}
		} else if g.doneWhen != nil && g.doneWhen.Command != c.DoneWhen {
			g.doneWhen = nil
		}
		if c.Check != nil && c.Check.Passed {
			g.blockers = nil
		} else if c.Blocked != "" {
			// The last handover's turn is not judged, and so raises no alert.
			g.addBlockers(policy.Blocker{At: e.At, Note: note.BlockedAlert.With(c.Blocked)})
		}
	}
}

func (g *Goal) decide(e *policy.Entry, zone *time.Location) {
	if e.Kind == policy.EntryHandover {
		h := cmp.Or(e.Handover, &policy.Handover{Path: strings.TrimPrefix(e.Text, handoverPrefix)})
		g.handover = &Handover{e.At.In(zone), h.Path, h.Excerpt}
	}
	if g.ended && (e.State == "" || e.State == policy.Ended) {
		// What the session does after the end is the operator's, and `off` then ends the goal a second time.
		return
	}
	if g.ended = e.Kind == policy.EntryEnded; e.State != "" {
		g.moveTo(e.Worktree, e.At)
	}
	if e.State != "" || e.Kind == policy.EntryEnded {
		g.seen, g.quota = e.At, cmp.Or(e.Quota, g.quota)
	}
	switch e.State {
	case "", policy.Ended, policy.Paused, policy.Gone, policy.Asleep:
		// A pause or an end clears the alerts, and settles nothing.
		g.addBlockers(e.Blockers...)
	default:
		g.blockers, g.Here().End = e.Blockers, nil
		if e.State == policy.Blocked && len(e.Blockers) == 0 {
			// An earlier release recorded only the sentence.
			g.blockers = []policy.Blocker{{At: e.At, Note: note.Verbatim.With(e.Text)}}
		}
	}
}

// addBlockers keeps one of each kind, and of two that say the same the earlier.
func (g *Goal) addBlockers(blockers ...policy.Blocker) {
	for _, b := range blockers {
		i := slices.IndexFunc(g.blockers, func(old policy.Blocker) bool { return old.Note.Kind == b.Note.Kind })
		if i < 0 {
			g.blockers = append(slices.Clip(g.blockers), b)
		} else if !slices.Equal(g.blockers[i].Note.Texts, b.Note.Texts) {
			g.blockers = slices.Replace(slices.Clone(g.blockers), i, i+1, b)
		}
	}
}

// moveTo notes where the goal is at a time. It may have moved at any time since it was last seen.
func (g *Goal) moveTo(w *policy.Worktree, at time.Time) {
	if w = cmp.Or(w, &policy.Worktree{}); w.Checkout != g.Here().Worktree {
		g.Here().To = &at
		g.Stays = append(g.Stays, Stay{Worktree: w.Checkout, From: g.seen})
	}
	g.Here().onBranch(w.Branch)
}
