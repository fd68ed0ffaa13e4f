// Command rehearse plays a scripted goal and a scripted shift on the real Claude Code client, and prints what hookmgr does
// as it happens. It needs no account, and touches nothing outside a scratch folder and its cache.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	start := time.Now()
	fmt.Printf("Rehearsing on Claude Code %s, against a scripted API. The first run installs that client from npm.\n", rig.ClientVersion())
	err := rig.Run(ctx, playGoal)
	if err == nil {
		err = rig.Run(ctx, playShift)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "\nThe rehearsal failed:", err)
		os.Exit(1)
	}
	fmt.Printf("\nEvery step held, in %s.\n", time.Since(start).Round(time.Second))
}
