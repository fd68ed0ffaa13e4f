package handover

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hookmgr/hookmgr/policy/caller"
)

const (
	// compactReserve is how far below its window the client compacts, and outputReserve what its percentage leaves out.
	compactReserve = 33_000
	outputReserve  = 20_000
	// The client's window is at least leastWindow, and autoWindow where it chooses by itself.
	leastWindow = 100_000
	autoWindow  = 400_000
	// unknownTrigger is 80% of the smallest model's window.
	unknownTrigger = 160_000
	// disproved is how far the context has to be past a guess to show it wrong.
	disproved = 20_000
)

// Compacting is how the client is set to compact.
type Compacting struct {
	Off bool
	// Window is nil where the client chooses.
	Window, Percent *int64
}

// ParseWindow reads a number of tokens as the client does in a flag or a variable: 300000, 300,000, 3e5, 300k or 0.3M.
func ParseWindow(text string) *int64 {
	n, err := strconv.ParseFloat(strings.NewReplacer(",", "", "_", "", "k", "e3", "m", "e6").Replace(strings.ToLower(strings.TrimSpace(text))), 64)
	if err != nil || !(n > 0 && n < 1e9) {
		return nil
	}
	return new(int64(n))
}

// WindowIn is the window that --autocompact gives on a command line. It is nil for "auto". A small number is in thousands.
func WindowIn(args []string) (window *int64, given bool) {
	value, given := caller.FlagValue(args, "--autocompact")
	if window = ParseWindow(value); window != nil && *window <= 1000 {
		*window *= 1000
	}
	return window, given
}

// Estimate puts the trigger at the lowest of the client's own rule and the guesses that the context has not disproved:
// the window that the client chooses, and the compactions that have been seen.
func (c *Context) Estimate(set Compacting, seen []int64) {
	size, trigger := int64(200_000), int64(unknownTrigger)
	if c.Window != nil {
		size, trigger = *c.Window, *c.Window-compactReserve
	}
	wrong := func(guess int64) bool { return set.Off || c.Tokens != nil && *c.Tokens > guess+disproved }
	if set.Window != nil && !set.Off {
		size = min(size, max(*set.Window, leastWindow))
	} else if !wrong(autoWindow-compactReserve) && (len(seen) == 0 || slices.Min(seen) < autoWindow) {
		size = min(size, autoWindow)
	}
	trigger = min(trigger, size-compactReserve)
	if set.Percent != nil && *set.Percent < 100 && !set.Off {
		trigger = min(trigger, (size-outputReserve)**set.Percent/100)
	}
	c.Trigger = new(slices.Min(append(slices.DeleteFunc(seen, wrong), trigger)))
}

// NeedsEstimate reports whether there is no trigger, or the context has passed it.
func (c *Context) NeedsEstimate() bool {
	return c.Trigger == nil || c.Tokens != nil && *c.Tokens > *c.Trigger
}
