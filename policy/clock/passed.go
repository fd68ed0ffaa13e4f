package clock

import "time"

// TickSlack lets a wait of whole minutes end at the tick that comes a moment early.
const TickSlack = 5 * time.Second

// Passed reports whether d has gone by since t. A time well in the future means that the clock was
// set back, and counts as gone by, so that nothing waits for the clock to catch up.
func Passed(d time.Duration, t, now time.Time) bool {
	age := now.Sub(t)
	return age >= d || age < -time.Minute
}
