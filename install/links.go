package install

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/hooks"
)

// maxLinks is the kernel's limit on the links in one path.
const maxLinks = 40

// resolve follows symbolic links, also those to a file that does not exist yet, so that a write keeps them.
func resolve(path string) string {
	end, _ := follow(path)
	return end
}

// follow returns where an absolute path leads, and the links on the way. A loop leads to path, and reading that reports it.
func follow(path string) (end string, links []string) {
	end = "/"
	for rest := path; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(end, name)
		target, err := os.Readlink(next)
		if err != nil {
			end = next
			continue
		}
		if links = append(links, next); len(links) > maxLinks {
			return path, links
		}
		if rest = target + "/" + rest; filepath.IsAbs(target) {
			end = "/"
		}
	}
	return end, links
}

// below returns path relative to dir, and whether it is in there.
func below(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return rel, err == nil && filepath.IsLocal(rel)
}

// inTree reports whether path is in dir, and not in a git folder there.
func inTree(dir, path string) bool {
	rel, in := below(dir, path)
	return in && !strings.Contains(strings.ToLower("/"+rel+"/"), "/.git/")
}

// checkLinks refuses to change a project's file through a link that leads out of it, unless the user made that link.
func (p *planner) checkLinks() {
	paths := []string{p.settingsPath(Project), p.settingsPath(Local)}
	for _, command := range hooks.Commands() {
		paths = append(paths, p.commandPath(Project, command.Name))
	}
	project := resolve(p.ProjectDir)
	for _, path := range paths {
		end, links := follow(filepath.Join(project, strings.TrimPrefix(path, p.ProjectDir)))
		if file := p.draft(end); p.Scope == User || file.after == file.before || inTree(project, end) {
			continue
		}
		top, inRepository := checkoutOf(project)
		for _, link := range links {
			if _, ours := below(top, link); !ours || inTree(top, end) {
				continue
			}
			why := distrust(link, inRepository)
			if why == "" && filepath.Ext(end) != filepath.Ext(path) {
				// An archive that brings its own .git can pass a link off as the user's.
				why = "that is no " + filepath.Ext(path) + " file"
			}
			if why != "" {
				target, _ := os.Readlink(link)
				p.fail(fmt.Errorf("%s is a link to %s, and %s, so hookmgr does not change %s through it. "+
					"Remove the link or put a copy in its place, or use --user for your own settings", link, target, why, end))
			}
		}
	}
}

// checkoutOf returns the top of the checkout that the project is part of, or else the project.
// A repository that tracks nothing in the project, such as one of the home folder, says nothing about its links.
func checkoutOf(project string) (top string, found bool) {
	repo := git.Find(project)
	found = repo.Top != ""
	if rel, _ := below(repo.Top, project); found && rel != "." {
		found, _ = git.Tracked(repo.Top, rel)
	}
	if !found {
		return project, false
	}
	return repo.Top, true
}

// distrust says why a link may not be the user's own, and is "" for one that git shows to be.
func distrust(link string, inRepository bool) string {
	if !inRepository {
		return "no git repository tracks this project to show that you made the link (if you did, run `git init` in the project)"
	}
	repo := git.Find(filepath.Dir(link)) // It may be a submodule.
	rel, _ := below(repo.Top, link)
	if tracked, err := git.Tracked(repo.Top, rel); err != nil {
		return fmt.Sprintf("git cannot tell whether you made it (%v)", err)
	} else if tracked {
		return "it came with the repository"
	}
	return ""
}
