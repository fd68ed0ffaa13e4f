package git

import (
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/proc"
)

// run returns what git prints in top. The agent can write a repository's configuration, so git starts no program that it
// names, takes no lock and fetches nothing. No option turns filters and diff drivers off, so args must not have git read
// working files or show a patch: no status, no diff of the working tree, no ls-files --modified. A log needs its own --format.
func run(top string, limit time.Duration, args ...string) (string, error) {
	// GIT_DIR and its kin would put the caller's repository in the place of top's.
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return strings.HasPrefix(pair, "GIT_") && !strings.HasPrefix(pair, "GIT_CONFIG_")
	})
	return proc.Command{
		Args: append([]string{
			"git", "--no-pager", "--no-optional-locks", "-c", "diff.autoRefreshIndex=false",
			"-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null", "-c", "log.showSignature=false",
		}, args...),
		Dir: top,
		// A git that does not know the first of these is left with no way to reach a remote.
		Env:   append(env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL="),
		Limit: max(limit, time.Nanosecond),
	}.Output()
}
