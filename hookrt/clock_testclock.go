//go:build testclock

package hookrt

import (
	"os"
	"strings"
	"time"
)

// skew lets tests on the real client pass hours in no time.
func (r *Runtime) skew() time.Duration {
	text, _ := os.ReadFile(r.Store.Dir + "/clock-skew")
	skew, _ := time.ParseDuration(strings.TrimSpace(string(text)))
	return skew
}
