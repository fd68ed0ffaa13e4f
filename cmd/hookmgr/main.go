// Command hookmgr keeps a Claude Code session working on a standing objective until its operator says otherwise.
package main

import (
	"fmt"
	"os"
	"runtime/debug"

	"github.com/hookmgr/hookmgr/hookrt"
)

func main() {
	// A panic would exit 2, which the client takes from a hook as an order to block.
	defer func() {
		if cause := recover(); cause != nil {
			os.Exit(finish(fmt.Errorf("this is a bug in hookmgr: %v\n%s", cause, debug.Stack())))
		}
	}()
	os.Exit(finish(hookrt.ExplainSandbox(run(os.Args[1:]))))
}
