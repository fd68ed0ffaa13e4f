// Package proc looks at other processes, and runs commands with a time limit.
package proc

import (
	"os"
	"strings"

	"github.com/hookmgr/hookmgr/policy/caller"
)

// maxDepth ends a walk through a process table that changes under it.
const maxDepth = 128

// Identify returns the process that has a pid now. Its Start is empty if there is none.
func Identify(pid int) caller.Process {
	start, _ := lookUp(pid)
	return caller.Process{PID: pid, Start: start}
}

// Alive reports whether a process still runs. Another with the same pid is not it.
func Alive(p caller.Process) bool { return p.Start != "" && Identify(p.PID) == p }

// Namespace names the process namespace that this process sees, or is "" on a system that has none.
func Namespace() string {
	name, _ := os.Readlink("/proc/self/ns/pid")
	return name
}

// Ancestors yields this process's parent, its parent, and so on.
func Ancestors(yield func(caller.Process) bool) {
	pid := os.Getppid()
	for range maxDepth {
		start, parent := lookUp(pid)
		if start == "" || !yield(caller.Process{PID: pid, Start: start}) {
			return
		}
		pid = parent
	}
}

// Lookup returns the value of a variable in a list of NAME=value.
func Lookup(env []string, name string) string {
	for _, pair := range env {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}
