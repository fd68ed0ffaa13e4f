//go:build testclock

package hookrt

import (
	"os"
	"strings"
	"time"
)

// skew lets tests on the real client pass hours, awake or asleep, in no time.
func (r *Runtime) skew(kind string) time.Duration {
	text, _ := os.ReadFile(r.Store.Dir + "/clock-" + kind)
	skew, _ := time.ParseDuration(strings.TrimSpace(string(text)))
	return skew
}
