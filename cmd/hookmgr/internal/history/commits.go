package history

import (
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/hookrt/spread"
)

// gitLimit is for all of a report's projects together.
const gitLimit = 5 * time.Second

// addCommits gives each session the commits that its project's branches gained while it had a goal.
// Git does not say which session made one, or whether a person did.
func addCommits(sessions []report.Session) {
	deadline := time.Now().Add(gitLimit)
	spread.Over(len(sessions), func() func(int) {
		return func(i int) {
			s := &sessions[i]
			s.Commits = slices.DeleteFunc(git.Commits(s.Project, s.From, s.To, time.Until(deadline)), func(c git.Commit) bool { return !s.Covers(c.At) })
		}
	})
}
