// Package early runs a hook or a tick while the program is still being initialised.
//
// Go initialises a package as soon as its own imports are ready. This one does not import the
// command-line parser, so a hook is over before the parser and all that it needs have been set up.
// Only speed depends on that order.
package early

import (
	"fmt"
	"os"

	_ "github.com/hookmgr/hookmgr/cmd/hookmgr/internal/early/stack" // For its speed alone.
	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/policy/plain"
)

func init() {
	switch args := os.Args[1:]; {
	case len(args) == 1 && args[0] == "hook":
		os.Exit(hookrt.Hook(false))
	case len(args) == 2 && args[0] == "hook" && args[1] == "--wake":
		os.Exit(hookrt.Hook(true))
	case len(args) == 1 && args[0] == "tick":
		r, err := hookrt.Open()
		if err == nil {
			err = r.Tick()
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, "hookmgr:", plain.Block(err.Error()))
			os.Exit(1)
		}
		os.Exit(0)
	}
}
