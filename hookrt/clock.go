//go:build !testclock

package hookrt

import "time"

// skew is nothing in a released program, where no file or variable can bring a goal's end forward.
func (*Runtime) skew(string) time.Duration { return 0 }
