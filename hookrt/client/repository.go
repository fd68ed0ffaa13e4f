package client

import (
	"os"
	"path/filepath"
	"strings"
)

// Repository is the git checkout around a project.
type Repository struct {
	// Top is the top folder of the working tree.
	Top string
	// CommonDir is the git folder that all of the repository's worktrees share.
	CommonDir string
}

// FindRepository looks upward from dir for a checkout, without running git.
func FindRepository(dir string) (Repository, bool) {
	for top := filepath.Clean(dir); ; top = filepath.Dir(top) {
		dotGit := filepath.Join(top, ".git")
		if info, err := os.Stat(dotGit); err == nil && info.IsDir() {
			return Repository{top, dotGit}, true
		} else if err == nil {
			gitDir := follow(dotGit, "gitdir:", dotGit)
			return Repository{top, follow(filepath.Join(gitDir, "commondir"), "", gitDir)}, true
		}
		if top == filepath.Dir(top) {
			return Repository{}, false
		}
	}
}

// follow returns the path that one of git's pointer files names, or fallback if it cannot be read.
func follow(file, prefix, fallback string) string {
	text, err := ReadFile(file)
	if err != nil {
		return fallback
	}
	target := strings.TrimSpace(strings.TrimPrefix(text, prefix))
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(filepath.Dir(file), target)
}
