package git

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/redact"
)

// Commit is a commit on one of a project's branches.
type Commit struct {
	At      time.Time `json:"at"`
	Hash    string    `json:"hash"`
	Subject string    `json:"subject"`
}

// Commits lists those of a span of time, oldest first. It gives nil if git cannot tell within the limit.
func Commits(dir string, from, to time.Time, limit time.Duration) []Commit {
	top := Find(dir).Top
	if top == "" {
		return nil
	}
	output, err := run(top, limit, "log", "--reverse", "--encoding=UTF-8", "--format=%ct %h %s",
		fmt.Sprintf("--since=@%d +0000", from.Unix()), fmt.Sprintf("--until=@%d +0000", to.Unix()), "--ignore-missing", "--branches", "HEAD", "--")
	if err != nil {
		return nil
	}
	commits := []Commit{}
	for line := range strings.Lines(output) {
		stamp, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		hash, subject, _ := strings.Cut(rest, " ")
		if seconds, err := strconv.ParseInt(stamp, 10, 64); err == nil {
			commits = append(commits, Commit{At: time.Unix(seconds, 0).In(from.Location()), Hash: hash, Subject: redact.Text(subject)})
		}
	}
	return commits
}
