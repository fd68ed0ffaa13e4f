package rig

import "regexp"

var taskInBrief = regexp.MustCompile(`Objective:\nTask "([^"]+)"`)

// Task is the id of the shift's task that a request's session works on, or "".
func (r Request) Task() string {
	if m := taskInBrief.FindStringSubmatch(r.All()); m != nil {
		return m[1]
	}
	return ""
}

// Crew plays a shift's workers. Each task gets the replies that play gives for it in order, over all of its
// sessions, and then the last one again.
func Crew(play func(task string) []Reply) Script {
	taken := map[string]int{}
	return func(r Request) Reply {
		task := r.Task()
		taken[task]++
		replies := play(task)
		return replies[min(taken[task], len(replies))-1]
	}
}

// Commit writes files into a project, given as path and content by turns, and commits them.
func (w *World) Commit(dir string, files ...string) {
	w.t.Helper()
	for i := 0; i < len(files); i += 2 {
		w.WriteFile(dir+"/"+files[i], files[i+1])
		w.Command(dir, "git", "add", "--", files[i]).Must()
	}
	w.Command(dir, "git", "commit", "-q", "-m", "Add files").Must()
}
