package git

import (
	"errors"
	"os/exec"
	"time"
)

// FileAtHead returns a file of the last commit of the checkout at top, or "" if git finds no such file or commit.
// The path is relative to top.
func FileAtHead(top, path string, limit time.Duration) (string, error) {
	text, err := run(top, limit, "cat-file", "blob", "HEAD:"+path)
	if _, refused := errors.AsType[*exec.ExitError](err); refused {
		return "", nil
	}
	return text, err
}
