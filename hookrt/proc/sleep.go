package proc

import (
	"time"

	"golang.org/x/sys/unix"
)

// Slept is how long the machine has been suspended since it started.
func Slept() time.Duration {
	var all, awake unix.Timespec
	if unix.ClockGettime(awakeClock, &awake) != nil || unix.ClockGettime(runningClock, &all) != nil {
		return 0
	}
	return time.Duration(all.Nano() - awake.Nano())
}
