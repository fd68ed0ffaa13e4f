package history

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/place"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/redact"
)

// gitLimit is for all of a report's projects together.
const gitLimit = 10 * time.Second

// work asks git what the sessions of one report have done.
type work struct {
	*git.Reader
	home string
	now  time.Time
	// claimed holds the checkouts whose present state has been put down to a session.
	claimed map[string]bool
}

func newWork(home string, now time.Time) work {
	return work{git.NewReader(gitLimit), home, now, map[string]bool{}}
}

// addAll gives each session its commits. What a checkout holds now goes to the session that worked there last.
func (w work) addAll(sessions []report.Session) {
	latestFirst := make([]*report.Session, len(sessions))
	for i := range sessions {
		latestFirst[i] = &sessions[i]
	}
	slices.SortStableFunc(latestFirst, func(a, b *report.Session) int { return b.To.Compare(a.To) })
	for _, s := range latestFirst {
		w.add(s)
	}
}

// A site is a checkout, and a folder in which git can be asked about it. They differ once it has been removed.
type site struct{ top, dir string }

func (w work) locate(s *report.Session, g *report.Goal, stay *report.Stay) site {
	start, end := cmp.Or(g.Start, &place.Start{}), cmp.Or(stay.End, &place.End{})
	top := cmp.Or(stay.Worktree, end.Checkout)
	if top == "" && g.Stays[0].Worktree == "" {
		top = start.Checkout
	}
	if top == "" {
		top = git.Locate(w.home, s.Project, s.Project).Checkout
	}
	if top == "" || git.Find(top).Top == top {
		return site{top, top}
	}
	common := cmp.Or(end.CommonDir, start.CommonDir, git.Find(s.Project).CommonDir)
	if filepath.Base(common) == ".git" {
		common = filepath.Dir(common)
	}
	return site{top, common}
}

func (w work) add(s *report.Session) {
	all, known := []git.Commit{}, false
	var at site
	var latest []git.Commit
	var failure error
	for i := range s.Goals {
		g := &s.Goals[i]
		for j := range g.Stays {
			if at, latest = w.locate(s, g, &g.Stays[j]), nil; at.top == "" {
				continue
			}
			var err error
			latest, err = w.commits(s, g, &g.Stays[j], at)
			known, failure = known || err == nil, cmp.Or(failure, err)
			for _, c := range latest {
				if !slices.ContainsFunc(all, func(other git.Commit) bool { return other.ID == c.ID }) {
					all = append(all, c)
				}
			}
		}
	}
	if known {
		s.SetCommits(all)
	}
	if failure != nil {
		s.Unknown = append(s.Unknown, "the commits, because "+redact.Line(failure.Error(), 200))
	}
	if at.top == "" {
		return
	}
	start := s.Goals[len(s.Goals)-1].Start
	if len(all) > 0 && at.dir != "" {
		s.Offer(report.ShowCommits, w.ShowCommits(at.dir, cmp.Or(s.Goals[0].Start, &place.Start{}).Head, all))
	}
	if at.dir == at.top && !w.claimed[at.top] {
		w.claimed[at.top] = true
		if start != nil && start.Checkout != at.top {
			start = nil
		}
		w.addCheckout(s, at.top, start, latest, failure)
	}
}

// commits are those made in a checkout while the goal was there, and neither paused nor gone.
func (w work) commits(s *report.Session, g *report.Goal, stay *report.Stay, at site) ([]git.Commit, error) {
	var ids []string
	var err error
	period := git.Period{From: stay.From, To: *cmp.Or(stay.To, &s.To), Earlier: cmp.Or(g.Start, &place.Start{}).Earlier}
	switch {
	case at.dir == "" || at.dir != at.top && stay.End == nil && len(stay.Branches) == 0:
		return nil, errors.New("the working tree has been removed")
	case stay.End != nil:
		ids = stay.End.Commits
	case at.dir == at.top:
		ids, err = w.Made(at.dir, []string{"HEAD"}, period)
	default:
		// A worktree's reflog goes with it. A branch can be checked out in only one place, so its own tells nearly the same.
		ids, err = w.MadeOnBranches(at.dir, stay.Branches, period)
	}
	if err != nil {
		return nil, err
	}
	commits, err := w.Describe(at.dir, ids, w.now.Location())
	return slices.DeleteFunc(commits, func(c git.Commit) bool {
		return !period.Holds(c.At) || !s.Steered(c.At) || slices.Contains(period.Earlier, c.ID)
	}), err
}

// addCheckout adds what is uncommitted, and the commands that compare with the start and lead back to it.
func (w work) addCheckout(s *report.Session, top string, start *place.Start, commits []git.Commit, failure error) {
	// A turn may run on for a while after its goal's end. What changes later is somebody else's.
	names, err := w.Uncommitted(top, start, s.LastSteered().Add(goal.CloseLimit))
	if err != nil {
		why := redact.Line(err.Error(), 200)
		s.Unknown = append(s.Unknown, "the uncommitted files, because "+why)
		s.Need(report.Alert, 1, "there may be uncommitted work, since the checkout cannot be read: "+why)
		return
	}
	s.SetUncommitted(slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return s.LastHandover != nil && s.LastHandover.Path == filepath.Join(top, name)
	}))
	if start == nil || !w.Differs(*start, commits, names) {
		return
	}
	s.Offer(report.ShowChanges, git.ShowChanges(*start))
	branch := "night-" + s.Start.At.Format("0102-1504") + "-" + plain.ShortID(s.SessionID)
	var back git.TakeBack
	if err = failure; s.Start.At.Before(s.From) {
		err = errors.New("the goal began before the time that this report covers")
	} else if err == nil {
		back, err = w.TakeBack(*start, commits, names, branch)
	}
	s.OfferTakeBack(back, branch, err, w.now)
}
