package history

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/report"
)

const (
	// gitLimit is for all of a report's projects together.
	gitLimit  = 5 * time.Second
	gitAtOnce = 4
)

// addCommits gives each session the commits that its project's branches gained while it had a goal.
// Git does not say which session made one, or whether a person did.
func addCommits(sessions []report.Session) {
	ctx, cancel := context.WithTimeout(context.Background(), gitLimit)
	defer cancel()
	var running sync.WaitGroup
	turn := make(chan struct{}, gitAtOnce)
	for i := range sessions {
		turn <- struct{}{}
		running.Go(func() {
			sessions[i].Commits = commitsOf(ctx, &sessions[i])
			<-turn
		})
	}
	running.Wait()
}

func commitsOf(ctx context.Context, s *report.Session) []report.Commit {
	if s.Project == "" {
		return nil
	}
	// The agent can write the repository's configuration, where a signature check names a program to run.
	git := exec.CommandContext(ctx, "git", "-C", s.Project, "log", "--no-show-signature", "--encoding=UTF-8", "--format=%ct %h %s",
		fmt.Sprintf("--since=@%d +0000", s.From.Unix()), fmt.Sprintf("--until=@%d +0000", s.To.Unix()),
		"--ignore-missing", "--branches", "HEAD", "--")
	// GIT_DIR and its kin would put the caller's repository in the project's place.
	git.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return strings.HasPrefix(pair, "GIT_") && !strings.HasPrefix(pair, "GIT_CONFIG")
	})
	git.WaitDelay = 200 * time.Millisecond
	output, err := git.Output()
	if err != nil {
		return nil
	}
	commits := []report.Commit{}
	for line := range strings.Lines(string(output)) {
		stamp, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		hash, subject, _ := strings.Cut(rest, " ")
		seconds, err := strconv.ParseInt(stamp, 10, 64)
		if at := time.Unix(seconds, 0).In(s.From.Location()); err == nil && s.Covers(at) {
			commits = append(commits, report.Commit{At: at, Hash: hash, Subject: redact.Text(subject)})
		}
	}
	slices.Reverse(commits)
	return commits
}
