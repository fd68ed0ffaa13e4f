package git

import (
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/proc"
)

// Tracked reports whether the index of the checkout at top holds path, or anything below it.
// Case is ignored, as the file system may ignore it. Git starts at top, because a folder further down can pose as a bare repository.
func Tracked(top, path string) (bool, error) {
	files, err := proc.Command{
		Args: []string{"git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--", ":(literal,icase)" + path},
		Env:  slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "GIT_") }),
		Dir:  top, Limit: 20 * time.Second,
	}.Output()
	return files != "", err
}
