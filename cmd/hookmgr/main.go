// Command hookmgr keeps a Claude Code session working on a standing objective until its operator says otherwise.
package main

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt"
)

func main() { os.Exit(run(os.Args[1:])) }

// run starts the status line without building the parser, which costs more than it does.
// Hooks and ticks do not get this far: see package early.
func run(args []string) (status int) {
	// A panic would exit 2, which the client takes from a hook as an order to block.
	defer func() {
		if cause := recover(); cause != nil {
			status = finish(fmt.Errorf("this is a bug in hookmgr: %v\n%s", cause, debug.Stack()))
		}
	}()
	switch line := strings.Join(args, "\x00"); {
	case line == "statusline":
		return finish(statuslineCmd{}.Run())
	case len(args) == 3 && strings.HasPrefix(line, "statusline\x00--with\x00"):
		return finish(statuslineCmd{With: args[2]}.Run())
	}
	return parseAndRun(args)
}

func direct(command func(*hookrt.Runtime) error) int {
	r, err := hookrt.Open()
	if err == nil {
		err = command(r)
	}
	return finish(err)
}
