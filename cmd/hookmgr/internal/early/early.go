// Package early answers a hook while the program is still being initialised.
//
// Go initialises a package as soon as its own imports are ready. This one does not import the
// command-line parser, so a hook is over before the parser and all that it needs have been set up,
// which takes a sixth of a process start. Only speed depends on that order.
package early

import (
	"os"

	"github.com/hookmgr/hookmgr/hookrt"
)

func init() {
	args := os.Args[1:]
	if wake := len(args) == 2 && args[1] == "--wake"; (len(args) == 1 || wake) && args[0] == "hook" {
		growStack(len(args))
		os.Exit(hookrt.Hook(wake))
	}
}

// growStack has the stack grow once, while it is shallow. Each later doubling would read the tables
// of every function on it, and those are page faults.
//
//go:noinline
func growStack(n int) byte {
	if n < 0 {
		var room [24 << 10]byte
		room[-n] = 1
		return room[n*n]
	}
	return 0
}
