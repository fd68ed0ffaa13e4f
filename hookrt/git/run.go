package git

import "time"

// run returns what git prints in top. The agent can write a repository's configuration, so git starts no program that it
// names, takes no lock and fetches nothing. No option turns filters and diff drivers off, so args must not have git read
// working files or show a patch: no status, no diff of the working tree, no ls-files --modified. A log needs its own --format.
func run(top string, limit time.Duration, args ...string) (string, error) {
	return command(top, limit, args...).Output()
}
