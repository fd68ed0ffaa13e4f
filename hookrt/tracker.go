package hookrt

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/client"
	"github.com/hookmgr/hookmgr/hookrt/files"
	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// Tracker looks for one that is kept in the project, and then for a forge among its remotes. No word of the repository's is passed on.
func (*facts) Tracker(project string) string {
	at := git.Find(project)
	for _, kept := range [...][2]string{
		{".beads", "beads, by `bd`"}, {".taskmaster/tasks/tasks.json", "Task Master, by `task-master`"}, {"backlog/tasks", "Backlog.md, by `backlog`"},
	} {
		for _, dir := range [...]string{project, at.Top} {
			if _, err := os.Stat(filepath.Join(dir, kept[0])); err == nil && dir != "" {
				return kept[1]
			}
		}
	}
	config, _ := files.Read(at.CommonDir+"/config", 1<<20)
	forge := plain.Pattern(`(?im)^\s*url\s*=\s*"?(?:\w+://)?(?:[^/\s]*@)?(?:[\w-]+\.)*(github|gitlab)[.:-]`).FindSubmatch(config)
	if forge == nil || at.Top == "" {
		return ""
	}
	return map[string]string{"github": "GitHub issues, by `gh`", "gitlab": "GitLab issues, by `glab`"}[strings.ToLower(string(forge[1]))]
}

func (*facts) UncommittedInstall(s *policy.Session) string {
	return client.UncommittedInstall(s.Client.ConfigDir, s.Place.Project)
}
