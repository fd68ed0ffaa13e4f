package git

import (
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/proc"
)

// run runs git at the top of a checkout.
func run(top string, limit time.Duration, args ...string) (string, error) {
	// GIT_DIR and its kin would put the caller's repository in the project's place.
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return strings.HasPrefix(pair, "GIT_") && !strings.HasPrefix(pair, "GIT_CONFIG")
	})
	return proc.Command{Args: append([]string{"git", "--no-optional-locks", "-c", "core.fsmonitor=false"}, args...), Dir: top, Env: env, Limit: limit}.Output()
}

// Changed names the files that are changed or new.
func Changed(top string) (changed []string, err error) {
	output, err := run(top, time.Second, "status", "--porcelain", "--no-renames", "-z")
	for entry := range strings.SplitSeq(output, "\x00") {
		if err == nil && len(entry) > 3 {
			changed = append(changed, entry[3:])
		}
	}
	return changed, err
}
