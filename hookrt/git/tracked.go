package git

import (
	"time"
)

// Tracked reports whether the index of the checkout at top holds path, or anything below it.
// Case is ignored, as the file system may ignore it. Git starts at top, because a folder further down can pose as a bare repository.
func Tracked(top, path string) (bool, error) {
	listed, err := run(top, 20*time.Second, "ls-files", "-z", "--", ":(literal,icase)"+path)
	return listed != "", err
}
