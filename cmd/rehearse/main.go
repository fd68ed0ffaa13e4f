// Command rehearse plays a scripted night on the real Claude Code client, and prints what hookmgr does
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
	err := rig.Run(ctx, play)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "\nThe rehearsal failed:", err)
		os.Exit(1)
	}
	fmt.Printf("\nEvery step held, in %s.\n", time.Since(start).Round(time.Second))
}
